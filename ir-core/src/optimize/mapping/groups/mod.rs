//! Coarsens a kernel whose work-items meet: a thread takes several of its group, and their fellows in nearby groups.
//!
//! Each group keeps its own local memory, except that an array whose contents do not depend on a group id is one array
//! for all the groups along that axis. That is how neighbouring groups come to load a tile once.

mod plan;
mod prefetch;
mod shuffles;

pub(crate) use prefetch::prefetch;

use super::edges::Edges;
use super::ids::{digits, read_ids, scale_and_add};
use super::jam::{ItemIds, jam};
use super::survey::Survey;
use crate::analysis::{Ids, is_barrier};
use crate::ir::{Axis, BinaryOp, Builder, CompareOp, CoreOp, Geometry, IdKind, Space, Value, WARP_SIZE};
use crate::optimize::rewrite::lift_local_memory;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;
use plan::Planner;
use shuffles::{needed_shuffles, replace_local_memory};

pub(super) fn coarsen_groups(unit: &mut Unit, wanted: Geometry) {
    let (span, setting) = (unit.function.span, unit.setting());
    let ids = read_ids(unit.function, IdKind::Local);
    let survey = Survey::of(unit.function, setting, ids);
    if survey.barriers.meets(Ids::LOCAL | Ids::RACY) {
        return unit
            .remarks
            .declined(span, "one work-item to a thread: not every work-item of a group is sure to reach each barrier");
    }
    let shuffles = unit.device.has_shuffles.then(|| needed_shuffles(unit.function, &survey.numbers, ids[0])).flatten();
    let planner = Planner { survey: &survey, ids, wanted, device: unit.device, shuffles };
    let Some(plan) = planner.plan(unit.options.variation()) else {
        return unit
            .remarks
            .declined(span, "one work-item to a thread: more would not be faster on this range and device");
    };
    let last_barrier = unit.function.nested().insts.iter().rposition(|inst| inst.any(&mut is_barrier)).unwrap_or(0);
    let (groups, threads) = (wanted.groups(), plan.threads());
    let tiles: [u32; 3] = core::array::from_fn(|axis| groups[axis] / plan.groups[axis]);
    let edges = Edges::new(groups, core::array::from_fn(|axis| 0..tiles[axis] * plan.groups[axis]), [0, 1, 2]);
    unit.function.edit_body(|function, body| {
        let mut builder = Builder::new(function, span.into());
        let (block, thread) = (builder.id(IdKind::Group, Axis::X), builder.id(IdKind::Local, Axis::X));
        let mut places = digits(&mut builder, thread, plan.order().map(|axis| plan.deals[axis].threads));
        places.rotate_right(plan.along);
        let locals: [Vec<Value>; 3] = core::array::from_fn(|axis| plan.deals[axis].places(&mut builder, places[axis]));
        let run = |builder: &mut Builder, groups: [Vec<Value>; 3]| {
            let ids: ItemIds =
                core::array::from_fn(|at| if at < 3 { locals[at].clone() } else { groups[at - 3].clone() });
            let fastest = [plan.along].into_iter().chain(0..6).find(|&at| ids[at].len() > 1).unwrap_or(0);
            let mut jammed = jam(builder.function, body, &ids, fastest, setting);
            builder.insts.append(&mut jammed.insts);
        };
        let is_edge = builder.compare_to(CompareOp::Lt, block, edges.count() as i64);
        let then = builder.region(|builder| {
            if edges.count() > 0 {
                let group = edges.point(builder, block);
                run(builder, group.map(|id| Vec::from([id])));
            }
        });
        let otherwise = builder.region(|builder| {
            let number = builder.binary_by(BinaryOp::Sub, block, edges.count() as i64);
            let tile = digits(builder, number, tiles);
            let mut along = |axis: usize| {
                let group = |offset| {
                    let offset = builder.constant(offset as i32);
                    scale_and_add(builder, tile[axis], plan.groups[axis], offset)
                };
                (0..plan.groups[axis]).map(group).collect()
            };
            let groups = [along(0), along(1), along(2)];
            run(builder, groups);
        });
        builder.effect(CoreOp::If { test: is_edge, then, otherwise });
        *body = builder.finish();
        lift_local_memory(function, body);
    });
    let blocks = tiles.iter().product::<u32>() + edges.count() as u32;
    unit.kernel.geometry = Some(Geometry::of_groups([blocks, 1, 1], [threads, 1, 1]));
    let (own, merged) = (wanted.group_size() / u64::from(threads), plan.groups.iter().product::<u32>());
    unit.remarks.applied(
        span,
        format!("blocks of {threads} threads, each thread with {own} work-items in each of {merged} groups"),
    );
    if threads == WARP_SIZE && shuffles.is_some() {
        let is_global_written = |root| survey.dependence.is_written(root);
        let orders_global_memory = survey.has_atomics
            || survey.accesses.iter().any(|access| {
                access.reference.space == Space::Global
                    && access.reference.root().is_none_or(is_global_written)
                    && access.statement <= last_barrier
            });
        use_shuffles(unit, orders_global_memory);
    }
}

fn use_shuffles(unit: &mut Unit, keeps_barriers: bool) {
    unit.simplify();
    let (numbers, [thread, ..]) = (unit.numbers(), read_ids(unit.function, IdKind::Local));
    if let Some(thread) = thread.filter(|_| needed_shuffles(unit.function, &numbers, thread).is_some()) {
        replace_local_memory(unit.function, &numbers, thread, keeps_barriers);
        unit.remarks
            .applied(unit.function.span, "a group is one warp, whose registers and shuffles replace its local memory");
    }
}
