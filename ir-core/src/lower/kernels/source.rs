//! A Java method, prepared once for all of its translations.

use super::Lowering;
use crate::ir::{Body, Builtin, CoreOp, Def, FuncId, Function, Inst, JavaOp, Module, Op, Region, Value, Var};
use crate::lower::structure::lower_nested;
use alloc::rc::Rc;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

pub(super) struct Source {
    pub id: FuncId,
    /// Its body is apart from it.
    pub function: Function,
    /// With `core`'s control flow.
    pub body: Region,
    pub is_library: bool,
    /// Whether only the last instruction returns, if any does.
    pub returns_at_end: bool,
    /// The variables that change after their declaration.
    pub reassigned: HashSet<Var>,
    pub read_from: HashMap<Value, Var>,
    /// The new arrays whose every element an initialiser gives.
    pub listed: HashSet<Value>,
    /// The length of the rows of each `new T[rows][columns]`, whose loop that makes the rows is not in `body`.
    pub matrices: HashMap<Value, Value>,
}

impl Lowering<'_> {
    pub(super) fn source(&mut self, id: FuncId) -> Rc<Source> {
        self.sources.entry(id).or_insert_with(|| Rc::new(prepare(self.java, id))).clone()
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
    let (mut reassigned, mut read_from) = (HashSet::new(), HashMap::new());
    body.walk(&mut |inst| match (inst.result, &inst.op) {
        (_, Op::Core(CoreOp::Write { var, .. })) => reassigned.extend([*var]),
        (Some(result), Op::Core(CoreOp::Read { var })) => read_from.extend([(result, *var)]),
        (Some(result), Op::Java(JavaOp::Cast { value })) => {
            read_from.extend(read_from.get(value).map(|&var| (result, var)))
        }
        _ => {}
    });
    reassigned.extend(changed.iter().filter_map(|receiver| read_from.get(receiver)));
    let is_last_return = |index: usize, inst: &Inst| index + 1 == body.insts.len() && inst.op.regions().is_empty();
    let returns_at_end =
        body.insts.iter().enumerate().all(|(index, inst)| is_last_return(index, inst) || !returns(inst));
    let mut matrices = HashMap::new();
    find_matrices(&mut body, &mut matrices);
    Source {
        id,
        function,
        listed: listed_arrays(&body),
        matrices,
        body,
        is_library,
        returns_at_end,
        reassigned,
        read_from,
    }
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
fn lane_receivers(java: &Module, body: &Region) -> HashSet<Value> {
    let mut receivers = HashSet::new();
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

/// The arrays whose first uses set each element in turn, in the region that makes them.
fn listed_arrays(body: &Region) -> HashSet<Value> {
    #[derive(Default)]
    struct Search {
        constants: HashMap<Value, i64>,
        /// For each array that may yet be listed: its region's depth, its next index and its length.
        open: HashMap<Value, (usize, i64, i64)>,
        listed: HashSet<Value>,
    }
    fn search(state: &mut Search, region: &Region, depth: usize) {
        for inst in &region.insts {
            let mut progress = None;
            match (inst.result, &inst.op) {
                (Some(result), Op::Core(CoreOp::Constant { value })) => {
                    state.constants.extend(value.as_integer().map(|value| (result, value)));
                }
                (Some(array), Op::Java(JavaOp::NewArray { length })) => {
                    progress = state.constants.get(length).map(|&length| (array, 0, length));
                }
                (_, Op::Java(JavaOp::ArraySet { array, index, .. })) => {
                    let index = state.constants.get(index).copied();
                    let open = state.open.get(array).filter(|&&(at, next, _)| at == depth && index == Some(next));
                    progress = open.map(|&(_, next, length)| (*array, next + 1, length));
                }
                _ => {}
            }
            for operand in inst.op.operands() {
                state.open.remove(&operand);
            }
            match progress {
                Some((array, next, length)) if next == length => state.listed.extend([array]),
                Some((array, next, length)) => state.open.extend([(array, (depth, next, length))]),
                None => {}
            }
            inst.op.regions().into_iter().for_each(|inner| search(state, inner, depth + 1));
        }
    }
    let mut state = Search::default();
    search(&mut state, body, 0);
    state.listed
}

fn find_matrices(region: &mut Region, matrices: &mut HashMap<Value, Value>) {
    let mut newest = None;
    region.insts.retain_mut(|inst| {
        match (inst.result, &inst.op) {
            (_, Op::Core(CoreOp::Constant { .. })) => return true,
            (Some(array), Op::Java(JavaOp::NewArray { length })) => {
                newest = Some((array, *length));
                return true;
            }
            (_, Op::Core(CoreOp::For { index: Def(counter), end, body, .. }))
                if let [row, set] = &body.insts[..]
                    && let (Some(value), Op::Java(JavaOp::NewArray { length: columns })) = (row.result, &row.op)
                    && let Some((array, _)) = newest.take_if(|&mut (_, rows)| rows == *end)
                    && set.op == (JavaOp::ArraySet { array, index: *counter, value }).into() =>
            {
                matrices.insert(array, *columns);
                return false;
            }
            _ => newest = None,
        }
        inst.op.regions_mut().into_iter().for_each(|inner| find_matrices(inner, matrices));
        true
    });
}
