//! Owners of the CUDA driver's objects.

use super::mirror::Mirror;
use crate::device::driver::{Error, Result, check_range};
use cudarc::driver::sys::{CUevent_flags, CUfunction_attribute, CUresult};
use cudarc::driver::{DriverError, result as api, sys};
use std::ffi::CString;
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
owner!(OwnedPinned(*mut std::ffi::c_void), api::free_host);

pub(super) struct Stream(OwnedStream);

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

pub struct Event(OwnedEvent);

impl Event {
    pub(super) fn timed(context: Context) -> Result<Self> {
        context.enter()?;
        Ok(Self(OwnedEvent { context, raw: api::event::create(CUevent_flags::CU_EVENT_DEFAULT)? }))
    }

    pub(super) fn record(&self, stream: &Stream) -> Result<()> {
        // SAFETY: both are alive.
        Ok(unsafe { api::event::record(self.0.raw, stream.raw()) }?)
    }

    pub(super) fn since(&self, start: &Event) -> Result<Duration> {
        self.0.context.enter()?;
        // SAFETY: both events are alive.
        let milliseconds = unsafe {
            api::event::synchronize(self.0.raw)?;
            api::event::elapsed(start.0.raw, self.0.raw)?
        };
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

/// Host memory that the device can copy to and from directly.
pub(super) struct Pinned {
    allocation: OwnedPinned,
    size: usize,
}

impl Pinned {
    pub(super) fn allocate(context: Context, size: usize) -> Result<Self> {
        context.enter()?;
        // SAFETY: the allocation has `size` bytes, which are zeroed before anything reads them.
        let raw = unsafe {
            let raw = api::malloc_host(size, 0)?;
            raw.cast::<u8>().write_bytes(0, size);
            raw
        };
        Ok(Self { allocation: OwnedPinned { context, raw }, size })
    }

    pub(super) fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the allocation is initialised, and borrowed with its only owner.
        unsafe { std::slice::from_raw_parts_mut(self.allocation.raw.cast(), self.size) }
    }
}
