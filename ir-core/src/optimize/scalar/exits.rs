//! Turns early exits into `if` and `else`: `if (done) return; rest` becomes `if (done) {} else { rest }`.
//!
//! Code without jumps can be unrolled, shared between work-items and moved.

use crate::analysis::jump_target;
use crate::ir::{CoreOp, Function, Op, Region};
use alloc::vec::Vec;

/// Each exit that is removed nests the code after it one level deeper.
const MAX_ADDED_DEPTH: usize = 24;

pub(crate) fn remove_exits(function: &mut Function) {
    function.edit_body(|_, body| tidy(body, &[], 0));
}

/// Running off the end of `region` does the same as any of the jumps `implied`.
fn tidy(region: &mut Region, implied: &[Op], added_depth: usize) {
    let implied = if region.result.is_some() { &[] } else { implied };
    let nested = added_depth < MAX_ADDED_DEPTH && nest_rest(region, implied);
    if region.insts.last().is_some_and(|last| implied.contains(&last.op)) {
        region.insts.pop();
    }
    let count = region.insts.len();
    for (position, mut inst) in core::mem::take(&mut region.insts).into_iter().enumerate() {
        let is_last = position + 1 == count && inst.result.is_none();
        let mut inner: Vec<Op> = if is_last { implied.into() } else { Vec::new() };
        let depth = added_depth + usize::from(nested && is_last);
        match &mut inst.op {
            Op::Core(CoreOp::If { then, otherwise, .. }) => {
                [then, otherwise].into_iter().for_each(|arm| tidy(arm, &inner, depth))
            }
            Op::Core(CoreOp::For { label, body, .. } | CoreOp::While { label, body, .. }) => {
                tidy(body, &[CoreOp::Continue { label: *label }.into()], depth);
            }
            Op::Core(CoreOp::Block { label, body }) => {
                inner.push(CoreOp::Break { label: *label }.into());
                tidy(body, &inner, depth);
                if !body.leaves() && !body.any(&mut |inst| jump_target(&inst.op) == Some(*label)) {
                    region.insts.append(&mut body.insts);
                    continue;
                }
            }
            op => op.regions_mut().into_iter().for_each(|other| tidy(other, &[], depth)),
        }
        region.insts.push(inst);
    }
}

/// Moves what follows the first `if` with an implied exit into its other arm.
fn nest_rest(region: &mut Region, implied: &[Op]) -> bool {
    let exits = |arm: &Region| arm.insts.last().is_some_and(|last| implied.contains(&last.op));
    let found = region.insts.iter().position(|inst| {
        inst.result.is_none()
            && matches!(&inst.op, Op::Core(CoreOp::If { then, otherwise, .. }) if exits(then) || exits(otherwise))
    });
    let Some(position) = found else { return false };
    let mut rest = region.insts.split_off(position + 1);
    if let Op::Core(CoreOp::If { then, otherwise, .. }) = &mut region.insts[position].op {
        let other = if exits(then) { otherwise } else { then };
        if !other.leaves() {
            other.insts.append(&mut rest);
        }
    }
    true
}
