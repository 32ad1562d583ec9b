//! Which ids each value, variable and branch depends on.
//!
//! In `a[row * n + k] * b[k * n + column]` with `row` from the y id and `column` from x, the first load depends on y
//! alone. Work-items that differ only in x can share it, and a barrier under a test of `k` is reached by all or none.

use super::{Effect, Numbers, declared_label, effect, jump_target};
use crate::ir::{
    Axis, Check, CoreOp, Function, GpuOp, IdKind, Inst, JavaOp, Label, Op, Region, Space, Table, Type, Value, Var,
};
use alloc::vec::Vec;
use core::ops::{BitAnd, BitOr};

/// After this many rounds without settling, everything is taken to depend on everything.
const MAX_ROUNDS: usize = 32;

/// A set of ids. Bits 0 to 2 are the local id along each axis, and 3 to 5 the group's; a global id is both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ids(u8);

impl Ids {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const LOCAL: Self = Self(0b111);
    pub(crate) const GROUP: Self = Self(0b111_000);
    /// Comes from memory that the kernel writes, so a race could make work-items disagree.
    pub(crate) const RACY: Self = Self(1 << 6);
    pub(crate) const ALL: Self = Self(0x7f);

    /// One of the six ids, in the order of their bits.
    pub(crate) fn dimension(index: usize) -> Self {
        Self(1 << index)
    }

    pub(crate) fn local(axis: Axis) -> Self {
        Self::dimension(axis as usize)
    }

    pub(crate) fn group(axis: Axis) -> Self {
        Self::dimension(3 + axis as usize)
    }

    pub(crate) fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }
}

impl BitOr for Ids {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Ids {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

pub(crate) struct Dependence {
    /// For an allocation, what its contents depend on besides the place within it.
    values: Table<Value, Ids>,
    vars: Table<Var, Ids>,
    /// What decides whether a jump to the label is taken.
    jumps: Table<Label, Ids>,
    /// What decides whether the function returns early.
    returns: Ids,
    /// Whether anything stores to a root.
    written: Table<Value, bool>,
}

impl Dependence {
    /// `function` is a kernel, or part of one, so its parameters are the same for every work-item.
    pub(crate) fn of(function: &Function, body: &Region, numbers: &Numbers) -> Self {
        let uniformly = |ids| Self {
            values: function.values.side(ids),
            vars: function.vars.side(ids),
            jumps: function.labels.side(ids),
            returns: ids,
            written: function.values.side(ids == Ids::ALL),
        };
        let mut solver = Solver { function, numbers, found: uniformly(Ids::NONE), around: Vec::new(), changed: false };
        for _ in 0..MAX_ROUNDS {
            solver.changed = false;
            solver.region(body);
            if !solver.changed {
                return solver.found;
            }
        }
        uniformly(Ids::ALL)
    }

    pub(crate) fn value(&self, value: Value) -> Ids {
        self.values.get(value).copied().unwrap_or_default()
    }

    pub(crate) fn var(&self, var: Var) -> Ids {
        self.vars[var]
    }

    pub(crate) fn early_returns(&self) -> Ids {
        self.returns
    }

    pub(crate) fn is_written(&self, root: Value) -> bool {
        self.written[root]
    }

    /// The ids in which work-items must agree for one execution of `inst` to serve them all. For an op with regions,
    /// those that decide the way through them.
    pub(crate) fn inst(&self, inst: &Inst) -> Ids {
        let result = inst.result.map_or(Ids::NONE, |result| self.value(result));
        match inst.op {
            Op::Core(CoreOp::Declare { var, .. } | CoreOp::Write { var, .. }) => self.var(var),
            Op::Gpu(GpuOp::Barrier { .. }) => Ids::NONE,
            _ if effect(&inst.op) == Effect::Any => Ids::ALL,
            _ => result | self.inputs(&inst.op),
        }
    }

    fn inputs(&self, op: &Op) -> Ids {
        match *op {
            Op::Gpu(GpuOp::Id { kind: IdKind::Local, axis }) => Ids::local(axis),
            Op::Gpu(GpuOp::Id { kind: IdKind::Group, axis }) => Ids::group(axis),
            Op::Gpu(GpuOp::Id { kind: IdKind::Global, axis }) => Ids::local(axis) | Ids::group(axis),
            Op::Core(CoreOp::Read { var }) => self.var(var),
            // Any of the work-items that share a check may take the blame, so its `item` does not count.
            Op::Gpu(GpuOp::Check { value, check: Check::Index { length }, .. }) => {
                self.value(value) | self.value(length)
            }
            Op::Gpu(GpuOp::Check { value, .. }) => self.value(value),
            _ => {
                let yielded = op.regions().into_iter().filter_map(|region| region.result);
                let jumps = declared_label(op).map_or(Ids::NONE, |label| self.jumps[label]);
                op.operands().into_iter().chain(yielded).fold(jumps, |ids, value| ids | self.value(value))
            }
        }
    }
}

struct Solver<'a> {
    function: &'a Function,
    numbers: &'a Numbers<'a>,
    found: Dependence,
    /// The ops around the present instruction: their labels, and what steers them.
    around: Vec<(Option<Label>, Ids)>,
    changed: bool,
}

impl Solver<'_> {
    fn region(&mut self, region: &Region) {
        region.insts.iter().for_each(|inst| self.inst(inst));
    }

    fn inst(&mut self, inst: &Inst) {
        let mut ids = self.found.inputs(&inst.op);
        match inst.op {
            Op::Core(CoreOp::Declare { var, .. } | CoreOp::Write { var, .. }) => {
                ids = ids | self.control(None);
                grow(&mut self.found.vars[var], ids, &mut self.changed);
            }
            Op::Core(CoreOp::For { index, .. }) => grow(&mut self.found.values[index.0], ids, &mut self.changed),
            Op::Java(JavaOp::Return { .. }) => {
                ids = self.control(None);
                grow(&mut self.found.returns, ids, &mut self.changed);
            }
            Op::Gpu(GpuOp::Load { base, .. }) if self.roots(base).any(|root| self.found.written[root]) => {
                ids = ids | Ids::RACY
            }
            Op::Gpu(GpuOp::Store { base, .. }) => self.store(base, ids | self.control(None)),
            ref op if effect(op) == Effect::Any => {
                ids = Ids::ALL;
                op.operands().into_iter().for_each(|operand| self.store(operand, ids));
            }
            _ => {}
        }
        if let Some(label) = jump_target(&inst.op) {
            ids = self.control(Some(label));
            grow(&mut self.found.jumps[label], ids, &mut self.changed);
        }
        for region in inst.op.regions() {
            self.around.push((declared_label(&inst.op), ids));
            self.region(region);
            self.around.pop();
        }
        if let Some(result) = inst.result {
            grow(&mut self.found.values[result], ids, &mut self.changed);
        }
    }

    /// What steers the ops around the present instruction, out to the one labelled `outermost`.
    fn control(&self, outermost: Option<Label>) -> Ids {
        let inside = self.around.iter().rev().take_while(|(label, _)| outermost.is_none() || *label != outermost);
        inside.fold(Ids::NONE, |ids, (_, steering)| ids | *steering)
    }

    fn store(&mut self, pointer: Value, ids: Ids) {
        let Type::Ptr { space, .. } = self.function.type_of(pointer) else { return };
        let contents = match space {
            Space::Global => Ids::NONE,
            Space::Local => ids & Ids::GROUP,
            Space::Private => ids,
        };
        for root in self.roots(pointer) {
            self.changed |= !core::mem::replace(&mut self.found.written[root], true);
            grow(&mut self.found.values[root], contents, &mut self.changed);
        }
    }

    /// The root that `pointer` is in; if that is not known, every pointer into its space.
    fn roots(&self, pointer: Value) -> impl Iterator<Item = Value> + use<> {
        let space = |value| match self.function.type_of(value) {
            Type::Ptr { space, .. } => Some(space),
            _ => None,
        };
        let roots: Vec<Value> = match self.numbers.address(pointer) {
            Some(address) => [address.root].into(),
            None => self.function.values.ids().filter(|&value| space(value) == space(pointer)).collect(),
        };
        roots.into_iter()
    }
}

fn grow(set: &mut Ids, more: Ids, changed: &mut bool) {
    *changed |= *set | more != *set;
    *set = *set | more;
}
