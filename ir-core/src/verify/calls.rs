//! Device code can be inlined whole: it has no recursion, and its calls do not nest without bound.

use super::scopes::MAX_DEPTH;
use super::tables::dependency_order;
use super::{each, in_function, require};
use crate::diagnostic::Diagnostic;
use crate::ir::{Body, CoreOp, FuncId, Function, Id, Inst, Module, Op};
use alloc::vec::Vec;

pub(super) fn check(module: &Module) -> Result<(), Diagnostic> {
    let callees = module.functions.values().map(callees).collect::<Vec<_>>();
    let mut is_called = module.functions.side(false);
    callees.iter().flatten().for_each(|&callee| is_called[FuncId::new(callee)] = true);
    each("kernel", module.kernels.values(), |_, kernel| {
        require(!is_called[kernel.function], "a kernel is not called")
    })?;
    let order = dependency_order(callees);
    if let Some(function) = order.placed.iter().position(|placed| !placed) {
        return Err(in_function(&module.functions[FuncId::new(function)], None, "device code has no recursion"));
    }
    let mut depths = alloc::vec![0; module.functions.len()];
    for index in order.sorted {
        let function = &module.functions[FuncId::new(index)];
        depths[index] = match &function.body {
            Body::None => 0,
            Body::Nested(body) => depth(&body.insts, &depths),
            Body::Flat(blocks) => blocks.values().map(|block| depth(&block.insts, &depths)).max().unwrap_or(0),
        };
        if depths[index] > MAX_DEPTH {
            return Err(in_function(function, None, "regions and calls nest too deeply"));
        }
    }
    Ok(())
}

fn callees(function: &Function) -> Vec<usize> {
    function.callees().into_iter().map(FuncId::index).collect()
}

/// How deep regions would nest with every call inlined.
fn depth(insts: &[Inst], functions: &[usize]) -> usize {
    let inner = |inst: &Inst| match inst.op {
        Op::Core(CoreOp::Call { callee, .. }) => functions[callee.index()],
        _ => inst.op.regions().into_iter().map(|region| depth(&region.insts, functions)).max().unwrap_or(0),
    };
    1 + insts.iter().map(inner).max().unwrap_or(0)
}
