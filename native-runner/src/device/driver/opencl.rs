//! OpenCL 1.2 and later, through whichever platforms the system's loader knows.

use super::{Driver, Error, Launch, Parameter, Properties, Result, check_range};
use ir_core::emit::Target;
use ir_core::ir::DeviceLimits;
use opencl3::command_queue::{self as api, CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, Device};
use opencl3::error_codes::{self as codes, ClError};
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::platform::get_platforms;
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_mem};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const INSTALL: &str =
    "install your GPU's OpenCL driver, or for the CPU the packages ocl-icd-libopencl1 and pocl-opencl-icd";

/// Only devices that can round so accept this option.
const CORRECT_ROUNDING: &str = "-cl-fp32-correctly-rounded-divide-sqrt";

/// An upload up to this size is a fill, which copies its pattern and so need not wait for the queue.
const LARGEST_FILL_PATTERN: usize = 128;

/// A driver for the CPU keeps a group's private memory on one thread's stack, usually of 8 MiB, and does not check it.
const CPU_STACK_ROOM: u64 = 6 << 20;

pub struct OpenCl {
    properties: Properties,
    device: Device,
    context: Context,
    queue: CommandQueue,
    /// Drivers allocate at first use, too late for a clear message, so the total is kept here.
    allocated: Arc<AtomicU64>,
}

pub struct Memory {
    buffer: Buffer<u8>,
    size: u64,
    /// The total that counts it, unless it is part of another.
    allocated: Option<Arc<AtomicU64>>,
}

/// The devices of every platform, GPUs first. It is an error if there is none.
pub fn devices() -> Result<Vec<Properties>> {
    Ok(discover()?.into_iter().map(|(_, properties)| properties).collect())
}

impl OpenCl {
    pub fn open(index: usize) -> Result<Self> {
        let (device, properties) = discover()?.into_iter().nth(index).ok_or_else(|| {
            Error::unavailable(format!("there is no OpenCL device {index}"), "`milliner devices` lists the devices")
        })?;
        let context = Context::from_device(&device)?;
        let queue = CommandQueue::create_default(&context, CL_QUEUE_PROFILING_ENABLE)?;
        Ok(Self { properties, device, context, queue, allocated: Arc::default() })
    }

    fn build(&self, mut program: Program, options: &str) -> Result<Program> {
        match program.build(&[self.device.id()], options) {
            Err(ClError(codes::CL_BUILD_PROGRAM_FAILURE)) => {
                Err(Error::Rejected { log: program.get_build_log(self.device.id())?.trim_end().into() })
            }
            built => Ok(built.map(|()| program)?),
        }
    }

    fn fill(&self, memory: &Memory, offset: u64, length: u64, pattern: &[u8]) -> Result<()> {
        check_range(memory.size, offset, length)?;
        let (queue, buffer, start) = (self.queue.get(), memory.buffer.get(), pattern.as_ptr().cast());
        // SAFETY: the range lies in the buffer, and the driver copies the pattern before it returns.
        finished_with(unsafe {
            api::enqueue_fill_buffer(
                queue,
                buffer,
                start,
                pattern.len(),
                offset as usize,
                length as usize,
                0,
                ptr::null(),
            )
        })
    }
}

impl Driver for OpenCl {
    const TARGET: Target = Target::OpenCl;

    type Memory = Memory;
    type Kernel = Kernel;
    type Timer = Event;

    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn compile(&self, code: &str, options: &[String]) -> Result<Vec<u8>> {
        if !rounds_correctly(&self.device)? && options.iter().any(|option| option == CORRECT_ROUNDING) {
            let reason = format!("{} cannot round float division and square roots as Java does", self.properties.name);
            return Err(Error::unavailable(reason, "`--float fast` accepts its rounding"));
        }
        // To give out a binary, a driver for the CPU compiles for every group size as well, which doubles the time.
        if !self.properties.limits.is_gpu {
            return Ok(code.into());
        }
        let program = self.build(Program::create_from_source(&self.context, code)?, &options.join(" "))?;
        Ok(program.get_binaries()?.into_iter().next().unwrap_or_default())
    }

    fn load(&self, binary: &[u8], options: &[String], symbol: &str, _: u32) -> Result<Kernel> {
        let program = match self.properties.limits.is_gpu {
            // SAFETY: the device belongs to the context.
            true => unsafe { Program::create_from_binary(&self.context, &[self.device.id()], &[binary]) }?,
            false => Program::create_from_source(&self.context, &String::from_utf8_lossy(binary))?,
        };
        // A binary may be intermediate code, which gets its registers only now.
        Ok(Kernel::create(&self.build(program, &options.join(" "))?, symbol)?)
    }

    fn allocate(&self, size: u64) -> Result<Memory> {
        let free = self.properties.memory.saturating_sub(self.allocated.load(Ordering::Relaxed));
        if size > free {
            return Err(Error::OutOfMemory { wanted: size, available: free });
        }
        // SAFETY: no host pointer is given.
        match unsafe { Buffer::create(&self.context, CL_MEM_READ_WRITE, size.max(1) as usize, ptr::null_mut()) } {
            Err(ClError(codes::CL_INVALID_BUFFER_SIZE | codes::CL_MEM_OBJECT_ALLOCATION_FAILURE)) => {
                Err(Error::OutOfMemory { wanted: size, available: free.min(self.device.max_mem_alloc_size()?) })
            }
            buffer => {
                let memory = Memory { buffer: buffer?, size, allocated: Some(self.allocated.clone()) };
                self.allocated.fetch_add(size, Ordering::Relaxed);
                Ok(memory)
            }
        }
    }

    fn part(&self, memory: &Memory, offset: u64, size: u64) -> Result<Memory> {
        // SAFETY: the driver checks the range, and keeps the whole buffer until its parts are released.
        let buffer = unsafe { memory.buffer.create_sub_buffer(CL_MEM_READ_WRITE, offset as usize, size as usize) }?;
        Ok(Memory { buffer, size, allocated: None })
    }

    fn clear(&self, memory: &Memory, bytes: u64) -> Result<()> {
        let width = 1 << bytes.trailing_zeros().min(3);
        if bytes == 0 { Ok(()) } else { self.fill(memory, 0, bytes, &[0; 8][..width]) }
    }

    fn upload(&self, memory: &Memory, offset: u64, bytes: &[u8]) -> Result<()> {
        let length = bytes.len();
        if length.is_power_of_two() && length <= LARGEST_FILL_PATTERN && offset.is_multiple_of(length as u64) {
            return self.fill(memory, offset, length as u64, bytes);
        }
        check_range(memory.size, offset, length as u64)?;
        if length == 0 {
            return Ok(());
        }
        let (queue, buffer, start) = (self.queue.get(), memory.buffer.get(), bytes.as_ptr().cast());
        // SAFETY: the range lies in the buffer, and the call blocks until it has read `bytes`.
        finished_with(unsafe {
            api::enqueue_write_buffer(queue, buffer, CL_BLOCKING, offset as usize, length, start, 0, ptr::null())
        })
    }

    fn download(&self, memory: &Memory, offset: u64, bytes: &mut [u8]) -> Result<()> {
        check_range(memory.size, offset, bytes.len() as u64)?;
        if bytes.is_empty() {
            return self.wait();
        }
        // SAFETY: the range lies in the buffer, and the call blocks until it has written `bytes`.
        unsafe { self.queue.enqueue_read_buffer(&memory.buffer, CL_BLOCKING, offset as usize, bytes, &[]) }?;
        Ok(())
    }

    unsafe fn launch(&self, launch: &Launch<Self>) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.launch_timed(launch) }.map(drop)
    }

    unsafe fn launch_timed(&self, &Launch { kernel, geometry, parameters }: &Launch<Self>) -> Result<Event> {
        let [global, local] = [geometry.items, geometry.group].map(|sizes| sizes.map(|size| size as usize));
        // SAFETY: the caller vouches for the parameters, and both lists of sizes have three axes.
        unsafe {
            for (index, parameter) in (0..).zip(parameters) {
                match *parameter {
                    Parameter::Scalar { bits, size: 1 } => kernel.set_arg(index, &(bits as u8)),
                    Parameter::Scalar { bits, size: 2 } => kernel.set_arg(index, &(bits as u16)),
                    Parameter::Scalar { bits, size: 4 } => kernel.set_arg(index, &(bits as u32)),
                    Parameter::Scalar { bits, .. } => kernel.set_arg(index, &bits),
                    Parameter::Memory(memory) => kernel.set_arg(index, &memory.buffer.get()),
                    Parameter::TensorMap(..) => return Err(Error::Failed("OpenCL has no tensor maps".into())),
                    Parameter::Null => kernel.set_arg::<cl_mem>(index, &ptr::null_mut()),
                }?;
            }
            Ok(self.queue.enqueue_nd_range_kernel(
                kernel.get(),
                3,
                ptr::null(),
                global.as_ptr(),
                local.as_ptr(),
                &[],
            )?)
        }
    }

    /// An OpenCL event times its kernel alone.
    fn pause(&self) -> Result<()> {
        Ok(())
    }

    fn elapsed(&self, event: Event) -> Result<Duration> {
        event.wait()?;
        Ok(Duration::from_nanos(event.profiling_command_end()?.saturating_sub(event.profiling_command_start()?)))
    }

    fn wait(&self) -> Result<()> {
        Ok(self.queue.finish()?)
    }
}

/// A driver that is still compiling or running in its own threads would crash as the process exits.
impl Drop for OpenCl {
    fn drop(&mut self) {
        _ = self.wait();
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(allocated) = &self.allocated {
            allocated.fetch_sub(self.size, Ordering::Relaxed);
        }
    }
}

/// Releases the event of a command that nothing waits for.
fn finished_with(queued: std::result::Result<opencl3::types::cl_event, i32>) -> Result<()> {
    Ok(queued.map(|event| drop(Event::new(event))).map_err(ClError)?)
}

fn discover() -> Result<Vec<(Device, Properties)>> {
    let platforms = get_platforms().map_err(|ClError(code)| match code {
        codes::DLOPEN_RUNTIME_LOAD_FAILED => Error::unavailable("the OpenCL loader is not installed", INSTALL),
        _ => Error::unavailable("no OpenCL platform is installed", INSTALL),
    })?;
    let mut found = Vec::new();
    for platform in platforms {
        // A platform whose hardware is absent answers with an error.
        for id in platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            let device = Device::new(id);
            found.push((device, describe(device, &platform.name()?, &platform.version()?)?));
        }
    }
    found.sort_by_key(|(_, properties)| !properties.limits.is_gpu);
    if found.is_empty() { Err(Error::unavailable("no OpenCL platform has a device", INSTALL)) } else { Ok(found) }
}

fn rounds_correctly(device: &Device) -> Result<bool> {
    Ok(device.single_fp_config()? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0)
}

fn describe(device: Device, platform: &str, platform_version: &str) -> Result<Properties> {
    let narrow = |size: u64| size.min(i32::MAX as u64) as u32;
    let axes = device.max_work_item_sizes()?;
    let is_gpu = device.dev_type()? & CL_DEVICE_TYPE_GPU != 0;
    let limits = DeviceLimits {
        is_gpu,
        compute_units: device.max_compute_units()?,
        max_group_size: narrow(device.max_work_group_size()? as u64),
        max_group: std::array::from_fn(|axis| axes.get(axis).map_or(1, |&size| narrow(size as u64))),
        local_memory: narrow(device.local_mem_size()?),
        divides_in_double: !rounds_correctly(&device)? && device.double_fp_config().is_ok_and(|config| config != 0),
        ..if is_gpu { DeviceLimits::OPENCL_GPU } else { DeviceLimits::CPU }
    };
    let (name, driver) = (device.name()?.trim().to_owned(), device.driver_version()?);
    // Only NVIDIA's devices answer this.
    let registers = device.registers_per_block_nv().ok().map(|registers| registers / limits.max_group_size.max(1));
    Ok(Properties {
        platform: format!("{platform} {driver}"),
        compiler: format!("{platform_version}, {driver} for {name}"),
        name,
        memory: device.global_mem_size()?,
        most_local_memory: limits.local_memory.into(),
        most_group_private_memory: if is_gpu { u64::MAX } else { CPU_STACK_ROOM },
        part_alignment: u64::from(device.mem_base_addr_align()? / 8).max(64),
        any_group_option: registers.map(|registers| format!("-cl-nv-maxrregcount={registers}")),
        limits,
    })
}

impl From<ClError> for Error {
    fn from(error: ClError) -> Self {
        match error.0 {
            codes::CL_MEM_OBJECT_ALLOCATION_FAILURE => Self::Failed(format!("out of device memory ({error})")),
            _ => Self::Failed(format!("the OpenCL driver failed: {error}")),
        }
    }
}
