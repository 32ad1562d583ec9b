//! Judges kernels: what the interpreter makes of the `gpu` stage is right, and everything else must match it.

use crate::case::{self, Case};
use crate::host::{self, Dispatched};
use crate::trial::{Finding, Trial};
use crate::{Settings, jvm};
use ir_core::emit::{self, Target};
use ir_core::exec::{Backends, Device, Launch};
use ir_core::ir::DeviceLimits;
use native_runner::device::Choice;
use native_runner::device::driver::cuda::nvrtc::Nvrtc;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

/// How often each thing happened.
pub(crate) type Tally = BTreeMap<String, u64>;

pub(crate) const DISAGREE: &str = "DISAGREE";

pub(crate) struct Judges<'a> {
    settings: &'a Settings,
    devices: Vec<(String, Box<dyn Device>)>,
    nvrtc: Option<Nvrtc>,
}

fn count(tally: &mut Tally, what: impl Into<String>) {
    *tally.entry(what.into()).or_default() += 1;
}

impl<'a> Judges<'a> {
    pub(crate) fn open(settings: &'a Settings) -> Self {
        // PoCL exits if one thread asks about a device while another is still starting it.
        static OPENING: Mutex<()> = Mutex::new(());
        let _turn = OPENING.lock();
        let open = |choice: &Choice| choice.open(Backends::ANY).unwrap_or_else(|error| panic!("{error}")).into_device();
        let devices = settings.device.iter().map(|choice| (choice.to_string(), open(choice))).collect();
        let nvrtc = settings.nvrtc.then(|| Nvrtc::find(None, None).unwrap_or_else(|error| panic!("{error}")));
        Self { settings, devices, nvrtc }
    }

    /// The cases that disagree somewhere.
    pub(crate) fn judge<'c>(&mut self, cases: &'c [Case], tally: &mut Tally) -> Vec<(&'c Case, Finding)> {
        let (java, seeds) = (case::program(cases), cases.iter().map(|case| case.seed).collect::<Vec<_>>());
        let dispatches =
            guarded(|| host::dispatches(&java, &seeds).map_err(|error| Finding::new("translation", error)));
        let dispatches = match (dispatches, cases) {
            (_, []) => return Vec::new(),
            (Ok(dispatches), _) => dispatches,
            (Err(found), [case]) => return vec![(case, found)],
            (Err(_), _) => return cases.chunks(1).flat_map(|case| self.judge(case, tally)).collect(),
        };
        assert_eq!(dispatches.len(), cases.len(), "each case dispatches once");
        let mut findings = Vec::new();
        for (case, Dispatched { launch, .. }) in cases.iter().zip(&dispatches) {
            findings.extend(guarded(|| self.kernel(case, launch, tally)).err().map(|found| (case, found)));
        }
        if self.settings.jvm {
            findings.extend(on_jvm(&java, cases, &dispatches, tally));
        }
        findings
    }

    fn kernel(&mut self, case: &Case, launch: &Launch, tally: &mut Tally) -> Result<(), Finding> {
        let trial = Trial::new(case, launch)?;
        count(tally, if trial.faults() { "kernels that fault" } else { "kernels that end" });
        if !self.settings.no_passes {
            let limits = if case.seed.is_multiple_of(3) { DeviceLimits::OPENCL_GPU } else { DeviceLimits::CUDA_GPU };
            for (what, is_reached) in trial.each_pass(trial.build(limits))? {
                *tally.entry(what).or_default() += u64::from(is_reached);
            }
            count(tally, "agree after each pass");
        }
        if let Some(nvrtc) = &self.nvrtc {
            let emitted = emit::emit(&trial.optimize(trial.build(DeviceLimits::CUDA_GPU))?, Target::Cuda);
            let emitted = emitted.map_err(|error| Finding::new("nvrtc", error.message))?;
            let compiled = nvrtc.compile(&emitted.code, 90, &emitted.kernels[0].compiler_options);
            compiled.map_err(|error| Finding::new("nvrtc", error.to_string()))?;
            count(tally, "compile with NVRTC");
        }
        for (name, device) in &mut self.devices {
            let build = trial.build(device.limits());
            trial.check(name, build, &trial.optimize(build)?, &mut **device)?;
            count(tally, format!("agree on {name}"));
        }
        Ok(())
    }
}

fn on_jvm<'c>(java: &str, cases: &'c [Case], dispatches: &[Dispatched], tally: &mut Tally) -> Vec<(&'c Case, Finding)> {
    let ending: Vec<_> =
        cases.iter().zip(dispatches).filter(|(_, dispatched)| !dispatched.checksum.is_empty()).collect();
    let seeds: Vec<_> = ending.iter().map(|(case, _)| case.seed).collect();
    let checksums = match jvm::checksums(java, &seeds) {
        Ok(checksums) => checksums,
        Err(error) => return vec![(&cases[0], Finding::new("javac or java, for this batch", error))],
    };
    let mut findings = Vec::new();
    for (index, (case, Dispatched { checksum, .. })) in ending.into_iter().enumerate() {
        match checksums.get(index) {
            Some(expected) if expected == checksum => count(tally, "agree on the JVM"),
            expected => {
                findings.push((case, Finding::new("the JVM", format!("expected {expected:?}, found {checksum}"))))
            }
        }
    }
    findings
}

/// A panic in the compiler is a finding too.
fn guarded<T>(run: impl FnOnce() -> Result<T, Finding>) -> Result<T, Finding> {
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err(Finding::new("a panic", "see standard error")))
}
