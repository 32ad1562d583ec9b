//! A device that shows its code and times its work, for `--show-code` and `--profile`.

use super::profile::{Profile, Stage};
use super::terminal;
use crate::device::Choice;
use ir_core::emit::{self, Target};
use ir_core::exec::{Device, DeviceError, Failure, MemoryId, Parameter, ProgramId, Report};
use ir_core::ir::{DeviceLimits, Geometry, Module, text};
use std::collections::HashMap;
use std::time::Instant;

pub(super) struct Watched {
    device: Box<dyn Device>,
    kind: Choice,
    shows_code: bool,
    profile: Option<Profile>,
    sizes: HashMap<MemoryId, u64>,
    kernels: HashMap<ProgramId, String>,
}

impl Watched {
    pub(super) fn wrap(
        device: Box<dyn Device>,
        kind: Choice,
        shows_code: bool,
        profile: Option<Profile>,
    ) -> Box<dyn Device> {
        if !shows_code && profile.is_none() {
            return device;
        }
        Box::new(Self { device, kind, shows_code, profile, sizes: HashMap::new(), kernels: HashMap::new() })
    }

    fn timed<T>(&mut self, stage: Stage, bytes: usize, work: impl FnOnce(&mut dyn Device) -> T) -> T {
        let start = Instant::now();
        let outcome = work(&mut *self.device);
        if let Some(profile) = &self.profile {
            // The `cpu` device works on the host's own copy, so nothing moves.
            profile.add(stage, start.elapsed(), if self.kind == Choice::Cpu { 0 } else { bytes as u64 });
        }
        outcome
    }

    fn buffer_bytes(&self, parameters: &[Parameter]) -> u64 {
        let size = |(index, parameter): (usize, &Parameter)| match parameter {
            Parameter::Memory(memory) if !parameters[..index].contains(parameter) => self.sizes[memory],
            _ => 0,
        };
        parameters.iter().enumerate().map(size).sum()
    }
}

impl Device for Watched {
    fn name(&self) -> String {
        self.device.name()
    }

    fn limits(&self) -> DeviceLimits {
        self.device.limits()
    }

    fn allocate(&mut self, host: &mut [u8]) -> Result<MemoryId, DeviceError> {
        let memory = self.timed(Stage::Allocate, 0, |device| device.allocate(host))?;
        self.sizes.insert(memory, host.len() as u64);
        Ok(memory)
    }

    fn free(&mut self, memory: MemoryId) {
        self.sizes.remove(&memory);
        self.device.free(memory);
    }

    fn upload(&mut self, memory: MemoryId, offset: usize, bytes: &[u8]) -> Result<(), DeviceError> {
        self.timed(Stage::Upload, bytes.len(), |device| device.upload(memory, offset, bytes))
    }

    fn download(&mut self, memory: MemoryId, offset: usize, bytes: &mut [u8]) -> Result<(), DeviceError> {
        self.timed(Stage::Download, bytes.len(), |device| device.download(memory, offset, bytes))
    }

    fn compile(&mut self, module: &Module) -> Result<ProgramId, Failure> {
        match self.shows_code.then_some(self.kind) {
            Some(Choice::Cuda(_)) => terminal::tell(emit::emit(module, Target::Cuda)?.code),
            Some(Choice::OpenCl(_)) => terminal::tell(emit::emit(module, Target::OpenCl)?.code),
            Some(Choice::Auto | Choice::Cpu) => terminal::tell(text::print(module, text::Locations::Hidden)),
            None => {}
        }
        let program = self.timed(Stage::Compile, 0, |device| device.compile(module))?;
        self.kernels.extend(module.kernels.iter().map(|(_, kernel)| (program, kernel.name.clone())));
        Ok(program)
    }

    fn discard(&mut self, program: ProgramId) {
        self.kernels.remove(&program);
        self.device.discard(program);
    }

    fn launch(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<(), DeviceError> {
        let Some(profile) = &self.profile else { return self.device.launch(program, geometry, parameters) };
        let time = std::time::Duration::from_secs_f64(self.device.time(program, geometry, parameters)? / 1e3);
        profile.add(Stage::Kernel(self.kernels[&program].clone()), time, self.buffer_bytes(parameters));
        Ok(())
    }

    fn time(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<f64, DeviceError> {
        self.device.time(program, geometry, parameters)
    }

    fn wait(&mut self) -> Result<Report, DeviceError> {
        self.device.wait()
    }
}
