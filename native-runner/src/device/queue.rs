//! The executor's [`Device`] over a vendor's driver: IR becomes C and then a binary, and launches queue.

use super::cache::{Cache, Key};
use super::driver::{self, Driver, Launch};
use super::reporter::Reporter;
use super::reports::Reports;
use ir_core::diagnostic::Diagnostic;
use ir_core::emit::manifest::{Grid, KernelManifest, Role};
use ir_core::emit::{self, Target};
use ir_core::exec::{Device, DeviceError, Failure, MemoryId, Parameter, ProgramId, Report};
use ir_core::ir::{CoreOp, DeviceLimits, Function, Geometry, Module, Op, Space};
use ir_core::limits::MAX_PRIVATE_BYTES;
use slab::Slab;
use smallvec::SmallVec;
use std::io::Write;
use std::rc::Rc;

pub struct Queue<D: Driver> {
    name: String,
    cache: Option<Cache>,
    memories: Slab<D::Memory>,
    programs: Slab<Program<D>>,
    reports: Reports<D>,
    driver: D,
}

struct Program<D: Driver> {
    kernel: D::Kernel,
    manifest: KernelManifest,
    reporter: Option<Rc<Reporter>>,
    /// Whether it has a loop that bad data could keep from ending.
    may_spin: bool,
}

impl<D: Driver> Queue<D> {
    pub fn new(id: &str, driver: D, cache: Option<Cache>) -> Self {
        let name = format!("{id} ({})", driver.properties().name);
        Self { name, cache, memories: Slab::new(), programs: Slab::new(), reports: Reports::new(), driver }
    }

    fn check_memory(&self, module: &Module, manifest: &KernelManifest) -> Result<(), Failure> {
        let properties = self.driver.properties();
        let (_, kernel) = module.kernels.iter().next().expect("a device compiles one kernel");
        let group = kernel.geometry.map_or(1, |geometry| geometry.group_size());
        let private_limit = MAX_PRIVATE_BYTES.min(properties.most_group_private_memory / group);
        let local = ("local memory", manifest.local_memory, properties.most_local_memory);
        for (what, needed, limit) in
            [local, ("private memory for each work-item", private_memory(module), private_limit)]
        {
            if needed > limit {
                let message =
                    format!("`{}` needs {needed} bytes of {what}, and {} has {limit}", kernel.name, self.name);
                return Err(Diagnostic::error(module.functions[kernel.function].span, message).into());
            }
        }
        Ok(())
    }

    /// From the cache if it is there and the driver takes it.
    fn kernel(&self, code: &str, manifest: &KernelManifest) -> driver::Result<D::Kernel> {
        let properties = self.driver.properties();
        let for_any_group = properties.any_group_option.iter().filter(|_| matches!(manifest.grid, Grid::Range { .. }));
        let options: Vec<String> = manifest.compiler_options.iter().chain(for_any_group).cloned().collect();
        let load =
            |binary: &[u8]| self.driver.load(binary, &options, &manifest.symbol, manifest.dynamic_local_memory as u32);
        let key = Key::of([&properties.compiler, code].into_iter().chain(options.iter().map(String::as_str)));
        if let Some(kernel) = self.cache.as_ref().and_then(|cache| load(&cache.get(key)?).ok()) {
            return Ok(kernel);
        }
        let binary = self.driver.compile(code, &options)?;
        if let Some(cache) = &self.cache {
            cache.put(key, &binary);
        }
        load(&binary)
    }

    /// Passes the launch to `submit` with the parameters that the manifest lists, unless a fault has ended the work.
    fn submit<T>(
        &mut self,
        program: ProgramId,
        geometry: &Geometry,
        parameters: &[Parameter],
        submit: impl FnOnce(&D, &Launch<D>) -> driver::Result<T>,
    ) -> Result<Option<T>, DeviceError> {
        let Program { kernel, manifest, reporter, may_spin } = &self.programs[program.0 as usize];
        if self.reports.has_fault(&self.driver, *may_spin)? {
            return Ok(None);
        }
        let report = self.reports.prepare(&self.driver, reporter.as_ref())?;
        let mut given = parameters.iter();
        let pass = |role| match role {
            &Role::Report { .. } => report.map(driver::Parameter::Memory),
            Role::TensorMap(matrix) => match *parameters.get(matrix.buffer as usize)? {
                Parameter::Memory(memory) => {
                    Some(driver::Parameter::TensorMap(self.memories.get(memory.0 as usize)?, matrix))
                }
                _ => None,
            },
            _ => match (role, *given.next()?) {
                (Role::Buffer { .. }, Parameter::Memory(memory)) => {
                    self.memories.get(memory.0 as usize).map(driver::Parameter::Memory)
                }
                (Role::Buffer { .. }, Parameter::Null) => Some(driver::Parameter::Null),
                (Role::Scalar { .. } | Role::GlobalSize { .. }, Parameter::Scalar(value)) => {
                    Some(driver::Parameter::Scalar { bits: value.bits(), size: value.ty().size() })
                }
                _ => None,
            },
        };
        let parameters: Option<SmallVec<[_; 16]>> = manifest.parameters.iter().map(|it| &it.role).map(pass).collect();
        let parameters = parameters.ok_or_else(|| DeviceError(format!("wrong parameters for `{}`", manifest.name)))?;
        Ok(Some(submit(&self.driver, &Launch { kernel, geometry: *geometry, parameters: &parameters })?))
    }
}

impl<D: Driver> Device for Queue<D> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn limits(&self) -> DeviceLimits {
        self.driver.properties().limits
    }

    fn allocate(&mut self, host: &mut [u8]) -> Result<MemoryId, DeviceError> {
        let mut memory = self.driver.allocate(host.len() as u64)?;
        // SAFETY: the host's copy stays until `free`.
        unsafe { self.driver.mirror(&mut memory, host) };
        self.driver.clear(&memory, host.len() as u64)?;
        Ok(MemoryId(self.memories.insert(memory) as u32))
    }

    fn free(&mut self, memory: MemoryId) {
        // An error that this meets stays with the queue, and the next call reports it.
        _ = self.driver.wait();
        self.memories.remove(memory.0 as usize);
    }

    fn upload(&mut self, memory: MemoryId, offset: usize, bytes: &[u8]) -> Result<(), DeviceError> {
        Ok(self.driver.upload(&self.memories[memory.0 as usize], offset as u64, bytes)?)
    }

    fn download(&mut self, memory: MemoryId, offset: usize, bytes: &mut [u8]) -> Result<(), DeviceError> {
        Ok(self.driver.download(&self.memories[memory.0 as usize], offset as u64, bytes)?)
    }

    fn compile(&mut self, module: &Module) -> Result<ProgramId, Failure> {
        let mut emitted = emit::emit(module, D::TARGET)?;
        let (manifest, layout) = (emitted.kernels.swap_remove(0), emitted.reports.swap_remove(0));
        self.check_memory(module, &manifest)?;
        let kernel = self.kernel(&emitted.code, &manifest).map_err(|error| match error {
            driver::Error::Rejected { log } => rejection(&manifest.name, &emitted.code, D::TARGET, &log),
            error => error.into(),
        })?;
        let reporter = layout.map(|layout| Rc::new(Reporter::new(module, layout)));
        let may_spin = has_uncounted_loop(module);
        Ok(ProgramId(self.programs.insert(Program { kernel, manifest, reporter, may_spin }) as u32))
    }

    fn discard(&mut self, program: ProgramId) {
        _ = self.driver.wait();
        self.programs.remove(program.0 as usize);
    }

    fn launch(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<(), DeviceError> {
        // SAFETY: `submit` passes the parameters that the manifest lists.
        self.submit(program, geometry, parameters, |driver, launch| unsafe { driver.launch(launch) }).map(drop)
    }

    fn time(&mut self, program: ProgramId, geometry: &Geometry, parameters: &[Parameter]) -> Result<f64, DeviceError> {
        let timer = self.submit(program, geometry, parameters, |driver, launch| {
            driver.pause()?;
            // SAFETY: `submit` passes the parameters that the manifest lists.
            unsafe { driver.launch_timed(launch) }
        })?;
        Ok(timer.map(|timer| self.driver.elapsed(timer)).transpose()?.unwrap_or_default().as_secs_f64() * 1e3)
    }

    fn wait(&mut self) -> Result<Report, DeviceError> {
        Ok(self.reports.take(&self.driver)?)
    }
}

impl<D: Driver> Drop for Queue<D> {
    /// Queued work ends before its memory goes, and before the process exits under the driver's own threads.
    fn drop(&mut self) {
        _ = self.driver.wait();
    }
}

fn private_memory(module: &Module) -> u64 {
    let all = module.functions.values().flat_map(Function::allocations);
    all.filter(|it| it.space == Space::Private).map(|it| it.bytes(&module.layouts)).fold(0, u64::saturating_add)
}

fn has_uncounted_loop(module: &Module) -> bool {
    let mut bodies = module.functions.iter().filter_map(|(_, function)| function.region());
    bodies.any(|body| body.any(&mut |inst| matches!(inst.op, Op::Core(CoreOp::While { .. }))))
}

fn rejection(kernel: &str, code: &str, target: Target, log: &str) -> DeviceError {
    let save = || {
        let suffix = if target == Target::Cuda { ".cu" } else { ".cl" };
        let (mut file, path) = tempfile::Builder::new().prefix("milliner-").suffix(suffix).tempfile()?.keep()?;
        file.write_all(code.as_bytes()).map(|()| path)
    };
    let saved = match save() {
        Ok(path) => format!("The code is saved in {}", path.display()),
        Err(error) => format!("The code could not be saved ({error})"),
    };
    DeviceError(format!(
        "the driver rejected the code for `{kernel}`. This is a bug in Milliner, not in your program. {saved}\n{log}"
    ))
}
