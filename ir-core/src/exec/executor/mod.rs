//! Hands dispatches to devices.
//!
//! Launches queue, and buffers stay on their device until the host touches them. A program cannot tell: whatever could
//! show that a kernel has not ended first [settles](Executor::settle) the queue.

mod buffers;
mod residence;
mod variants;

pub use residence::Page;

use super::compiled::{self, Compiled, KERNEL};
use super::{Backends, Device, Event, Failure, Launch, Operand, Options, Platform};
use crate::diagnostic::Diagnostic;
use crate::ir::{KernelId, LaunchFacts, Module, NdRange, Table};
use crate::{lower, optimize};
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use buffers::Buffers;
use core::time::Duration;
use hashbrown::HashMap;
use variants::Variants;

pub(super) struct Executor<'p> {
    pub(super) platform: &'p mut dyn Platform,
    /// Where the next dispatch may run.
    pub(super) backends: Backends,
    host: Rc<Module>,
    options: Options,
    /// Each kernel that has been dispatched, at the gpu stage in a module of its own.
    kernels: Table<KernelId, Option<Rc<Module>>>,
    devices: Vec<Box<dyn Device>>,
    chosen: Vec<(Backends, usize)>,
    /// The device that has launches queued. No two do.
    busy: Option<usize>,
    variants: HashMap<(usize, KernelId), Variants>,
    buffers: Buffers,
}

impl<'p> Executor<'p> {
    pub(super) fn new(host: Rc<Module>, options: Options, platform: &'p mut dyn Platform) -> Self {
        let (kernels, backends) = (host.kernels.side(None), Backends::ANY);
        let (devices, chosen, busy, variants, buffers) = Default::default();
        Self { platform, backends, host, options, kernels, devices, chosen, busy, variants, buffers }
    }

    pub(super) fn dispatch(
        &mut self,
        kernel: KernelId,
        range: &NdRange,
        operands: &[Operand],
        statics: lower::HostStatics,
    ) -> Result<(), Failure> {
        let (module, device) = (self.translate(kernel, statics)?, self.device()?);
        let (name, limits) = (&module.kernels[KERNEL].name, self.devices[device].limits());
        let requested = compiled::requested(&module, KERNEL, range, &limits)?;
        if requested.item_count() == 0 {
            return Ok(());
        }
        if self.busy != Some(device) {
            self.settle()?;
        }
        if self.platform.captures(name) {
            let launch = self.capture(&module, range, operands)?;
            self.platform.captured(launch, &mut *self.devices[device]);
        }
        let facts = compiled::facts(requested, operands, &|number| &self.buffers[number].buffer, limits);
        if !self.variants.entry((device, kernel)).or_default().select(&facts) {
            let mut options = self.options.optimize;
            if self.options.tune {
                let launch = self.capture(&module, range, operands)?;
                options.plan = self.platform.choose_plan(&launch, &mut *self.devices[device]);
            }
            self.compile(device, kernel, &module, facts, &options)?;
        }
        let function = &module.functions[module.kernels[KERNEL].function];
        for (index, (operand, &param)) in operands.iter().zip(&function.params).enumerate() {
            if let Some(number) = operand.buffer().filter(|_| !operands[..index].contains(operand)) {
                self.send(number, device, function.values[param].name.as_deref().unwrap_or_default())?;
            }
        }

        let compiled = self.variants[&(device, kernel)].current();
        let geometry = compiled.geometry(&requested);
        compiled::check_groups(name, &geometry, &limits)?;
        let parameters = compiled.parameters(operands, &|number| Some(self.buffers[number].home?.1), &requested);
        self.busy = Some(device);
        self.devices[device].launch(compiled.program, &geometry, &parameters)?;
        let written = operands.iter().zip(&compiled.accesses).filter(|(_, access)| access.writes);
        written.filter_map(|(operand, _)| operand.buffer()).for_each(|number| self.buffers[number].invalidate());
        self.platform.observe(Event::Launched { kernel: name });
        // Output appears as the program goes, and each launch has all of the room for it.
        if compiled.prints { self.settle() } else { Ok(()) }
    }

    /// Waits for queued launches, writes what they printed, and fails with their first fault.
    pub(super) fn settle(&mut self) -> Result<(), Failure> {
        let Some(device) = self.busy.take() else { return Ok(()) };
        self.devices[device].wait()?.deliver(self.platform)
    }

    /// The kernel at the gpu stage.
    pub(super) fn translate(&mut self, kernel: KernelId, statics: lower::HostStatics) -> Result<Rc<Module>, Failure> {
        if let Some(module) = &self.kernels[kernel] {
            return Ok(module.clone());
        }
        let (module, diagnostics) = lower::kernels_for_host(&self.host, &[kernel], statics);
        let (errors, warnings): (Vec<_>, _) = diagnostics.into_iter().partition(Diagnostic::is_error);
        warnings.iter().for_each(|warning| self.platform.observe(Event::Warning(warning)));
        match errors.into_iter().next() {
            Some(error) => Err(error.into()),
            None => Ok(self.kernels[kernel].insert(Rc::new(module)).clone()),
        }
    }

    /// The number of the device for the current back ends.
    fn device(&mut self) -> Result<usize, Failure> {
        if let Some(&(_, device)) = self.chosen.iter().find(|(backends, _)| *backends == self.backends) {
            return Ok(device);
        }
        let opened = self.platform.open_device(self.backends)?;
        let device = self.devices.iter().position(|known| known.name() == opened.name()).unwrap_or_else(|| {
            self.devices.push(opened);
            self.devices.len() - 1
        });
        self.chosen.push((self.backends, device));
        Ok(device)
    }

    fn compile(
        &mut self,
        device: usize,
        kernel: KernelId,
        module: &Module,
        facts: LaunchFacts,
        options: &optimize::Options,
    ) -> Result<(), Failure> {
        let (start, variants) = (self.platform.nano_time(), self.variants.entry((device, kernel)).or_default());
        let uses_tiles = optimize::uses_tiles(module, module.kernels[KERNEL].function);
        let mut assumed = if uses_tiles { variants.plan_keeping_shapes(&facts) } else { variants.plan(&facts) };
        let optimized = match compiled::specialized(module, assumed.clone(), options) {
            // Some kernels cannot be translated without a fact, such as the size of a tile.
            Err(_) if assumed != facts => {
                assumed = facts.clone();
                compiled::specialized(module, facts, options)?
            }
            outcome => outcome?,
        };
        let time = Duration::from_nanos(self.platform.nano_time().abs_diff(start));
        self.platform.observe(Event::Optimized { time });
        let program = self.devices[device].compile(&optimized)?;
        if let Some(displaced) = variants.add(assumed, Compiled::new(&optimized, program)) {
            self.devices[device].discard(displaced.program);
        }
        Ok(())
    }

    /// A copy of a dispatch and its buffers. It leaves the queue empty.
    fn capture(&mut self, module: &Module, range: &NdRange, operands: &[Operand]) -> Result<Launch, Failure> {
        self.settle()?;
        let mut numbers: Vec<usize> = operands.iter().filter_map(Operand::buffer).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let buffers = numbers.iter().map(|&number| self.copy_of(number)).collect::<Result<_, _>>()?;
        let renumbered = |operand: &Operand| match operand.buffer() {
            Some(number) => Operand::Buffer(numbers.partition_point(|&other| other < number)),
            None => *operand,
        };
        let arguments = operands.iter().map(renumbered).collect();
        Ok(Launch { module: module.clone(), kernel: KERNEL, range: *range, arguments, buffers })
    }
}
