//! The calls between device functions, which never recurse.

use super::{CoreOp, FuncId, Function, ItemMut, Module, Op};
use crate::sort;
use alloc::vec::Vec;

impl Function {
    /// The target of each `core.call`.
    pub fn callees(&self) -> Vec<FuncId> {
        let mut callees = Vec::new();
        self.walk(&mut |inst| {
            if let Op::Core(CoreOp::Call { callee, .. }) = inst.op {
                callees.push(callee);
            }
        });
        callees
    }
}

impl Module {
    /// The functions that the kernels reach, each before those that it calls.
    pub fn callers_first(&self) -> Vec<FuncId> {
        let mut order = Vec::new();
        let mut seen = self.functions.side(false);
        let mut pending: Vec<_> = self.kernels.values().map(|kernel| (kernel.function, false)).collect();
        while let Some((function, is_finished)) = pending.pop() {
            if is_finished {
                order.push(function);
            } else if !core::mem::replace(&mut seen[function], true) {
                pending.push((function, true));
                pending.extend(self.functions[function].callees().into_iter().map(|callee| (callee, false)));
            }
        }
        order.reverse();
        order
    }

    /// Drops the functions that no kernel reaches, from a module of kernels alone.
    pub fn remove_uncalled_functions(&mut self) {
        let mut kept = self.callers_first();
        sort::ascending(&mut kept);
        let renumbered = |old: FuncId| FuncId(kept.partition_point(|&other| other < old) as u32);
        self.functions = kept.iter().map(|&id| core::mem::take(&mut self.functions[id])).collect();
        self.kernels.values_mut().for_each(|kernel| kernel.function = renumbered(kernel.function));
        for function in self.functions.values_mut() {
            function.walk_mut(&mut |inst| {
                inst.op.for_each_item_mut(|item| {
                    if let ItemMut::FuncId(callee) = item {
                        *callee = renumbered(*callee);
                    }
                });
            });
        }
    }
}
