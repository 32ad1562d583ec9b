//! What a running program needs of the world around it.

use super::{Device, DeviceError, Launch};
use crate::diagnostic::Diagnostic;

use alloc::boxed::Box;
use alloc::string::String;
use core::time::Duration;

pub trait Platform {
    /// `false` if the stream takes no more, which ends the run.
    fn write(&mut self, stream: Stream, text: &str) -> bool;

    /// A clock that never goes back.
    fn nano_time(&mut self) -> i64;

    fn current_time_millis(&mut self) -> i64;

    /// The best device among those that the program's `Backend` predicate accepts. It is asked for once for each
    /// different set, when a dispatch first needs it.
    fn open_device(&mut self, accepted: Backends) -> Result<Box<dyn Device>, DeviceError>;

    fn environment(&mut self, _name: &str) -> Option<String> {
        None
    }

    /// An error says why the file was not written.
    fn write_file(&mut self, _path: &str, _text: &str) -> Result<(), String> {
        Err("programs have no access to files here".into())
    }

    fn observe(&mut self, _event: Event) {}

    /// Whether to hand the dispatch that is about to run to `captured`.
    fn captures(&mut self, _kernel: &str) -> bool {
        false
    }

    /// `launch` is a copy, so the program does not see what is done with it. The device's queue is empty.
    fn captured(&mut self, _launch: Launch, _device: &mut dyn Device) {}

    /// The optimiser's [plan](crate::optimize::Options::plan) for a launch, which is given as to `captured`.
    fn choose_plan(&mut self, _launch: &Launch, _device: &mut dyn Device) -> u8 {
        0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    Output,
    Error,
}

/// Kinds of device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Backends {
    pub cuda: bool,
    pub opencl: bool,
    pub cpu: bool,
}

impl Backends {
    pub const ANY: Self = Self { cuda: true, opencl: true, cpu: true };
}

/// What the executor has just done.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Found when a kernel was first dispatched.
    Warning(&'a Diagnostic),
    Optimized {
        time: Duration,
    },
    Launched {
        kernel: &'a str,
    },
}
