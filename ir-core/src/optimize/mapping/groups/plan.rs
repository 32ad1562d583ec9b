//! Chooses how many of a group's work-items a thread takes, and how many groups a block does.

use crate::analysis::gcd;
use crate::ir::{DeviceLimits, Geometry, Space, Value, WARP_SIZE};
use crate::optimize::Variation;
use crate::optimize::mapping::deal::Deal;
use crate::optimize::mapping::survey::{Access, Survey, instances};
use alloc::vec::Vec;

/// A doubling must save this share of the time.
const MIN_GAIN: f64 = 0.05;

/// What starting a block costs, in instructions of one thread.
const BLOCK_COST: f64 = 16_000.0;

/// More local memory for each thread leaves too few threads on a compute unit.
const MAX_LOCAL_BYTES_PER_THREAD: f64 = 400.0;

const MIN_THREADS_PER_UNIT: f64 = 256.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plan {
    /// The axis along which threads are neighbours.
    pub(super) along: usize,
    pub(super) deals: [Deal; 3],
    /// The groups along each axis that one block runs.
    pub(super) groups: [u32; 3],
}

impl Plan {
    /// The axes, from the one along which threads are neighbours.
    pub(super) fn order(&self) -> [usize; 3] {
        [0, 1, 2].map(|position| (self.along + position) % 3)
    }

    pub(super) fn threads(&self) -> u32 {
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
                if axis == self.along {
                    change(&|plan| plan.deals[axis] = Deal { threads: deal.threads / 2, run: 2 * deal.run, ..deal });
                }
                change(&|plan| plan.deals[axis] = Deal { threads: deal.threads / 2, runs: 2 * deal.runs, ..deal });
            }
            change(&|plan| plan.groups[axis] *= 2);
        }
        plans
    }
}

pub(super) struct Planner<'a> {
    pub(super) survey: &'a Survey<'a>,
    /// The local ids.
    pub(super) ids: [Option<Value>; 3],
    pub(super) wanted: Geometry,
    pub(super) device: DeviceLimits,
    /// The shuffles that a work-item would need in place of local memory, where it could do without.
    pub(super) shuffles: Option<usize>,
}

impl Planner<'_> {
    /// `None` if the kernel is best left as it is.
    pub(super) fn plan(&self, variation: Variation) -> Option<Plan> {
        let is_launchable = self.wanted.group_size() <= self.device.max_group_size.into()
            && self.wanted.item_count() <= i32::MAX as u64;
        if !is_launchable || variation == Variation::OneItem {
            return None;
        }
        let literal =
            Plan { along: 0, deals: self.wanted.group.map(|threads| Deal { threads, ..Deal::SINGLE }), groups: [1; 3] };
        let turned =
            (0..3).filter(|&axis| axis == 0 || self.wanted.group[axis] >= 8).map(|along| Plan { along, ..literal });
        let first = turned.min_by(|a, b| self.cost(a).total_cmp(&self.cost(b)))?;
        let in_warps =
            self.in_warps(variation).filter(|_| !matches!(variation, Variation::Unstaged | Variation::OtherBlocks));
        in_warps.or_else(|| self.doubled(first, variation)).filter(|&plan| plan != literal)
    }

    /// A warp for each group, so that shuffles can take the place of local memory and barriers.
    fn in_warps(&self, variation: Variation) -> Option<Plan> {
        const MAX_SHUFFLES: usize = 16;
        let [size, 1, 1] = self.wanted.group else { return None };
        self.shuffles.filter(|&count| count <= MAX_SHUFFLES && size.is_multiple_of(WARP_SIZE))?;
        let deals = [Deal { threads: WARP_SIZE, run: 1, runs: size / WARP_SIZE }, Deal::SINGLE, Deal::SINGLE];
        // Blocks of fewer work-items cannot be started fast enough.
        let block_items = match variation {
            Variation::FewerItems => 256,
            Variation::MoreItems => 1024,
            _ => 512,
        };
        let mut merged = (0..=(block_items / size).max(1).ilog2()).rev().map(|doublings| Plan {
            along: 0,
            deals,
            groups: [1 << doublings, 1, 1],
        });
        merged.find(|plan| self.fills_the_device(plan) && self.survey.fits_a_thread(plan.counts()))
    }

    /// Doubles whatever saves most, for as long as that pays.
    fn doubled(&self, first: Plan, variation: Variation) -> Option<Plan> {
        let mut path = Vec::from([first]);
        let keeps_to = |plan: &Plan| match variation {
            Variation::OtherBlocks => plan.groups == [1; 3] || plan.threads() <= WARP_SIZE,
            Variation::Unstaged => plan.deals == first.deals,
            _ => true,
        };
        let least_gain = if variation == Variation::MoreItems { 0.0 } else { MIN_GAIN };
        while let Some(&plan) = path.last() {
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
        path.pop()
    }

    fn fills_the_device(&self, plan: &Plan) -> bool {
        (0..3).all(|axis| plan.groups[axis] <= self.wanted.groups()[axis])
            && self.wanted.item_count() as f64 / plan.items()
                >= MIN_THREADS_PER_UNIT * f64::from(self.device.compute_units)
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
            && self.fills_the_device(plan)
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
        let (along, run) = (plan.along, i64::from(plan.deals[plan.along].run));
        if !access.varies_along(along) {
            return alone;
        }
        let stride = access.strides[along].map_or(1, |stride| stride.abs() / access.size);
        if stride > 1 {
            // Each thread has a sector of its own, or shares a bank with others.
            return alone * if access.reference.space == Space::Global { stride.min(8) } else { gcd(stride, 8) } as f64;
        }
        let widest = if access.is_contiguous_along(along) {
            access.widest(self.ids[along], &self.survey.numbers)
        } else {
            access.size
        };
        let width = widest.min(access.size * run);
        // A wide access saves instructions but not bytes, and a run that takes several spreads the warp thinly.
        let (served, spread) = ((width / access.size) as f64, (access.size * run / width) as f64);
        alone * (0.5 / served + 0.5 * spread)
    }
}
