//! What the executor needs of anything that runs kernels.

use super::{Failure, Report};
use crate::ir::{Const, DeviceLimits, Geometry, Module};
use alloc::string::String;

use core::fmt;

/// A queue of transfers and launches, which take effect in the order given. Only `download`, `wait` and `time` need
/// to wait for it.
pub trait Device {
    /// What the user calls it, such as `cuda:0 (NVIDIA H100)`. No two devices share a name.
    fn name(&self) -> String;

    fn limits(&self) -> DeviceLimits;

    /// Zeroed memory as large as `host`, aligned to [`BUFFER_ALIGNMENT`](crate::ir::BUFFER_ALIGNMENT).
    ///
    /// `host` is the host's copy. It is aligned alike, stays at its address until `free`, and is the other end of
    /// most transfers. So a device may pin it; and one whose launches do not queue may use it in place, as it is.
    fn allocate(&mut self, host: &mut [u8]) -> Result<MemoryId, DeviceError>;

    /// Launches that are still queued may use the memory.
    fn free(&mut self, memory: MemoryId);

    /// The caller may change `bytes` as soon as this returns.
    fn upload(&mut self, memory: MemoryId, offset: usize, bytes: &[u8]) -> Result<(), DeviceError>;

    fn download(&mut self, memory: MemoryId, offset: usize, bytes: &mut [u8]) -> Result<(), DeviceError>;

    /// `module` is at the optimized stage and has one kernel.
    fn compile(&mut self, module: &Module) -> Result<ProgramId, Failure>;

    /// Launches of the program may still be queued, and what they report still counts.
    fn discard(&mut self, program: ProgramId);

    /// Queues a launch of whole groups, of at least one. `parameters` are the kernel's arguments and then its added
    /// ones; those that the device's own code generator adds are the device's to pass.
    fn launch(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<(), DeviceError>;

    /// As `launch`, but waits, and gives the milliseconds that the kernel alone took. Its report is left for `wait`.
    fn time(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<f64, DeviceError>;

    /// Waits for the queue, and takes what its launches have reported since the last call.
    fn wait(&mut self) -> Result<Report, DeviceError>;
}

/// An allocation, numbered as its device likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryId(pub u32);

/// A compiled kernel, numbered as its device likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProgramId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Scalar(Const),
    /// The start of the allocation, which is the start of the buffer's lead.
    Memory(MemoryId),
    Null,
}

/// The device or its driver failed, or cannot be had. The text is a whole message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceError(pub String);

impl fmt::Display for DeviceError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl core::error::Error for DeviceError {}
