//! The `cpu` device: kernels as machine code, with their groups spread over the cores.

mod elementary;
mod group;
mod program;

use ir_core::exec::{Device, DeviceError, Failure, MemoryId, Parameter, ProgramId, Report};
use ir_core::ir::{DeviceLimits, Geometry, Module};
use program::Program;
use slab::Slab;
use std::ptr;
use std::time::Instant;

/// It works on the host's own copy of a buffer, and a launch has ended when it returns.
#[derive(Default)]
pub struct Cpu {
    memories: Slab<*mut [u8]>,
    programs: Slab<Program>,
    report: Report,
}

impl Cpu {
    pub fn new() -> Self {
        Self::default()
    }

    /// The address of `length` bytes at `offset`.
    fn locate(&self, memory: MemoryId, offset: usize, length: usize) -> Result<*mut u8, DeviceError> {
        let fits = |bytes: &&*mut [u8]| offset.checked_add(length).is_some_and(|end| end <= bytes.len());
        let bytes = self.memories.get(memory.0 as usize).filter(fits);
        Ok(bytes
            .ok_or_else(|| DeviceError("a transfer is outside its buffer".into()))?
            .cast::<u8>()
            .wrapping_add(offset))
    }
}

impl Device for Cpu {
    fn name(&self) -> String {
        "cpu".into()
    }

    fn limits(&self) -> DeviceLimits {
        DeviceLimits::CPU
    }

    fn allocate(&mut self, host: &mut [u8]) -> Result<MemoryId, DeviceError> {
        Ok(MemoryId(self.memories.insert(host) as u32))
    }

    fn free(&mut self, memory: MemoryId) {
        self.memories.try_remove(memory.0 as usize);
    }

    fn upload(&mut self, memory: MemoryId, offset: usize, bytes: &[u8]) -> Result<(), DeviceError> {
        let target = self.locate(memory, offset, bytes.len())?;
        if !ptr::eq(target, bytes.as_ptr()) {
            // SAFETY: the range is inside the host's copy, which stays until it is freed.
            unsafe { ptr::copy(bytes.as_ptr(), target, bytes.len()) };
        }
        Ok(())
    }

    fn download(&mut self, memory: MemoryId, offset: usize, bytes: &mut [u8]) -> Result<(), DeviceError> {
        let source = self.locate(memory, offset, bytes.len())?;
        if !ptr::eq(source, bytes.as_ptr()) {
            // SAFETY: as for `upload`.
            unsafe { ptr::copy(source, bytes.as_mut_ptr(), bytes.len()) };
        }
        Ok(())
    }

    fn compile(&mut self, module: &Module) -> Result<ProgramId, Failure> {
        Ok(ProgramId(self.programs.insert(Program::new(module)?) as u32))
    }

    fn discard(&mut self, program: ProgramId) {
        self.programs.try_remove(program.0 as usize);
    }

    fn launch(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<(), DeviceError> {
        let argument = |parameter: &Parameter| match *parameter {
            Parameter::Scalar(value) => Ok(value.bits()),
            Parameter::Memory(memory) => self.locate(memory, 0, 0).map(|address| address as u64),
            Parameter::Null => Ok(0),
        };
        let args = parameters.iter().map(argument).collect::<Result<Vec<_>, _>>()?;
        let program = self.programs.get_mut(program.0 as usize).ok_or_else(|| DeviceError("no such program".into()))?;
        if self.report.fault.is_none() {
            program.run(geometry, &args, &mut self.report);
        }
        Ok(())
    }

    fn time(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<f64, DeviceError> {
        let start = Instant::now();
        self.launch(program, geometry, parameters)?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }

    fn wait(&mut self) -> Result<Report, DeviceError> {
        Ok(std::mem::take(&mut self.report))
    }
}
