//! The calls between device functions, which never recurse.

use super::{CoreOp, FuncId, Function, Inst, Item, ItemMut, Module, Op};
use crate::sort;
use alloc::vec::Vec;

impl Inst {
    /// The target of a `core.call`.
    pub fn callee(&self) -> Option<FuncId> {
        if let Op::Core(CoreOp::Call { callee, .. }) = self.op { Some(callee) } else { None }
    }
}

impl Function {
    pub fn callees(&self) -> Vec<FuncId> {
        let mut callees = Vec::new();
        self.walk(&mut |inst| callees.extend(inst.callee()));
        callees
    }
}

impl Module {
    /// These functions, and all that they name, in the order of the module.
    pub fn reached_from(&self, mut pending: Vec<FuncId>) -> Vec<FuncId> {
        let mut is_reached = self.functions.side(false);
        while let Some(function) = pending.pop() {
            if !core::mem::replace(&mut is_reached[function], true) {
                self.functions[function].walk(&mut |inst| {
                    inst.op.for_each_item(|item| {
                        if let Item::FuncId(callee) = item {
                            pending.push(callee);
                        }
                    });
                });
            }
        }
        self.functions.ids().filter(|&function| is_reached[function]).collect()
    }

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
