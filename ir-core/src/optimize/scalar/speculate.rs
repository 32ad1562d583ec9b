//! Computes the body of `if (j != i)` in a loop whatever the test, and lets the test choose what its variables keep.
//!
//! Such a test nearly always holds, and without the branch iterations can be unrolled and merged.

use crate::analysis::{Effect, Interval, Reference, defined_in, effect, integer_comparison};
use crate::ir::{CompareOp, CoreOp, Inst, Op, Value};
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use hashbrown::HashMap;

/// Whether any branch went.
pub(crate) fn speculate(unit: &mut Unit) -> bool {
    let branches = likely_branches(unit);
    rewrite(unit.function, &mut |builder, mut inst| {
        let Op::Core(CoreOp::If { test, .. }) = inst.op else { return builder.insts.push(inst) };
        let Some(&arm) = branches.get(&test) else { return builder.insts.push(inst) };
        unit.remarks.applied(inst.loc.span, "nearly always runs, so it is computed without a branch");
        for mut inner in core::mem::take(&mut inst.op.regions_mut()[arm].insts) {
            if let Op::Core(CoreOp::Write { var, value }) = &mut inner.op {
                let old = builder.read(*var);
                *value = if arm == 0 { builder.select(test, *value, old) } else { builder.select(test, old, *value) };
            }
            builder.insts.push(inner);
        }
    });
    !branches.is_empty()
}

/// The tests of a loop's index for inequality that steer one harmless arm alone, and the position of that arm.
fn likely_branches(unit: &Unit) -> HashMap<Value, usize> {
    let (function, mut indices, mut branches) = (&*unit.function, alloc::vec::Vec::new(), HashMap::new());
    function.walk(&mut |inst| match (&inst.op, integer_comparison(function, &inst.op).zip(inst.result)) {
        (Op::Core(CoreOp::For { index, .. }), _) => indices.push(index.0),
        (_, Some(((op @ (CompareOp::Eq | CompareOp::Ne), lhs, rhs), test)))
            if indices.contains(&lhs) || indices.contains(&rhs) =>
        {
            branches.insert(test, usize::from(op == CompareOp::Eq));
        }
        _ => {}
    });
    if branches.is_empty() {
        return branches;
    }
    let numbers = unit.numbers();
    let mut harmless = HashMap::new();
    function.walk(&mut |inst| {
        let Op::Core(CoreOp::If { test, .. }) = inst.op else { return };
        let Some(&arm) = branches.get(&test) else { return };
        let (arms, inside) = (inst.op.regions(), defined_in(inst));
        // What is known of the values inside may rest on the test.
        let is_in_bounds = |load: Reference| {
            let place = load.address.filter(|place| place.bytes.terms.iter().all(|term| !inside.contains(&term.0)));
            place.and_then(|place| Some((numbers.range_of(&place.bytes), unit.buffer_bytes(place.root)?))).is_some_and(
                |(reach, size)| {
                    !load.is_store && reach.plus(Interval::below(load.ty.bytes())).within(Interval::below(size))
                },
            )
        };
        let is_harmless = |inner: &Inst| match inner.op {
            Op::Core(CoreOp::Read { var } | CoreOp::Write { var, .. }) => function.vars[var].ty.scalar().is_some(),
            ref op => effect(op) == Effect::None || Reference::of(function, &numbers, inner).is_some_and(is_in_bounds),
        };
        *harmless.entry(test).or_insert(true) &=
            inst.result.is_none() && arms[1 - arm].insts.is_empty() && arms[arm].insts.iter().all(is_harmless);
    });
    branches.retain(|test, _| harmless.get(test) == Some(&true));
    branches
}
