//! One walk that folds constants and decided branches, and reuses values, variables and loads.

mod division;
mod fold;
mod reuse;

pub(super) use fold::evaluate;

use super::remove_dead_code;
use crate::analysis::{Effect, IdRanges, Numbers, Reference, changes_memory, effect, escapes, written_by};
use crate::ir::{
    BinaryOp, Builder, CompareOp, Const, CoreOp, Def, Function, GpuOp, Inst, Layout, LayoutId, Loc, Op, Region, Table,
    Type, Value, Var,
};
use alloc::string::String;
use alloc::vec::Vec;
use reuse::Reuse;

/// What a kernel may take for granted.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'m> {
    pub(crate) layouts: &'m Table<LayoutId, Layout>,
    pub(crate) ids: IdRanges,
    /// Whether the pointer parameters in use are known to be different buffers.
    pub(crate) distinct_buffers: bool,
}

/// `function` is a kernel with no calls.
pub(crate) fn simplify(function: &mut Function, setting: Setting) {
    let numbers = Numbers::new(function, setting.layouts, setting.ids);
    let reuse = Reuse::new(function);
    function.edit_body(|function, body| {
        let distinct_buffers = setting.distinct_buffers;
        Simplifier { function, numbers, reuse, distinct_buffers, replaced: Table::default(), output: Vec::new() }
            .region(body);
    });
    remove_dead_code(function);
}

struct Simplifier<'a> {
    function: &'a mut Function,
    numbers: Numbers<'a>,
    reuse: Reuse,
    distinct_buffers: bool,
    replaced: Table<Value, Option<Value>>,
    /// The new instructions of the present region.
    output: Vec<Inst>,
}

impl Simplifier<'_> {
    fn region(&mut self, region: &mut Region) {
        let outer = core::mem::take(&mut self.output);
        region.result = self.splice(core::mem::take(region));
        region.insts = core::mem::replace(&mut self.output, outer);
        self.reuse.end_scope(&region.insts);
    }

    /// Simplifies `region` into the present one, and returns what it yields.
    fn splice(&mut self, region: Region) -> Option<Value> {
        for inst in region.insts {
            self.inst(inst);
            if self.output.last().is_some_and(|last| last.op.leaves()) {
                return None;
            }
        }
        region.result.map(|result| self.resolve(result))
    }

    fn resolve(&self, value: Value) -> Value {
        self.replaced.get(value).copied().flatten().unwrap_or(value)
    }

    fn inst(&mut self, mut inst: Inst) {
        inst.op.map_operands(|operand| self.resolve(operand));
        let result = inst.result;
        let replacement = match inst.op {
            Op::Core(CoreOp::Read { var } | CoreOp::Declare { var, .. } | CoreOp::Write { var, .. }) => {
                self.variable(inst, var)
            }
            Op::Core(CoreOp::If { .. }) => self.branch(inst),
            Op::Core(CoreOp::For { .. }) => self.counted_loop(inst),
            Op::Gpu(GpuOp::Load { .. } | GpuOp::Store { .. }) => self.access(inst),
            ref op if matches!(effect(op), Effect::None | Effect::Faults) => self.expression(inst),
            _ => self.opaque(inst),
        };
        if let Some((result, replacement)) = result.zip(replacement).filter(|(old, new)| old != new) {
            *self.replaced.entry(result) = Some(replacement);
            self.pass_name(self.function.values[result].name.clone(), replacement);
        }
    }

    /// Keeps the Java's names in the C, and its expressions short.
    fn pass_name(&mut self, name: Option<String>, value: Value) {
        let is_scalar = self.function.type_of(value).scalar().is_some();
        if is_scalar && self.function.values[value].name.is_none() && self.numbers.constant(value).is_none() {
            self.function.values[value].name = name;
        }
    }

    fn keep(&mut self, inst: Inst) -> Option<Value> {
        self.numbers.define(self.function, &inst);
        let result = inst.result;
        self.output.push(inst);
        result
    }

    /// Runs `build`, and simplifies what it makes into the present region.
    fn build(&mut self, loc: Loc, build: impl FnOnce(&mut Builder) -> Value) -> Value {
        let mut builder = Builder::new(self.function, loc);
        let value = build(&mut builder);
        builder.insts.into_iter().for_each(|inst| self.inst(inst));
        self.resolve(value)
    }

    fn constant(&mut self, loc: Loc, value: Const) -> Value {
        self.build(loc, |builder| builder.constant(value))
    }

    fn expression(&mut self, inst: Inst) -> Option<Value> {
        let result = inst.result?;
        let ty = self.function.type_of(result);
        if let Some(known) = self.reuse.expression(&inst.op, ty) {
            return Some(known);
        }
        self.numbers.define(self.function, &inst);
        let simpler = self.fold(&inst, result).or_else(|| self.reuse_sum(&inst, result));
        // A simpler value is not remembered: it may be the same only under the conditions here.
        if simpler.is_none() {
            self.reuse.remember(inst.op.clone(), ty, result);
            self.output.push(inst);
        }
        simpler.or(Some(result))
    }

    /// Computes an integer from an earlier one that differs by a constant, which leaves the steps between them unused.
    fn reuse_sum(&mut self, inst: &Inst, result: Value) -> Option<Value> {
        let ty = self.function.type_of(result);
        if ty != Type::INT && ty != Type::LONG {
            return None;
        }
        let form = self.numbers.form(result);
        if let [(atom, 1)] = form.terms[..]
            && (atom == result || form.constant == 0 && self.function.type_of(atom) == ty)
        {
            return (atom != result).then_some(atom);
        }
        form.as_constant().is_none().then_some(())?;
        let (anchor, distance) = self.reuse.anchor(form, ty, result)?;
        if distance == 0 {
            return Some(anchor);
        }
        let from_anchor = inst.op.operands().contains(&anchor)
            && inst.op.operands().into_iter().any(|value| self.numbers.constant(value).is_some());
        let op = if distance < 0 { BinaryOp::Sub } else { BinaryOp::Add };
        (!from_anchor).then(|| self.build(inst.loc, |builder| builder.binary_by(op, anchor, distance.abs())))
    }

    fn variable(&mut self, inst: Inst, var: Var) -> Option<Value> {
        let known = self.reuse.variable(var).filter(|_| self.function.vars[var].ty != Type::Tile);
        let held = match (&inst.op, known) {
            (Op::Core(CoreOp::Read { .. }), Some(known)) => {
                if !self.reuse.is_read(known) {
                    self.pass_name(self.function.vars[var].name.clone(), known);
                }
                return Some(known);
            }
            (Op::Core(CoreOp::Write { value, .. }), Some(known)) if *value == known => return None,
            (Op::Core(CoreOp::Write { value, .. }), _) => Some(*value),
            (Op::Core(CoreOp::Declare { init, .. }), _) => *init,
            _ => inst.result.inspect(|&read| self.reuse.mark_read(read)),
        };
        self.reuse.set_variable(var, held);
        self.keep(inst)
    }

    fn access(&mut self, inst: Inst) -> Option<Value> {
        let Reference { address, ty, value, is_store, .. } = Reference::of(self.function, &self.numbers, &inst)?;
        let address = address.filter(|_| self.distinct_buffers);
        if is_store {
            self.reuse.store(address, ty, value);
        } else if let Some(known) = address.and_then(|address| self.reuse.load(address, ty, value)) {
            return Some(known);
        }
        self.keep(inst)
    }

    fn branch(&mut self, mut inst: Inst) -> Option<Value> {
        let Op::Core(CoreOp::If { test, then, otherwise }) = &mut inst.op else { return None };
        let test = *test;
        if let Some(holds) = self.numbers.integer_value(test) {
            return self.splice(core::mem::take(if holds != 0 { then } else { otherwise }));
        }
        let result = self.opaque(inst)?;
        let Some(Op::Core(CoreOp::If { then, otherwise, .. })) = self.output.last().map(|last| &last.op) else {
            return None;
        };
        let truth = |arm: &Region| self.numbers.constant(arm.result?);
        if truth(then) == Some(true.into()) && truth(otherwise) == Some(false.into()) {
            return Some(test);
        }
        let loc = self.output.last()?.loc;
        Some(self.numbers.constant(result).map_or(result, |constant| self.constant(loc, constant)))
    }

    /// A loop whose length is constant but whose start is not counts from zero, so that work-items can share it.
    fn counted_loop(&mut self, mut inst: Inst) -> Option<Value> {
        let scope = self.numbers.enter(self.function, &inst.op, 0);
        self.numbers.leave(scope);
        let trips = self.numbers.constant_trips(&inst.op);
        let Op::Core(CoreOp::For { index, start, compare, end, step, body, .. }) = &mut inst.op else { return None };
        match trips {
            Some(0) => return None,
            Some(trips) if self.numbers.constant(*start).is_none() && trips <= i32::MAX.into() && !escapes(body) => {
                let counter = self.function.new_value(self.function.type_of(index.0));
                self.function.values[counter].name = Some("trip".into());
                let mut builder = Builder::new(self.function, inst.loc);
                let moved = builder.binary(BinaryOp::Mul, counter, *step);
                builder.binary(BinaryOp::Add, *start, moved);
                builder.insts.last_mut()?.result = Some(index.0);
                body.insts.splice(0..0, builder.insts);
                [*start, *end, *step] =
                    [0, trips, 1].map(|bound| self.build(inst.loc, |builder| builder.constant_like(counter, bound)));
                (*index, *compare) = (Def(counter), CompareOp::Lt);
            }
            _ => {}
        }
        self.opaque(inst)
    }

    /// Keeps an op as it is, and simplifies inside it.
    fn opaque(&mut self, mut inst: Inst) -> Option<Value> {
        let written = written_by(&inst);
        let changes_memory = changes_memory(&inst);
        let runs_once = matches!(inst.op, Op::Core(CoreOp::If { .. } | CoreOp::Block { .. }));
        let before: Vec<_> = written.iter().map(|&var| self.reuse.variable(var).filter(|_| runs_once)).collect();
        let count = inst.op.regions().len();
        for position in 0..count {
            written.iter().zip(&before).for_each(|(&var, &value)| self.reuse.set_variable(var, value));
            if changes_memory && !(runs_once && position == 0) {
                self.reuse.forget_memory();
            }
            let scope = self.numbers.enter(self.function, &inst.op, position);
            self.region(inst.op.regions_mut()[position]);
            self.numbers.leave(scope);
        }
        if let Op::Core(CoreOp::For { index, .. }) = inst.op {
            self.reuse.expire(index.0);
        }
        written.into_iter().for_each(|var| self.reuse.set_variable(var, None));
        if changes_memory {
            self.reuse.forget_memory();
        }
        self.keep(inst)
    }
}
