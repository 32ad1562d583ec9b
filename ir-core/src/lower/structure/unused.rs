//! Removes the temporaries that lowering leaves without a use.

use crate::ir::{BinaryOp, CoreOp, Function, GpuOp, Inst, JavaOp, Op, Region, Table, Value};

/// Whether the instruction only computes from its operands, and so can neither fault nor see a change.
pub(super) fn is_arithmetic(function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::Java(JavaOp::Binary { op: BinaryOp::Div | BinaryOp::Rem, lhs, .. }) => !function.type_of(lhs).is_integer(),
        Op::Core(CoreOp::Constant { .. } | CoreOp::Null | CoreOp::Select { .. })
        | Op::Core(CoreOp::Tuple { .. } | CoreOp::Element { .. })
        | Op::Java(JavaOp::Unary { .. } | JavaOp::Binary { .. } | JavaOp::Compare { .. } | JavaOp::Math { .. })
        | Op::Java(JavaOp::Convert { .. } | JavaOp::Bitcast { .. })
        | Op::Gpu(GpuOp::Id { .. } | GpuOp::Size { .. } | GpuOp::Pack { .. } | GpuOp::Lane { .. })
        | Op::Gpu(GpuOp::Member { .. } | GpuOp::Offset { .. } | GpuOp::At { .. }) => true,
        _ => false,
    }
}

/// Named values stay, since they stand for the user's declarations.
pub(super) fn remove_unused(function: &Function, body: &mut Region) {
    sweep(function, body, &mut function.values.side(false));
}

/// Goes backwards, so that each use is seen before its definition.
fn sweep(function: &Function, region: &mut Region, used: &mut Table<Value, bool>) {
    if let Some(result) = region.result {
        used[result] = true;
    }
    region.insts.reverse();
    region.insts.retain_mut(|inst| {
        let is_unused = inst.result.is_some_and(|result| !used[result] && function.values[result].name.is_none());
        if is_unused && (is_arithmetic(function, inst) || matches!(inst.op, Op::Core(CoreOp::Read { .. }))) {
            return false;
        }
        inst.op.regions_mut().into_iter().for_each(|inner| sweep(function, inner, used));
        inst.op.operands().into_iter().for_each(|operand| used[operand] = true);
        true
    });
    region.insts.reverse();
}
