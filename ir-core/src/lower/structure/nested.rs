//! Java's nested ops as `core`'s.

use crate::ir::{Builder, CoreOp, Function, Inst, JavaOp, Loc, Op, Region};
use alloc::vec::Vec;
use core::mem::take;

pub(in crate::lower) fn lower_nested(function: &mut Function, region: &mut Region) {
    let mut lowered = Vec::with_capacity(region.insts.len());
    for mut inst in take(&mut region.insts) {
        for inner in inst.op.regions_mut() {
            lower_nested(function, inner);
        }
        lower(function, inst, &mut lowered);
        // Only the first part of a `for` can bring this about.
        if let [.., before, _] = &lowered[..]
            && before.op.leaves()
        {
            lowered.pop();
            region.result = None;
            break;
        }
    }
    region.insts = lowered;
}

fn lower(function: &mut Function, Inst { result, op, loc }: Inst, lowered: &mut Vec<Inst>) {
    let Op::Java(java) = op else { return lowered.push(Inst { result, op, loc }) };
    let plain_loop =
        |label, body_first, test, body| CoreOp::While { label, body_first, test, body, update: Region::default() };
    let op = match java {
        JavaOp::If { test, then, otherwise } | JavaOp::Conditional { test, then, otherwise } => {
            CoreOp::If { test, then, otherwise }
        }
        JavaOp::AndThen { lhs, rhs } => CoreOp::If { test: lhs, then: rhs, otherwise: truth(function, loc, false) },
        JavaOp::OrElse { lhs, rhs } => CoreOp::If { test: lhs, then: truth(function, loc, true), otherwise: rhs },
        JavaOp::For { label, init, test, update, body } => {
            lowered.extend(init.insts);
            let test = if test == Region::default() { truth(function, loc, true) } else { test };
            CoreOp::While { label, body_first: false, test, body, update }
        }
        JavaOp::While { label, test, body } => plain_loop(label, false, test, body),
        JavaOp::Do { label, body, test } => plain_loop(label, true, test, body),
        JavaOp::Switch { label, selector, cases } => CoreOp::Switch { label, selector, cases },
        other => return lowered.push(Inst { result, op: other.into(), loc }),
    };
    lowered.push(Inst { result, op: op.into(), loc });
}

fn truth(function: &mut Function, loc: Loc, value: bool) -> Region {
    Builder::new(function, loc).yielding(|builder| builder.constant(value))
}
