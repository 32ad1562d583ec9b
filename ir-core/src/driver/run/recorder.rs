//! The platform of a reported run: it passes output on, up to a limit, and notes each kernel's first dispatch.

use super::{KernelRun, Messages, RunEvent, Setting};
use crate::exec::{Backends, Device, DeviceError, Event, Interpreter, Launch, Platform, Stream};

use crate::limits::MAX_REPORTED_OUTPUT_BYTES;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(super) struct Recorder<'a> {
    pub(super) setting: Setting<'a>,
    messages: Messages<'a>,
    written: usize,
    pub(super) kernels: Vec<KernelRun>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(setting: Setting<'a>, messages: Messages<'a>) -> Self {
        Self { setting, messages, written: 0, kernels: Vec::new() }
    }

    /// Adds the kernel of `launch`, with its times.
    pub(super) fn note(&mut self, launch: &Launch, device: &mut dyn Device, dispatches: u64) {
        let Setting { host, optimize, sanitize } = self.setting;
        let name = launch.module.kernels[launch.kernel].name.clone();
        let times = if sanitize { None } else { host.time(launch, device, &optimize) };
        self.kernels.push(KernelRun { name, launch: launch.into(), dispatches, times });
    }
}

impl Platform for Recorder<'_> {
    fn write(&mut self, stream: Stream, text: &str) -> bool {
        let room = MAX_REPORTED_OUTPUT_BYTES.saturating_sub(self.written);
        let fitting = &text[..text.floor_char_boundary(room)];
        if !fitting.is_empty() {
            self.setting.host.report(&RunEvent::Output { stream, text: fitting.into() });
        }
        self.written = self.written.saturating_add(text.len());
        text.len() <= room
    }

    fn nano_time(&mut self) -> i64 {
        self.setting.host.nano_time()
    }

    fn current_time_millis(&mut self) -> i64 {
        self.setting.host.current_time_millis()
    }

    fn open_device(&mut self, _: Backends) -> Result<Box<dyn Device>, DeviceError> {
        // The sanitizer is never timed, so it needs no clock.
        if self.setting.sanitize {
            Ok(Box::new(Interpreter::new(|| 0).sanitizing(true)))
        } else {
            self.setting.host.open_device()
        }
    }

    fn observe(&mut self, event: Event) {
        match event {
            Event::Warning(warning) => self.messages.show([warning]),
            Event::Launched { kernel } => {
                self.kernels.iter_mut().filter(|run| run.name == kernel).for_each(|run| run.dispatches += 1);
            }
            Event::Optimized { .. } => {}
        }
    }

    fn captures(&mut self, kernel: &str) -> bool {
        self.kernels.iter().all(|run| run.name != kernel)
    }

    fn captured(&mut self, launch: Launch, device: &mut dyn Device) {
        self.note(&launch, device, 0);
    }
}
