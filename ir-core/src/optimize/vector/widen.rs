//! Unrolls a loop in part, so that neighbouring iterations can merge their accesses, share loads, or overlap their waits.

use super::WIDEST;
use super::arithmetic::Kind;
use crate::analysis::{Reference, gcd, has_other_effects, is_loop};
use crate::ir::{BinaryOp, CoreOp, Op, Space};
use crate::limits::MAX_UNROLLED_SIZE;
use crate::optimize::counted::{Counted, count, request_unrolling};
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;

/// The most ops in the widened body.
const MAX_SIZE: usize = 1024;

/// Accesses that move further than this in an iteration have no neighbours to merge with.
const MAX_STRIDE: i64 = 32;

const MAX_FACTOR: i64 = 64;

/// The loads that a compute unit needs under way to use its share of the bandwidth.
const BYTES_IN_FLIGHT: u64 = 32 << 10;

pub(crate) fn widen_loops(unit: &mut Unit) -> bool {
    let numbers = unit.numbers();
    let threads =
        unit.geometry().map_or(0, |geometry| geometry.item_count()) / u64::from(unit.device.compute_units.max(1));
    let mut room = MAX_UNROLLED_SIZE.saturating_sub(unit.function.nested().size());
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
                .then(|| (stride, first.constant + numbers.lead(builder.function, address.root)))
        };
        let references: Vec<_> =
            body.insts.iter().filter_map(|inner| Reference::of(builder.function, &numbers, inner)).collect();
        let walks: Vec<_> = references.iter().cloned().filter_map(walk).collect();
        let to_merge = walks.iter().map(|&(stride, _)| WIDEST / gcd(stride, WIDEST)).max().unwrap_or(1);
        let kinds = body.insts.iter().filter_map(|inner| Kind::of(builder.function, inner, unit.options.float));
        let to_gather = kinds.map(Kind::lanes).filter(|&lanes| lanes > 2).max().unwrap_or(1) as i64;
        let mut factor = to_merge.max(to_gather).max(factor_for_loads(&references, counted, threads));
        while factor > 1 && (factor as usize * body.size() > MAX_SIZE.min(room) || 2 * factor > counted.trips) {
            factor /= 2;
        }
        if factor == 1 {
            return builder.insts.push(inst);
        }
        let aligned =
            |head: i64| walks.iter().filter(|&&(stride, first)| (first + head * stride) % WIDEST == 0).count();
        let head = (0..to_merge.min(factor)).rev().max_by_key(|&head| aligned(head)).unwrap_or(0);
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
        unit.remarks.applied(inst.loc.span, format!("runs {factor} iterations at a time"));
        (room, changed) = (room - factor as usize * body.size(), true);
    });
    changed
}

/// More iterations where each loads what the one before did, or where a unit has too few `threads` to keep memory busy.
fn factor_for_loads(references: &[Reference], counted: Counted, threads: u64) -> i64 {
    let is_moving =
        |load: &&Reference| !load.is_store && load.space == Space::Global && load.stride(counted.index) != 0;
    let loads = || references.iter().filter(is_moving).take(MAX_FACTOR as usize);
    let slides = |load: &Reference| {
        loads().any(|other| load.distance_to(other) == load.stride(counted.index).checked_mul(counted.step))
    };
    let bytes: u64 = loads().map(|load| u64::from(load.ty.bytes())).sum();
    match () {
        () if bytes == 0 => 1,
        () if loads().any(slides) => MAX_FACTOR,
        () => MAX_FACTOR.min(1 << (BYTES_IN_FLIGHT / (bytes * threads.max(1))).max(1).ilog2()),
    }
}
