//! Decides which values become variables and which are folded into their users.
//!
//! An unnamed value with one use waits as text until that use. So does one that is cheap to repeat, such as a variable
//! or `a->array`, however often it is used. Before a statement that could change a waiting value, the value gets a
//! variable after all. Only values without effects wait, so the order in which C evaluates operands never matters.

use super::super::expression::Expr;
use super::super::statement::Origin;
use super::Printer;
use crate::analysis::access::{self, Holder};
use crate::ir::{CoreOp, Function, GpuOp, Inst, Loc, Op, Space, Table, Type, Value, Var};
use alloc::vec::Vec;
use hashbrown::HashSet;
use smallvec::SmallVec;

/// Longer text gets a variable. That keeps lines readable, and the time linear.
const MAX_FOLDED: usize = 100;
const MAX_REPEATED: usize = 32;
/// The values of one region that may wait at once.
const MAX_WAITING: usize = 64;

const ALL_MEMORY: u8 = u8::MAX;

/// What a value's text depends on.
#[derive(Clone, Default)]
pub(super) struct Reads {
    vars: SmallVec<[Var; 4]>,
    /// A bit for each [`Space`].
    memory: u8,
}

/// What a statement may change.
#[derive(Default)]
pub(super) struct Writes {
    vars: HashSet<Var>,
    memory: u8,
}

/// What has been folded into a value or an instruction.
#[derive(Clone, Default)]
pub(super) struct Folded {
    reads: Reads,
    origin: Origin,
    is_costly: bool,
}

#[derive(Clone)]
struct Known {
    expr: Expr,
    folded: Folded,
    uses_left: u32,
}

pub(super) struct Folding {
    known: Table<Value, Option<Known>>,
    /// The values whose text is costly or can change, oldest first.
    waiting: Vec<Value>,
    /// Where those of the current region start.
    floor: usize,
    current: Folded,
}

impl Reads {
    pub(super) fn var(var: Var) -> Self {
        Self { vars: SmallVec::from_slice(&[var]), memory: 0 }
    }

    pub(super) fn memory() -> Self {
        Self { memory: ALL_MEMORY, ..Self::default() }
    }

    pub(super) fn through(pointer: Type) -> Self {
        Self { memory: space_bit(pointer), ..Self::default() }
    }

    fn add(&mut self, other: &Self) {
        self.memory |= other.memory;
        for var in &other.vars {
            if !self.vars.contains(var) {
                self.vars.push(*var);
            }
        }
    }
}

impl Folded {
    fn absorb(&mut self, other: &Self) {
        self.origin.extend(&other.origin);
        self.is_costly |= other.is_costly;
        self.reads.add(&other.reads);
    }
}

impl Writes {
    pub(super) fn var(var: Var) -> Self {
        Self { vars: [var].into_iter().collect(), memory: 0 }
    }

    pub(super) fn memory() -> Self {
        Self { memory: ALL_MEMORY, ..Self::default() }
    }

    pub(super) fn through(pointer: Type) -> Self {
        Self { memory: space_bit(pointer), ..Self::default() }
    }

    fn changes(&self, reads: &Reads) -> bool {
        self.memory & reads.memory != 0 || reads.vars.iter().any(|var| self.vars.contains(var))
    }
}

fn space_bit(pointer: Type) -> u8 {
    let bit = |space: Space| 1 << space as u8;
    if let Type::Ptr { space, .. } = pointer { bit(space) } else { 0 }
}

impl Folding {
    pub(super) fn new(function: &Function) -> Self {
        Self { known: function.values.side(None), waiting: Vec::new(), floor: 0, current: Folded::default() }
    }

    pub(super) fn note(&mut self, reads: Reads) {
        self.current.reads.add(&reads);
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.current.origin
    }

    /// Sets aside what the current instruction has folded so far.
    pub(super) fn suspend(&mut self) -> Folded {
        core::mem::take(&mut self.current)
    }

    pub(super) fn absorb(&mut self, folded: Folded) {
        self.current.absorb(&folded);
    }

    /// Starts a nested region. [`Self::exit`] takes the result.
    pub(super) fn enter(&mut self) -> usize {
        core::mem::replace(&mut self.floor, self.waiting.len())
    }

    pub(super) fn exit(&mut self, outer: usize) {
        self.waiting.truncate(self.floor);
        self.floor = outer;
    }

    fn waiting(&self, value: Value) -> Option<&Folded> {
        self.known[value].as_ref().filter(|known| known.uses_left > 0).map(|known| &known.folded)
    }
}

impl Printer<'_> {
    /// Starts an instruction.
    pub(super) fn begin(&mut self, loc: Loc) {
        self.loc = loc;
        self.folding.current = Folded { origin: Origin::of(loc.span), ..Folded::default() };
    }

    /// The text of one use of `value`, to be printed at most once.
    pub(super) fn operand(&mut self, value: Value) -> Expr {
        // Only a value whose definition was refused has no text.
        let Some(known) = &mut self.folding.known[value] else { return Expr::name("0") };
        known.uses_left = known.uses_left.saturating_sub(1);
        self.folding.current.absorb(&known.folded);
        known.expr.clone()
    }

    /// The text of one use, which may be printed several times.
    pub(super) fn repeatable(&mut self, value: Value) -> Expr {
        self.operand_unless(value, |folded| folded.is_costly)
    }

    /// The text of one use, which does not read memory.
    pub(super) fn loaded(&mut self, value: Value) -> Expr {
        self.operand_unless(value, |folded| folded.reads.memory != 0)
    }

    fn operand_unless(&mut self, value: Value, needs_variable: fn(&Folded) -> bool) -> Expr {
        if self.folding.waiting(value).is_some_and(needs_variable) {
            self.settle(value, "t");
        }
        self.operand(value)
    }

    /// Gives `value` text that never changes.
    pub(super) fn bind(&mut self, value: Value, expr: Expr) {
        self.folding.known[value] = Some(Known { expr, folded: Folded::default(), uses_left: 0 });
    }

    pub(super) fn define(&mut self, inst: &Inst, expr: Expr) {
        self.define_as(inst, expr, "t");
    }

    /// `hint` names the variable, should the value need one.
    pub(super) fn define_as(&mut self, inst: &Inst, expr: Expr, hint: &str) {
        self.folding.current.is_costly = true;
        self.offer(inst, expr, hint);
    }

    /// For an op that costs nothing to repeat.
    pub(super) fn define_cheap(&mut self, inst: &Inst, expr: Expr) {
        self.folding.current.is_costly |= expr.text.len() > MAX_REPEATED && !self.is_address(inst);
        self.offer(inst, expr, "t");
    }

    /// For a call that may write memory. Only a plain assignment or `return` that follows at once may hold it.
    pub(super) fn define_effect(&mut self, inst: &Inst, expr: Expr) {
        self.flush(&Writes::memory());
        if inst.result.is_some_and(|result| self.usage.values[result].is_stored_next) {
            self.define(inst, expr);
        } else {
            self.define_now(inst, expr);
        }
    }

    /// For an op that must run where it stands.
    pub(super) fn define_now(&mut self, inst: &Inst, expr: Expr) {
        let Some(result) = inst.result.filter(|&result| self.usage.values[result].count > 0) else {
            return self.statement(expr.assigned().text.clone());
        };
        self.folding.known[result] = Some(Known { expr, folded: self.folding.suspend(), uses_left: 0 });
        self.settle(result, "t");
    }

    fn is_address(&self, inst: &Inst) -> bool {
        matches!(self.result_type(inst), Type::Ptr { .. })
    }

    fn offer(&mut self, inst: &Inst, expr: Expr, hint: &str) {
        let Some(result) = inst.result else { return };
        let (uses, folded) = (self.usage.values[result], self.folding.suspend());
        let is_long = expr.text.len() > MAX_FOLDED && !(uses.is_stored_next && uses.count == 1);
        let is_shared = folded.is_costly && (uses.count > 1 || uses.is_nested);
        let waits = folded.is_costly || folded.reads.memory != 0 || !folded.reads.vars.is_empty();
        self.folding.known[result] = Some(Known { expr, folded, uses_left: uses.count });
        if self.function.values[result].name.is_some() || uses.count > 0 && (is_long || is_shared) {
            self.settle(result, hint);
        } else if waits {
            self.wait(result);
        }
    }

    fn wait(&mut self, value: Value) {
        let Folding { known, waiting, floor, .. } = &mut self.folding;
        let is_done = |value: &mut Value| known[*value].as_ref().is_none_or(|known| known.uses_left == 0);
        waiting.extract_if(*floor.., is_done).for_each(drop);
        if waiting.len() - *floor >= MAX_WAITING {
            let oldest = waiting.remove(*floor);
            self.settle(oldest, "t");
        }
        self.folding.waiting.push(value);
    }

    /// Gives a variable to every waiting value that `writes` could change.
    pub(super) fn flush(&mut self, writes: &Writes) {
        self.settle_where(&|folded| writes.changes(&folded.reads));
    }

    /// Flushes for all that `inst` and its regions may write. Nested regions then find nothing outside them to flush.
    pub(super) fn flush_for(&mut self, inst: &Inst) {
        let Folding { waiting, floor, .. } = &self.folding;
        if waiting[*floor..].iter().all(|&value| self.folding.waiting(value).is_none()) {
            return;
        }
        let mut writes = Writes::default();
        inst.walk(&mut |inst| match inst.op {
            Op::Core(CoreOp::Write { var, .. }) => writes.vars.extend([var]),
            Op::Core(CoreOp::Call { callee, .. }) if self.unit.calls.effects[callee].any => writes.memory = ALL_MEMORY,
            Op::Gpu(GpuOp::Barrier { .. } | GpuOp::Atomic { .. }) | Op::Tile(_) => writes.memory = ALL_MEMORY,
            ref op => access::for_each_access(op, &mut |pointer, access| {
                writes.memory |= if access.writes { space_bit(self.type_of(pointer)) } else { 0 };
            }),
        });
        self.flush(&writes);
    }

    /// Gives a variable to every waiting value that is worth computing early, as a load is before a loop.
    pub(super) fn flush_costly(&mut self) {
        self.settle_where(&|folded| folded.is_costly);
    }

    fn settle_where(&mut self, test: &dyn Fn(&Folded) -> bool) {
        for index in self.folding.floor..self.folding.waiting.len() {
            let value = self.folding.waiting[index];
            if self.folding.waiting(value).is_some_and(test) {
                self.settle(value, "t");
            }
        }
    }

    /// Declares a variable for a value that has none.
    fn settle(&mut self, value: Value, hint: &str) {
        let Some(Known { expr, folded, .. }) = self.folding.known[value].take() else { return };
        let user = core::mem::replace(&mut self.folding.current, folded);
        let name = self.name_value(value, hint);
        self.declare(&self.type_name(Holder::Value(value)), &name, Some(&expr));
        self.bind(value, Expr::name(name));
        self.folding.current = user;
    }
}
