//! The platform of a reported run: it passes output on, up to a limit, and notes each kernel's first dispatch.

use super::{Host, KernelRun, RunEvent};
use crate::exec::{Backends, Device, DeviceError, Event, Interpreter, Launch, Platform, Stream};
use crate::ir::NdRange;
use crate::limits::MAX_REPORTED_OUTPUT_BYTES;
use crate::optimize;
use alloc::boxed::Box;
use alloc::vec::Vec;

pub(super) struct Recorder<'a> {
    pub(super) host: &'a dyn Host,
    pub(super) options: optimize::Options,
    is_sanitizing: bool,
    written: usize,
    pub(super) kernels: Vec<KernelRun>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(host: &'a dyn Host, options: optimize::Options, is_sanitizing: bool) -> Self {
        Self { host, options, is_sanitizing, written: 0, kernels: Vec::new() }
    }

    pub(super) fn count_dispatch(&mut self, kernel: &str) {
        if let Some(run) = self.kernels.iter_mut().find(|run| run.name == kernel) {
            run.dispatches += 1;
        }
    }
}

impl Platform for Recorder<'_> {
    fn write(&mut self, stream: Stream, text: &str) -> bool {
        let room = MAX_REPORTED_OUTPUT_BYTES.saturating_sub(self.written);
        let fitting = &text[..text.floor_char_boundary(room)];
        if !fitting.is_empty() {
            self.host.report(&RunEvent::Output { stream, text: fitting.into() });
        }
        self.written = self.written.saturating_add(text.len());
        text.len() <= room
    }

    fn nano_time(&mut self) -> i64 {
        self.host.nano_time()
    }

    fn current_time_millis(&mut self) -> i64 {
        self.host.current_time_millis()
    }

    fn open_device(&mut self, _: Backends) -> Result<Box<dyn Device>, DeviceError> {
        // The sanitizer is never timed, so it needs no clock.
        if self.is_sanitizing { Ok(Box::new(Interpreter::new(|| 0).sanitizing(true))) } else { self.host.open_device() }
    }

    fn observe(&mut self, event: Event) {
        if let Event::Launched { kernel, .. } = event {
            self.count_dispatch(kernel);
        }
    }

    fn captures(&mut self, kernel: &str, _: &NdRange) -> bool {
        self.kernels.iter().all(|run| run.name != kernel)
    }

    fn captured(&mut self, launch: Launch, device: &mut dyn Device) {
        let name = launch.module.kernels[launch.kernel].name.clone();
        let times = if self.is_sanitizing { None } else { self.host.time(&launch, device, &self.options) };
        self.kernels.push(KernelRun { name, launch: (&launch).into(), dispatches: 0, times });
    }
}
