//! The reference interpreter as a device.

use super::group::Run;
use super::memory::Memory;
use super::races::Races;
use super::{KernelCode, Prints};
use crate::analysis::access::Accesses;
use crate::exec::{Device, DeviceError, Failure, MemoryId, Parameter, ProgramId, Report};
use crate::ir::{DeviceLimits, Geometry, KernelId, Module, Space};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// Runs a kernel at the gpu, optimized or flat stage, in any geometry, and stops at any promise of the compiler's that
/// turns out false. It has memory of its own, as a GPU does.
pub struct Interpreter {
    clock: fn() -> i64,
    limits: DeviceLimits,
    is_sanitizing: bool,
    fuel: u64,
    memories: HashMap<MemoryId, Vec<u8>>,
    programs: HashMap<ProgramId, KernelCode>,
    /// The number of the next memory or program.
    next: u32,
    report: Report,
}

impl Interpreter {
    /// `clock` gives nanoseconds.
    pub fn new(clock: fn() -> i64) -> Self {
        let (memories, programs, report) = Default::default();
        Self {
            clock,
            limits: DeviceLimits::CPU,
            is_sanitizing: false,
            fuel: u64::MAX,
            memories,
            programs,
            next: 0,
            report,
        }
    }

    /// Whether data races, and reads of unwritten local or private memory, are faults. Optimisation can hide both, so
    /// sanitize the literal translation.
    pub fn sanitizing(self, is_sanitizing: bool) -> Self {
        Self { is_sanitizing, ..self }
    }

    /// Makes it a fault for one launch to take more steps than this.
    pub fn with_fuel(self, fuel: u64) -> Self {
        Self { fuel, ..self }
    }

    /// Poses as another device, so that it is given that device's code.
    pub fn with_limits(self, limits: DeviceLimits) -> Self {
        Self { limits, ..self }
    }

    fn number(&mut self) -> u32 {
        self.next = self.next.wrapping_add(1);
        self.next
    }

    fn bytes(&mut self, memory: MemoryId, offset: usize, length: usize) -> Result<&mut [u8], DeviceError> {
        let bytes = self.memories.get_mut(&memory).and_then(|bytes| bytes.get_mut(offset..)?.get_mut(..length));
        bytes.ok_or_else(|| DeviceError("a transfer is outside its buffer".into()))
    }
}

impl Device for Interpreter {
    fn name(&self) -> String {
        format!("cpu ({})", if self.is_sanitizing { "sanitizer" } else { "interpreter" })
    }

    fn limits(&self) -> DeviceLimits {
        self.limits
    }

    fn allocate(&mut self, host: &mut [u8]) -> Result<MemoryId, DeviceError> {
        let bytes = bytemuck::allocation::try_zeroed_vec(host.len());
        let bytes = bytes.map_err(|()| DeviceError(format!("out of memory for a buffer of {} bytes", host.len())))?;
        let memory = MemoryId(self.number());
        self.memories.insert(memory, bytes);
        Ok(memory)
    }

    fn free(&mut self, memory: MemoryId) {
        self.memories.remove(&memory);
    }

    fn upload(&mut self, memory: MemoryId, offset: usize, bytes: &[u8]) -> Result<(), DeviceError> {
        self.bytes(memory, offset, bytes.len()).map(|target| target.copy_from_slice(bytes))
    }

    fn download(&mut self, memory: MemoryId, offset: usize, bytes: &mut [u8]) -> Result<(), DeviceError> {
        self.bytes(memory, offset, bytes.len()).map(|source| bytes.copy_from_slice(source))
    }

    fn compile(&mut self, module: &Module) -> Result<ProgramId, Failure> {
        let program = ProgramId(self.number());
        self.programs.insert(program, KernelCode::new(module, self.limits.local_memory)?);
        Ok(program)
    }

    fn discard(&mut self, program: ProgramId) {
        self.programs.remove(&program);
    }

    fn launch(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<(), DeviceError> {
        let kernel = self.programs.get(&program).ok_or_else(|| DeviceError("no such program".into()))?;
        if self.report.fault.is_some() {
            return Ok(());
        }
        let mut memory = Memory::default();
        let instances = if kernel.synchronizes { geometry.group_size() as usize } else { 1 };
        kernel.allocations.iter().for_each(|allocation| memory.allocate(allocation, instances, self.is_sanitizing));
        let mut lent = HashMap::new();
        let argument = |(parameter, lead): (&Parameter, &u64)| match *parameter {
            Parameter::Scalar(value) => value.bits(),
            Parameter::Null => 0,
            Parameter::Memory(id) => {
                let area = lent.entry(id).or_insert_with(|| memory.lend(self.memories.remove(&id).unwrap_or_default()));
                Memory::pointer(*area) + lead
            }
        };
        let args = parameters.iter().zip(&kernel.leads).map(argument).collect();
        let races = self.is_sanitizing.then(|| {
            let mut is_written: Vec<bool> = memory.areas.iter().map(|area| area.space == Space::Local).collect();
            for (parameter, access) in
                parameters.iter().zip(Accesses::of(&kernel.module).parameters(&kernel.module, KernelId(0)))
            {
                if let Parameter::Memory(id) = parameter {
                    is_written[lent[id]] |= access.writes;
                }
            }
            Races::new(kernel.grain, *geometry, &is_written)
        });
        let mut run =
            Run { kernel, geometry: *geometry, args, memory, races, prints: Prints::default(), fuel: self.fuel };
        let fault = run.all_groups().err().map(|fault| *fault);
        self.memories
            .extend(lent.into_iter().map(|(id, area)| (id, core::mem::take(&mut run.memory.areas[area].bytes))));
        kernel.report(run.prints, fault, &mut self.report);
        Ok(())
    }

    fn time(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<f64, DeviceError> {
        let start = (self.clock)();
        self.launch(program, geometry, parameters)?;
        Ok(((self.clock)() - start) as f64 / 1e6)
    }

    fn wait(&mut self) -> Result<Report, DeviceError> {
        Ok(core::mem::take(&mut self.report))
    }
}
