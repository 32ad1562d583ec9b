//! The part of a module that some of its kernels need.

use crate::ir::{FuncId, ItemMut, KernelId, Module, Stage};

/// A copy without the other kernels and, from the `gpu` stage on, without the functions that only they call.
pub(super) fn with_kernels(module: &Module, kept: &[KernelId]) -> Module {
    let needed = if kept.len() == module.kernels.len() || module.stage == Stage::Java {
        module.functions.ids().collect()
    } else {
        module.reached_from(kept.iter().map(|&kernel| module.kernels[kernel].function).collect())
    };
    let mut part = Module {
        sources: module.sources.clone(),
        layouts: module.layouts.clone(),
        tuples: module.tuples.clone(),
        classes: module.classes.clone(),
        globals: module.globals.clone(),
        selectors: module.selectors.clone(),
        hooks: module.hooks.clone(),
        calls: module.calls.clone(),
        kernels: kept.iter().map(|&kernel| module.kernels[kernel].clone()).collect(),
        functions: needed.iter().map(|&function| module.functions[function].clone()).collect(),
        ..*module
    };
    if needed.len() < module.functions.len() {
        renumber(&mut part, &needed);
    }
    part
}

/// `old` holds, in order, the ids that the functions had.
fn renumber(module: &mut Module, old: &[FuncId]) {
    let update = |id: &mut FuncId| *id = FuncId(old.partition_point(|other| other < id) as u32);
    module.kernels.values_mut().for_each(|kernel| update(&mut kernel.function));
    for function in module.functions.values_mut() {
        function.walk_mut(&mut |inst| {
            inst.op.for_each_item_mut(|item| {
                if let ItemMut::FuncId(callee) = item {
                    update(callee);
                }
            });
        });
    }
}
