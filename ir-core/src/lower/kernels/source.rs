//! A Java method, prepared once for all of its translations.

use super::Lowering;
use super::made_arrays::MadeArrays;
use crate::ir::{Body, Builtin, CoreOp, FuncId, Function, Inst, JavaOp, Module, Op, Region, Table, Value, Var};
use crate::lower::structure::lower_nested;
use alloc::rc::Rc;
use alloc::vec::Vec;

pub(super) struct Source {
    pub id: FuncId,
    /// Its body is apart from it.
    pub function: Function,
    /// With `core`'s control flow.
    pub body: Region,
    pub is_library: bool,
    /// Whether only the last instruction returns, if any does.
    pub returns_at_end: bool,
    /// Whether each variable changes after its declaration.
    pub reassigned: Table<Var, bool>,
    /// The variable that each value was read from, if any.
    pub read_from: Table<Value, Option<Var>>,
    pub made: MadeArrays,
}

impl Lowering<'_> {
    pub(super) fn source(&mut self, id: FuncId) -> Rc<Source> {
        self.sources.entry(id).get_or_insert_with(|| Rc::new(prepare(self.java, id))).clone()
    }
}

pub(super) fn is_library(java: &Module, function: &Function) -> bool {
    java.source(function.span.file).is_some_and(|source| source.is_library)
}

fn prepare(java: &Module, id: FuncId) -> Source {
    let mut function = java.functions[id].clone();
    let mut body = match core::mem::take(&mut function.body) {
        Body::Nested(body) => body,
        Body::None | Body::Flat(_) => Region::default(),
    };
    lower_nested(&mut function, &mut body);
    let is_library = is_library(java, &function);
    if is_library && let Some(Region { mut insts, result }) = yield_returns(&mut function, &body.insts, 0) {
        if !insts.last().is_some_and(|last| last.op.leaves()) {
            insts.push(Inst { result: None, op: JavaOp::Return { value: result }.into(), loc: function.span.into() });
        }
        body = insts.into();
    }
    let mut changed = lane_receivers(java, &body);
    for param in function.params.clone() {
        if changed.contains(&param) {
            changed.extend(keep_in_variable(&mut function, &mut body, param));
        }
    }
    let (mut reassigned, mut read_from) = (function.vars.side(false), function.values.side(None));
    let (mut returns, mut makes_arrays) = (0, false);
    body.walk(&mut |inst| match (inst.result, &inst.op) {
        (_, Op::Core(CoreOp::Write { var, .. })) => reassigned[*var] = true,
        (Some(result), Op::Core(CoreOp::Read { var })) => read_from[result] = Some(*var),
        (Some(result), Op::Java(JavaOp::Cast { value })) => read_from[result] = read_from[*value],
        (_, Op::Java(JavaOp::Return { .. })) => returns += 1,
        (_, Op::Java(JavaOp::NewArray { .. })) => makes_arrays = true,
        _ => {}
    });
    changed.into_iter().filter_map(|receiver| read_from[receiver]).for_each(|var| reassigned[var] = true);
    let ends_in_return = matches!(body.insts.last(), Some(Inst { op: Op::Java(JavaOp::Return { .. }), .. }));
    let returns_at_end = returns == usize::from(ends_in_return);
    let made = if makes_arrays { MadeArrays::find(&function, &mut body) } else { MadeArrays::default() };
    Source { id, function, body, is_library, returns_at_end, reassigned, read_from, made }
}

fn returns(inst: &Inst) -> bool {
    inst.any(&mut |inner| matches!(inner.op, Op::Java(JavaOp::Return { .. })))
}

/// `if (c) return a; return b;` as `c ? a : b`, so that an inlined call needs no jump.
fn yield_returns(function: &mut Function, insts: &[Inst], depth: usize) -> Option<Region> {
    const MAX_DEPTH: usize = 16;
    let Some(first) = insts.iter().position(returns) else { return Some(insts.to_vec().into()) };
    let (mut before, rest) = (insts[..first].to_vec(), &insts[first + 1..]);
    match &insts[first] {
        Inst { op: Op::Java(JavaOp::Return { value }), .. } => Some(Region { insts: before, result: *value }),
        Inst { result: None, op: Op::Core(CoreOp::If { test, then, otherwise }), loc }
            if depth < MAX_DEPTH && (then.leaves() || otherwise.leaves()) =>
        {
            let [then, otherwise] = [then, otherwise].map(|arm| {
                let after = if arm.leaves() { &[] } else { rest };
                yield_returns(function, &[&arm.insts, after].concat(), depth + 1)
            });
            let (then, otherwise) = (then?, otherwise?);
            let result = then.result.or(otherwise.result).map(|_| function.new_value(function.result));
            before.push(Inst { result, op: CoreOp::If { test: *test, then, otherwise }.into(), loc: *loc });
            Some(Region { insts: before, result })
        }
        _ => None,
    }
}

/// The vectors of which a lane is set.
fn lane_receivers(java: &Module, body: &Region) -> Vec<Value> {
    let mut receivers = Vec::new();
    body.walk(&mut |inst| {
        if let Op::Java(JavaOp::Invoke { callee, args, .. }) = &inst.op
            && let Some(Builtin::SetLane { .. }) = java.functions[*callee].builtin
        {
            receivers.extend(args.first());
        }
    });
    receivers
}

/// Makes each use of a parameter read a new variable, and returns those reads.
fn keep_in_variable(function: &mut Function, body: &mut Region, param: Value) -> Vec<Value> {
    fn read_before_uses(function: &mut Function, region: &mut Region, param: Value, var: Var, reads: &mut Vec<Value>) {
        let mut read = |function: &mut Function, insts: &mut Vec<Inst>, loc| {
            let value = function.new_value(function.type_of(param));
            insts.push(Inst { result: Some(value), op: CoreOp::Read { var }.into(), loc });
            reads.push(value);
            value
        };
        for mut inst in core::mem::take(&mut region.insts) {
            inst.op
                .map_operands(|value| if value == param { read(function, &mut region.insts, inst.loc) } else { value });
            region.insts.push(inst);
        }
        if region.result == Some(param) {
            let loc = function.span.into();
            region.result = Some(read(function, &mut region.insts, loc));
        }
        for inner in region.insts.iter_mut().flat_map(|inst| inst.op.regions_mut()) {
            read_before_uses(function, inner, param, var, reads);
        }
    }
    let (var, mut reads) = (function.vars.push(function.values[param].clone()), Vec::new());
    read_before_uses(function, body, param, var, &mut reads);
    let op = CoreOp::Declare { var, init: Some(param) }.into();
    body.insts.insert(0, Inst { result: None, op, loc: function.span.into() });
    reads
}
