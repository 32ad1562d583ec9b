//! Unrolls a short `while` that also counts up to a limit, so that the limit is tested once for several iterations.

use crate::analysis::{Numbers, is_loop};
use crate::ir::{Builder, CompareOp, CoreOp, Inst, JavaOp, Label, Op, Region, Renaming, UnaryOp, Var};
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::format;
use hashbrown::HashMap;

const FACTOR: i64 = 8;

/// In a longer iteration, one test is too small a part.
const MAX_SIZE: usize = 48;

/// Whether any loop was unrolled. Every copy keeps its whole test, of which `simplify` drops what it can prove.
pub(crate) fn unroll_bounded_loops(unit: &mut Unit) -> bool {
    if !unit.function.nested().any(&mut |inst| matches!(inst.op, Op::Core(CoreOp::While { .. }))) {
        return false;
    }
    let numbers = unit.numbers();
    let mut changed = false;
    rewrite(unit.function, &mut |builder, inst| {
        let Op::Core(CoreOp::While { label, body_first: false, ref test, ref body, ref update }) = inst.op else {
            return builder.insts.push(inst);
        };
        let is_simple = |part: &Region| {
            !part.leaves() && !part.any(&mut |inner| is_loop(inner) || inner.op == CoreOp::Continue { label }.into())
        };
        let suits =
            [test, body, update].into_iter().all(is_simple) && test.size() + body.size() + update.size() <= MAX_SIZE;
        let Some((counter, limit)) = limit(test, &numbers).filter(|_| suits) else { return builder.insts.push(inst) };
        let (whole, fast) = (builder.function.new_label(), builder.function.new_label());
        let has_room = builder.yielding(|builder| {
            let count = builder.read(counter);
            builder.compare_to(CompareOp::Lt, count, limit - (FACTOR - 1))
        });
        let copies =
            builder.region(|builder| (0..FACTOR).for_each(|_| iteration(builder, [test, body, update], label, whole)));
        unit.remarks.applied(inst.loc.span, format!("tests its limit once in {FACTOR} iterations"));
        let both = builder.region(|builder| {
            builder.effect(CoreOp::While {
                label: fast,
                body_first: false,
                test: has_room,
                body: copies,
                update: Region::default(),
            });
            builder.insts.push(inst);
        });
        builder.effect(CoreOp::Block { label: whole, body: both });
        changed = true;
    });
    changed
}

/// A variable that `test` compares with a constant, which is large enough to be worth it.
fn limit(test: &Region, numbers: &Numbers) -> Option<(Var, i64)> {
    let (mut reads, mut found) = (HashMap::new(), None);
    test.walk(&mut |inst| match inst.op {
        Op::Core(CoreOp::Read { var }) => reads.extend(inst.result.zip(Some(var))),
        Op::Java(JavaOp::Compare { op: CompareOp::Lt | CompareOp::Le, lhs, rhs }) => {
            found =
                found.or(reads.get(&lhs).copied().zip(numbers.integer_value(rhs).filter(|&limit| limit >= 8 * FACTOR)));
        }
        _ => {}
    });
    found
}

/// Appends one iteration of the loop `label`, which breaks out of `whole` where the loop would end.
fn iteration(builder: &mut Builder, parts: [&Region; 3], label: Label, whole: Label) {
    for part in parts {
        let mut copy = Renaming::default().copy_region(part, None, builder.function);
        copy.walk_mut(&mut |inst: &mut Inst| {
            if inst.op == (CoreOp::Break { label }).into() {
                inst.op = CoreOp::Break { label: whole }.into();
            }
        });
        builder.insts.append(&mut copy.insts);
        if let Some(goes_on) = copy.result {
            let ends = builder.unary(UnaryOp::Not, goes_on);
            builder.when(ends, |builder| builder.effect(CoreOp::Break { label: whole }));
        }
    }
}
