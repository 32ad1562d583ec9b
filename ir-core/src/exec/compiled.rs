//! From a dispatch to the facts that it offers, and from a compiled kernel to its launch.

use super::{Buffer, MemoryId, Parameter, ProgramId};
use crate::analysis::access::{Access, Accesses};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    AddedParam, Argument, Const, DeviceLimits, Geometry, GpuOp, KernelId, LaunchFacts, Module, NdRange, Op, Stage,
};

use crate::optimize;
use crate::span::Span;
use alloc::format;
use alloc::vec::Vec;

/// The one kernel of a module that is ready for a device.
pub(super) const KERNEL: KernelId = KernelId(0);

/// An argument of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Scalar(Const),
    /// A buffer by its number. One may be passed twice.
    Buffer(usize),
    Null,
}

impl Operand {
    pub(super) fn buffer(&self) -> Option<usize> {
        match *self {
            Self::Buffer(number) => Some(number),
            Self::Scalar(_) | Self::Null => None,
        }
    }
}

/// A kernel on a device, and how to launch it.
pub(super) struct Compiled {
    pub(super) program: ProgramId,
    /// What it does with each parameter.
    pub(super) accesses: Vec<Access>,
    pub(super) prints: bool,
    geometry: Option<Geometry>,
    needs_whole_groups: bool,
    added: Vec<AddedParam>,
}

impl Compiled {
    /// `program` was compiled from `module`.
    pub(super) fn new(module: &Module, program: ProgramId) -> Self {
        let mut prints = false;
        for function in module.functions.values() {
            function.walk(&mut |inst| prints |= matches!(inst.op, Op::Gpu(GpuOp::Print { .. })));
        }
        let kernel = &module.kernels[KERNEL];
        Self {
            program,
            accesses: Accesses::of(module).parameters(module, KERNEL),
            prints,
            geometry: kernel.geometry,
            needs_whole_groups: module.stage != Stage::Gpu,
            added: kernel.added.clone(),
        }
    }

    /// The threads that run the work-items `requested`.
    pub(super) fn geometry(&self, requested: &Geometry) -> Geometry {
        self.geometry.unwrap_or(if self.needs_whole_groups { requested.rounded_up() } else { *requested })
    }

    pub(super) fn parameters(
        &self,
        operands: &[Operand],
        memory: &dyn Fn(usize) -> Option<MemoryId>,
        requested: &Geometry,
    ) -> Vec<Parameter> {
        let arguments = operands.iter().map(|operand| match *operand {
            Operand::Scalar(value) => Parameter::Scalar(value),
            Operand::Buffer(number) => memory(number).map_or(Parameter::Null, Parameter::Memory),
            Operand::Null => Parameter::Null,
        });
        let added = self.added.iter().filter_map(|added| match *added {
            AddedParam::GlobalSize { axis } => Some(Parameter::Scalar((requested.items[axis as usize] as i32).into())),
            _ => None,
        });
        arguments.chain(added).collect()
    }
}

/// The launch that `kernel` sees of `range`, unless a device with `limits` cannot run it.
pub(crate) fn requested(
    module: &Module,
    kernel: KernelId,
    range: &NdRange,
    limits: &DeviceLimits,
) -> Result<Geometry, Diagnostic> {
    let kernel = &module.kernels[kernel];
    let geometry = range.geometry(kernel.kind, kernel.has_barrier);
    let name = &kernel.name;
    // A default group of three axes can be too large. If its work-items never meet, the optimiser regroups them.
    if kernel.has_barrier || range.local != [0; 3] {
        within(name, IN_GROUP, geometry.group_size(), limits.max_group_size)?;
    }
    for (axis, [in_group, in_all, _]) in ALONG.into_iter().enumerate() {
        within(name, in_group, geometry.group[axis].into(), limits.max_group[axis])?;
        within(name, in_all, geometry.items[axis].into(), i32::MAX as u32)?;
    }
    Ok(geometry)
}

/// The optimiser may change the groups, so they are checked last.
pub(super) fn check_groups(name: &str, geometry: &Geometry, limits: &DeviceLimits) -> Result<(), Diagnostic> {
    within(name, IN_GROUP, geometry.group_size(), limits.max_group_size)?;
    (0..3).try_for_each(|axis| within(name, ALONG[axis][2], geometry.groups()[axis].into(), limits.max_groups[axis]))
}

const IN_GROUP: &str = "work-items in a group";

/// What is counted along each axis.
const ALONG: [[&str; 3]; 3] = [
    ["work-items along x in a group", "work-items along x", "groups along x"],
    ["work-items along y in a group", "work-items along y", "groups along y"],
    ["work-items along z in a group", "work-items along z", "groups along z"],
];

fn within(kernel: &str, what: &str, count: u64, limit: u32) -> Result<(), Diagnostic> {
    if count <= limit.into() {
        return Ok(());
    }
    let message = format!("`{kernel}` is dispatched with {count} {what}, and the device allows {limit}");
    Err(Diagnostic::error(Span::default(), message))
}

pub(super) fn facts<'a>(
    geometry: Geometry,
    operands: &[Operand],
    buffer: &dyn Fn(usize) -> &'a Buffer,
    device: DeviceLimits,
) -> LaunchFacts {
    let argument = |(index, operand): (usize, &Operand)| match *operand {
        Operand::Scalar(value) => Argument::Scalar { value },
        Operand::Buffer(number) => Argument::Buffer {
            sizes: Some(buffer(number).sizes().into()),
            same_as: operands[..index].iter().position(|earlier| earlier == operand).map(|first| first as u32),
        },
        Operand::Null => Argument::Null,
    };
    LaunchFacts { geometry: Some(geometry), arguments: operands.iter().enumerate().map(argument).collect(), device }
}

/// Whether code that was compiled for `assumed` may run a launch with `facts`.
pub(super) fn serves(assumed: &LaunchFacts, facts: &LaunchFacts) -> bool {
    let fits = |pair: (&Argument, &Argument)| match pair {
        (Argument::Unknown, _) => true,
        (Argument::Buffer { sizes: None, same_as }, Argument::Buffer { same_as: actual, .. }) => same_as == actual,
        (assumed, actual) => assumed == actual,
    };
    (assumed.geometry.is_none() || assumed.geometry == facts.geometry)
        && assumed.arguments.iter().zip(&facts.arguments).all(fits)
}

/// `module`, of one kernel at the gpu stage, optimised for `facts`.
pub(super) fn specialized(
    module: &Module,
    facts: LaunchFacts,
    options: &optimize::Options,
) -> Result<Module, Diagnostic> {
    let mut module = module.clone();
    module.kernels[KERNEL].facts = Some(facts);
    optimize::optimize(&mut module, options, &mut |_, _| {})?;
    Ok(module)
}
