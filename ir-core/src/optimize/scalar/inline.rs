//! Inlines every call of a kernel, so that later passes see one function.

use crate::ir::{
    Builder, CallId, CoreOp, FuncId, Function, InlinedCall, Inst, JavaOp, Label, Module, Op, Region, Renaming, Table,
    Type, Value, Var,
};
use crate::limits::{MAX_INLINED_SIZE, MAX_IR_NESTING};
use crate::optimize::rewrite::lift_local_memory;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// Whether the kernel was small enough. It is left with no `return`, so that a thread can run its code several times.
pub(crate) fn inline(module: &mut Module, kernel: FuncId) -> bool {
    let bulk = bulk(module, kernel, &mut HashMap::new());
    // Later passes add levels of their own.
    if bulk.size > MAX_INLINED_SIZE || bulk.depth > MAX_IR_NESTING / 4 {
        return false;
    }
    let mut function = core::mem::take(&mut module.functions[kernel]);
    let mut inliner = Inliner { functions: &module.functions, calls: &mut module.calls };
    function.edit_body(|function, body| {
        let label = break_for_return(function, body, None);
        inliner.region(function, body);
        let op = CoreOp::Block { label, body: core::mem::take(body) }.into();
        body.insts.push(Inst { result: None, op, loc: function.span.into() });
        lift_local_memory(function, body);
    });
    module.functions[kernel] = function;
    module.remove_uncalled_functions();
    true
}

/// A function with its calls inlined.
#[derive(Clone, Copy, Default)]
struct Bulk {
    size: usize,
    depth: usize,
}

fn bulk(module: &Module, function: FuncId, known: &mut HashMap<FuncId, Bulk>) -> Bulk {
    if let Some(&bulk) = known.get(&function) {
        return bulk;
    }
    let bulk = module.functions[function].region().map_or(Bulk::default(), |body| region_bulk(module, body, known));
    known.insert(function, bulk);
    bulk
}

fn region_bulk(module: &Module, region: &Region, known: &mut HashMap<FuncId, Bulk>) -> Bulk {
    let mut total = Bulk { size: region.insts.len(), depth: 1 };
    let mut add = |inner: Bulk| {
        total = Bulk { size: total.size.saturating_add(inner.size), depth: total.depth.max(inner.depth + 1) }
    };
    for inst in &region.insts {
        inst.op.regions().into_iter().for_each(|inner| add(region_bulk(module, inner, known)));
        if let Op::Core(CoreOp::Call { callee, .. }) = inst.op {
            add(bulk(module, callee, known));
        }
    }
    total
}

struct Inliner<'m> {
    functions: &'m Table<FuncId, Function>,
    calls: &'m mut Table<CallId, InlinedCall>,
}

impl Inliner<'_> {
    fn region(&mut self, function: &mut Function, region: &mut Region) {
        for mut inst in core::mem::take(&mut region.insts) {
            if let Op::Core(CoreOp::Call { callee, args }) = &inst.op {
                let callee = &self.functions[*callee];
                region.insts.append(&mut self.call(function, &inst, callee, args));
            } else {
                inst.op.regions_mut().into_iter().for_each(|inner| self.region(function, inner));
                region.insts.push(inst);
            }
        }
    }

    fn call(&mut self, function: &mut Function, call: &Inst, callee: &Function, args: &[Value]) -> Vec<Inst> {
        let mut renaming = Renaming::default();
        callee.params.iter().zip(args).for_each(|(&param, &arg)| renaming.bind(param, arg));
        let mut body = renaming.copy_region(callee.nested(), Some(callee), function);
        let site = self.calls.push(InlinedCall { callee: callee.name.clone(), at: call.loc });
        let mut chains = HashMap::new();
        body.walk_mut(&mut |inst| inst.loc.call = Some(self.extend_chain(inst.loc.call, site, &mut chains)));

        let result = (callee.result != Type::Void).then(|| function.new_var(Some(&callee.name), callee.result));
        let label = break_for_return(function, &mut body, result);
        self.region(function, &mut body);

        let mut builder = Builder::new(function, call.loc);
        result.into_iter().for_each(|var| builder.effect(CoreOp::Declare { var, init: None }));
        builder.effect(CoreOp::Block { label, body });
        if let (Some(var), Some(_)) = (result, call.result) {
            builder.insts.push(Inst { result: call.result, op: CoreOp::Read { var }.into(), loc: call.loc });
        }
        builder.insts
    }

    /// A chain of calls within the callee, continued to `site`.
    fn extend_chain(&mut self, inner: Option<CallId>, site: CallId, chains: &mut HashMap<CallId, CallId>) -> CallId {
        let Some(inner) = inner else { return site };
        if let Some(&extended) = chains.get(&inner) {
            return extended;
        }
        let mut call = self.calls[inner].clone();
        call.at.call = Some(self.extend_chain(call.at.call, site, chains));
        *chains.entry(inner).or_insert(self.calls.push(call))
    }
}

/// Makes each `return` set `result` and break to a new label.
fn break_for_return(function: &mut Function, body: &mut Region, result: Option<Var>) -> Label {
    let label = function.new_label();
    body.for_each_region_mut(&mut |region| {
        if let Some(&Inst { op: Op::Java(JavaOp::Return { value }), loc, .. }) = region.insts.last() {
            region.insts.pop();
            let write = result.zip(value).map(|(var, value)| CoreOp::Write { var, value });
            let ops = write.into_iter().chain([CoreOp::Break { label }]);
            region.insts.extend(ops.map(|op| Inst { result: None, op: op.into(), loc }));
        }
    });
    label
}
