//! Keeps a tile that overlaps its neighbour from doing the neighbour's work a second time, where that would show.
//!
//! The repeated work-items still help to fill the block's tiles. They skip what follows, and load nothing that is written.

use crate::analysis::{Ids, Reference, is_barrier};
use crate::ir::{Axis, BinaryOp, Builder, CompareOp, CoreOp, IdKind, Region, Renaming, Space, Value};
use crate::optimize::mapping::mask::mask;
use crate::optimize::mapping::stage::Staging;
use crate::optimize::mapping::survey::Survey;

/// Whether every store comes after the statements that use tiles, and nothing before can go wrong for want of a load.
pub(super) fn can_mask_repeats(survey: &Survey, staging: &Staging) -> bool {
    let last_staged = staging.accesses.iter().map(|&at| survey.accesses[at].statement).max().unwrap_or(0);
    !survey.has_atomics
        && !(survey.loops | survey.checks).meets(Ids::RACY)
        && survey
            .accesses
            .iter()
            .all(|access| access.statement > last_staged || !access.reference.is_store && access.address().is_some())
}

/// `body` has been staged. Along each axis, the first `repeated` work-items of the tile belong to its neighbour.
pub(super) fn mask_repeats(builder: &mut Builder, body: &mut Region, repeated: [Value; 3], survey: &Survey) {
    let last_shared = body.insts.iter().rposition(|inst| inst.any(&mut is_barrier));
    let tail = Region::from(body.insts.split_off(last_shared.map_or(0, |position| position + 1)));
    let mut head = core::mem::take(body);
    *body = builder.region(|builder| {
        let (mut is_own, mut is_whole) = (builder.constant(true), builder.constant(true));
        for (&axis, repeated) in Axis::ALL.iter().zip(repeated) {
            let place = builder.id(IdKind::Local, axis);
            let tests =
                (builder.compare(CompareOp::Ge, place, repeated), builder.compare_to(CompareOp::Eq, repeated, 0));
            (is_own, is_whole) =
                (builder.binary(BinaryOp::And, is_own, tests.0), builder.binary(BinaryOp::And, is_whole, tests.1));
        }
        mask(builder, &mut head, is_own, &|builder, inst| {
            let reference = Reference::of(builder.function, &survey.numbers, inst);
            // Staging's own loads are new, and so have no address here.
            reference.is_some_and(|load| {
                load.space == Space::Global && load.root().is_some_and(|root| survey.dependence.is_written(root))
            })
        });
        builder.insts.append(&mut head.insts);
        // Most tiles are whole, and there the work-items of a thread stay together.
        let then = Renaming::default().copy_region(&tail, None, builder.function);
        let otherwise = builder.region(|builder| builder.when(is_own, |builder| builder.insts = tail.insts));
        builder.effect(CoreOp::If { test: is_whole, then, otherwise });
    });
}
