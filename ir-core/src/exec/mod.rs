//! Runs programs.
//!
//! A [`Machine`] runs host code, and its executor hands each dispatch to a [`Device`]. A [`Launch`] is one dispatch with
//! no host code. Both host code and kernels for the CPU become [`code`], which is interpreted here, and which
//! `native-runner` translates to machine code.

mod buffer;
pub mod code;
mod compiled;
mod device;
mod executor;
mod failure;
pub mod host;
pub mod kernel;
mod launch;
mod platform;
mod report;
mod stack;
mod text;

pub use buffer::Buffer;
pub use compiled::Operand;
pub(crate) use compiled::requested;
pub use device::{Device, DeviceError, MemoryId, Parameter, ProgramId};
pub use executor::Page;
pub use failure::{ExitStatus, Failure, Fault, FaultKind, Frame, Uncaught};
pub use host::Machine;
pub use kernel::Interpreter;
pub use launch::Launch;
pub use platform::{Backends, Event, Platform, Stream};
pub use report::{Printed, Report};

use crate::optimize;

#[derive(Clone, Debug)]
pub struct Options {
    pub optimize: optimize::Options,
    /// Whether the platform [chooses](Platform::choose_plan) the plan of each kernel that is compiled.
    pub tune: bool,
    /// The most that objects and arrays may take. Buffers lie outside the heap.
    pub heap_bytes: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { optimize: optimize::Options::default(), tune: false, heap_bytes: 16 << 30 }
    }
}
