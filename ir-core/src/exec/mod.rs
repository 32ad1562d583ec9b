//! Runs programs: the reference interpreter, the heap, and the executor that hands dispatches to a [`Device`].

mod device;
mod failure;
mod platform;

pub use device::{Device, DeviceError, MemoryId, Parameter, Printed, ProgramId, Report};
pub use failure::{Failure, Fault, FaultKind, Frame, Uncaught};
pub use platform::{Backends, Event, Platform, Stream};
