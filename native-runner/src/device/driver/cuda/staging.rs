//! Large transfers of pageable memory at the link's speed.
//!
//! The driver stages such a transfer through pinned memory on one thread, which is several times slower than the link.
//! Here each of several threads stages chunks through a small pinned slot of its own.

use super::handles::{Context, Pinned, Stream};
use crate::device::driver::Result;
use cudarc::driver::{result as api, sys};
use std::cell::RefCell;
use std::sync::Mutex;
use std::thread;

/// Small enough to stay in the processor's cache between the two copies.
const CHUNK: usize = 2 << 20;
const MOST_THREADS: usize = 12;
/// A thread has to move this much to earn its start.
const LEAST_PER_THREAD: usize = 4 * CHUNK;

#[derive(Default)]
pub(super) struct Staging {
    /// A stream for each thread, and their slots in one allocation, since each allocation takes milliseconds.
    lanes: RefCell<Option<(Vec<Stream>, Pinned)>>,
}

struct Lane<'a> {
    stream: &'a mut Stream,
    slot: &'a mut [u8],
}

impl Staging {
    pub(super) fn pays_for(bytes: usize) -> bool {
        bytes >= 2 * LEAST_PER_THREAD
    }

    /// # Safety
    /// `address` must start `bytes.len()` bytes of device memory that nothing else is using.
    pub(super) unsafe fn upload(&self, context: Context, address: sys::CUdeviceptr, bytes: &[u8]) -> Result<()> {
        self.spread(context, bytes.len(), bytes.chunks(CHUNK), |lane, offset, chunk| {
            let slot = &mut lane.slot[..chunk.len()];
            slot.copy_from_slice(chunk);
            // SAFETY: the caller vouches for the range, and the slot is left alone until the copy has ended.
            unsafe { api::memcpy_htod_async(address + offset, slot, lane.stream.raw()) }?;
            lane.stream.wait()
        })
    }

    /// # Safety
    /// As for [`Self::upload`].
    pub(super) unsafe fn download(&self, context: Context, address: sys::CUdeviceptr, bytes: &mut [u8]) -> Result<()> {
        self.spread(context, bytes.len(), bytes.chunks_mut(CHUNK), |lane, offset, chunk| {
            let slot = &mut lane.slot[..chunk.len()];
            // SAFETY: the caller vouches for the range, and the slot is left alone until the copy has ended.
            unsafe { api::memcpy_dtoh_async(slot, address + offset, lane.stream.raw()) }?;
            lane.stream.wait()?;
            chunk.copy_from_slice(slot);
            Ok(())
        })
    }

    /// Calls `transfer` on each chunk, with its offset, from whichever lane is free.
    fn spread<Chunk>(
        &self,
        context: Context,
        length: usize,
        chunks: impl Iterator<Item = Chunk> + Send,
        transfer: impl Fn(&mut Lane, u64, Chunk) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut lanes = self.lanes.borrow_mut();
        let (streams, slots) = match &mut *lanes {
            Some(lanes) => lanes,
            none => {
                let count = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
                let streams = (0..count).map(|_| Stream::new(context)).collect::<Result<_>>()?;
                none.insert((streams, Pinned::allocate(context, count * CHUNK)?))
            }
        };
        let lanes = streams.iter_mut().zip(slots.bytes().chunks_mut(CHUNK)).map(|(stream, slot)| Lane { stream, slot });
        let lanes = lanes.take(length / LEAST_PER_THREAD);
        let queue = Mutex::new((0..).step_by(CHUNK).zip(chunks));
        let next = || queue.lock().expect("taking a chunk does not panic").next();
        let drain = |mut lane: Lane| {
            context.enter()?;
            std::iter::from_fn(next).try_for_each(|(offset, chunk)| transfer(&mut lane, offset, chunk))
        };
        thread::scope(|scope| {
            let workers: Vec<_> = lanes.map(|lane| scope.spawn(move || drain(lane))).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a transfer does not panic"))
        })
    }
}
