//! Which functions the kernels call, in an order that C accepts, and what each does together with its callees.

use super::{access, is_barrier};
use crate::ir::{FuncId, GpuOp, Inst, Module, Op, Table, Value};
use alloc::vec::Vec;
use hashbrown::HashSet;

pub(crate) struct Calls {
    /// Each after those that it calls.
    pub called: Vec<FuncId>,
    pub effects: Table<FuncId, Effects>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Effects {
    /// Whether anything but its result shows that it ran.
    pub any: bool,
    pub barriers: bool,
    /// Whether it uses what an atomic yields, and so can learn how far other work-items have come.
    pub tickets: bool,
    /// Whether it can fault or print.
    pub reports: bool,
}

impl Calls {
    pub(crate) fn of(module: &Module) -> Self {
        let mut calls = Self { called: Vec::new(), effects: module.functions.side(Effects::default()) };
        let (mut is_entered, mut is_called) = (module.functions.side(false), module.functions.side(false));
        let mut stack: Vec<_> = module.kernels.values().rev().map(|kernel| (kernel.function, false)).collect();
        while let Some((id, callees_done)) = stack.pop() {
            if callees_done {
                calls.effects[id] = calls.effects_of(module, id);
                calls.called.push(id);
            } else if !core::mem::replace(&mut is_entered[id], true) {
                stack.push((id, true));
                let first = stack.len();
                module.functions[id].walk(&mut |inst| {
                    if let Some(callee) = inst.callee() {
                        is_called[callee] = true;
                        stack.push((callee, false));
                    }
                });
                stack[first..].reverse();
            }
        }
        calls.called.retain(|&id| is_called[id]);
        calls
    }

    /// Whether a kernel that can fault or print has a check, a print or a barrier in a method that it calls. On a real
    /// device only the kernel's own function can stop a work-item, and name the calls that led there.
    pub(crate) fn needs_inlining(&self, module: &Module, kernel: FuncId) -> bool {
        let takes_part = |callee: FuncId| self.effects[callee].reports || self.effects[callee].barriers;
        let body = module.functions[kernel].region();
        self.effects[kernel].reports
            && body.is_some_and(|body| body.any(&mut |inst| inst.callee().is_some_and(takes_part)))
    }

    fn effects_of(&self, module: &Module, id: FuncId) -> Effects {
        let mut effects = Effects::default();
        let mut tickets = HashSet::<Value>::new();
        module.functions[id].walk(&mut |inst| {
            let inner = inst.callee().map(|callee| self.effects[callee]).unwrap_or_default();
            effects.barriers |= inner.barriers || is_barrier(inst);
            effects.reports |= inner.reports || reports(inst);
            effects.tickets |= inner.tickets;
            effects.any |= inner.any || matches!(inst.op, Op::Gpu(GpuOp::Shuffle { .. }) | Op::Tile(_));
            access::for_each_access(&inst.op, &mut |_, access| effects.any |= access.writes);
            if let Op::Gpu(GpuOp::Atomic { .. }) = inst.op {
                tickets.extend(inst.result);
            }
        });
        if let Some(body) = module.functions[id].region().filter(|_| !tickets.is_empty()) {
            body.for_each_use(&mut |value| effects.tickets |= tickets.contains(&value));
        }
        Effects { any: effects.any || effects.barriers || effects.reports, ..effects }
    }
}

fn reports(inst: &Inst) -> bool {
    matches!(inst.op, Op::Gpu(GpuOp::Check { .. } | GpuOp::Print { .. } | GpuOp::Barrier { checked: true }))
}
