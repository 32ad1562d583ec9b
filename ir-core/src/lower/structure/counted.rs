//! Finds the loops whose variable changes only by a steady step against a steady bound, and makes them `core.for`.
//!
//! The variable is still written as before, and only its reads inside the loop go. That keeps code after the loop
//! right; where there is none, the writes are then removed as unread.

use super::Replacements;
use super::unused::is_arithmetic;
use super::variables::assignment;
use crate::ir::{
    BinaryOp, Builder, CompareOp, Const, CoreOp, Def, Function, GpuOp, HostOp, Inst, JavaOp, Label, Loc, Op, Region,
    Space, Table, Type, UnaryOp, Value, Var,
};
use alloc::vec::Vec;
use core::mem::{replace, take};
use hashbrown::{HashMap, HashSet};

/// Says of each variable whether it is that of a loop which was changed.
pub(super) fn count_loops(function: &mut Function, body: &mut Region) -> Table<Var, bool> {
    let (constants, counters) = (function.values.side(None), function.vars.side(false));
    let mut counter = Counter { function, constants, counters, reads: Replacements::default() };
    counter.region(body);
    counter.counters
}

struct Counter<'f> {
    function: &'f mut Function,
    constants: Table<Value, Option<Const>>,
    counters: Table<Var, bool>,
    reads: Replacements,
}

/// A `core.while` that tests first.
struct Loop<'a> {
    label: Label,
    test: &'a Region,
    body: &'a Region,
    update: &'a Region,
}

/// How a loop counts: `var compare end`, then `var = var direction step`.
struct Count {
    var: Var,
    compare: CompareOp,
    end: Value,
    direction: BinaryOp,
    step: Value,
    /// The results of the instructions in the loop that compute the step, and move out of it.
    step_parts: HashSet<Value>,
    /// Where the variable is written.
    step_loc: Loc,
}

/// What one round of a loop can change.
#[derive(Default)]
struct Changes {
    writes: HashMap<Var, u32>,
    values: Vec<Value>,
    /// For each [`Space`], whether its contents may change.
    spaces: [bool; 3],
    /// Whether any memory at all may change.
    memory: bool,
}

impl Counter<'_> {
    fn region(&mut self, region: &mut Region) {
        let mut has_loop = false;
        for inst in &mut region.insts {
            match (inst.result, &mut inst.op) {
                (Some(result), Op::Core(CoreOp::Constant { value })) => *self.constants.entry(result) = Some(*value),
                (_, op) => op.regions_mut().into_iter().for_each(|inner| self.region(inner)),
            }
            has_loop |= matches!(inst.op, Op::Core(CoreOp::While { .. }));
        }
        if !has_loop {
            return;
        }
        let roomy = Vec::with_capacity(region.insts.len() * 5 / 4);
        for mut inst in replace(&mut region.insts, roomy) {
            if let Op::Core(CoreOp::While { label, body_first: false, test, body, update }) = &mut inst.op
                && let Some(count) = self.recognise(&Loop { label: *label, test, body, update })
            {
                let (label, parts) = (*label, [take(test), take(body), take(update)]);
                inst.op = self.rewrite(&count, label, parts, inst.loc, &mut region.insts).into();
            }
            region.insts.push(inst);
        }
    }

    fn constant(&self, value: Value) -> Option<Const> {
        *self.constants.get(value)?
    }

    fn recognise(&self, candidate: &Loop) -> Option<Count> {
        let (comparison, before) = candidate.test.insts.split_last()?;
        let Op::Java(JavaOp::Compare { op, lhs, rhs }) = comparison.op else { return None };
        let counts = matches!(self.function.type_of(lhs), Type::INT | Type::LONG) && op != CompareOp::Eq;
        if !counts || comparison.result != candidate.test.result {
            return None;
        }
        let changes = self.changes(candidate);
        [(lhs, op, rhs), (rhs, op.swapped(), lhs)].into_iter().find_map(|(counter, compare, end)| {
            let var = read_of(before, counter).filter(|var| changes.writes.get(var) == Some(&1))?;
            // The test runs at least once, so what it computes may move out even if that can fault.
            let is_steady = |inst: &Inst| {
                let mut uses_counter = false;
                inst.for_each_use(&mut |value| uses_counter |= value == counter);
                !uses_counter && (self.can_move(inst, &changes) || self.repeats(inst, &changes))
            };
            if end == counter || !before.iter().all(|inst| inst.result == Some(counter) || is_steady(inst)) {
                return None;
            }
            let (insts, write) = stepping_write(candidate, var, &|inst| self.can_move(inst, &Changes::default()))?;
            let (direction, step) = increment(&insts[..write], var, assignment(&insts[write])?.1)?;
            let step_parts = self.step_parts(&insts[..write], step, &changes)?;
            Some(Count { var, compare, end, direction, step, step_parts, step_loc: insts[write].loc })
        })
    }

    fn changes(&self, candidate: &Loop) -> Changes {
        let mut changes = Changes::default();
        let mut note = |inst: &Inst| {
            changes.values.extend(inst.result);
            match inst.op {
                Op::Core(CoreOp::Write { var, .. } | CoreOp::Declare { var, .. }) => {
                    *changes.writes.entry(var).or_default() += 1;
                }
                Op::Gpu(GpuOp::Store { base, .. } | GpuOp::Atomic { base, .. } | GpuOp::Copy { to: base, .. }) => {
                    self.space_of(base).into_iter().for_each(|space| changes.spaces[space as usize] = true);
                }
                Op::Gpu(GpuOp::Load { .. } | GpuOp::Check { .. } | GpuOp::Alloc { .. } | GpuOp::Print { .. })
                | Op::Host(HostOp::Load { .. })
                | Op::Java(JavaOp::Binary { .. } | JavaOp::Return { .. } | JavaOp::ArrayLength { .. })
                | Op::Java(JavaOp::ArrayGet { .. } | JavaOp::GetField { .. } | JavaOp::GetStatic { .. }) => {}
                Op::Core(ref op) => changes.memory |= matches!(op, CoreOp::Call { .. }),
                _ => changes.memory |= !is_arithmetic(self.function, inst),
            }
        };
        [candidate.test, candidate.body, candidate.update].into_iter().for_each(|region| region.walk(&mut note));
        changes
    }

    fn space_of(&self, pointer: Value) -> Option<Space> {
        match self.function.type_of(pointer) {
            Type::Ptr { space, .. } => Some(space),
            _ => None,
        }
    }

    /// Whether, given steady operands, `inst` is steady and harmless to compute even if the loop never gets to it.
    fn can_move(&self, inst: &Inst, changes: &Changes) -> bool {
        match inst.op {
            Op::Core(CoreOp::Read { var }) => !changes.writes.contains_key(&var),
            Op::Java(JavaOp::Binary { op: BinaryOp::Div | BinaryOp::Rem, rhs, .. }) => {
                self.constant(rhs).is_some_and(|divisor| divisor.bits() != 0)
            }
            _ => is_arithmetic(self.function, inst),
        }
    }

    /// Whether, given steady operands, `inst` does in every round what it did in the first, be that a fault.
    fn repeats(&self, inst: &Inst, changes: &Changes) -> bool {
        match inst.op {
            Op::Java(JavaOp::Binary { .. } | JavaOp::ArrayLength { .. }) | Op::Gpu(GpuOp::Check { .. }) => true,
            Op::Gpu(GpuOp::Load { base, .. }) => {
                !changes.memory && self.space_of(base).is_some_and(|space| !changes.spaces[space as usize])
            }
            Op::Java(JavaOp::ArrayGet { .. } | JavaOp::GetField { .. } | JavaOp::GetStatic { .. }) => !changes.memory,
            Op::Core(CoreOp::If { ref then, ref otherwise, .. }) => {
                then.insts.iter().chain(&otherwise.insts).all(|inner| self.can_move(inner, changes))
            }
            _ => false,
        }
    }

    /// The results among `insts` that `step` is computed from, if all of them can move out of the loop.
    fn step_parts(&self, insts: &[Inst], step: Value, changes: &Changes) -> Option<HashSet<Value>> {
        let (mut wanted, mut parts) = (HashSet::<_>::from([step]), HashSet::new());
        for inst in insts.iter().rev() {
            if let Some(result) = inst.result.filter(|result| wanted.remove(result)) {
                if !self.can_move(inst, changes) {
                    return None;
                }
                parts.insert(result);
                wanted.extend(inst.op.operands());
            }
        }
        (wanted.is_empty() || !changes.values.iter().any(|value| wanted.contains(value))).then_some(parts)
    }

    /// The counted loop. What it needs first is appended to `before`.
    fn rewrite(&mut self, count: &Count, label: Label, parts: [Region; 3], loc: Loc, before: &mut Vec<Inst>) -> CoreOp {
        let [mut test, mut body, mut update] = parts;
        let var = count.var;
        self.counters[var] = true;
        let known_start = last_assigned(before, var);
        let mut builder = Builder::new(self.function, loc);
        let start = known_start.unwrap_or_else(|| builder.read(var));
        test.insts.pop();
        builder.insts.extend(test.insts.into_iter().filter(|inst| inst.op != CoreOp::Read { var }.into()));
        for insts in [&mut body.insts, &mut update.insts] {
            let is_part = |inst: &mut Inst| inst.result.is_some_and(|result| count.step_parts.contains(&result));
            builder.insts.extend(insts.extract_if(.., is_part));
        }
        let step = match (
            count.direction,
            self.constants.get(count.step).copied().flatten().and_then(|step| step.as_integer()),
        ) {
            (BinaryOp::Add, _) => count.step,
            (_, Some(step)) => builder.constant_like(start, step.wrapping_neg()),
            (_, None) => builder.unary(UnaryOp::Neg, count.step),
        };
        before.append(&mut builder.insts);

        let index = builder.function.values.push(builder.function.vars[var].clone());
        builder.loc = count.step_loc;
        if !update.insts.is_empty() {
            step_before_continues(&mut builder, &mut body, label, var, step);
            if !body.leaves() {
                body.insts.append(&mut update.insts);
            }
        }
        ReadForwarder { var, current: index, reads: &mut self.reads }.region(&mut body);
        let (index, compare, end) = (Def(index), count.compare, count.end);
        CoreOp::For { label, index, start, compare, end, step, plain: false, unroll: false, body }
    }
}

/// The variable from which one of `insts` reads `value`.
fn read_of(insts: &[Inst], value: Value) -> Option<Var> {
    match insts.iter().rfind(|inst| inst.result == Some(value))?.op {
        Op::Core(CoreOp::Read { var }) => Some(var),
        _ => None,
    }
}

/// The instructions that hold the write to `var`, and its position, if every complete round passes through it once.
fn stepping_write<'a>(candidate: &Loop<'a>, var: Var, is_pure: &dyn Fn(&Inst) -> bool) -> Option<(&'a [Inst], usize)> {
    let is_write = |inst: &Inst| matches!(inst.op, Op::Core(CoreOp::Write { var: written, .. }) if written == var);
    let continues = |insts: &[Inst]| {
        let op = CoreOp::Continue { label: candidate.label }.into();
        insts.iter().any(|inst| inst.any(&mut |inner| inner.op == op))
    };
    let (body, update) = (&candidate.body.insts[..], &candidate.update.insts[..]);
    if let Some(write) = body.iter().position(is_write) {
        return (update.is_empty() && !continues(&body[..write])).then_some((body, write));
    }
    let write = update.iter().position(is_write)?;
    // `continue` in a counted loop takes the step and does nothing else.
    let only_steps = update.iter().all(|inst| is_write(inst) || is_pure(inst));
    (only_steps || !continues(body)).then_some((update, write))
}

/// The operator and the step, if `insts` compute `next` as `var + step` or `var - step`.
fn increment(insts: &[Inst], var: Var, next: Value) -> Option<(BinaryOp, Value)> {
    let is_var = |value| read_of(insts, value) == Some(var);
    match insts.iter().rfind(|inst| inst.result == Some(next))?.op {
        Op::Java(JavaOp::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), lhs, rhs, .. }) if is_var(lhs) => {
            Some((op, rhs))
        }
        Op::Java(JavaOp::Binary { op: BinaryOp::Add, lhs, rhs, .. }) if is_var(rhs) => Some((BinaryOp::Add, lhs)),
        _ => None,
    }
}

/// The value that `var` holds after `insts`, if one of the last few assigns it.
fn last_assigned(insts: &[Inst], var: Var) -> Option<Value> {
    const LOOK_BACK: usize = 64;
    let straight = insts.iter().rev().take(LOOK_BACK).take_while(|inst| inst.op.regions().is_empty());
    straight.filter_map(assignment).find(|&(assigned, _)| assigned == var).map(|(_, value)| value)
}

fn step_before_continues(builder: &mut Builder, region: &mut Region, label: Label, var: Var, step: Value) {
    for inst in &mut region.insts {
        for inner in inst.op.regions_mut() {
            step_before_continues(builder, inner, label, var, step);
        }
    }
    if let Some(jump) = region.insts.pop_if(|last| last.op == CoreOp::Continue { label }.into()) {
        let current = builder.read(var);
        let next = builder.binary(BinaryOp::Add, current, step);
        builder.write(var, next);
        region.insts.append(&mut builder.insts);
        region.insts.push(jump);
    }
}

/// Replaces the reads of `var` by what it is known to hold. A write in a nested region is always followed by a jump.
struct ReadForwarder<'a> {
    var: Var,
    current: Value,
    reads: &'a mut Replacements,
}

impl ReadForwarder<'_> {
    fn region(&mut self, region: &mut Region) {
        let outer = self.current;
        region.insts.retain_mut(|inst| {
            inst.op.map_operands(|value| self.reads.of(value));
            match (inst.result, &inst.op) {
                (Some(result), Op::Core(CoreOp::Read { var })) if *var == self.var => {
                    self.reads.insert(result, self.current);
                    return false;
                }
                (_, Op::Core(CoreOp::Write { var, value })) if *var == self.var => self.current = *value,
                _ => inst.op.regions_mut().into_iter().for_each(|inner| self.region(inner)),
            }
            true
        });
        region.result = region.result.map(|value| self.reads.of(value));
        self.current = outer;
    }
}
