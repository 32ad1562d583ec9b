//! A kernel as its host sees it: what its code may assume, and the manifest that says so.

use super::manifest::{
    AccessMode, Element, Grid, KernelManifest, MANIFEST_VERSION, MemberLayout, Parameter, Role, StructLayout,
    TensorMapRole,
};
use super::{Target, Unit, names};
use crate::analysis::access::Access;
use crate::ir::{
    AddedParam, Argument, BUFFER_ALIGNMENT, CudaOp, Extent, Function, GpuOp, Kernel, KernelId, LayoutId, Module, Op,
    Pointee, Scalar, Space, TensorMap, TileOp, Type, Value,
};
use crate::safety::{self, Barriers, ReportLayout};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// The local memory through which an OpenCL group compares its barriers.
const VOTE_BYTES: u64 = 8;

/// The most shared memory that CUDA C may declare with a size.
const STATIC_LOCAL_BYTES: u64 = 48 << 10;

pub(super) struct Entry<'a> {
    pub kernel: &'a Kernel,
    pub symbol: String,
    pub barriers: Barriers,
    /// For each parameter, whether it is a `restrict` pointer.
    pub is_restrict: Vec<bool>,
    pub dynamic: Option<DynamicMemory>,
    accesses: Vec<Access>,
    /// The groups that must fit a multiprocessor together.
    residents: Option<u32>,
}

/// Local memory that is too large to declare, as parts of one block that the launch provides.
pub(super) struct DynamicMemory {
    pub bytes: u64,
    pub offsets: HashMap<Value, u64>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(unit: &Unit<'a>, id: KernelId, symbol: String) -> Self {
        let kernel = &unit.module.kernels[id];
        let function = &unit.module.functions[kernel.function];
        let accesses = unit.accesses.parameters(unit.module, id);
        let arguments = kernel.facts.as_ref().map_or(&[][..], |facts| &facts.arguments);
        let buffer = |index: usize| match arguments.get(index)? {
            Argument::Buffer { same_as, .. } => Some(same_as.map_or(index, |first| first as usize)),
            _ => None,
        };
        // To the C compiler, `restrict` also promises that no other work-item writes behind a barrier or a fence.
        let effects = unit.calls.effects[kernel.function];
        let is_restrict = |index: usize| {
            let same = || (0..accesses.len()).filter(|&other| buffer(other) == buffer(index));
            let is_private = same().count() == 1 && !effects.barriers && !effects.tickets;
            let is_pointer = matches!(function.type_of(function.params[index]), Type::Ptr { .. });
            is_pointer && buffer(index).is_some() && (is_private || same().all(|other| !accesses[other].writes))
        };
        let is_restrict = (0..accesses.len()).map(is_restrict).collect();
        let mut offsets = HashMap::new();
        let bytes = local_memory(unit, function, 0, &mut |allocation, offset| offsets.extend([(allocation, offset)]));
        let dynamic =
            (unit.target == Target::Cuda && bytes > STATIC_LOCAL_BYTES).then_some(DynamicMemory { bytes, offsets });
        let residents = function.nested().insts.iter().find_map(|inst| match inst.op {
            Op::Tile(TileOp::Cuda { op: CudaOp::Residents { groups } }) => Some(groups),
            _ => None,
        });
        Self { kernel, residents, dynamic, symbol, barriers: barriers(unit, kernel, function), is_restrict, accesses }
    }

    /// The comment above the kernel.
    pub(super) fn summary(&self) -> String {
        let sizes = |[x, y, z]: [u32; 3]| format!("{x} x {y} x {z}");
        let launch = self
            .kernel
            .geometry
            .map(|launch| format!(", for {} groups of {}", sizes(launch.groups()), sizes(launch.group)));
        names::comment(&self.kernel.name) + &launch.unwrap_or_default()
    }

    /// What makes the compiler leave room for the group, however many registers it would like.
    pub(super) fn attribute(&self, target: Target) -> Option<String> {
        if let Some((geometry, groups)) = self.kernel.geometry.zip(self.residents) {
            return Some(format!("__launch_bounds__({}, {groups})", geometry.group_size()));
        }
        let largest = self
            .kernel
            .facts
            .as_ref()
            .filter(|_| target == Target::Cuda)
            .map(|facts| [facts.device.max_group_size, 1, 1]);
        self.kernel.geometry.map(|geometry| geometry.group).or(largest).map(|group| target.group_attribute(group))
    }

    pub(super) fn manifest(&self, unit: &Unit, report: Option<&ReportLayout>) -> KernelManifest {
        let function = &unit.module.functions[self.kernel.function];
        let mut parameters: Vec<_> =
            (0..function.params.len()).map(|index| self.parameter(unit, function, index)).collect();
        parameters.extend(report.map(|report| Parameter {
            name: "report".into(),
            role: Role::Report { bytes: report.size() as u64, header_bytes: ReportLayout::HEADER_BYTES as u64 },
        }));
        let votes = if unit.target == Target::OpenCl && self.barriers != Barriers::Plain { VOTE_BYTES } else { 0 };
        KernelManifest {
            version: MANIFEST_VERSION,
            name: self.kernel.name.clone(),
            symbol: self.symbol.clone(),
            compiler_options: unit.compiler_options.iter().map(|&option| option.into()).collect(),
            parameters,
            layouts: layouts(unit, function),
            local_memory: local_memory(unit, function, votes, &mut |_, _| {}),
            dynamic_local_memory: self.dynamic.as_ref().map_or(0, |dynamic| dynamic.bytes),
            grid: match self.kernel.geometry {
                Some(geometry) => Grid::Fixed { groups: geometry.groups(), group: geometry.group },
                None => Grid::Range { rounds_up: self.kernel.has_barrier },
            },
        }
    }

    /// What the parameter at `index` is, if the Java method does not have it.
    pub(super) fn added(&self, function: &Function, index: usize) -> Option<&AddedParam> {
        self.kernel.added.get((index + self.kernel.added.len()).checked_sub(function.params.len())?)
    }

    fn parameter(&self, unit: &Unit, function: &Function, index: usize) -> Parameter {
        let slot = &function.values[function.params[index]];
        let role = match (self.added(function, index), slot.ty) {
            (Some(&AddedParam::TensorMap { map: TensorMap { argument, offset, rows, columns, stride } }), _) => {
                Role::TensorMap(TensorMapRole {
                    buffer: argument,
                    offset,
                    rows,
                    columns,
                    stride,
                    box_side: TensorMap::BOX,
                })
            }
            (Some(&AddedParam::GlobalSize { axis }), _) => Role::GlobalSize { axis },
            (_, Type::Ptr { pointee, .. }) => Role::Buffer {
                ty: element(unit, pointee),
                access: match self.accesses[index] {
                    Access { reads: false, writes: false } => AccessMode::None,
                    Access { reads: true, writes: false } => AccessMode::Read,
                    Access { reads: false, writes: true } => AccessMode::Write,
                    Access { reads: true, writes: true } => AccessMode::ReadWrite,
                },
                alignment: match self.kernel.facts {
                    Some(_) => BUFFER_ALIGNMENT,
                    None => unit.vector_bytes.max(pointee.align(&unit.module.layouts).into()),
                },
                may_alias: self.may_alias(index),
            },
            (_, ty) => Role::Scalar { ty: ty.scalar().unwrap_or(Scalar::Int) },
        };
        Parameter { name: slot.name.clone().unwrap_or_else(|| format!("parameter{index}")), role }
    }

    /// General code allows any buffer to be passed twice, and code for a launch only those that were.
    fn may_alias(&self, index: usize) -> bool {
        let Some(facts) = &self.kernel.facts else { return true };
        let mut pairs = facts.arguments.iter().enumerate();
        pairs.any(|(other, argument)| match *argument {
            Argument::Buffer { same_as: Some(first), .. } => other == index || first as usize == index,
            _ => false,
        })
    }
}

/// The widest aligned access in the module.
pub(super) fn vector_bytes(module: &Module) -> u64 {
    let mut widest = 1;
    for function in module.functions.values() {
        function.walk(&mut |inst| {
            let vector = match inst.op {
                Op::Gpu(GpuOp::Load { aligned: true, .. }) => inst.result,
                Op::Gpu(GpuOp::Store { aligned: true, value, .. }) => Some(value),
                _ => None,
            };
            if let Some((element, lanes)) = vector.and_then(|vector| function.type_of(vector).lanes()) {
                widest = widest.max(u64::from(element.size()) * u64::from(lanes));
            }
        });
    }
    widest
}

/// The end of the local allocations, if they start at `first`. `place` is told where each lies.
fn local_memory(unit: &Unit, function: &Function, first: u64, place: &mut dyn FnMut(Value, u64)) -> u64 {
    let mut end = first;
    for local in function.allocations().into_iter().filter(|allocation| allocation.space == Space::Local) {
        let start = end.checked_next_multiple_of(local.align.max(1).into()).unwrap_or(u64::MAX);
        place(local.pointer, start);
        end = start.saturating_add(local.bytes(&unit.module.layouts));
    }
    end
}

/// PoCL miscompiles conditional barriers, so OpenCL for a CPU gets the form that has none, if they are all in the kernel.
fn barriers(unit: &Unit, kernel: &Kernel, function: &Function) -> Barriers {
    let Some(body) = function.region() else { return Barriers::Plain };
    let is_for_cpu = unit.target == Target::OpenCl && kernel.facts.as_ref().is_some_and(|facts| !facts.device.is_gpu);
    let holders = unit.calls.effects.values().filter(|effects| effects.barriers).count();
    match Barriers::of(body) {
        Barriers::Plain if is_for_cpu && holders == 1 && safety::has_conditional_barriers(body) => Barriers::Counted,
        barriers => barriers,
    }
}

fn element(unit: &Unit, pointee: Pointee) -> Element {
    match pointee {
        Pointee::Scalar { scalar } => Element::Scalar(scalar),
        Pointee::Struct { .. } => Element::Struct(unit.types.pointee(pointee).into()),
    }
}

fn layouts(unit: &Unit, function: &Function) -> Vec<StructLayout> {
    let all = &unit.module.layouts;
    let mut is_named = all.side(false);
    for &param in &function.params {
        if let Type::Ptr { pointee: Pointee::Struct { layout }, .. } = function.type_of(param) {
            is_named[layout] = true;
        }
    }
    for (id, layout) in all.iter().rev() {
        for member in &layout.members {
            if let Pointee::Struct { layout: inner } = member.ty {
                is_named[inner] |= is_named[id];
            }
        }
    }
    all.ids().filter(|&id| is_named[id]).map(|id| struct_layout(unit, id)).collect()
}

fn struct_layout(unit: &Unit, id: LayoutId) -> StructLayout {
    let layout = &unit.module.layouts[id];
    let lead = u64::from(layout.lead);
    let members = (0..).zip(&layout.members).map(|(index, member)| {
        let (count, sized_by) = match &member.extent {
            Extent::One | Extent::Size => (1, &[][..]),
            Extent::Fixed { length } => (*length, &[][..]),
            Extent::Bound { sizes, stride } => (*stride, &sizes[..]),
        };
        MemberLayout {
            name: member.name.clone(),
            ty: element(unit, member.ty),
            offset: unit.types.member(id, index).map(|_| member.offset.saturating_add(lead)),
            padding: member.pad,
            count,
            sized_by: sized_by.iter().map(|&size| layout.members[size as usize].name.clone()).collect(),
        }
    });
    StructLayout {
        name: unit.types.pointee(Pointee::Struct { layout: id }).into(),
        is_union: layout.is_union,
        size: layout.size.saturating_add(lead),
        alignment: layout.align,
        members: members.collect(),
    }
}
