//! Removes the variables, and the writes, that a function can do without.

use super::Replacements;
use crate::ir::{CoreOp, Function, Inst, Op, Region, Table, Type, Value, Var};
use alloc::vec::Vec;

/// The variable that `inst` gives a value, and that value.
pub(super) fn assignment(inst: &Inst) -> Option<(Var, Value)> {
    match inst.op {
        Op::Core(CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value }) => Some((var, value)),
        _ => None,
    }
}

/// Replaces each variable that has one assignment, and is read only where that is in scope, by the value assigned.
/// The value takes the variable's name, unless it has one.
pub(super) fn name_single_assignments(function: &mut Function, body: &mut Region) {
    let mut states = function.vars.side(State::Absent);
    // A tile op can change a fragment in place, through any read of its variable.
    function.vars.iter().filter(|(_, slot)| slot.ty == Type::Tile).for_each(|(var, _)| states[var] = State::Needed);
    classify(function, body, &mut states, &mut Vec::new());
    if states.values().any(|state| !matches!(state, State::Absent | State::Needed)) {
        Replacer { states, read: Replacements::default(), function }.region(body);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Absent,
    Unassigned,
    /// Assigned once, in a region that is still open.
    InScope(Value),
    OutOfScope(Value),
    Needed,
}

/// `assigned` is a stack of the variables that are in scope.
fn classify(function: &Function, region: &Region, states: &mut Table<Var, State>, assigned: &mut Vec<Var>) {
    let outer = assigned.len();
    for inst in &region.insts {
        match inst.op {
            _ if let Some((var, value)) = assignment(inst) => {
                let is_first = matches!(states[var], State::Absent | State::Unassigned)
                    && function.vars[var].ty == function.type_of(value);
                states[var] = if is_first { State::InScope(value) } else { State::Needed };
                assigned.extend(is_first.then_some(var));
            }
            Op::Core(CoreOp::Declare { var, .. }) if states[var] == State::Absent => states[var] = State::Unassigned,
            Op::Core(CoreOp::Read { var }) if !matches!(states[var], State::InScope(_)) => states[var] = State::Needed,
            ref op => op.regions().into_iter().for_each(|inner| classify(function, inner, states, assigned)),
        }
    }
    for var in assigned.drain(outer..) {
        if let State::InScope(value) = states[var] {
            states[var] = State::OutOfScope(value);
        }
    }
}

struct Replacer<'f> {
    function: &'f mut Function,
    states: Table<Var, State>,
    read: Replacements,
}

impl Replacer<'_> {
    fn region(&mut self, region: &mut Region) {
        region.insts.retain_mut(|inst| self.keeps(inst));
        region.result = region.result.map(|value| self.read.of(value));
    }

    fn keeps(&mut self, inst: &mut Inst) -> bool {
        inst.op.map_operands(|value| self.read.of(value));
        let Op::Core(CoreOp::Declare { var, .. } | CoreOp::Read { var } | CoreOp::Write { var, .. }) = inst.op else {
            inst.op.regions_mut().into_iter().for_each(|inner| self.region(inner));
            return true;
        };
        if self.states[var] == State::Needed {
            return true;
        }
        if let Some((_, value)) = assignment(inst) {
            self.name(value, var);
        } else if let (Some(result), State::OutOfScope(value)) = (inst.result, self.states[var]) {
            let value = self.read.of(value);
            self.read.insert(result, value);
            if self.function.values[value].name.is_none() {
                self.function.values[value].name = self.function.values[result].name.take();
            }
        }
        false
    }

    fn name(&mut self, value: Value, var: Var) {
        if self.function.values[value].name.is_none() {
            self.function.values[value].name = self.function.vars[var].name.clone();
        }
    }
}

/// Removes the writes to `vars` that no read can follow, and those of `vars` that are never read.
pub(super) fn remove_unread_writes(body: &mut Region, vars: &Table<Var, bool>) {
    let (mut last_read, mut position) = (vars.side(0), 0);
    body.walk(&mut |inst| {
        position += 1;
        if let Op::Core(CoreOp::Read { var }) = inst.op {
            last_read[var] = position;
        }
    });
    Sweep { vars, last_read, declared: vars.side(0), loops: Vec::new(), position: 0 }.region(body);
}

/// Positions count instructions in the order of the text, from 1.
struct Sweep<'a> {
    vars: &'a Table<Var, bool>,
    last_read: Table<Var, usize>,
    declared: Table<Var, usize>,
    /// Where each enclosing loop starts, the outermost first.
    loops: Vec<usize>,
    position: usize,
}

impl Sweep<'_> {
    fn region(&mut self, region: &mut Region) {
        region.insts.retain_mut(|inst| self.keeps(inst));
    }

    fn keeps(&mut self, inst: &mut Inst) -> bool {
        self.position += 1;
        match inst.op {
            Op::Core(CoreOp::Declare { var, .. }) if self.vars[var] => {
                self.declared[var] = self.position;
                self.last_read[var] > 0
            }
            Op::Core(CoreOp::Write { var, .. }) if self.vars[var] => {
                // A loop that the variable outlives can carry the write back to its start.
                let reach =
                    self.loops.iter().copied().find(|&start| start > self.declared[var]).unwrap_or(self.position);
                self.last_read[var] > reach
            }
            _ => {
                let outer = self.loops.len();
                if matches!(inst.op, Op::Core(CoreOp::While { .. } | CoreOp::For { .. })) {
                    self.loops.push(self.position);
                }
                inst.op.regions_mut().into_iter().for_each(|inner| self.region(inner));
                self.loops.truncate(outer);
                true
            }
        }
    }
}
