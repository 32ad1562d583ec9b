//! One kernel with its known outcome, compiled and run in other ways.

use crate::case::{Case, Planted};
use crate::host;
use fastrand::Rng;
use ir_core::exec::{Buffer, Device, Failure, Fault, FaultKind, Launch, Operand};
use ir_core::ir::{
    Argument, Axis, Builder, CompareOp, Const, DeviceLimits, IdKind, JavaOp, KernelId, KernelKind, Layout, Module,
    Pointee, Type,
};
use ir_core::optimize::{self, Level, Options, Remark};
use ir_core::verify::verify;
use std::collections::BTreeMap;
use std::fmt;
use std::mem::discriminant;

pub(crate) struct Trial<'a> {
    case: &'a Case,
    launch: &'a Launch,
    /// What the interpreter makes of the `gpu` stage.
    expected: Outcome,
}

type Outcome = Result<Vec<Buffer>, Failure>;

pub(crate) struct Finding {
    /// The pass, device or compiler that disagrees.
    pub judge: String,
    pub detail: String,
}

/// Whether each pass, and each kind of remark, applied to the kernel.
pub(crate) type Reached = BTreeMap<String, bool>;

/// One way to compile a kernel.
#[derive(Clone, Copy)]
pub(crate) struct Build {
    options: Options,
    limits: DeviceLimits,
    facts: Facts,
}

/// What the optimiser is told.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Facts {
    All,
    /// No sizes, scalars or range, as for a kernel that is dispatched with ever new ones.
    Aliasing,
    /// General code.
    None,
}

impl Finding {
    pub(crate) fn new(judge: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { judge: judge.into(), detail: detail.into() }
    }
}

impl<'a> Trial<'a> {
    pub(crate) fn new(case: &'a Case, launch: &'a Launch) -> Result<Self, Finding> {
        use FaultKind::{DivergentBarrier, DivisionByZero, Index};
        let expected = run(launch, &launch.module, &mut host::interpreter().sanitizing(true));
        let is_checked = fault(&expected)
            .is_some_and(|fault| matches!(fault.kind, Index { .. } | DivisionByZero | DivergentBarrier));
        if expected.is_err() && !(is_checked && case.planted != Planted::Nothing) {
            return Err(Finding::new("the reference", describe(&expected)));
        }
        Ok(Self { case, launch, expected })
    }

    pub(crate) fn faults(&self) -> bool {
        self.expected.is_err()
    }

    /// The seed's choice. The device mostly poses as a small GPU, for which even these launches are worth mapping.
    pub(crate) fn build(&self, limits: DeviceLimits) -> Build {
        let mut random = Rng::with_seed(!self.case.seed);
        let options = Options {
            level: if random.u32(..10) == 0 { Level::Literal } else { Level::Full },
            checked: random.bool() || self.faults(),
            plan: if random.bool() { 0 } else { random.u8(..optimize::PLANS) },
            ..host::LITERAL
        };
        // Only a known launch is regrouped.
        let fits = self.launch.range.geometry(KernelKind::Items, false).group_size() <= limits.max_group_size.into();
        let (poses, compute_units) = (random.u32(..12) > 0, if random.u32(..4) > 0 { 1 } else { 3 });
        let facts = [Facts::Aliasing, Facts::None].get(random.usize(..14)).filter(|_| fits);
        // General code cannot work round a device's faults: its rounding of quotients, or PoCL's barriers.
        let needs_care =
            limits.divides_in_double || !limits.is_gpu && self.launch.module.kernels[KernelId(0)].has_barrier;
        let facts = match facts {
            Some(Facts::None) if needs_care => Facts::Aliasing,
            _ => facts.copied().unwrap_or(Facts::All),
        };
        let is_mapped = facts == Facts::All && options.level == Level::Full;
        let limits = DeviceLimits {
            // Only code for a CPU avoids the conditional barriers that PoCL miscompiles.
            is_gpu: poses && (limits.is_gpu || self.case.shape != "phases" && is_mapped),
            compute_units,
            local_memory: limits.local_memory.min(DeviceLimits::CUDA_GPU.local_memory),
            ..limits
        };
        Build { options, limits, facts }
    }

    pub(crate) fn optimize(&self, build: Build) -> Result<Module, Finding> {
        self.observe(build, &mut |_, _| {}).map(|(module, _)| module)
    }

    fn observe(
        &self,
        build: Build,
        observe: &mut dyn FnMut(&'static str, &Module),
    ) -> Result<(Module, Vec<Remark>), Finding> {
        let (mut module, mut facts) = (self.launch.module.clone(), self.launch.facts(build.limits));
        if build.facts == Facts::Aliasing {
            facts.geometry = None;
            for argument in &mut facts.arguments {
                match argument {
                    Argument::Buffer { sizes, .. } => *sizes = None,
                    _ => *argument = Argument::Unknown,
                }
            }
        }
        module.kernels[KernelId(0)].facts = (build.facts != Facts::None).then_some(facts);
        let remarks = optimize::optimize(&mut module, &build.options, observe);
        Ok((module, remarks.map_err(|error| Finding::new("optimize", error.message))?))
    }

    /// Verifies and interprets the module after each pass that changes it, once under the sanitizer.
    pub(crate) fn each_pass(&self, build: Build) -> Result<Reached, Finding> {
        let (mut stages, mut reached) = (Vec::<(&str, Module)>::new(), Reached::new());
        let (_, remarks) = self.observe(build, &mut |pass, module| {
            let before = stages.last().map_or(&self.launch.module, |(_, before)| before);
            let is_changed = before.functions != module.functions;
            *reached.entry(format!("changed by {pass}")).or_default() |= is_changed;
            if is_changed || before.kernels != module.kernels {
                stages.push((pass, module.clone()));
            }
        })?;
        reached.extend(remarks.iter().filter_map(kind_of).map(|kind| (kind, true)));
        for (number, (pass, module)) in (1..).zip(&stages) {
            verify(module).map_err(|error| Finding::new(*pass, format!("{}; {build}", error.message)))?;
            self.check(pass, build, module, &mut host::interpreter().sanitizing(number == stages.len()))?;
        }
        Ok(reached)
    }

    pub(crate) fn check(
        &self,
        judge: &str,
        build: Build,
        module: &Module,
        device: &mut dyn Device,
    ) -> Result<(), Finding> {
        let found = run(self.launch, module, device);
        let verdict = match (&self.expected, &found) {
            (Ok(expected), Ok(found)) => {
                (0..expected.len()).try_for_each(|at| same_elements(self.layout(at), &expected[at], &found[at]))
            }
            (Err(Failure::Fault(expected)), Err(Failure::Fault(found))) if self.is_same_fault(expected, found) => {
                let is_guilty = expected.item == found.item || self.faults_alone(found.item);
                is_guilty
                    .then_some(())
                    .ok_or_else(|| format!("work-item {:?} is blamed, and does not fault", found.item))
            }
            _ => Err(format!("expected {}, found {}", describe(&self.expected), describe(&found))),
        };
        verdict.map_err(|detail| Finding::new(judge, format!("{detail}; {build}")))
    }

    /// The kernel's own layout for the launch's buffer `number`.
    fn layout(&self, number: usize) -> &Layout {
        let Launch { module, kernel, arguments, .. } = self.launch;
        let function = &module.functions[module.kernels[*kernel].function];
        let position = arguments.iter().position(|&argument| argument == Operand::Buffer(number));
        match position.map(|position| function.type_of(function.params[position])) {
            Some(Type::Ptr { pointee: Pointee::Struct { layout }, .. }) => &module.layouts[layout],
            _ => unreachable!("each buffer is an argument"),
        }
    }

    fn is_same_fault(&self, expected: &Fault, found: &Fault) -> bool {
        discriminant(&expected.kind) == discriminant(&found.kind)
            && (self.case.planted == Planted::Anywhere || expected.diagnostic().span == found.diagnostic().span)
    }

    /// Whether the reference faults when it runs only `item`, or only its group if the kernel has a barrier.
    fn faults_alone(&self, item: [u32; 3]) -> bool {
        let mut module = self.launch.module.clone();
        let kernel = &module.kernels[KernelId(0)];
        let (kind, sizes) = match kernel.has_barrier {
            true => (IdKind::Group, self.launch.range.geometry(KernelKind::Items, true).group),
            false => (IdKind::Global, [1; 3]),
        };
        module.functions[kernel.function].edit_body(|function, body| {
            let mut builder = Builder::new(function, function.span.into());
            for &axis in Axis::ALL {
                let id = builder.id(kind, axis);
                let is_other =
                    builder.compare_to(CompareOp::Ne, id, (item[axis as usize] / sizes[axis as usize]).into());
                builder.when(is_other, |builder| builder.effect(JavaOp::Return { value: None }));
            }
            body.insts.splice(0..0, builder.finish().insts);
        });
        fault(&run(self.launch, &module, &mut host::interpreter())).is_some()
    }
}

impl fmt::Display for Build {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { options: Options { level, checked, plan, .. }, limits, facts } = self;
        let DeviceLimits { is_gpu, compute_units, has_shuffles, .. } = limits;
        write!(formatter, "{level:?}, checked {checked}, plan {plan}, facts {facts:?}, ")?;
        write!(formatter, "GPU {is_gpu}, {compute_units} units, shuffles {has_shuffles}")
    }
}

fn run(launch: &Launch, module: &Module, device: &mut dyn Device) -> Outcome {
    let Launch { kernel, range, ref arguments, ref buffers, .. } = *launch;
    let mut launch =
        Launch { module: module.clone(), kernel, range, arguments: arguments.clone(), buffers: buffers.clone() };
    launch.run_as_is(device).map(|_| launch.buffers)
}

fn fault(outcome: &Outcome) -> Option<&Fault> {
    if let Err(Failure::Fault(fault)) = outcome { Some(fault) } else { None }
}

fn describe(outcome: &Outcome) -> String {
    let error = outcome.as_ref().err().and_then(Failure::diagnostic);
    error.map_or("no fault".into(), |error| format!("{} (line {})", error.message, error.span.line))
}

/// Every generated buffer is a header and an array of one kind of scalar. NaNs are all alike.
fn same_elements(layout: &Layout, expected: &Buffer, found: &Buffer) -> Result<(), String> {
    if expected.bytes() == found.bytes() {
        return Ok(());
    }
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
