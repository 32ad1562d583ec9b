//! Large transfers of pageable memory near the link's speed.
//!
//! The driver stages such a transfer through pinned memory on one thread, which is several times slower than the link.
//! Here several threads do. Each works on one of its two pinned slots while the device works on the other, since a
//! thread that waits in the driver holds up the rest. They share a stream, which is faster than one for each.

use super::handles::{Context, Event, Pinned, Stream};
use crate::device::driver::Result;
use cudarc::driver::{result as api, sys};
use std::sync::Mutex;
use std::{iter, thread};

/// With smaller chunks, the calls of the driver take longer than the copies.
const CHUNK: usize = 1 << 20;
const MOST_THREADS: usize = 8;

pub(super) struct Staging {
    context: Context,
    stream: Stream,
    /// For each slot, the end of the device's last use of it.
    released: Vec<Event>,
    slots: Pinned,
}

struct Slot<'a> {
    bytes: &'a mut [u8],
    released: &'a mut Event,
}

/// Gives the next chunk that no thread has taken, with its offset.
type Chunks<'a, Chunk> = &'a (dyn Fn() -> Option<(u64, Chunk)> + Sync);

impl Staging {
    pub(super) fn pays_for(bytes: usize) -> bool {
        bytes >= MOST_THREADS * CHUNK
    }

    pub(super) fn new(context: Context) -> Result<Self> {
        let slots = 2 * thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let released = (0..slots).map(|_| Event::untimed(context)).collect::<Result<_>>()?;
        Ok(Self { context, stream: Stream::new(context)?, released, slots: Pinned::allocate(context, slots * CHUNK) })
    }

    /// # Safety
    /// `address` must start `bytes.len()` bytes of device memory that nothing else is using.
    pub(super) unsafe fn upload(&mut self, address: sys::CUdeviceptr, bytes: &[u8]) -> Result<()> {
        self.spread(bytes.chunks(CHUNK), |slots, stream, next| {
            for (turn, (offset, chunk)) in iter::from_fn(next).enumerate() {
                let Slot { bytes, released } = &mut slots[turn % 2];
                let staged = &mut bytes[..chunk.len()];
                released.wait()?;
                staged.copy_from_slice(chunk);
                // SAFETY: the caller vouches for the range, and the slot is left alone until the copy has ended.
                unsafe { api::memcpy_htod_async(address + offset, staged, stream.raw()) }?;
                released.record(stream)?;
            }
            Ok(())
        })
    }

    /// # Safety
    /// As for [`Self::upload`].
    pub(super) unsafe fn download(&mut self, address: sys::CUdeviceptr, bytes: &mut [u8]) -> Result<()> {
        self.spread(bytes.chunks_mut(CHUNK), |slots, stream, next| {
            let mut awaited: [Option<&mut [u8]>; 2] = [None, None];
            for turn in [0, 1].into_iter().cycle() {
                let Slot { bytes, released } = &mut slots[turn];
                if let Some(chunk) = awaited[turn].take() {
                    released.wait()?;
                    chunk.copy_from_slice(&bytes[..chunk.len()]);
                }
                if let Some((offset, chunk)) = next() {
                    // SAFETY: the caller vouches for the range, and the slot is left alone until the copy has ended.
                    unsafe { api::memcpy_dtoh_async(&mut bytes[..chunk.len()], address + offset, stream.raw()) }?;
                    released.record(stream)?;
                    awaited[turn] = Some(chunk);
                } else if awaited[1 - turn].is_none() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Runs `transfer` on a thread for each pair of slots, and waits for the device.
    fn spread<Chunk>(
        &mut self,
        chunks: impl Iterator<Item = Chunk> + Send,
        transfer: impl Fn(&mut [Slot], &Stream, Chunks<Chunk>) -> Result<()> + Sync,
    ) -> Result<()> {
        let Self { context, stream, released, slots } = self;
        let slots = slots.bytes().chunks_mut(CHUNK).zip(released);
        let mut slots: Vec<Slot> = slots.map(|(bytes, released)| Slot { bytes, released }).collect();
        let queue = Mutex::new((0..).step_by(CHUNK).zip(chunks));
        let next = || queue.lock().expect("taking a chunk does not panic").next();
        let work = |pair: &mut [Slot]| context.enter().and_then(|()| transfer(pair, stream, &next));
        let outcome = thread::scope(|scope| {
            let workers: Vec<_> = slots.chunks_mut(2).map(|pair| scope.spawn(|| work(pair))).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a transfer does not panic"))
        });
        outcome.and(stream.wait())
    }
}
