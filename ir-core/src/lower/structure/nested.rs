//! Java's nested ops as `core`'s.

use crate::ir::{Builder, CoreOp, Function, Inst, JavaOp, Loc, Op, Region};
use alloc::vec::Vec;
use core::mem::take;

pub(in crate::lower) fn lower_nested(function: &mut Function, region: &mut Region) {
    let mut starts = 0;
    for inst in &mut region.insts {
        inst.op.regions_mut().into_iter().for_each(|inner| lower_nested(function, inner));
        if let Op::Java(JavaOp::For { init, .. }) = &inst.op {
            starts += init.insts.len();
        }
    }
    if starts > 0 {
        start_before_loops(region, starts);
    }
    for Inst { op, loc, .. } in &mut region.insts {
        if let Op::Java(java) = op
            && let Some(lowered) = lower(function, java, *loc)
        {
            *op = lowered.into();
        }
    }
}

/// Moves the first part of each `for` to before it. There are `count` instructions in those parts.
fn start_before_loops(region: &mut Region, count: usize) {
    let mut insts = Vec::with_capacity(region.insts.len() + count);
    for mut inst in take(&mut region.insts) {
        if let Op::Java(JavaOp::For { init, .. }) = &mut inst.op {
            let leaves = init.leaves();
            insts.append(&mut init.insts);
            if leaves {
                region.result = None;
                break;
            }
        }
        insts.push(inst);
    }
    region.insts = insts;
}

/// The op that stands for `java`, and takes its regions; `None` if it has no regions, or is a `try`.
fn lower(function: &mut Function, java: &mut JavaOp, loc: Loc) -> Option<CoreOp> {
    let plain_loop =
        |label, body_first, test, body| CoreOp::While { label, body_first, test, body, update: Region::default() };
    Some(match java {
        JavaOp::If { test, then, otherwise } | JavaOp::Conditional { test, then, otherwise } => {
            CoreOp::If { test: *test, then: take(then), otherwise: take(otherwise) }
        }
        JavaOp::AndThen { lhs, rhs } => {
            CoreOp::If { test: *lhs, then: take(rhs), otherwise: truth(function, loc, false) }
        }
        JavaOp::OrElse { lhs, rhs } => {
            CoreOp::If { test: *lhs, then: truth(function, loc, true), otherwise: take(rhs) }
        }
        JavaOp::For { label, test, update, body, .. } => {
            let test = if *test == Region::default() { truth(function, loc, true) } else { take(test) };
            CoreOp::While { label: *label, body_first: false, test, body: take(body), update: take(update) }
        }
        JavaOp::While { label, test, body } => plain_loop(*label, false, take(test), take(body)),
        JavaOp::Do { label, body, test } => plain_loop(*label, true, take(test), take(body)),
        JavaOp::Switch { label, selector, cases } => {
            CoreOp::Switch { label: *label, selector: *selector, cases: take(cases) }
        }
        _ => return None,
    })
}

fn truth(function: &mut Function, loc: Loc, value: bool) -> Region {
    Builder::new(function, loc).yielding(|builder| builder.constant(value))
}
