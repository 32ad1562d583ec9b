//! Unrolls a loop in part, so that its accesses to neighbouring elements can become wide ones.

use super::WIDEST;
use crate::analysis::{Reference, gcd, has_other_effects, is_loop};
use crate::ir::{BinaryOp, CoreOp, Op, Space};
use crate::optimize::counted::{Counted, count, request_unrolling};
use crate::optimize::mapping::lead;
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;

/// The most ops in the widened body.
const MAX_SIZE: usize = 1024;

/// Accesses that move further than this in an iteration have no neighbours to merge with.
const MAX_STRIDE: i64 = 32;

pub(crate) fn widen_loops(unit: &mut Unit) -> bool {
    let (numbers, layouts) = (unit.numbers(), unit.layouts);
    let mut changed = false;
    rewrite(unit.function, &mut |builder, inst| {
        let innermost =
            Counted::of(&inst, &numbers).filter(|(_, body)| !body.any(&mut is_loop) && !has_other_effects(body));
        let Some((counted, body)) = innermost else { return builder.insts.push(inst) };
        // The stride and first byte of each access that would be aligned but for the index.
        let walk = |reference: Reference| {
            let address =
                reference.address.filter(|_| reference.space != Space::Private && reference.ty.scalar().is_some())?;
            let factor = address.bytes.factor(counted.index);
            let stride = factor.checked_mul(counted.step).filter(|stride| (1..=MAX_STRIDE).contains(&stride.abs()))?;
            let first =
                address.bytes.filtered(|atom, _| atom != counted.index).plus(factor, &numbers.form(counted.start))?;
            (numbers.alignment(&first) >= WIDEST)
                .then(|| (stride, first.constant + lead(builder.function, layouts, address.root)))
        };
        let walks: Vec<_> = body
            .insts
            .iter()
            .filter_map(|inner| Reference::of(builder.function, &numbers, inner))
            .filter_map(walk)
            .collect();
        let mut factor = walks.iter().map(|&(stride, _)| WIDEST / gcd(stride, WIDEST)).max().unwrap_or(1);
        while factor > 1 && (factor as usize * body.size() > MAX_SIZE || 2 * factor > counted.trips) {
            factor /= 2;
        }
        if factor == 1 {
            return builder.insts.push(inst);
        }
        let aligned =
            |head: i64| walks.iter().filter(|&&(stride, first)| (first + head * stride) % WIDEST == 0).count();
        let head = (0..factor).rev().max_by_key(|&head| aligned(head)).unwrap_or(0);
        let rounds = (counted.trips - head) / factor;
        counted.build_part(builder, body, 0..head);
        count(builder, "round", 0..rounds, |builder, round| {
            let first = builder.binary_by(BinaryOp::Mul, round, factor);
            for trip in head..head + factor {
                let trip = builder.binary_by(BinaryOp::Add, first, trip);
                counted.build_trip(builder, body, trip);
            }
        });
        request_unrolling(builder, matches!(inst.op, Op::Core(CoreOp::For { unroll: true, .. })));
        counted.build_part(builder, body, head + rounds * factor..counted.trips);
        unit.remarks.applied(
            inst.loc.span,
            format!("runs {factor} iterations at a time, so that their accesses can be merged"),
        );
        changed = true;
    });
    changed
}
