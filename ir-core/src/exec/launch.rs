//! One dispatch by itself, with no host code around it.

use super::compiled::{self, Compiled, KERNEL};
use super::{Buffer, Device, DeviceError, Failure, MemoryId, Operand, Parameter, Platform, Report};
use crate::analysis::access::Access;
use crate::ir::{DeviceLimits, Geometry, KernelId, LaunchFacts, Module, NdRange, Stage};
use crate::optimize;
use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone, Debug)]
pub struct Launch {
    /// At the gpu stage, which is optimised for the launch, or at a later one, which runs as it is.
    pub module: Module,
    pub kernel: KernelId,
    pub range: NdRange,
    pub arguments: Vec<Operand>,
    pub buffers: Vec<Buffer>,
}

/// What to do with a kernel that is ready, on buffers that are uploaded.
type Work<'a> = &'a mut dyn FnMut(&mut Ready) -> Result<(), Failure>;

struct Ready<'a> {
    device: &'a mut dyn Device,
    compiled: &'a Compiled,
    geometry: Geometry,
    parameters: Vec<Parameter>,
    memories: &'a [MemoryId],
    buffers: &'a mut [Buffer],
}

impl Launch {
    pub fn facts(&self, device: DeviceLimits) -> LaunchFacts {
        let kernel = &self.module.kernels[self.kernel];
        let geometry = self.range.geometry(kernel.kind, kernel.has_barrier);
        compiled::facts(geometry, &self.arguments, &|number| &self.buffers[number], device)
    }

    /// Runs the kernel once on the buffers, and gives what it printed.
    pub fn run(&mut self, device: &mut dyn Device, options: &optimize::Options) -> Result<String, Failure> {
        Ok(self.run_with(device, Some(options))?.without_fault()?.output())
    }

    /// As `run`, but it prints on `platform`, even what came before a fault.
    pub fn run_printing(
        &mut self,
        device: &mut dyn Device,
        options: &optimize::Options,
        platform: &mut dyn Platform,
    ) -> Result<(), Failure> {
        self.run_with(device, Some(options))?.deliver(platform)
    }

    /// As `run`, but with no optimisation at any stage. Only the interpreter takes the gpu stage.
    pub fn run_as_is(&mut self, device: &mut dyn Device) -> Result<String, Failure> {
        Ok(self.run_with(device, None)?.without_fault()?.output())
    }

    fn run_with(&mut self, device: &mut dyn Device, options: Option<&optimize::Options>) -> Result<Report, Failure> {
        let (module, mut report) = (self.prepared(device.limits(), options)?.into_owned(), Report::default());
        let mut buffers = core::mem::take(&mut self.buffers);
        let ran = self.on_device(device, &module, &mut buffers, &mut |ready| {
            report = ready.run(&self.buffers_where(ready.compiled, &|access| access.writes))?;
            Ok(())
        });
        self.buffers = buffers;
        ran.map(|()| report)
    }

    /// As `run`, but the buffers stay as they are. Gives what the run made of those that the kernel may write.
    /// What `take_turn` gives is held while the kernel runs.
    pub fn results<Turn>(
        &self,
        device: &mut dyn Device,
        options: &optimize::Options,
        take_turn: impl Fn() -> Turn,
    ) -> Result<Vec<Option<Buffer>>, Failure> {
        let (module, mut written) = (self.prepared(device.limits(), Some(options))?, Vec::new());
        let mut copies: Vec<Buffer> = self.buffers.iter().map(Buffer::blank).collect();
        self.on_device(device, &module, &mut copies, &mut |ready| {
            written = self.buffers_where(ready.compiled, &|access| access.writes);
            let _turn = take_turn();
            ready.run(&written)?.without_fault().map(drop)
        })?;
        Ok(copies.into_iter().enumerate().map(|(number, copy)| written.contains(&number).then_some(copy)).collect())
    }

    /// The milliseconds of one run after another, until there are `enough`. Each starts from the same data, and the
    /// buffers stay as they are.
    pub fn time(
        &self,
        device: &mut dyn Device,
        options: &optimize::Options,
        enough: &mut dyn FnMut(&[f64]) -> bool,
    ) -> Result<Vec<f64>, Failure> {
        let (module, mut times) = (self.prepared(device.limits(), Some(options))?, Vec::new());
        let mut copies: Vec<Buffer> = self.buffers.iter().map(Buffer::blank).collect();
        self.on_device(device, &module, &mut copies, &mut |ready| {
            let read = self.buffers_where(ready.compiled, &|access| access.reads);
            let written = self.buffers_where(ready.compiled, &|access| access.writes);
            let mut is_done = enough(&times);
            while !is_done {
                times.push(ready.device.time(ready.compiled.program, &ready.geometry, &ready.parameters)?);
                ready.device.wait()?.without_fault()?;
                is_done = enough(&times);
                for &number in written.iter().filter(|number| !is_done && read.contains(number)) {
                    ready.device.upload(ready.memories[number], 0, self.buffers[number].storage())?;
                }
            }
            Ok(())
        })?;
        Ok(times)
    }

    /// The module to compile, which has this kernel alone.
    fn prepared(&self, limits: DeviceLimits, options: Option<&optimize::Options>) -> Result<Cow<'_, Module>, Failure> {
        compiled::requested(&self.module, self.kernel, &self.range, &limits)?;
        let mut module = Cow::Borrowed(&self.module);
        if module.kernels.len() > 1 {
            module.to_mut().kernels = [self.module.kernels[self.kernel].clone()].into_iter().collect();
        }
        let Some(options) = options else {
            module.to_mut().adopt_leads(KERNEL);
            return Ok(module);
        };
        let facts = self.facts(limits);
        match &module.kernels[KERNEL].facts {
            _ if module.stage == Stage::Gpu => return Ok(Cow::Owned(compiled::specialized(&module, facts, options)?)),
            Some(assumed) if !compiled::serves(assumed, &facts) => {
                let message = "this IR is optimized for another launch: give that one, or the IR of the gpu stage";
                return Err(Failure::refused(message.into()));
            }
            Some(_) => {}
            None => module.to_mut().adopt_leads(KERNEL),
        }
        Ok(module)
    }

    /// Does `work`, unless the range is empty, and leaves nothing on the device. `buffers` are the launch's own, taken
    /// out of it, or blanks that get their contents.
    fn on_device(
        &self,
        device: &mut dyn Device,
        module: &Module,
        buffers: &mut [Buffer],
        work: Work,
    ) -> Result<(), Failure> {
        let requested = compiled::requested(&self.module, self.kernel, &self.range, &device.limits())?;
        if requested.item_count() == 0 {
            return Ok(());
        }
        let (compiled, mut memories) = (Compiled::new(module, device.compile(module)?), Vec::new());
        let geometry = compiled.geometry(&requested);
        let fits = compiled::check_groups(&module.kernels[KERNEL].name, &geometry, &device.limits());
        let outcome = fits.map_err(Failure::from).and_then(|()| {
            for (number, buffer) in buffers.iter_mut().enumerate() {
                let memory = device.allocate(buffer.storage_mut())?;
                memories.push(memory);
                device.upload(memory, 0, self.buffers.get(number).unwrap_or(buffer).storage())?;
            }
            let parameters = compiled.parameters(&self.arguments, &|number| Some(memories[number]), &requested);
            work(&mut Ready { device, compiled: &compiled, geometry, parameters, memories: &memories, buffers })
        });
        memories.into_iter().for_each(|memory| device.free(memory));
        device.discard(compiled.program);
        outcome
    }

    fn buffers_where(&self, compiled: &Compiled, test: &dyn Fn(&Access) -> bool) -> Vec<usize> {
        let passes = |&number: &usize| {
            let mut uses = self.arguments.iter().zip(&compiled.accesses);
            uses.any(|(&operand, access)| operand == Operand::Buffer(number) && test(access))
        };
        let count = self.arguments.iter().filter_map(Operand::buffer).max().map_or(0, |last| last + 1);
        (0..count).filter(passes).collect()
    }
}

impl Ready<'_> {
    /// Runs once, and fetches the buffers `written` unless it faults.
    fn run(&mut self, written: &[usize]) -> Result<Report, DeviceError> {
        self.device.launch(self.compiled.program, &self.geometry, &self.parameters)?;
        let report = self.device.wait()?;
        for &number in written.iter().filter(|_| report.fault.is_none()) {
            self.device.download(self.memories[number], 0, self.buffers[number].storage_mut())?;
        }
        Ok(report)
    }
}
