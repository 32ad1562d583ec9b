//! Loads and stores, with their addresses.

use super::{Address, Numbers, is_loop};
use crate::ir::{Function, GpuOp, Inst, Op, Region, Space, Type, Value};
use alloc::vec::Vec;
use hashbrown::HashSet;

/// One `gpu.load` or `gpu.store`.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) base: Value,
    pub(crate) index: Value,
    /// What is loaded or stored.
    pub(crate) value: Value,
    pub(crate) ty: Type,
    pub(crate) space: Space,
    pub(crate) is_store: bool,
    /// Unknown for a pointer that went through a variable or a choice.
    pub(crate) address: Option<Address>,
}

impl Reference {
    pub(crate) fn of(function: &Function, numbers: &Numbers, inst: &Inst) -> Option<Self> {
        let (base, index, value, is_store) = match inst.op {
            Op::Gpu(GpuOp::Store { base, index, value, .. }) => (base, index, value, true),
            Op::Gpu(GpuOp::Load { base, index, .. }) => (base, index, inst.result?, false),
            _ => return None,
        };
        let Type::Ptr { space, .. } = function.type_of(base) else { return None };
        let address = numbers.element(function, base, index);
        Some(Self { base, index, value, ty: function.type_of(value), space, is_store, address })
    }

    /// Those in `region`, nested ones too.
    pub(crate) fn all(function: &Function, numbers: &Numbers, region: &Region) -> Vec<Self> {
        region.insts.iter().flat_map(|inst| Self::within(function, numbers, inst)).collect()
    }

    /// That of `inst`, or those nested in it.
    pub(crate) fn within(function: &Function, numbers: &Numbers, inst: &Inst) -> Vec<Self> {
        let mut all = Vec::new();
        inst.walk(&mut |inner| all.extend(Self::of(function, numbers, inner)));
        all
    }

    /// The bytes by which the place moves when `atom` grows by one.
    pub(crate) fn stride(&self, atom: Value) -> i64 {
        self.address.as_ref().map_or(0, |address| address.bytes.factor(atom))
    }

    /// The bytes from this place to `other`'s, where that is constant.
    pub(crate) fn distance_to(&self, other: &Self) -> Option<i64> {
        let (own, theirs) = self.address.as_ref().zip(other.address.as_ref())?;
        (own.root == theirs.root && own.bytes.terms == theirs.bytes.terms)
            .then(|| theirs.bytes.constant - own.bytes.constant)
    }

    pub(crate) fn root(&self) -> Option<Value> {
        self.address.as_ref().map(|address| address.root)
    }

    /// Whether the two might be in one buffer or allocation.
    pub(crate) fn may_share_root(&self, other: &Self) -> bool {
        self.space == other.space && self.root().zip(other.root()).is_none_or(|(own, other)| own == other)
    }

    /// Whether the two might touch one byte, in one work-item.
    pub(crate) fn may_overlap(&self, other: &Self) -> bool {
        let places = self.address.as_ref().zip(other.address.as_ref());
        self.space == other.space
            && places.is_none_or(|(own, theirs)| !own.is_apart(self.ty.bytes(), theirs, other.ty.bytes()))
    }
}

/// The values that `inst` and the instructions inside it define.
pub(crate) fn defined_in(inst: &Inst) -> HashSet<Value> {
    let mut defined = HashSet::new();
    inst.walk(&mut |inner| {
        defined.extend(inner.result);
        if let Op::Core(crate::ir::CoreOp::For { index, .. }) = inner.op {
            defined.insert(index.0);
        }
    });
    defined
}

/// The values that can change within a work-item.
pub(crate) fn defined_in_loops(function: &Function) -> HashSet<Value> {
    let mut defined = HashSet::new();
    function.walk(&mut |inst| defined.extend(is_loop(inst).then(|| defined_in(inst)).into_iter().flatten()));
    defined
}
