//! Pairs half-precision operations that stand side by side, as those of a thread's work-items do.

use crate::ir::{BinaryOp, GpuOp, Inst, JavaOp, Op, Scalar, Type};
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;

pub(crate) fn pair_halves(unit: &mut Unit) {
    rewrite(unit.function, &mut |builder, inst| {
        let half = |inst: &Inst| match (&inst.op, inst.result) {
            (
                &Op::Java(JavaOp::Binary {
                    op: op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), lhs, rhs, ..
                }),
                Some(result),
            ) => {
                let element =
                    builder.type_of(result).scalar().filter(|element| matches!(element, Scalar::F16 | Scalar::BF16))?;
                Some(((op, element), [lhs, rhs], result))
            }
            _ => None,
        };
        let pair = half(&inst).zip(builder.insts.last().and_then(half));
        let Some((second, first)) = pair.filter(|(second, first)| second.0 == first.0 && !second.1.contains(&first.2))
        else {
            return builder.insts.push(inst);
        };
        builder.insts.pop();
        let (op, element) = first.0;
        let ty = Type::Vector { element, lanes: 2 };
        let [lhs, rhs] =
            [0, 1].map(|side| builder.value(GpuOp::Pack { lanes: [first.1[side], second.1[side]].into() }, ty));
        let vector = builder.binary(op, lhs, rhs);
        for (result, lane) in [(first.2, 0), (second.2, 1)] {
            builder.insts.push(Inst { result: Some(result), op: GpuOp::Lane { vector, lane }.into(), loc: inst.loc });
        }
        unit.remarks.applied(inst.loc.span, "computed two at a time");
    });
}
