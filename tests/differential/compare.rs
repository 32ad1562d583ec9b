//! Judges kernels: what the interpreter makes of the `gpu` stage is right, and everything else must match it.

use crate::case::{self, Case, Planted};
use crate::host::{self, Dispatched};
use crate::{Settings, jvm};
use fastrand::Rng;
use ir_core::emit::{self, Target};
use ir_core::exec::{Backends, Buffer, Device, Failure, FaultKind, Launch};
use ir_core::ir::{Argument, Const, DeviceLimits, KernelId, Module, Pointee};
use ir_core::optimize::{self, Level, Options, Remark};
use ir_core::verify::verify;
use native_runner::device::Choice;
use native_runner::device::driver::cuda::nvrtc::Nvrtc;
use std::collections::BTreeMap;
use std::mem::discriminant;
use std::panic::{self, AssertUnwindSafe};

/// How often each thing happened.
pub(crate) type Tally = BTreeMap<String, u64>;

/// Whether each pass, and each kind of remark, applied to one kernel.
type Reached = BTreeMap<String, bool>;

pub(crate) const DISAGREE: &str = "DISAGREE";

pub(crate) struct Finding {
    /// The pass, device or compiler that disagrees.
    pub judge: String,
    pub detail: String,
}

pub(crate) struct Judges<'a> {
    settings: &'a Settings,
    devices: Vec<(String, Box<dyn Device>)>,
    nvrtc: Option<Nvrtc>,
}

/// A kernel, and what it must do.
struct Trial<'a> {
    case: &'a Case,
    launch: &'a Launch,
    expected: Outcome,
}

type Outcome = Result<Vec<Buffer>, Failure>;

/// One way to compile a kernel.
#[derive(Clone, Copy)]
struct Build {
    options: Options,
    limits: DeviceLimits,
    /// Whether sizes, scalars and the range are withheld, as for a kernel that is dispatched with ever new ones.
    is_general: bool,
}

fn finding(judge: impl Into<String>, detail: impl Into<String>) -> Finding {
    Finding { judge: judge.into(), detail: detail.into() }
}

fn count(tally: &mut Tally, what: impl Into<String>) {
    *tally.entry(what.into()).or_default() += 1;
}

impl<'a> Judges<'a> {
    pub(crate) fn open(settings: &'a Settings) -> Self {
        let open = |choice: &Choice| choice.open(Backends::ANY).unwrap_or_else(|error| panic!("{error}")).into_device();
        let devices = settings.device.iter().map(|choice| (choice.to_string(), open(choice))).collect();
        let nvrtc = settings.nvrtc.then(|| Nvrtc::find(None, None).unwrap_or_else(|error| panic!("{error}")));
        Self { settings, devices, nvrtc }
    }

    /// The cases that disagree somewhere.
    pub(crate) fn judge<'c>(&mut self, cases: &'c [Case], tally: &mut Tally) -> Vec<(&'c Case, Finding)> {
        let (java, seeds) = (case::program(cases), cases.iter().map(|case| case.seed).collect::<Vec<_>>());
        let dispatches = guarded(|| host::dispatches(&java, &seeds).map_err(|error| finding("translation", error)));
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
        let expected = run(launch, &launch.module, &mut host::interpreter().sanitizing(true));
        match &expected {
            Ok(_) => count(tally, "kernels that end"),
            Err(Failure::Fault(fault)) if case.planted != Planted::Nothing && is_checked(&fault.kind) => {
                count(tally, "kernels that fault");
            }
            Err(failure) => return Err(finding("the reference", describe(failure))),
        }
        let trial = Trial { case, launch, expected };
        let mut random = Rng::with_seed(!case.seed);
        let builds = [DeviceLimits::CUDA_GPU, DeviceLimits::OPENCL_GPU].map(|limits| trial.build(limits, &mut random));
        if !self.settings.no_passes {
            let full =
                Build { options: Options { level: Level::Full, ..builds[0].options }, is_general: false, ..builds[0] };
            let mut reached = Reached::new();
            [full, builds[1]].into_iter().try_for_each(|build| trial.each_pass(build, &mut reached))?;
            reached.into_iter().for_each(|(what, is_reached)| *tally.entry(what).or_default() += u64::from(is_reached));
            count(tally, "agree after each pass");
        }
        if let Some(nvrtc) = &self.nvrtc {
            let emitted = emit::emit(&trial.optimize(builds[0], &mut |_, _| {})?.0, Target::Cuda);
            let emitted = emitted.map_err(|error| finding("nvrtc", error.message))?;
            let compiled = nvrtc.compile(&emitted.code, 90, &emitted.kernels[0].compiler_options);
            compiled.map_err(|error| finding("nvrtc", error.to_string()))?;
            count(tally, "compile with NVRTC");
        }
        for (name, device) in &mut self.devices {
            let build = trial.build(device.limits(), &mut random.clone());
            let module = trial.optimize(build, &mut |_, _| {})?.0;
            trial.check(&module, &mut **device).map_err(|detail| finding(&*name, format!("{detail}; {build}")))?;
            count(tally, format!("agree on {name}"));
        }
        Ok(())
    }
}

impl Trial<'_> {
    /// The device is presented as a small GPU, so that the mapping passes find even these launches worth their work.
    fn build(&self, limits: DeviceLimits, random: &mut Rng) -> Build {
        let options = Options {
            level: if random.u32(..5) == 0 { Level::Literal } else { Level::Full },
            checked: random.bool() || self.expected.is_err(),
            plan: if random.bool() { 0 } else { random.u8(..optimize::PLANS) },
            ..host::LITERAL
        };
        let local_memory = limits.local_memory.min(DeviceLimits::CUDA_GPU.local_memory);
        let limits = DeviceLimits { is_gpu: true, compute_units: random.u32(1..=2), local_memory, ..limits };
        Build { options, limits, is_general: random.u32(..5) == 0 }
    }

    fn optimize(
        &self,
        build: Build,
        observe: &mut dyn FnMut(&'static str, &Module),
    ) -> Result<(Module, Vec<Remark>), Finding> {
        let (mut module, mut facts) = (self.launch.module.clone(), self.launch.facts(build.limits));
        if build.is_general {
            facts.geometry = None;
            for argument in &mut facts.arguments {
                match argument {
                    Argument::Buffer { sizes, .. } => *sizes = None,
                    _ => *argument = Argument::Unknown,
                }
            }
        }
        module.kernels[KernelId(0)].facts = Some(facts);
        let remarks = optimize::optimize(&mut module, &build.options, observe)
            .map_err(|error| finding("optimize", error.message))?;
        Ok((module, remarks))
    }

    fn each_pass(&self, build: Build, reached: &mut Reached) -> Result<(), Finding> {
        let mut stages: Vec<(&str, Module)> = Vec::new();
        let (last, remarks) = self.optimize(build, &mut |pass, module| {
            let before = stages.last().map_or(&self.launch.module, |(_, before)| before);
            let is_changed = before.functions != module.functions;
            *reached.entry(format!("changed by {pass}")).or_default() |= is_changed;
            if is_changed || before.kernels != module.kernels {
                stages.push((pass, module.clone()));
            }
        })?;
        reached.extend(remarks.iter().filter_map(kind_of).map(|kind| (kind, true)));
        let judge = |pass: &str, module: &Module, sanitizes: bool| {
            let verified = verify(module).map(drop).map_err(|error| error.message);
            let checked = verified.and_then(|()| self.check(module, &mut host::interpreter().sanitizing(sanitizes)));
            checked.map_err(|detail| finding(pass, format!("{detail}; {build}")))
        };
        stages.iter().try_for_each(|(pass, module)| judge(pass, module, false))?;
        judge("the sanitizer", &last, true)
    }

    fn check(&self, module: &Module, device: &mut dyn Device) -> Result<(), String> {
        match (&self.expected, run(self.launch, module, device)) {
            (Ok(expected), Ok(found)) => {
                expected.iter().zip(&found).try_for_each(|(a, b)| same_elements(&self.launch.module, a, b))
            }
            (Err(Failure::Fault(expected)), Err(Failure::Fault(found)))
                if discriminant(&expected.kind) == discriminant(&found.kind)
                    && (self.case.planted == Planted::Anywhere
                        || expected.diagnostic().span == found.diagnostic().span) =>
            {
                Ok(())
            }
            (expected, found) => {
                let outcome = |outcome: &Outcome| outcome.as_ref().err().map_or("no fault".into(), describe);
                Err(format!("expected {}, found {}", outcome(expected), outcome(&found)))
            }
        }
    }
}

impl std::fmt::Display for Build {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { options: Options { level, checked, plan, .. }, limits, is_general } = self;
        let (units, shuffles) = (limits.compute_units, limits.has_shuffles);
        write!(
            formatter,
            "{level:?}, checked {checked}, plan {plan}, general {is_general}, {units} units, shuffles {shuffles}"
        )
    }
}

fn on_jvm<'c>(java: &str, cases: &'c [Case], dispatches: &[Dispatched], tally: &mut Tally) -> Vec<(&'c Case, Finding)> {
    let ending: Vec<_> =
        cases.iter().zip(dispatches).filter(|(_, dispatched)| !dispatched.checksum.is_empty()).collect();
    let seeds: Vec<_> = ending.iter().map(|(case, _)| case.seed).collect();
    let checksums = match jvm::checksums(java, &seeds) {
        Ok(checksums) => checksums,
        Err(error) => return vec![(&cases[0], finding("javac or java, for this batch", error))],
    };
    let mut findings = Vec::new();
    for (index, (case, Dispatched { checksum, .. })) in ending.into_iter().enumerate() {
        match checksums.get(index) {
            Some(expected) if expected == checksum => count(tally, "agree on the JVM"),
            expected => findings.push((case, finding("the JVM", format!("expected {expected:?}, found {checksum}")))),
        }
    }
    findings
}

fn run(launch: &Launch, module: &Module, device: &mut dyn Device) -> Outcome {
    let mut launch = Launch { module: module.clone(), ..launch.clone() };
    launch.run_as_is(device).map(|_| launch.buffers)
}

/// Every generated buffer is a header and an array of one kind of scalar. NaNs are all alike.
fn same_elements(module: &Module, expected: &Buffer, found: &Buffer) -> Result<(), String> {
    if expected.bytes() == found.bytes() {
        return Ok(());
    }
    let layout = &module.layouts[expected.layout()];
    let array = layout.members.last().expect("a buffer has members");
    let header = ..array.offset as usize;
    let scalar = match array.ty {
        Pointee::Scalar { scalar } if expected.bytes()[header] == found.bytes()[header] => scalar,
        _ => return Err(format!("a {} differs", layout.name)),
    };
    let elements = |buffer: &Buffer| -> Vec<Const> {
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        buffer.bytes()[array.offset as usize..]
            .chunks(scalar.size() as usize)
            .map(|bytes| Const::from_bits(scalar, bits(bytes)))
            .collect()
    };
    let differs = |(a, b): &(Const, Const)| a != b && !(a.as_double().is_nan() && b.as_double().is_nan());
    match elements(expected).into_iter().zip(elements(found)).enumerate().find(|(_, pair)| differs(pair)) {
        Some((index, (a, b))) => Err(format!("element {index} of a {} should be {a}, and is {b}", layout.name)),
        None => Ok(()),
    }
}

/// What a pass says that it did, without numbers. Remarks that name variables or axes are too varied to count.
fn kind_of(Remark { pass, applied, message, .. }: &Remark) -> Option<String> {
    let words = message.split(' ').map(|word| if word.starts_with(char::is_numeric) { "N" } else { word });
    let is_common = *pass != "specialise" && !message.contains(" along ");
    (*applied && is_common).then(|| format!("changed by {pass}: {}", words.collect::<Vec<_>>().join(" ")))
}

fn is_checked(kind: &FaultKind) -> bool {
    matches!(kind, FaultKind::Index { .. } | FaultKind::DivisionByZero | FaultKind::DivergentBarrier)
}

fn describe(failure: &Failure) -> String {
    failure.diagnostic().map_or(String::new(), |error| format!("{} (line {})", error.message, error.span.line))
}

/// A panic in the compiler is a finding too.
fn guarded<T>(run: impl FnOnce() -> Result<T, Finding>) -> Result<T, Finding> {
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err(finding("a panic", "see standard error")))
}
