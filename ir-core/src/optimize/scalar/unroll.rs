//! Unrolls short loops completely, which makes their indices constants.

use super::length::{Length, simulate};
use crate::analysis::{Numbers, Reference, declared_label, is_loop};
use crate::ir::{Builder, CoreOp, Function, GpuOp, Inst, Label, Op, Region, Renaming, Space, Type};
use crate::limits::MAX_UNROLLED_SIZE;
use crate::optimize::counted::Counted;
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;

/// The longest loop that is unrolled.
const USUAL: Length = Length { trips: 32, size: 1536 };

/// Constant indices let a private array live in registers, which is worth more code.
const WITH_PRIVATE_ARRAY: Length = Length { trips: 128, size: 4096 };

/// A shorter row is a few wide accesses.
const MIN_ROW: i64 = 8;

/// Whether any loop was unrolled. On a GPU, a loop over a work-item's own row stays: threads may be able to share it.
pub(crate) fn unroll(unit: &mut Unit) -> bool {
    let numbers = unit.numbers();
    let rows = if unit.device.is_gpu { row_loops(unit.function, &numbers, unit.function.nested()) } else { Vec::new() };
    unroll_where(unit, &numbers, &|label| !rows.contains(&label))
}

/// Unrolls the loops over rows that the mapping has left as they were.
pub(crate) fn unroll_rows(unit: &mut Unit) -> bool {
    let numbers = unit.numbers();
    let rows = row_loops(unit.function, &numbers, unit.function.nested());
    !rows.is_empty() && unroll_where(unit, &numbers, &|label| rows.contains(&label))
}

/// The outermost loops that step along a row of global memory, and use no other memory.
fn row_loops(function: &Function, numbers: &Numbers, region: &Region) -> Vec<Label> {
    let is_row_loop = |inst: &Inst| {
        let Some((counted, body)) =
            Counted::of(inst, numbers).filter(|(counted, _)| (MIN_ROW..=USUAL.trips).contains(&counted.trips))
        else {
            return false;
        };
        let walks_row = |reference: &Reference| {
            let (size, terms) =
                (i64::from(reference.ty.bytes()), reference.address.iter().flat_map(|address| &address.bytes.terms));
            let nearest_row = terms.filter(|term| term.0 != counted.index).map(|term| term.1.abs()).min();
            reference.stride(counted.index).abs() == size
                && nearest_row.is_some_and(|bytes| bytes >= counted.trips * size)
        };
        let references = Reference::all(function, numbers, body);
        references.iter().all(|reference| reference.space == Space::Global) && references.iter().any(walks_row)
    };
    let within = |inst: &Inst| match is_loop(inst) {
        true => declared_label(&inst.op).filter(|_| is_row_loop(inst)).into_iter().collect(),
        false => {
            inst.op.regions().into_iter().flat_map(|inner| row_loops(function, numbers, inner)).collect::<Vec<_>>()
        }
    };
    region.insts.iter().flat_map(within).collect()
}

fn unroll_where(unit: &mut Unit, numbers: &Numbers, is_chosen: &dyn Fn(Label) -> bool) -> bool {
    let mut room = MAX_UNROLLED_SIZE.saturating_sub(unit.function.nested().size());
    let mut changed = false;
    rewrite(unit.function, &mut |builder, inst| {
        let length =
            declared_label(&inst.op).filter(|&label| is_chosen(label)).and_then(|_| length(builder, &inst, numbers));
        let fits = |length: &Length| {
            let most = budget(builder.function, &inst);
            length.trips <= most.trips && length.size <= most.size.min(room)
        };
        let Some(Length { trips, size }) = length.filter(fits) else { return builder.insts.push(inst) };
        (room, changed) = (room - size, true);
        unit.remarks.applied(inst.loc.span, format!("unrolled all {trips} iterations"));
        expand(builder, &inst, trips, numbers);
    });
    changed
}

/// A nest has a length only if all of it can be unrolled. Its inner loops follow in the next round.
fn length(builder: &Builder, inst: &Inst, numbers: &Numbers) -> Option<Length> {
    // An inner loop of constant length has had its turn, and was kept.
    let keeps_a_loop = |region: &&Region| region.any(&mut |inner| numbers.constant_trips(&inner.op).is_some());
    match (Counted::of(inst, numbers), &inst.op) {
        (Some((Counted { trips, .. }, body)), _) if trips <= 1 || !body.any(&mut is_loop) => {
            Some(Length { trips, size: body.size().saturating_mul(trips as usize) })
        }
        (Some(_), op) | (None, op @ Op::Core(CoreOp::While { .. })) if !op.regions().iter().any(keeps_a_loop) => {
            simulate(builder, inst, numbers)
        }
        _ => None,
    }
}

fn budget(function: &Function, inst: &Inst) -> Length {
    let is_private = |base| matches!(function.type_of(base), Type::Ptr { space: Space::Private, .. });
    let uses_private = inst.any(&mut |inner| matches!(inner.op, Op::Gpu(GpuOp::Load { base, .. } | GpuOp::Store { base, .. }) if is_private(base)));
    if uses_private { WITH_PRIVATE_ARRAY } else { USUAL }
}

fn expand(builder: &mut Builder, inst: &Inst, trips: i64, numbers: &Numbers) {
    if let Some((counted, body)) = Counted::of(inst, numbers) {
        for trip in 0..trips {
            let trip = builder.constant(trip as i32);
            counted.build_trip(builder, body, trip);
        }
    } else if let Op::Core(CoreOp::While { body_first, test, body, update, .. }) = &inst.op {
        let rounds = (0..trips).flat_map(|_| [body, update, test]);
        for region in (!body_first).then_some(test).into_iter().chain(rounds) {
            let mut copy = Renaming::default().copy_region(region, None, builder.function);
            builder.insts.append(&mut copy.insts);
        }
    }
}
