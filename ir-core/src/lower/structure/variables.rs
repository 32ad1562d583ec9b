//! Removes the variables, and the writes, that a function can do without.

use crate::ir::{CoreOp, Function, Inst, Op, Region, Table, Type, Value, Var};
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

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
    let mut states = function.vars.side(State::Unassigned);
    // A tile op can change a fragment in place, through any read of its variable.
    function.vars.iter().filter(|(_, slot)| slot.ty == Type::Tile).for_each(|(var, _)| states[var] = State::Needed);
    classify(function, body, &mut states);
    Replacer { states, assigned: HashMap::new(), read: HashMap::new(), function }.region(body);
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unassigned,
    InScope,
    OutOfScope,
    Needed,
}

fn classify(function: &Function, region: &Region, states: &mut Table<Var, State>) {
    for inst in &region.insts {
        if let Some((var, value)) = assignment(inst) {
            let is_first = states[var] == State::Unassigned && function.vars[var].ty == function.type_of(value);
            states[var] = if is_first { State::InScope } else { State::Needed };
        } else if let Op::Core(CoreOp::Read { var }) = inst.op
            && states[var] != State::InScope
        {
            states[var] = State::Needed;
        }
        for inner in inst.op.regions() {
            classify(function, inner, states);
        }
    }
    for (var, _) in region.insts.iter().filter_map(assignment) {
        if states[var] == State::InScope {
            states[var] = State::OutOfScope;
        }
    }
}

struct Replacer<'f> {
    function: &'f mut Function,
    states: Table<Var, State>,
    assigned: HashMap<Var, Value>,
    /// What each removed read yields.
    read: HashMap<Value, Value>,
}

impl Replacer<'_> {
    fn region(&mut self, region: &mut Region) {
        region.insts.retain_mut(|inst| self.keeps(inst));
        region.result = region.result.map(|value| self.value(value));
    }

    fn value(&self, value: Value) -> Value {
        self.read.get(&value).copied().unwrap_or(value)
    }

    fn keeps(&mut self, inst: &mut Inst) -> bool {
        inst.op.map_operands(|value| self.value(value));
        let Op::Core(CoreOp::Declare { var, .. } | CoreOp::Read { var } | CoreOp::Write { var, .. }) = inst.op else {
            inst.op.regions_mut().into_iter().for_each(|inner| self.region(inner));
            return true;
        };
        if self.states[var] == State::Needed {
            return true;
        }
        if let Some((_, value)) = assignment(inst) {
            self.assigned.insert(var, value);
            self.name(value, var);
        } else if let Some(result) = inst.result {
            let value = self.assigned[&var];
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
pub(super) fn remove_unread_writes(body: &mut Region, vars: &HashSet<Var>) {
    let (mut last_read, mut position) = (HashMap::new(), 0);
    body.walk(&mut |inst| {
        position += 1;
        if let Op::Core(CoreOp::Read { var }) = inst.op {
            last_read.insert(var, position);
        }
    });
    Sweep { vars, last_read, declared: HashMap::new(), loops: Vec::new(), position: 0 }.region(body);
}

/// Positions count instructions in the order of the text.
struct Sweep<'a> {
    vars: &'a HashSet<Var>,
    last_read: HashMap<Var, usize>,
    declared: HashMap<Var, usize>,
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
            Op::Core(CoreOp::Declare { var, .. }) if self.vars.contains(&var) => {
                self.declared.insert(var, self.position);
                self.last_read.contains_key(&var)
            }
            Op::Core(CoreOp::Write { var, .. }) if self.vars.contains(&var) => {
                // A loop that the variable outlives can carry the write back to its start.
                let declared = self.declared.get(&var).copied().unwrap_or(0);
                let reach = self.loops.iter().copied().find(|&start| start > declared).unwrap_or(self.position);
                self.last_read.get(&var).is_some_and(|&read| read > reach)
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
