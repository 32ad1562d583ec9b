//! Lets a thread go through the motions of work that is not its own.

use crate::ir::Value;
use crate::ir::{Builder, CoreOp, Inst, Region};
use crate::optimize::rewrite::rewrite_region;
use alloc::vec::Vec;

/// Makes the instructions of `region` that `is_masked` picks happen only if `test` holds. A load then gives zero.
pub(super) fn mask(
    builder: &mut Builder,
    region: &mut Region,
    test: Value,
    is_masked: &dyn Fn(&Builder, &Inst) -> bool,
) {
    rewrite_region(builder.function, region, &mut |builder, mut inst| {
        if !is_masked(builder, &inst) {
            return builder.insts.push(inst);
        }
        let (result, loc) = (inst.result, inst.loc);
        let mut otherwise = Region::default();
        if let Some(ty) = result.map(|result| builder.type_of(result)) {
            inst.result = Some(builder.function.new_value(ty));
            otherwise = builder.yielding(|builder| builder.zero(ty));
        }
        let then = Region { result: inst.result, insts: Vec::from([inst]) };
        builder.insts.push(Inst { result, op: CoreOp::If { test, then, otherwise }.into(), loc });
    });
}
