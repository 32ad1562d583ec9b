//! The vendors' drivers behind one small interface. Nothing here knows IR or Java: it takes C text and bytes.

pub mod cuda;
pub mod opencl;

use ir_core::emit::Target;
use ir_core::emit::manifest::TensorMapRole;
use ir_core::ir::{DeviceLimits, Geometry};
use std::time::Duration;

/// One device with one queue, which runs its commands in order.
pub trait Driver {
    const TARGET: Target;

    type Memory;
    type Kernel;
    /// The two ends of a timed launch.
    type Timer;

    fn properties(&self) -> &Properties;

    /// The device's binary for `code`.
    fn compile(&self, code: &str, options: &[String]) -> Result<Vec<u8>>;

    /// `binary` must have come from [`Self::compile`] under the same `options` and [`Properties::compiler`].
    fn load(&self, binary: &[u8], options: &[String], symbol: &str, dynamic_local_memory: u32) -> Result<Self::Kernel>;

    /// Memory with unspecified contents.
    fn allocate(&self, bytes: u64) -> Result<Self::Memory>;

    /// Tells the driver of the host's copy of `memory`, which is the other end of most transfers.
    ///
    /// # Safety
    /// `host` must stay allocated until `memory` is dropped.
    unsafe fn mirror(&self, _memory: &mut Self::Memory, _host: &mut [u8]) {}

    /// A view of `bytes` of `memory`, at a multiple of [`Properties::part_alignment`].
    fn part(&self, memory: &Self::Memory, offset: u64, bytes: u64) -> Result<Self::Memory>;

    fn clear(&self, memory: &Self::Memory, bytes: u64) -> Result<()>;

    /// Returns once `bytes` may change, which can be before they arrive.
    fn upload(&self, memory: &Self::Memory, offset: u64, bytes: &[u8]) -> Result<()>;

    /// Waits for the queue.
    fn download(&self, memory: &Self::Memory, offset: u64, bytes: &mut [u8]) -> Result<()>;

    /// Queues a kernel.
    ///
    /// # Safety
    /// The parameters must be those that the kernel declares.
    unsafe fn launch(&self, launch: &Launch<Self>) -> Result<()>;

    /// Queues a kernel between two of the device's own timestamps.
    ///
    /// # Safety
    /// As for [`Self::launch`].
    unsafe fn launch_timed(&self, launch: &Launch<Self>) -> Result<Self::Timer>;

    /// Holds the queue back for a moment, so that the host's time to submit the next launch stays out of its timer.
    fn pause(&self) -> Result<()>;

    /// Waits for a timed launch.
    fn elapsed(&self, timer: Self::Timer) -> Result<Duration>;

    fn wait(&self) -> Result<()>;
}

pub struct Launch<'a, D: Driver + ?Sized> {
    pub kernel: &'a D::Kernel,
    /// Whole groups.
    pub geometry: Geometry,
    pub parameters: &'a [Parameter<'a, D::Memory>],
}

pub enum Parameter<'a, Memory> {
    /// The low `size` bytes of `bits`.
    Scalar {
        bits: u64,
        size: u32,
    },
    Memory(&'a Memory),
    /// Only CUDA code has these.
    TensorMap(&'a Memory, &'a TensorMapRole),
    Null,
}

#[derive(Clone, Debug)]
pub struct Properties {
    pub name: String,
    /// The driver and its version, for people.
    pub platform: String,
    /// All but the code and options that a compiled binary depends on.
    pub compiler: String,
    pub memory: u64,
    /// The most that a group can have. Under CUDA, what exceeds the limit below must be asked for at launch.
    pub most_local_memory: u64,
    /// The private memory that a whole group can have.
    pub most_group_private_memory: u64,
    pub part_alignment: u64,
    /// The option that leaves room for the largest group, for a compiler that otherwise takes more registers.
    pub any_group_option: Option<String>,
    pub limits: DeviceLimits,
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something is not installed. `remedy` says what to do about it.
    #[error("{reason}")]
    Unavailable { reason: String, remedy: String },
    #[error("out of device memory: {wanted} more bytes were asked for, and {available} are available")]
    OutOfMemory { wanted: u64, available: u64 },
    #[error("the driver's compiler rejected the code:\n{log}")]
    Rejected { log: String },
    #[error("{0}")]
    Failed(String),
}

impl Error {
    fn unavailable(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Unavailable { reason: reason.into(), remedy: remedy.into() }
    }
}

/// Refuses a transfer that would leave an allocation of `size` bytes.
fn check_range(size: u64, offset: u64, length: u64) -> Result<()> {
    match offset.checked_add(length) {
        Some(end) if end <= size => Ok(()),
        _ => Err(Error::Failed(format!("{length} bytes at offset {offset} lie outside an allocation of {size}"))),
    }
}
