//! A plan for work-items that never meet, and the choice of the axis that a warp runs along.

use crate::ir::{Axis, DeviceLimits, Value, WARP_SIZE};
use crate::optimize::Variation;
use crate::optimize::mapping::deal::Deal;
use crate::optimize::mapping::lanes::{Shareable, Sharing};
use crate::optimize::mapping::stage::Staging;
use crate::optimize::mapping::survey::{Access, Survey};
use crate::sort;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The bytes that a cache fetches and looks up together.
pub(super) const LINE: i64 = 128;

/// Enough threads on a compute unit to hide the latency of memory.
pub(super) const THREADS_PER_UNIT: f64 = 1024.0;

pub(super) struct Plan {
    /// The axes, with the one along which threads are neighbours first.
    pub(super) order: [usize; 3],
    pub(super) deals: [Deal; 3],
    pub(super) staging: Option<Staging>,
    pub(super) sharing: Option<Sharing>,
    /// Whether the last tile along an axis, or the last warp of lanes, may repeat work-items, in place of leaving an edge.
    pub(super) may_overlap: bool,
}

impl Plan {
    pub(super) fn threads(&self) -> u32 {
        self.deals.iter().map(|deal| deal.threads).product::<u32>() * self.lanes()
    }

    /// The threads that share one work-item.
    pub(super) fn lanes(&self) -> u32 {
        self.sharing.as_ref().map_or(1, |sharing| sharing.lanes)
    }

    pub(super) fn describe(&self) -> String {
        if self.sharing.is_some() {
            return format!("blocks of {} threads, with {} threads for each work-item", self.threads(), self.lanes());
        }
        let used: Vec<_> =
            self.order.into_iter().filter(|&axis| axis == self.order[0] || self.deals[axis].extent() > 1).collect();
        let by = |size: &dyn Fn(usize) -> String| used.iter().map(|&axis| size(axis)).collect::<Vec<_>>().join(" by ");
        let axes = by(&|axis| Axis::ALL[axis].word().into());
        let threads = by(&|axis| format!("{}", self.deals[axis].threads));
        let items = by(&|axis| format!("{}", self.deals[axis].items()));
        format!("blocks of {threads} threads along {axes}, with {items} work-items in each thread")
    }
}

pub(super) struct Planner<'a> {
    pub(super) survey: &'a Survey<'a>,
    pub(super) ids: [Option<Value>; 3],
    /// The size of the interior.
    pub(super) extents: [u32; 3],
    pub(super) device: DeviceLimits,
    pub(super) variation: Variation,
    /// The loops that threads could share, on a device that can.
    pub(super) shareable: Option<Shareable>,
}

impl Planner<'_> {
    pub(super) fn plan(&self) -> Plan {
        let mut order = [0, 1, 2];
        let costs = order.map(|axis| self.cost_of_warps_along(axis));
        // After the first axis, the one that moves accesses least keeps a block's memory together.
        let reach =
            |axis: usize| self.survey.accesses.iter().filter_map(|access| access.strides[axis]).map(i64::abs).max();
        sort::by(&mut order, |&a, &b| costs[a].total_cmp(&costs[b]).then(reach(a).cmp(&reach(b))));
        let orders = [order, [order[0], order[2], order[1]]];
        let together = || {
            (orders.into_iter().find_map(|order| self.for_reuse(order)))
                .or_else(|| self.shared(order).filter(|_| self.variation != Variation::OneItem))
                .or_else(|| self.for_rows(order))
                .or_else(|| orders.into_iter().find_map(|order| self.for_crossing(order)))
        };
        let together = (self.variation != Variation::Unstaged).then(together).flatten();
        together.filter(|plan| plan.threads() <= self.max_threads()).unwrap_or_else(|| self.direct(order))
    }

    /// The cache lines that a warp would touch, over all of a work-item's accesses.
    pub(super) fn cost_of_warps_along(&self, axis: usize) -> f64 {
        if self.extents[axis] == 1 {
            return f64::INFINITY;
        }
        // An index that follows the id in some other way is likelier to stay near along x.
        let irregular = 4.0 + axis as f64;
        let cost = |access: &Access| importance(access) * access.strides[axis].map_or(irregular, lines);
        self.survey.accesses.iter().map(cost).sum()
    }

    pub(super) fn max_threads(&self) -> u32 {
        self.device.max_group_size.min(self.device.max_group[0]).max(1)
    }

    /// How many threads each compute unit gets with one work-item to a thread.
    pub(super) fn items_per_unit(&self) -> f64 {
        self.extents.iter().map(|&extent| f64::from(extent)).product::<f64>()
            / f64::from(self.device.compute_units.max(1))
    }
}

/// Scattered stores cost more than scattered loads, which a cache can gather.
pub(super) fn importance(access: &Access) -> f64 {
    access.weight * if access.reference.is_store { 2.0 } else { 1.0 }
}

/// The cache lines that a warp touches when its threads are `stride` bytes apart.
pub(super) fn lines(stride: i64) -> f64 {
    ((stride.abs().min(LINE) * i64::from(WARP_SIZE)) as f64 / LINE as f64).max(1.0)
}

/// The counts of each of the six ids in a thread with these deals.
pub(super) fn counts(deals: [Deal; 3]) -> [u32; 6] {
    [deals[0].items(), deals[1].items(), deals[2].items(), 1, 1, 1]
}
