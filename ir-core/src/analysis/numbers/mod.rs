//! What is known of each integer and pointer: its range, its affine form, and its alignment.
//!
//! With `n = 2048` and `row` an id below 2048, inside `for (k = 0; k < n; k++)` the subscript `row * n + k` has the form
//! `2048 * row + k` and the range 0 to 4194303. It fits an `int`, so nothing wraps; if it did not, the value would be
//! an opaque atom. A value's facts hold wherever it is in scope, since they use only the conditions around its definition.

mod arithmetic;
mod conditions;
mod variables;

use super::{Affine, Interval};
use crate::ir::{
    Axis, Check, CompareOp, Const, CoreOp, Function, Geometry, GpuOp, IdKind, Inst, JavaOp, Layout, LayoutId, Op,
    Pointee, Region, Space, Table, Type, Value,
};
use alloc::vec::Vec;
use conditions::{Assumption, Condition};

/// Filled one instruction at a time, so that a pass can consult it while it rewrites.
pub(crate) struct Numbers<'m> {
    layouts: &'m Table<LayoutId, Layout>,
    ids: IdRanges,
    known: Table<Value, Known>,
    /// Size members that launch facts give: the buffer, the member and its value.
    sizes: Vec<(Value, u32, u64)>,
    /// The first read of each id and size.
    invariants: Vec<(Op, Value)>,
    /// Whether later reads have the first as their form, although it may be out of scope there.
    merges_invariants: bool,
    /// The conditions around the present instruction.
    assumptions: Vec<Assumption>,
}

#[derive(Clone)]
struct Known {
    range: Interval,
    /// `None` for an atom.
    form: Option<Affine>,
    /// An atom is a multiple of two to this power.
    twos: u8,
    constant: Option<Const>,
    condition: Option<Condition>,
    address: Option<Address>,
    /// C's operator gives Java's result; for a loop's index, its step never wraps.
    is_plain: bool,
    /// How many of the assumptions `range` takes into account.
    assumed: usize,
}

impl Default for Known {
    fn default() -> Self {
        Self {
            range: Interval::ANY,
            form: None,
            twos: 0,
            constant: None,
            condition: None,
            address: None,
            is_plain: false,
            assumed: 0,
        }
    }
}

/// A place in memory: `bytes` past a parameter or an allocation, not counting a buffer's lead.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) root: Value,
    pub(crate) bytes: Affine,
}

/// The range of every id along every axis.
#[derive(Clone, Copy)]
pub(crate) struct IdRanges([[Interval; 3]; IdKind::ALL.len()]);

impl IdRanges {
    pub(crate) fn new(geometry: Option<Geometry>) -> Self {
        let range = |kind, axis: usize| match (geometry, kind) {
            // No device has groups or ranges past these.
            (None, IdKind::Local) => Interval::below(1 << 16),
            (None, IdKind::LocalSize) => Interval::new(1, 1 << 16),
            (None, IdKind::Global | IdKind::Group) => Interval::below(i32::MAX),
            (None, IdKind::GlobalSize | IdKind::Groups) => Interval::new(1, i32::MAX),
            (Some(geometry), IdKind::Global) => Interval::below(geometry.items[axis]),
            (Some(geometry), IdKind::Local) => Interval::below(geometry.group[axis]),
            (Some(geometry), IdKind::Group) => Interval::below(geometry.groups()[axis]),
            (Some(geometry), IdKind::GlobalSize) => Interval::point(geometry.items[axis]),
            (Some(geometry), IdKind::LocalSize) => Interval::point(geometry.group[axis]),
            (Some(geometry), IdKind::Groups) => Interval::point(geometry.groups()[axis]),
        };
        Self(core::array::from_fn(|kind| core::array::from_fn(|axis| range(IdKind::ALL[kind], axis))))
    }

    pub(crate) fn get(&self, kind: IdKind, axis: Axis) -> Interval {
        self.0[kind as usize][axis as usize]
    }

    pub(crate) fn set(&mut self, kind: IdKind, axis: Axis, range: Interval) {
        self.0[kind as usize][axis as usize] = range;
    }
}

impl<'m> Numbers<'m> {
    /// The facts of a whole function.
    pub(crate) fn of(function: &Function, layouts: &'m Table<LayoutId, Layout>, ids: IdRanges) -> Self {
        let mut numbers = Self::new(function, layouts, ids);
        numbers.survey(function, function.nested(), &mut |_, _| {});
        numbers
    }

    /// Knows only the parameters' types.
    pub(crate) fn new(function: &Function, layouts: &'m Table<LayoutId, Layout>, ids: IdRanges) -> Self {
        let known = function.values.values().map(|slot| Known::of_type(slot.ty)).collect();
        let mut numbers = Self {
            layouts,
            ids,
            known,
            sizes: Vec::new(),
            invariants: Vec::new(),
            merges_invariants: false,
            assumptions: Vec::new(),
        };
        for &param in &function.params {
            if let Type::Ptr { .. } = function.type_of(param) {
                numbers.known[param].address = Some(Address { root: param, bytes: Affine::default() });
            }
        }
        numbers
    }

    /// Defines every instruction, showing each to `visitor` under the conditions around it.
    pub(crate) fn survey(&mut self, function: &Function, body: &Region, visitor: &mut dyn FnMut(&Self, &Inst)) {
        self.walk(function, body, visitor);
        self.assumptions.clear();
    }

    fn walk(&mut self, function: &Function, region: &Region, visitor: &mut dyn FnMut(&Self, &Inst)) {
        for inst in &region.insts {
            let mut position = 0;
            inst.op.for_each_region(&mut |inner| {
                let scope = self.enter(function, &inst.op, position);
                self.walk(function, inner, visitor);
                self.leave(scope);
                position += 1;
            });
            self.define(function, inst);
            visitor(self, inst);
        }
    }

    /// Records an instruction, after its regions.
    pub(crate) fn define(&mut self, function: &Function, inst: &Inst) {
        if let Op::Core(CoreOp::If { test, then, otherwise }) = &inst.op
            && then.leaves() != otherwise.leaves()
        {
            self.assume(*test, otherwise.leaves());
        }
        let Some(result) = inst.result else { return };
        let ty = function.type_of(result);
        let mut known = Known::of_type(ty);
        match (&inst.op, ty) {
            (Op::Core(CoreOp::Constant { value }), _) => known = Known::of_constant(*value),
            (Op::Gpu(op), Type::Ptr { .. }) => known.address = self.pointer(function, op, result),
            (op, Type::BOOL) => known = self.boolean(function, op),
            (Op::Java(op), Type::Scalar { scalar }) if scalar.is_integer() => {
                known = self.integer(function, op, scalar)
            }
            (op, _) if ty.is_integer() => known.range = self.passed_range(op).unwrap_or(known.range).meet(known.range),
            _ => {}
        }
        known.assumed = self.assumptions.len();
        match inst.op {
            Op::Gpu(GpuOp::Check { value, check, .. }) if self.passes(value, check) => {
                known = Known { range: self.range(value), form: Some(self.form(value)), ..known };
            }
            // Every read of one id or size is the same atom.
            Op::Gpu(GpuOp::Id { .. } | GpuOp::Size { .. }) => {
                match self.invariants.iter().find(|(op, _)| *op == inst.op) {
                    Some(&(_, first)) if self.merges_invariants => {
                        (known.form, known.assumed) = (Some(Affine::atom(first)), 0)
                    }
                    Some(_) => {}
                    None => self.invariants.push((inst.op.clone(), result)),
                }
            }
            _ => {}
        }
        if let (Some(value), Some(scalar)) = (known.range.single(), ty.scalar()) {
            known = Known { is_plain: known.is_plain, ..Known::of_constant(Const::integer(scalar, value)) };
        }
        *self.known.entry(result) = known;
    }

    /// Narrows a parameter to what its callers pass.
    pub(crate) fn bound_param(&mut self, param: Value, range: Interval) {
        let known = &mut self.known[param];
        known.range = known.range.meet(range);
        known.form = range.single().filter(|value| value.unsigned_abs() < 1 << 61).map(Affine::constant);
    }

    /// For code that has not been simplified, and so reads an id or a size many times. Forms then serve proofs only.
    pub(crate) fn merging_invariants(self) -> Self {
        Self { merges_invariants: true, ..self }
    }

    /// Takes the size members of a buffer parameter as known.
    pub(crate) fn know_sizes(&mut self, buffer: Value, sizes: impl Iterator<Item = (u32, u64)>) {
        self.sizes.extend(sizes.map(|(member, size)| (buffer, member, size)));
    }

    /// The range of an integer that is handed on, not computed.
    fn passed_range(&self, op: &Op) -> Option<Interval> {
        match op {
            Op::Core(CoreOp::Select { then, otherwise, .. }) => Some(self.range(*then).join(self.range(*otherwise))),
            Op::Core(CoreOp::If { then, otherwise, .. }) => {
                [then, otherwise].into_iter().filter_map(|arm| Some(self.range(arm.result?))).reduce(Interval::join)
            }
            Op::Gpu(GpuOp::Id { kind, axis }) => Some(self.ids.get(*kind, *axis)),
            Op::Gpu(GpuOp::Size { buffer, member }) => {
                let known = self.sizes.iter().find(|size| (size.0, size.1) == (*buffer, *member));
                Some(known.map_or(Interval { low: 0, ..Interval::ANY }, |size| Interval::point(size.2)))
            }
            // A device goes on past a failed check, with the index 0 or the divisor 1.
            Op::Gpu(GpuOp::Check { check: Check::Index { length }, .. }) => {
                Some(Interval::below(self.range(*length).high))
            }
            Op::Gpu(GpuOp::Check { value, check: Check::Divisor, .. }) => {
                let range = self.range(*value).join(Interval::point(1));
                Some(Interval { low: if range.low == 0 { 1 } else { range.low }, ..range })
            }
            _ => None,
        }
    }

    fn pointer(&self, function: &Function, op: &GpuOp, result: Value) -> Option<Address> {
        match *op {
            GpuOp::Alloc { .. } => Some(Address { root: result, bytes: Affine::default() }),
            GpuOp::Offset { base, index } => self.element(function, base, index),
            GpuOp::At { base, bytes } => self.address(base)?.moved(1, &self.form(bytes)),
            GpuOp::Member { base, member } => {
                let Type::Ptr { pointee: Pointee::Struct { layout }, .. } = function.type_of(base) else { return None };
                let offset = self.layouts[layout].members[member as usize].offset;
                self.address(base)?.moved(1, &Affine::constant(offset.try_into().ok()?))
            }
            _ => None,
        }
    }

    fn get(&self, value: Value) -> Option<&Known> {
        self.known.get(value)
    }

    pub(crate) fn constant(&self, value: Value) -> Option<Const> {
        self.get(value)?.constant
    }

    pub(crate) fn integer_value(&self, value: Value) -> Option<i64> {
        self.range(value).single()
    }

    pub(crate) fn form(&self, value: Value) -> Affine {
        self.get(value).and_then(|known| known.form.clone()).unwrap_or_else(|| Affine::atom(value))
    }

    /// The range here, which conditions met since the definition may have narrowed.
    pub(crate) fn range(&self, value: Value) -> Interval {
        let range = self.defined_range(value);
        if self.assumptions.len() <= self.get(value).map_or(0, |known| known.assumed) || range.low == range.high {
            range
        } else {
            range.meet(self.range_of(&self.form(value)))
        }
    }

    fn defined_range(&self, value: Value) -> Interval {
        self.get(value).map_or(Interval::ANY, |known| known.range)
    }

    /// The range of `lhs - rhs`, without wrap-around.
    pub(crate) fn difference(&self, lhs: Value, rhs: Value) -> Interval {
        let apart = self.range(lhs).plus(self.range(rhs).scaled(-1));
        self.form(lhs).minus(&self.form(rhs)).map_or(apart, |difference| apart.meet(self.range_of(&difference)))
    }

    /// The greatest power of two that is known to divide the sum of `form`'s terms, up to 2³².
    pub(crate) fn alignment(&self, form: &Affine) -> i64 {
        let twos = |&(atom, factor): &(Value, i64)| {
            factor.trailing_zeros() + self.get(atom).map_or(0, |known| known.twos.into())
        };
        1 << form.terms.iter().map(twos).fold(32, u32::min)
    }

    fn twos(&self, value: Value) -> u8 {
        let form = self.form(value);
        (self.alignment(&form) | form.constant).trailing_zeros() as u8
    }

    pub(crate) fn is_plain(&self, value: Value) -> bool {
        self.get(value).is_some_and(|known| known.is_plain)
    }

    pub(crate) fn address(&self, pointer: Value) -> Option<&Address> {
        self.get(pointer)?.address.as_ref()
    }

    /// The address of `base[index]`.
    pub(crate) fn element(&self, function: &Function, base: Value, index: Value) -> Option<Address> {
        let Type::Ptr { pointee, .. } = function.type_of(base) else { return None };
        self.address(base)?.moved(pointee.size(self.layouts).try_into().ok()?, &self.form(index))
    }

    /// The bytes from an aligned address to `root`, a kernel's parameter or an allocation.
    pub(crate) fn lead(&self, function: &Function, root: Value) -> i64 {
        match function.type_of(root) {
            Type::Ptr { space: Space::Global, pointee: Pointee::Struct { layout } } => self.layouts[layout].lead.into(),
            _ => 0,
        }
    }

    /// The member of the struct `root` that starts at `offset` and holds `element`s.
    pub(crate) fn member_at(&self, function: &Function, root: Value, offset: i64, element: Pointee) -> Option<u32> {
        let Type::Ptr { pointee: Pointee::Struct { layout }, .. } = function.type_of(root) else { return None };
        let layout = &self.layouts[layout];
        let mut placed = layout.members.iter().zip(0..=layout.first_bound().unwrap_or(u32::MAX));
        placed.find(|(member, _)| (member.offset as i64, member.ty) == (offset, element)).map(|(_, at)| at)
    }

    /// Whether a `gpu.check` is sure to pass.
    pub(crate) fn passes(&self, value: Value, check: Check) -> bool {
        match check {
            Check::Index { length } => self.range(value).low >= 0 && self.difference(value, length).high < 0,
            Check::Divisor => !self.range(value).contains(0),
            Check::NotNull => false,
        }
    }

    /// The fewest and the most iterations of a `core.for` that no jump leaves, if its index never wraps.
    pub(crate) fn trips(&self, op: &Op) -> Option<Interval> {
        let Op::Core(CoreOp::For { index, start, compare, end, step, .. }) = *op else { return None };
        let step = self.integer_value(step).filter(|_| self.is_plain(index.0))?;
        let distance = self.difference(end, start).scaled(step.signum());
        let past = i128::from(matches!(compare, CompareOp::Le | CompareOp::Ge));
        let step = i128::from(step).abs();
        let count = |distance: i128| (distance + past + step - 1).div_euclid(step).max(0);
        Some(Interval::new(count(distance.low), count(distance.high)))
    }

    /// The number of iterations, if it is the same for every work-item.
    pub(crate) fn constant_trips(&self, op: &Op) -> Option<i64> {
        self.trips(op)?.single()
    }
}

impl Known {
    fn of_type(ty: Type) -> Self {
        Self { range: ty.scalar().map_or(Interval::ANY, Interval::of_type), ..Self::default() }
    }

    fn of_constant(constant: Const) -> Self {
        let integer = constant.as_integer();
        let form = integer.filter(|value| value.unsigned_abs() < 1 << 61).map(Affine::constant);
        Self {
            range: integer.map_or(Interval::ANY, Interval::point),
            form,
            constant: Some(constant),
            ..Self::default()
        }
    }
}

impl Address {
    fn moved(&self, size: i64, count: &Affine) -> Option<Self> {
        Some(Self { root: self.root, bytes: self.bytes.plus(size, count)? })
    }

    /// Whether `size` bytes here are sure to miss `other_size` bytes at `other`, in one work-item.
    pub(crate) fn is_apart(&self, size: u32, other: &Self, other_size: u32) -> bool {
        let gap = other.bytes.constant - self.bytes.constant;
        self.root != other.root
            || self.bytes.terms == other.bytes.terms && (gap >= size.into() || -gap >= other_size.into())
    }
}

/// The operands of a comparison of integers.
pub(crate) fn integer_comparison(function: &Function, op: &Op) -> Option<(CompareOp, Value, Value)> {
    match *op {
        Op::Java(JavaOp::Compare { op, lhs, rhs }) if function.type_of(lhs).is_integer() => Some((op, lhs, rhs)),
        _ => None,
    }
}
