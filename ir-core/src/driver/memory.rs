//! What a kernel keeps in local and private memory.

use crate::ir::{Extent, FuncId, KernelId, Module, Pointee, Space};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use serde::Serialize;

/// The levels of nested structs that are listed.
const LISTED_DEPTH: u32 = 4;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct KernelMemory {
    pub kernel: String,
    /// The local memory of one group.
    pub local_bytes: u64,
    /// The most that a group can have: on an H100, unless another device is given.
    pub local_limit: u32,
    /// The program's own, then any local memory that the optimiser added.
    pub allocations: Vec<Allocation>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Allocation {
    /// The variable that holds it.
    pub name: Option<String>,
    pub space: Space,
    #[serde(rename = "type")]
    pub ty: String,
    pub bytes: u64,
    pub members: Vec<PlacedMember>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlacedMember {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// An array's elements.
    pub length: Option<u64>,
    /// From the start of the allocation.
    pub offset: u64,
    pub bytes: u64,
    /// Those of a struct, or of an array's first element.
    pub members: Vec<PlacedMember>,
}

impl KernelMemory {
    pub(super) fn of(module: &Module, kernel: KernelId, local_limit: u32) -> Self {
        let allocations = allocations(module, module.kernels[kernel].function);
        Self {
            kernel: module.kernels[kernel].name.clone(),
            local_bytes: local_bytes(&allocations),
            local_limit,
            allocations,
        }
    }

    /// Takes account of what the optimiser has made of the kernel.
    pub(super) fn update(&mut self, optimized: &Module, kernel: KernelId) {
        let mut now = allocations(optimized, optimized.kernels[kernel].function);
        self.local_bytes = local_bytes(&now);
        now.retain(|new| new.space == Space::Local && self.allocations.iter().all(|old| old.name != new.name));
        self.allocations.extend(now);
    }
}

fn local_bytes(allocations: &[Allocation]) -> u64 {
    let local = allocations.iter().filter(|allocation| allocation.space == Space::Local);
    local.fold(0, |total, allocation| total.saturating_add(allocation.bytes))
}

/// The allocations of `entry` and of all that it calls.
fn allocations(module: &Module, entry: FuncId) -> Vec<Allocation> {
    let mut found = Vec::new();
    for id in module.reached_from([entry].into()) {
        let function = &module.functions[id];
        found.extend(function.allocations().into_iter().map(|allocation| {
            let (element, count) = (type_name(module, allocation.element), allocation.count);
            Allocation {
                name: function.values[allocation.pointer].name.clone(),
                space: allocation.space,
                ty: if count == 1 { element } else { alloc::format!("{element}[{count}]") },
                bytes: allocation.bytes(&module.layouts),
                members: members(module, allocation.element, 0, LISTED_DEPTH),
            }
        }));
    }
    found
}

fn members(module: &Module, pointee: Pointee, start: u64, depth: u32) -> Vec<PlacedMember> {
    let (Pointee::Struct { layout }, 1..) = (pointee, depth) else { return Vec::new() };
    let layout = &module.layouts[layout];
    let placed = (0..).zip(&layout.members).map(|(index, member)| {
        let (length, offset) = (layout.length(index, &[]), start.saturating_add(member.offset));
        PlacedMember {
            name: member.name.clone(),
            ty: type_name(module, member.ty),
            length: matches!(member.extent, Extent::Fixed { .. }).then_some(length),
            offset,
            bytes: member.ty.size(&module.layouts).saturating_mul(length),
            members: members(module, member.ty, offset, depth - 1),
        }
    });
    placed.collect()
}

pub(super) fn type_name(module: &Module, pointee: Pointee) -> String {
    match pointee {
        Pointee::Scalar { scalar } => scalar.to_string(),
        Pointee::Struct { layout } => module.layouts[layout].name.clone(),
    }
}
