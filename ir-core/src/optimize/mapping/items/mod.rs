//! Maps work-items that never meet onto blocks of threads, in whatever way suits their accesses.
//!
//! The launch is one row of blocks. The first take the items at the edges, one to a thread, as the kernel has them.
//! Each of the others takes a tile of the interior, several items to a thread.

mod direct;
mod plan;
mod repeats;
mod shared;
mod staged;

use super::edges::Edges;
use super::ids::{digits, global_ids, replace_ids, scale_and_add};
use super::interior::{Interior, interior};
use super::jam::{ItemIds, jam};
use super::lanes::{Shareable, share};
use super::stage::{Block, stage};
use super::survey::Survey;
use crate::ir::{
    Axis, BinaryOp, Body, Builder, CompareOp, CoreOp, Function, Geometry, IdKind, MathOp, Region, Renaming, Value,
    WARP_SIZE,
};
use crate::optimize::rewrite::lift_local_memory;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;
use plan::{Plan, Planner};

pub(super) fn map_items(unit: &mut Unit, wanted: Geometry) {
    let Interior { mut function, setting, items } = interior(unit.function, unit.setting());
    let ids = global_ids(&function);
    let survey = Survey::of(&function, setting, ids);
    let extents = core::array::from_fn(|axis| items[axis].len() as u32);
    let shareable =
        unit.device.has_shuffles.then(|| Shareable::of(&function, &survey.numbers, unit.options.float)).flatten();
    let plan =
        Planner { survey: &survey, ids, extents, device: unit.device, variation: unit.options.variation(), shareable }
            .plan();
    let covers: [Cover; 3] = core::array::from_fn(|axis| Cover::new(&plan, axis, &items[axis]));
    let edges = Edges::new(wanted.items, covers.clone().map(|cover| cover.items), plan.order);
    let threads = plan.threads();
    let edge_blocks = edges.count().div_ceil(threads.into());
    let blocks =
        covers.iter().fold(1u64, |count, cover| count.saturating_mul(cover.blocks.into())).saturating_add(edge_blocks);
    if blocks.saturating_mul(threads.into()) > unit.device.max_groups[0].min(i32::MAX as u32).into() {
        return unit.remarks.declined(function.span, "the range is too large to number its threads with an int");
    }

    let mut tile_body = function.edit_body(|_, body| core::mem::take(body));
    let mut builder = Builder::new(&mut function, unit.function.span.into());
    let (block, thread) = (builder.id(IdKind::Group, Axis::X), builder.id(IdKind::Local, Axis::X));
    let is_edge = builder.compare_to(CompareOp::Lt, block, edge_blocks as i64);
    let then = builder.region(|builder| {
        if edge_blocks > 0 {
            let number = scale_and_add(builder, block, threads, thread);
            build_edge_item(builder, unit.function, &edges, number);
        }
    });
    let otherwise = builder.region(|builder| {
        let number = builder.binary_by(BinaryOp::Sub, block, edge_blocks as i64);
        let Placed { origins, repeated, item_ids, is_inside, is_needed } =
            place_thread(builder, &plan, &covers, number, thread);
        if let Some(sharing) = &plan.sharing {
            share(builder, &mut tile_body, sharing, thread, is_needed, &mut unit.remarks);
        }
        if let Some(staging) = &plan.staging {
            let alignments = core::array::from_fn(|axis| covers[axis].alignment(plan.deals[axis].extent()));
            let block = Block { thread, threads, origins, alignments, deals: plan.deals, ids };
            stage(builder.function, &mut tile_body, staging, &block, &survey, &mut unit.remarks);
            if survey.must_run_once && covers.iter().any(|cover| cover.overlaps) {
                repeats::mask_repeats(builder, &mut tile_body, repeated, &survey);
            }
        }
        replace_ids(builder.function, &mut tile_body, &mut |builder, kind, axis| {
            (kind == IdKind::Global).then(|| {
                let place = builder.id(IdKind::Local, axis);
                builder.binary(BinaryOp::Add, origins[axis as usize], place)
            })
        });
        let then = jam(builder.function, &tile_body, &item_ids, plan.order[0], setting);
        builder.effect(CoreOp::If { test: is_inside, then, otherwise: Region::default() });
    });
    builder.effect(CoreOp::If { test: is_edge, then, otherwise });
    let mut body = builder.finish();
    lift_local_memory(&function, &mut body);
    function.body = Body::Nested(body);

    unit.remarks.applied(function.span, plan.describe());
    if edge_blocks > 0 {
        unit.remarks.applied(
            function.span,
            format!("{} work-items at the edges run one to a thread, with their guards", edges.count()),
        );
    }
    *unit.function = function;
    unit.kernel.geometry = Some(Geometry::of_groups([blocks as u32, 1, 1], [threads, 1, 1]));
}

/// The tiles along one axis.
#[derive(Clone)]
struct Cover {
    /// The work-items that the tiles run.
    items: Range<u32>,
    /// Where the first tile starts, which may be before `items` so that warps stay aligned.
    start: u32,
    blocks: u32,
    /// Whether the last tile is moved back to end with `items`, and so repeats some of the work before it.
    overlaps: bool,
}

impl Cover {
    fn new(plan: &Plan, axis: usize, interior: &Range<u32>) -> Self {
        let deal = plan.deals[axis];
        let extent = deal.extent();
        // Threads that wait for each other, or whose items are interleaved, cannot drop out one by one.
        let whole_tiles = plan.staging.is_some() || deal.runs > 1;
        let first = interior.start.next_multiple_of(deal.run).min(interior.end);
        let available = interior.end - first;
        let overlaps =
            plan.may_overlap && plan.staging.is_some() && available > extent && !available.is_multiple_of(extent);
        let granule = match () {
            () if overlaps => 1,
            () if whole_tiles => extent,
            // The lanes of a whole warp take part in each shuffle.
            () if plan.sharing.is_some() && axis == plan.order[0] && !plan.may_overlap => WARP_SIZE / plan.lanes(),
            () => deal.run,
        };
        let count = available - available % granule;
        let start = if whole_tiles || plan.sharing.is_some() { first } else { first - first % extent };
        Self {
            items: first..first + count,
            start,
            blocks: if count == 0 { 0 } else { (first + count - start).div_ceil(extent) },
            overlaps,
        }
    }

    /// A power of two that divides the distance between any two tiles' origins; and where the first is.
    fn alignment(&self, extent: u32) -> (i64, i64) {
        let steps = extent | if self.overlaps { self.items.len() as u32 } else { 0 };
        (if self.blocks > 1 { 1 << steps.trailing_zeros() } else { 1 << 20 }, self.start.into())
    }
}

/// Where a thread is.
struct Placed {
    /// The first work-item of its tile, and how many from there on the tile before has too.
    origins: [Value; 3],
    repeated: [Value; 3],
    /// Its work-items within the tile, and whether they are to run.
    item_ids: ItemIds,
    is_inside: Value,
    /// False for lanes that run only to fill up their warp.
    is_needed: Value,
}

fn place_thread(builder: &mut Builder, plan: &Plan, covers: &[Cover; 3], number: Value, thread: Value) -> Placed {
    let tiles = digits(builder, number, plan.order.map(|axis| covers[axis].blocks.max(1)));
    let slot = builder.binary_by(BinaryOp::Div, thread, plan.lanes().into());
    let places = digits(builder, slot, plan.order.map(|axis| plan.deals[axis].threads));
    let (mut origins, mut repeated) = ([number; 3], [number; 3]);
    let mut item_ids: ItemIds = core::array::from_fn(|_| Vec::from([number]));
    let mut is_inside = builder.constant(covers.iter().all(|cover| cover.blocks > 0));
    let mut is_needed = builder.constant(true);
    for (position, axis) in plan.order.into_iter().enumerate() {
        let (cover, deal, name) = (&covers[axis], plan.deals[axis], Axis::ALL[axis].word().to_uppercase());
        builder.named(&format!("thread{name}"), places[position]);
        let nominal = builder.binary_by(BinaryOp::Mul, tiles[position], deal.extent().into());
        let mut offset = nominal;
        if cover.overlaps {
            let last = builder.constant((cover.items.len() as u32 - deal.extent()) as i32);
            offset = builder.math(MathOp::Min, &[offset, last]);
        }
        repeated[axis] = builder.binary(BinaryOp::Sub, nominal, offset);
        let origin = builder.binary_by(BinaryOp::Add, offset, cover.start.into());
        origins[axis] = builder.named(&format!("tile{name}"), origin);
        item_ids[axis] = deal.places(builder, places[position]);
        let mut first = builder.binary(BinaryOp::Add, origin, item_ids[axis][0]);
        let in_a_warp = WARP_SIZE / plan.lanes();
        if position == 0 && plan.sharing.is_some() && !(cover.items.len() as u32).is_multiple_of(in_a_warp) {
            is_needed = builder.compare_to(CompareOp::Lt, first, cover.items.end.into());
            let last = builder.constant(cover.items.end as i32 - 1);
            let room = builder.binary(BinaryOp::Sub, last, origin);
            item_ids[axis][0] = builder.math(MathOp::Min, &[places[0], room]);
            let warp_start = builder.binary_by(BinaryOp::And, places[0], -i64::from(in_a_warp));
            first = builder.binary(BinaryOp::Add, origin, warp_start);
        }
        for (op, bound) in [(CompareOp::Ge, cover.items.start), (CompareOp::Lt, cover.items.end)] {
            let test = builder.compare_to(op, first, bound.into());
            is_inside = builder.binary(BinaryOp::And, is_inside, test);
        }
    }
    Placed { origins, repeated, item_ids, is_inside, is_needed }
}

/// Appends the kernel as written, for the work-item `number` of `edges`.
fn build_edge_item(builder: &mut Builder, kernel: &Function, edges: &Edges, number: Value) {
    let exists = builder.compare_to(CompareOp::Lt, number, edges.count() as i64);
    builder.when(exists, |builder| {
        let point = edges.point(builder, number);
        // The interior is a copy of the kernel, so the two have the same parameters.
        let mut body = Renaming::default().copy_region(kernel.nested(), Some(kernel), builder.function);
        replace_ids(builder.function, &mut body, &mut |_, _, axis| Some(point[axis as usize]));
        builder.insts.append(&mut body.insts);
    });
}
