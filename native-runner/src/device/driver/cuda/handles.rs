//! Owners of the CUDA driver's objects.

use super::mirror::Mirror;
use crate::device::driver::{Error, Result, check_range};
use cudarc::driver::sys::{CUevent_flags, CUfunction_attribute, CUresult};
use cudarc::driver::{DriverError, result as api, sys};
use std::ffi::{CString, c_void};
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

/// A device's primary context. It is kept until the process ends, so the objects below never outlive it.
#[derive(Clone, Copy)]
pub(super) struct Context(sys::CUcontext);

// SAFETY: the driver API may be called from any thread that has entered the context.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

impl Context {
    pub(super) fn of_device(ordinal: usize) -> Result<Self> {
        let device = api::device::get(ordinal as i32)?;
        // SAFETY: the driver gave out `device`.
        Ok(Self(unsafe { api::primary_ctx::retain(device) }?))
    }

    /// Makes this the calling thread's context.
    pub(super) fn enter(self) -> Result<()> {
        // SAFETY: the context is never released.
        Ok(unsafe { api::ctx::set_current(self.0) }?)
    }
}

/// Declares the owner of a driver object, which `$release` frees.
macro_rules! owner {
    ($name:ident($raw:ty), $release:path) => {
        struct $name {
            context: Context,
            raw: $raw,
        }

        // SAFETY: a driver object belongs to its context, not to a thread.
        unsafe impl Send for $name {}

        impl Drop for $name {
            fn drop(&mut self) {
                if self.context.enter().is_ok() {
                    // SAFETY: this is the only owner, and the driver lets queued work finish with the object.
                    _ = unsafe { $release(self.raw) };
                }
            }
        }
    };
}

owner!(OwnedStream(sys::CUstream), api::stream::destroy);
owner!(OwnedEvent(sys::CUevent), api::event::destroy);
owner!(OwnedModule(sys::CUmodule), api::module::unload);
owner!(OwnedMemory(sys::CUdeviceptr), api::free_sync);
owner!(OwnedPin(*mut c_void), unpin);

/// # Safety
/// No transfer may be using the memory.
unsafe fn unpin(host: *mut c_void) -> CUresult {
    // SAFETY: the caller vouches for that.
    unsafe { sys::cuMemHostUnregister(host) }
}

pub(super) struct Stream(OwnedStream);

// SAFETY: several threads may queue work on one stream.
unsafe impl Sync for Stream {}

impl Stream {
    pub(super) fn new(context: Context) -> Result<Self> {
        context.enter()?;
        Ok(Self(OwnedStream { context, raw: api::stream::create(api::stream::StreamKind::NonBlocking)? }))
    }

    pub(super) fn raw(&self) -> sys::CUstream {
        self.0.raw
    }

    pub(super) fn wait(&self) -> Result<()> {
        self.0.context.enter()?;
        // SAFETY: the stream is alive.
        Ok(unsafe { api::stream::synchronize(self.0.raw) }?)
    }
}

/// A byte of device memory that nothing reads.
pub(super) struct Scratch(OwnedMemory);

impl Scratch {
    pub(super) fn new(context: Context) -> Result<Self> {
        context.enter()?;
        // SAFETY: the memory is never read.
        Ok(Self(OwnedMemory { context, raw: unsafe { api::malloc_sync(1) }? }))
    }

    /// Queues the least work that the compute engine can do.
    pub(super) fn write(&self, stream: &Stream) -> Result<()> {
        // SAFETY: both are alive.
        Ok(unsafe { api::memset_d8_async(self.0.raw, 0, 1, stream.raw()) }?)
    }
}

pub struct Event(OwnedEvent);

impl Event {
    pub(super) fn timed(context: Context) -> Result<Self> {
        Self::new(context, CUevent_flags::CU_EVENT_DEFAULT)
    }

    pub(super) fn untimed(context: Context) -> Result<Self> {
        Self::new(context, CUevent_flags::CU_EVENT_DISABLE_TIMING)
    }

    fn new(context: Context, flags: CUevent_flags) -> Result<Self> {
        context.enter()?;
        Ok(Self(OwnedEvent { context, raw: api::event::create(flags)? }))
    }

    pub(super) fn record(&self, stream: &Stream) -> Result<()> {
        // SAFETY: both are alive.
        Ok(unsafe { api::event::record(self.0.raw, stream.raw()) }?)
    }

    /// Returns at once if it has never been recorded.
    pub(super) fn wait(&self) -> Result<()> {
        self.0.context.enter()?;
        // SAFETY: the event is alive.
        Ok(unsafe { api::event::synchronize(self.0.raw) }?)
    }

    pub(super) fn since(&self, start: &Event) -> Result<Duration> {
        self.wait()?;
        // SAFETY: both events are alive.
        let milliseconds = unsafe { api::event::elapsed(start.0.raw, self.0.raw) }?;
        Ok(Duration::from_secs_f64(f64::from(milliseconds.max(0.0)) / 1e3))
    }
}

pub struct Kernel {
    _module: OwnedModule,
    pub(super) function: sys::CUfunction,
    pub(super) dynamic_local_memory: u32,
}

impl Kernel {
    pub(super) fn load(context: Context, cubin: &[u8], symbol: &str, dynamic_local_memory: u32) -> Result<Self> {
        let symbol = CString::new(symbol).map_err(|error| Error::Failed(error.to_string()))?;
        context.enter()?;
        // SAFETY: a CUBIN states its own length, and the driver copies it.
        let module = OwnedModule { context, raw: unsafe { api::module::load_data(cubin.as_ptr().cast()) }? };
        // SAFETY: the module is alive.
        let function = unsafe { api::module::get_function(module.raw, symbol) }?;
        if dynamic_local_memory > 0 {
            let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            // SAFETY: the function is alive.
            unsafe { api::function::set_function_attribute(function, limit, dynamic_local_memory as i32) }?;
        }
        Ok(Self { _module: module, function, dynamic_local_memory })
    }
}

pub struct Memory {
    allocation: Rc<OwnedMemory>,
    offset: u64,
    size: u64,
    pub(super) mirror: Option<Mirror>,
}

impl Memory {
    pub(super) fn allocate(context: Context, size: u64) -> Result<Self> {
        context.enter()?;
        // SAFETY: the memory is only ever read as bytes.
        match unsafe { api::malloc_sync(size.max(1) as usize) } {
            Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => {
                Err(Error::OutOfMemory { wanted: size, available: api::mem_get_info()?.0 as u64 })
            }
            address => {
                Ok(Self { allocation: Rc::new(OwnedMemory { context, raw: address? }), offset: 0, size, mirror: None })
            }
        }
    }

    pub(super) fn part(&self, offset: u64, size: u64) -> Result<Self> {
        check_range(self.size, offset, size)?;
        Ok(Self { allocation: self.allocation.clone(), offset: self.offset + offset, size, mirror: None })
    }

    pub fn address(&self) -> sys::CUdeviceptr {
        self.allocation.raw + self.offset
    }

    pub(super) fn size(&self) -> u64 {
        self.size
    }
}

/// While it lives, the device copies to and from some host memory directly.
pub(super) struct Pin {
    _registration: OwnedPin,
}

impl Pin {
    /// `None` if the system will not pin it. Copies still work then, more slowly.
    ///
    /// # Safety
    /// `host` must stay allocated while the result lives, and transfers that use it must end before.
    pub(super) unsafe fn new(context: Context, host: *mut [u8]) -> Option<Self> {
        context.enter().ok()?;
        // SAFETY: the caller vouches for the memory.
        unsafe { sys::cuMemHostRegister_v2(host.cast(), host.len(), 0) }.result().ok()?;
        Some(Self { _registration: OwnedPin { context, raw: host.cast() } })
    }
}

/// Pinned pages from the process's own allocator, which is several times quicker than the driver's.
pub(super) struct Pinned {
    _pin: Option<Pin>,
    allocation: Vec<u8>,
    pages: Range<usize>,
}

impl Pinned {
    pub(super) fn allocate(context: Context, size: usize) -> Self {
        const HUGE_PAGE: usize = 2 << 20;
        let mut allocation = vec![0; size + HUGE_PAGE];
        let start = allocation.as_ptr().align_offset(HUGE_PAGE);
        // SAFETY: the pin is dropped before the allocation, and its user waits for each transfer.
        let _pin = unsafe { Pin::new(context, &raw mut allocation[start..start + size]) };
        Self { _pin, allocation, pages: start..start + size }
    }

    pub(super) fn bytes(&mut self) -> &mut [u8] {
        &mut self.allocation[self.pages.clone()]
    }
}
