//! CUDA, through the driver API and NVRTC. Both libraries are loaded at run time.

mod handles;
mod mirror;
pub mod nvrtc;
mod staging;
mod tensor_map;

pub use handles::{Event, Kernel, Memory};

use super::{Driver, Error, Launch, Parameter, Properties, Result, check_range};
use crate::allocator;
use cudarc::driver::sys::{CUdevice, CUdevice_attribute, CUresult};
use cudarc::driver::{DriverError, result as api, sys};
use handles::{Context, Scratch, Stream};
use ir_core::emit::Target;
use ir_core::ir::DeviceLimits;
use mirror::Mirror;
use nvrtc::Nvrtc;
use smallvec::SmallVec;
use staging::Staging;
use std::cell::{OnceCell, RefCell};
use std::ffi::c_void;
use std::thread;
use std::time::Duration;

const INSTALL_DRIVER: &str = "CUDA needs an NVIDIA GPU and its driver, version 525 or newer";

/// The first release of the driver API that has every function used here, and an NVRTC to match.
const OLDEST_CUDA: u32 = 12;

/// Many times what the host takes to submit two events and a launch.
const PAUSE: Duration = Duration::from_micros(100);

/// Copying this much aside costs less than waiting for the queue.
const SMALL_UPLOAD: usize = 64 << 10;

pub struct Cuda {
    properties: Properties,
    nvrtc: Nvrtc,
    /// The compute capability times ten.
    architecture: u32,
    context: Context,
    stream: Stream,
    /// Made at the first large transfer.
    staging: RefCell<Option<Staging>>,
    /// Made at the first pause.
    scratch: OnceCell<Scratch>,
}

/// The GPUs that the driver shows. It is an error if there is none.
pub fn devices() -> Result<Vec<Properties>> {
    let version = driver_version()?;
    (0..initialize()?).map(|ordinal| describe(api::device::get(ordinal)?, version)).collect()
}

/// The NVRTC that would compile for this GPU.
pub fn compiler_for(properties: &Properties) -> Result<Nvrtc> {
    Nvrtc::find(Some(driver_version()?.0), properties.limits.cuda_arch)
}

impl Cuda {
    pub fn open(ordinal: usize) -> Result<Self> {
        let mut properties = devices()?.into_iter().nth(ordinal).ok_or_else(|| {
            Error::unavailable(format!("there is no CUDA device {ordinal}"), "`milliner devices` lists the devices")
        })?;
        let (context, nvrtc) = thread::scope(|scope| {
            let nvrtc = scope.spawn(|| compiler_for(&properties));
            (Context::of_device(ordinal), nvrtc.join().expect("the search for NVRTC does not panic"))
        });
        let (context, nvrtc) = (context?, nvrtc?);
        let architecture = properties.limits.cuda_arch.unwrap_or_default();
        properties.compiler = format!("{nvrtc} for sm_{architecture}");
        Ok(Self {
            properties,
            nvrtc,
            architecture,
            context,
            stream: Stream::new(context)?,
            staging: RefCell::default(),
            scratch: OnceCell::new(),
        })
    }

    /// Waits for the queue, and then makes a large transfer.
    fn staged(&self, transfer: impl FnOnce(&mut Staging) -> Result<()>) -> Result<()> {
        self.wait()?;
        match &mut *self.staging.borrow_mut() {
            Some(staging) => transfer(staging),
            none => transfer(none.insert(Staging::new(self.context)?)),
        }
    }

    /// The address of `length` bytes at `offset`, with the context made current for their use.
    fn address(&self, memory: &Memory, offset: u64, length: u64) -> Result<sys::CUdeviceptr> {
        check_range(memory.size(), offset, length)?;
        self.context.enter()?;
        Ok(memory.address() + offset)
    }
}

impl Driver for Cuda {
    const TARGET: Target = Target::Cuda;

    type Memory = Memory;
    type Kernel = Kernel;
    type Timer = [Event; 2];

    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn compile(&self, code: &str, options: &[String]) -> Result<Vec<u8>> {
        let binary = self.nvrtc.compile(code, self.architecture, options);
        allocator::release_free_memory();
        binary
    }

    fn load(&self, binary: &[u8], _: &[String], symbol: &str, dynamic_local_memory: u32) -> Result<Kernel> {
        Kernel::load(self.context, binary, symbol, dynamic_local_memory)
    }

    fn allocate(&self, bytes: u64) -> Result<Memory> {
        Memory::allocate(self.context, bytes)
    }

    unsafe fn mirror(&self, memory: &mut Memory, host: &mut [u8]) {
        // SAFETY: the caller's promise is the same.
        memory.mirror = unsafe { Mirror::of(self.context, host) };
    }

    fn part(&self, memory: &Memory, offset: u64, bytes: u64) -> Result<Memory> {
        memory.part(offset, bytes)
    }

    fn clear(&self, memory: &Memory, bytes: u64) -> Result<()> {
        let address = self.address(memory, 0, bytes)?;
        // SAFETY: the range lies in a live allocation.
        Ok(unsafe { api::memset_d8_async(address, 0, bytes as usize, self.stream.raw()) }?)
    }

    fn upload(&self, memory: &Memory, offset: u64, bytes: &[u8]) -> Result<()> {
        let address = self.address(memory, offset, bytes.len() as u64)?;
        // SAFETY: the range lies in a live allocation. The driver has copied pageable memory when it returns, and
        // pinned memory is waited for.
        let queue = |bytes: &[u8]| Ok(unsafe { api::memcpy_htod_async(address, bytes, self.stream.raw()) }?);
        match memory.mirror.as_ref().is_some_and(|mirror| mirror.pins(bytes)) {
            true if bytes.len() <= SMALL_UPLOAD => queue(&Vec::from(bytes)),
            true => queue(bytes).and_then(|()| self.wait()),
            // SAFETY: the range lies in a live allocation, which no queued command uses.
            false if Staging::pays_for(bytes.len()) => self.staged(|staging| unsafe { staging.upload(address, bytes) }),
            false => queue(bytes),
        }
    }

    fn download(&self, memory: &Memory, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let address = self.address(memory, offset, bytes.len() as u64)?;
        let is_pinned = memory.mirror.as_ref().is_some_and(|mirror| mirror.pins(bytes));
        if !is_pinned && Staging::pays_for(bytes.len()) {
            // SAFETY: the range lies in a live allocation, which no queued command uses.
            return self.staged(|staging| unsafe { staging.download(address, bytes) });
        }
        // SAFETY: the range lies in a live allocation, and `bytes` stays borrowed until the queue is empty.
        unsafe { api::memcpy_dtoh_async(bytes, address, self.stream.raw()) }?;
        self.wait()
    }

    unsafe fn launch(&self, &Launch { kernel, geometry, parameters }: &Launch<Self>) -> Result<()> {
        // The driver reads each parameter's own size from its slot, which has room for the largest kind. Every
        // CUDA host is little-endian.
        let slot = |bits| sys::CUtensorMap { opaque: [bits; 16] };
        self.context.enter()?;
        let slots = parameters.iter().map(|parameter| match parameter {
            Parameter::Scalar { bits, .. } => Ok(slot(*bits)),
            Parameter::Memory(memory) => Ok(slot(memory.address())),
            Parameter::TensorMap(memory, matrix) => tensor_map::encode(memory, matrix),
            Parameter::Null => Ok(slot(0)),
        });
        let mut slots: SmallVec<[_; 16]> = slots.collect::<Result<_>>()?;
        let mut pointers: SmallVec<[*mut c_void; 16]> = slots.iter_mut().map(|slot| (&raw mut *slot).cast()).collect();
        let (grid, block) = (geometry.groups().into(), geometry.group.into());
        // SAFETY: the caller vouches for the parameters, and the slots outlive the call, which copies them.
        Ok(unsafe {
            api::launch_kernel(
                kernel.function,
                grid,
                block,
                kernel.dynamic_local_memory,
                self.stream.raw(),
                &mut pointers,
            )
        }?)
    }

    unsafe fn launch_timed(&self, launch: &Launch<Self>) -> Result<[Event; 2]> {
        let [start, end] = [Event::timed(self.context)?, Event::timed(self.context)?];
        start.record(&self.stream)?;
        // SAFETY: the caller's promise is the same.
        unsafe { self.launch(launch) }?;
        end.record(&self.stream)?;
        Ok([start, end])
    }

    fn pause(&self) -> Result<()> {
        extern "C" fn sleep(_: *mut c_void) {
            thread::sleep(PAUSE);
        }
        self.context.enter()?;
        // After a transfer the stream is on the copy engine, and the timer would count its move from there: up to 7 µs.
        let scratch = match self.scratch.get() {
            Some(scratch) => scratch,
            None => Scratch::new(self.context).map(|scratch| self.scratch.get_or_init(|| scratch))?,
        };
        scratch.write(&self.stream)?;
        // SAFETY: the callback ignores its argument and makes no CUDA call.
        Ok(unsafe { api::stream::launch_host_function(self.stream.raw(), sleep, std::ptr::null_mut()) }?)
    }

    fn elapsed(&self, [start, end]: [Event; 2]) -> Result<Duration> {
        end.since(&start)
    }

    fn wait(&self) -> Result<()> {
        self.stream.wait()
    }
}

/// The major and minor version of CUDA that the installed driver implements. Every use of the driver starts here,
/// because cudarc panics at a call into a library that is missing.
fn driver_version() -> Result<(u32, u32)> {
    // SAFETY: this only loads the driver's library.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::unavailable("the NVIDIA driver (libcuda) is not installed", INSTALL_DRIVER));
    }
    let mut version = 0;
    // SAFETY: the pointer is to a live integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result().map_err(cannot_start)?;
    let (major, minor) = (version as u32 / 1000, version as u32 % 1000 / 10);
    if major < OLDEST_CUDA {
        return Err(Error::unavailable(
            format!("the NVIDIA driver supports only CUDA {major}.{minor}"),
            INSTALL_DRIVER,
        ));
    }
    Ok((major, minor))
}

/// The number of devices, at least one.
fn initialize() -> Result<i32> {
    match api::init().and_then(|()| api::device::get_count()) {
        Ok(0) | Err(DriverError(CUresult::CUDA_ERROR_NO_DEVICE)) => Err(Error::unavailable(
            "the NVIDIA driver finds no GPU",
            "check `nvidia-smi`, and that CUDA_VISIBLE_DEVICES does not hide it",
        )),
        count => count.map_err(cannot_start),
    }
}

fn cannot_start(error: DriverError) -> Error {
    Error::unavailable(format!("the NVIDIA driver does not start ({:?})", error.0), INSTALL_DRIVER)
}

fn describe(device: CUdevice, (major, minor): (u32, u32)) -> Result<Properties> {
    use CUdevice_attribute::*;
    // SAFETY: the driver gave out `device`.
    let attribute = |attribute| unsafe { api::device::get_attribute(device, attribute) }.map(|value| value as u32);
    let axes = |[x, y, z]: [_; 3]| Ok::<_, Error>([attribute(x)?, attribute(y)?, attribute(z)?]);
    let architecture = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)? * 10
        + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    let limits = DeviceLimits {
        cuda_arch: Some(architecture),
        compute_units: attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
        max_group_size: attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        max_group: axes([
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
        ])?,
        max_groups: axes([
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
        ])?,
        local_memory: attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
        ..DeviceLimits::CUDA_GPU
    };
    Ok(Properties {
        name: api::device::get_name(device)?,
        platform: format!("CUDA {major}.{minor}, sm_{architecture}"),
        compiler: String::new(),
        // SAFETY: the driver gave out `device`.
        memory: unsafe { api::device::total_mem(device) }? as u64,
        most_local_memory: attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?.into(),
        most_group_private_memory: u64::MAX,
        part_alignment: 64,
        any_group_option: None,
        limits,
    })
}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        let meaning = error.error_string().map(|text| text.to_string_lossy()).unwrap_or_default();
        Self::Failed(format!("the CUDA driver failed: {meaning} ({:?})", error.0))
    }
}
