//! Coarsens a kernel whose work-items meet: a thread takes several of its group, and their fellows in nearby groups.
//!
//! Each group keeps its own local memory, except that an array whose contents do not depend on a group id is one array
//! for all the groups along that axis. That is how neighbouring groups come to load a tile once.

use super::deal::Deal;
use super::edges::Edges;
use super::ids::{digits, read_ids, scale_and_add};
use super::jam::{ItemIds, jam};
use super::survey::{Access, Survey, instances};
use crate::analysis::Ids;
use crate::ir::{Axis, BinaryOp, Builder, CompareOp, CoreOp, DeviceLimits, Geometry, IdKind, Space, Value, WARP_SIZE};
use crate::optimize::Variation;
use crate::optimize::rewrite::lift_local_memory;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;

/// A doubling must save this share of the time.
const MIN_GAIN: f64 = 0.03;

/// What starting a block costs, in instructions of one thread.
const BLOCK_COST: f64 = 16_000.0;

/// More local memory for each thread leaves too few threads on a compute unit.
const MAX_LOCAL_BYTES_PER_THREAD: f64 = 400.0;

const MIN_THREADS_PER_UNIT: f64 = 256.0;

#[derive(Clone, Copy, PartialEq)]
struct Plan {
    deals: [Deal; 3],
    /// The groups along each axis that one block runs.
    groups: [u32; 3],
}

pub(super) fn coarsen_groups(unit: &mut Unit, wanted: Geometry) {
    let (span, setting) = (unit.function.span, unit.setting());
    let ids = read_ids(unit.function, IdKind::Local);
    let survey = Survey::of(unit.function, setting, ids);
    if survey.barriers.meets(Ids::LOCAL | Ids::RACY) {
        return unit
            .remarks
            .declined(span, "one work-item to a thread: not every work-item of a group is sure to reach each barrier");
    }
    let planner = Planner { survey: &survey, along_x: ids[0], wanted, device: unit.device };
    let Some(plan) = planner.plan(unit.options.variation()) else {
        return unit
            .remarks
            .declined(span, "one work-item to a thread: more would not be faster on this range and device");
    };
    let (groups, threads) = (wanted.groups(), plan.threads());
    let tiles: [u32; 3] = core::array::from_fn(|axis| groups[axis] / plan.groups[axis]);
    let edges = Edges::new(groups, core::array::from_fn(|axis| 0..tiles[axis] * plan.groups[axis]), [0, 1, 2]);
    unit.function.edit_body(|function, body| {
        let mut builder = Builder::new(function, span.into());
        let (block, thread) = (builder.id(IdKind::Group, Axis::X), builder.id(IdKind::Local, Axis::X));
        let places = digits(&mut builder, thread, plan.deals.map(|deal| deal.threads));
        let locals: [Vec<Value>; 3] = core::array::from_fn(|axis| plan.deals[axis].places(&mut builder, places[axis]));
        let run = |builder: &mut Builder, groups: [Vec<Value>; 3]| {
            let ids: ItemIds =
                core::array::from_fn(|at| if at < 3 { locals[at].clone() } else { groups[at - 3].clone() });
            let fastest = (0..6).find(|&at| ids[at].len() > 1).unwrap_or(0);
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
}

impl Plan {
    fn threads(&self) -> u32 {
        self.deals.iter().map(|deal| deal.threads).product()
    }

    fn counts(&self) -> [u32; 6] {
        core::array::from_fn(|at| if at < 3 { self.deals[at].items() } else { self.groups[at - 3] })
    }

    fn items(&self) -> f64 {
        self.counts().iter().product::<u32>().into()
    }

    /// The plans with twice the work-items in a thread.
    fn doublings(self) -> Vec<Self> {
        let mut plans = Vec::new();
        for axis in 0..3 {
            let mut change = |edit: &dyn Fn(&mut Self)| {
                let mut plan = self;
                edit(&mut plan);
                plans.push(plan);
            };
            let deal = self.deals[axis];
            if deal.threads.is_multiple_of(2) {
                if axis == 0 {
                    change(&|plan| plan.deals[axis] = Deal { threads: deal.threads / 2, run: 2 * deal.run, ..deal });
                }
                change(&|plan| plan.deals[axis] = Deal { threads: deal.threads / 2, runs: 2 * deal.runs, ..deal });
            }
            change(&|plan| plan.groups[axis] *= 2);
        }
        plans
    }
}

struct Planner<'a> {
    survey: &'a Survey<'a>,
    along_x: Option<Value>,
    wanted: Geometry,
    device: DeviceLimits,
}

impl Planner<'_> {
    /// Doubles whatever saves most, for as long as that pays.
    fn plan(&self, variation: Variation) -> Option<Plan> {
        let is_launchable = self.wanted.group_size() <= self.device.max_group_size.into()
            && self.wanted.item_count() <= i32::MAX as u64;
        let first = Plan { deals: self.wanted.group.map(|threads| Deal { threads, ..Deal::SINGLE }), groups: [1; 3] };
        let mut path = Vec::from([first]);
        let keeps_to = |plan: &Plan| match variation {
            Variation::OtherBlocks => plan.groups == [1; 3] || plan.threads() <= WARP_SIZE,
            Variation::Unstaged => plan.deals == first.deals,
            _ => true,
        };
        let least_gain = if variation == Variation::MoreItems { 0.0 } else { MIN_GAIN };
        while let Some(&plan) = path.last().filter(|_| is_launchable && variation != Variation::OneItem) {
            let candidates = plan
                .doublings()
                .into_iter()
                .filter(|next| keeps_to(next) && self.fits(next))
                .map(|next| (self.cost(&next), next));
            match candidates.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((cost, next)) if cost < (1.0 - least_gain) * self.cost(&plan) => path.push(next),
                _ => break,
            }
        }
        if variation == Variation::FewerItems {
            path.pop();
        }
        path.pop().filter(|&plan| plan != first)
    }

    fn fits(&self, plan: &Plan) -> bool {
        let groups = self.wanted.groups();
        let local = |counts| {
            self.survey.total(counts, |share| share.local_bytes as f64 + 16.0 * f64::from(share.local_bytes > 0))
        };
        let has_edges = (0..3).any(|axis| !groups[axis].is_multiple_of(plan.groups[axis]));
        let local_bytes = local(plan.counts()) + if has_edges { local([1; 6]) } else { 0.0 };
        let threads = plan.threads();
        (threads.is_multiple_of(WARP_SIZE) || u64::from(threads) == self.wanted.group_size())
            && threads <= self.device.max_group[0]
            && (0..3).all(|axis| plan.groups[axis] <= groups[axis])
            && self.wanted.item_count() as f64 / plan.items()
                >= MIN_THREADS_PER_UNIT * f64::from(self.device.compute_units)
            && local_bytes
                <= (MAX_LOCAL_BYTES_PER_THREAD * f64::from(threads)).min(0.95 * f64::from(self.device.local_memory))
            && self.survey.fits_a_thread(plan.counts())
    }

    /// Instructions for each work-item.
    fn cost(&self, plan: &Plan) -> f64 {
        let counts = plan.counts();
        let accesses: f64 = self
            .survey
            .accesses
            .iter()
            .map(|access| access.weight * instances(access.ids, counts) * self.access_cost(access, plan))
            .sum();
        (self.survey.total(counts, |share| share.work) + accesses + BLOCK_COST / f64::from(plan.threads()))
            / plan.items()
    }

    fn access_cost(&self, access: &Access, plan: &Plan) -> f64 {
        let alone = if access.reference.space == Space::Global { 8.0 } else { 2.0 };
        let run = i64::from(plan.deals[0].run);
        if !access.varies_along(0) {
            return alone;
        }
        let width = if access.is_contiguous_along(0) {
            access.widest(self.along_x, &self.survey.numbers).min(access.size * run)
        } else {
            access.size
        };
        // A wide access saves instructions but not bytes, and a run that takes several spreads the warp thinly.
        let (served, spread) = ((width / access.size) as f64, (access.size * run / width) as f64);
        alone * (0.5 / served + 0.5 * spread)
    }
}
