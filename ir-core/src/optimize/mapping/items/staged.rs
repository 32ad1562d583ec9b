//! Plans in which a block brings operands into local memory together.

use super::plan::{LINE, Plan, Planner, THREADS_PER_UNIT, counts};
use super::repeats::can_mask_repeats;
use crate::analysis::Ids;
use crate::ir::{Axis, Scalar, WARP_SIZE};
use crate::optimize::Variation;
use crate::optimize::mapping::deal::Deal;
use crate::optimize::mapping::stage::{Purpose, Staging};
use crate::optimize::mapping::survey::{Access, Place};
use crate::sort;
use alloc::vec::Vec;

/// A shorter loop does not repay filling a tile.
const MIN_TRIPS: i64 = 16;

/// More accesses are the points of a stencil, whose tiles would hold the same elements, or make too much code.
const MAX_ACCESSES: usize = 12;

/// The threads along two axes of a block, and the work-items of each thread along them.
const SHAPES: [([u32; 2], [u32; 2]); 8] = [
    ([16, 16], [8, 8]),
    ([16, 8], [8, 8]),
    ([16, 16], [4, 8]),
    ([16, 16], [4, 4]),
    ([16, 8], [4, 4]),
    ([8, 8], [4, 4]),
    ([16, 16], [2, 2]),
    ([8, 8], [2, 2]),
];

impl Planner<'_> {
    /// A loop in which one operand is the same along a row of the block, and another along a column.
    pub(super) fn for_reuse(&self, order: [usize; 3]) -> Option<Plan> {
        let axes = [order[0], order[1]];
        let suits = |access: &Access| {
            !access.reference.is_store
                && in_loop(access, MIN_TRIPS)
                && access.varies_along(axes[0]) != access.varies_along(axes[1])
        };
        let chosen = self.candidates(&axes, suits);
        let element = chosen.iter().map(|&at| self.survey.accesses[at].size).max()?;
        axes.iter().all(|&axis| chosen.iter().any(|&at| self.survey.accesses[at].varies_along(axis))).then_some(())?;
        let is_deep = element == 4 && chosen.iter().all(|&at| in_loop(&self.survey.accesses[at], 8 * MIN_TRIPS));
        let plan = |&(threads, items): &([u32; 2], [u32; 2])| {
            let mut deals = [Deal::SINGLE; 3];
            (0..2).for_each(|side| {
                deals[axes[side]] = Deal::new(threads[side], items[side], (16 / element as u32).max(1))
            });
            let longest = deals[axes[0]].extent().max(deals[axes[1]].extent());
            // One wide load in each thread fills a tile.
            let depth = (16 * threads[0] * threads[1] / (longest * element as u32)).clamp(8, 32);
            let depth = if is_deep != (self.variation == Variation::OtherBlocks) { 2 * depth } else { depth };
            self.finish(order, deals, Purpose::Reuse, depth, &chosen)
        };
        let mut plans: Vec<_> = SHAPES.iter().filter_map(plan).map(|plan| (self.time(&plan), plan)).collect();
        sort::by(&mut plans, |a, b| a.0.total_cmp(&b.0));
        let rank = [Variation::FewerItems, Variation::MoreItems, Variation::OneItem]
            .iter()
            .position(|&other| other == self.variation);
        let rank = rank.map_or(0, |rank| rank + 1).min(plans.len().checked_sub(1)?);
        Some(plans.swap_remove(rank).1)
    }

    /// The time for a plan of reuse, in steps of one work-item on one compute unit.
    fn time(&self, plan: &Plan) -> f64 {
        const LOAD_COST: f64 = 2.0;
        const EDGE_COST: f64 = 10.0;
        const WARPS_TO_KEEP_BUSY: f64 = 8.0;
        let units = f64::from(self.device.compute_units.max(1));
        let (mut blocks, mut tile, mut step) = (1.0, 1.0, 1.0);
        for (deal, extent) in plan.deals.iter().zip(self.extents) {
            blocks *= f64::from(if plan.may_overlap { extent.div_ceil(deal.extent()) } else { extent / deal.extent() });
            tile *= f64::from(deal.extent());
            if deal.extent() > 1 {
                step += LOAD_COST / f64::from(deal.items()) + 4.0 * LOAD_COST / f64::from(deal.extent());
            }
        }
        let turns = libm::ceil(blocks / units);
        let warps = turns * f64::from(plan.threads() / WARP_SIZE);
        let edges = (self.items_per_unit() - blocks * tile / units).max(0.0);
        turns * tile * step * libm::sqrt((WARPS_TO_KEEP_BUSY / warps).max(1.0)) + edges * EDGE_COST
    }

    /// A loop in which each work-item walks a row of its own, so that a warp would touch 32 lines at a time.
    pub(super) fn for_rows(&self, order: [usize; 3]) -> Option<Plan> {
        const LOCAL_BYTES_PER_UNIT: f64 = 200_000.0;
        let along = order[0];
        let suits = |access: &Access| {
            matches!(access.place, Place::Loop { is_repeated: false, .. })
                && in_loop(access, 2 * MIN_TRIPS)
                && access.step().abs() == access.size
                && access.strides[along].is_some_and(|stride| stride.abs() >= LINE)
        };
        let chosen = self.candidates(&[along], suits);
        let element = chosen.iter().map(|&at| self.survey.accesses[at].size).max()? as u32;
        let mut deals = [Deal::SINGLE; 3];
        let is_plentiful = self.items_per_unit() >= 256.0;
        deals[along].threads =
            if is_plentiful != (self.variation == Variation::OtherBlocks) { 2 * WARP_SIZE } else { WARP_SIZE };
        // The longest piece of a row that leaves room for all the threads of a compute unit.
        let fits = |plan: &Plan| {
            self.local_bytes(plan) as f64 / f64::from(plan.threads()) * self.items_per_unit().min(THREADS_PER_UNIT)
                <= LOCAL_BYTES_PER_UNIT
        };
        let plan = |bytes: u32| self.finish(order, deals, Purpose::Rows, bytes / element, &chosen);
        match self.variation {
            Variation::FewerItems => plan(64),
            Variation::MoreItems => plan(512),
            _ => plan(256).filter(fits).or_else(|| plan(128)),
        }
    }

    /// A load that runs across the warp, as in a transposition.
    pub(super) fn for_crossing(&self, order: [usize; 3]) -> Option<Plan> {
        let axes = [order[0], order[1]];
        let suits = |access: &Access| {
            !access.reference.is_store
                && matches!(access.place, Place::Top)
                && access.is_contiguous_along(axes[1])
                && access.strides[axes[0]].is_some_and(|stride| stride.abs() >= LINE)
        };
        let chosen = self.candidates(&axes, suits);
        let element = chosen.iter().map(|&at| self.survey.accesses[at].size).min()? as u32;
        let run = (4 / element).max(1);
        // Each is the runs of a thread along the warp, and its rows. Wider tiles have fewer edges that split a sector.
        let shapes = [(2, 8), (1, 4), (1, 2)];
        let is_plentiful = self.items_per_unit() >= 32.0 * THREADS_PER_UNIT
            && self.extents[axes[0]].min(self.extents[axes[1]]) >= 1024;
        let skipped = usize::from(is_plentiful == (self.variation == Variation::OtherBlocks));
        shapes.into_iter().skip(skipped + usize::from(self.variation == Variation::FewerItems)).find_map(
            |(runs, rows)| {
                let mut deals = [Deal::SINGLE; 3];
                deals[axes[0]] = Deal { threads: WARP_SIZE, run, runs };
                deals[axes[1]] = Deal::new(WARP_SIZE * runs / rows, rows, 1);
                self.finish(order, deals, Purpose::Crossing, 1, &chosen)
            },
        )
    }

    /// The accesses that pass `suits`, and that a block which spans `axes` can make together.
    fn candidates(&self, axes: &[usize], suits: impl Fn(&Access) -> bool) -> Vec<usize> {
        let varying = axes.iter().fold(Ids::RACY, |ids, &axis| ids | Ids::local(Axis::ALL[axis]));
        let accesses = &self.survey.accesses;
        let is_regular = |access: &Access| {
            let Some(address) = access.address() else { return false };
            let is_common = |atom| {
                axes.iter().any(|&axis| self.ids[axis] == Some(atom))
                    || !self.survey.dependence.value(atom).meets(varying)
            };
            access.reference.ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool)
                && !access.control.meets(varying)
                && address.bytes.divided_exactly(access.size).is_some()
                && address.bytes.terms.iter().all(|term| is_common(term.0))
        };
        let is_safe = |access: &Access| {
            let is_written = access.reference.root().is_none_or(|root| self.survey.dependence.is_written(root));
            !is_written || axes.len() == 1 && self.survey.is_only_access_in_its_loop(access)
        };
        let matters = |access: &Access| self.survey.matters(access);
        (0..accesses.len())
            .filter(|&at| {
                [&suits as &dyn Fn(&Access) -> bool, &matters, &is_regular, &is_safe]
                    .iter()
                    .all(|test| test(&accesses[at]))
            })
            .collect()
    }

    /// The plan, if a block fits in the range and on the device.
    fn finish(
        &self,
        order: [usize; 3],
        deals: [Deal; 3],
        purpose: Purpose,
        depth: u32,
        chosen: &[usize],
    ) -> Option<Plan> {
        let trips = chosen.iter().filter_map(|&at| Some(self.survey.accesses[at].counted()?.trips as u32));
        let depth = trips.fold(depth, |depth, trips| depth.min(1 << (trips / 2).max(1).ilog2()));
        let staging = Staging { purpose, depth, accesses: chosen.into() };
        let may_overlap =
            !self.survey.must_run_once || purpose != Purpose::Rows && can_mask_repeats(self.survey, &staging);
        let plan = Plan { order, deals, staging: Some(staging), sharing: None, may_overlap };
        let fits = chosen.len() <= MAX_ACCESSES
            && (0..3).all(|axis| deals[axis].extent() <= self.extents[axis])
            && (counts(deals) == [1; 6] || self.survey.fits_a_thread(counts(deals)))
            && self.local_bytes(&plan) <= self.device.local_memory.into();
        fits.then_some(plan)
    }

    fn local_bytes(&self, plan: &Plan) -> u64 {
        plan.staging.as_ref().map_or(0, |staging| staging.local_bytes(self.survey, plan.deals))
    }
}

/// Whether `access` moves with the index of a loop of at least `trips`.
fn in_loop(access: &Access, trips: i64) -> bool {
    matches!((access.place, access.address()), (Place::Loop { counted, .. }, Some(address)) if counted.trips >= trips && address.bytes.factor(counted.index) != 0)
}
