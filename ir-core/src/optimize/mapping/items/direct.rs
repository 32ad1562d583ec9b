//! Plans in which each thread goes to global memory itself.

use super::plan::{LINE, Plan, Planner, counts, importance, lines};
use crate::analysis::{Ids, gcd};
use crate::ir::WARP_SIZE;
use crate::optimize::Variation;
use crate::optimize::mapping::deal::Deal;
use crate::optimize::mapping::survey::Access;

/// Enough threads on a compute unit to hide the latency of memory.
const THREADS_PER_UNIT: f64 = 1024.0;

/// Fewer work-items in a thread leave too few loads in flight, and too many blocks to start.
const USUAL_ITEMS: u32 = 4;

/// What issuing an access costs, in cache lines.
const ISSUE_COST: f64 = 2.0;

impl Planner<'_> {
    pub(super) fn direct(&self, order: [usize; 3]) -> Plan {
        let [along, across, _] = order;
        let is_crossed = self.survey.accesses.iter().any(|access| {
            access.is_contiguous_along(across) && access.strides[along].is_some_and(|stride| stride.abs() >= LINE)
        });
        let diverges = self.survey.loops.meets(Ids::LOCAL);
        let mut deals = [Deal::SINGLE; 3];
        if !diverges && self.variation != Variation::OneItem {
            deals = self.items_in_a_thread(order, is_crossed);
        }
        let slots = core::array::from_fn::<u32, 3, _>(|axis| (self.extents[axis] / deals[axis].items()).max(1));
        let mut room = self.block_size(deals);
        let widest = match () {
            () if slots[across] < room / WARP_SIZE => (room / slots[across]).next_multiple_of(WARP_SIZE),
            // A squarer warp serves accesses that run across it, and its work-items take more alike paths.
            () if is_crossed || diverges => 8,
            () if slots[along] <= 4 * WARP_SIZE && !slots[along].is_multiple_of(WARP_SIZE) => slots[along],
            () => WARP_SIZE,
        };
        for axis in order {
            deals[axis].threads = slots[axis].min(room).min(if axis == along { widest } else { room }).max(1);
            room /= deals[axis].threads;
        }
        Plan { order, deals, staging: None, may_overlap: false }
    }

    fn items_in_a_thread(&self, [along, across, _]: [usize; 3], is_crossed: bool) -> [Deal; 3] {
        let mut deals = [Deal::SINGLE; 3];
        deals[along].run = self.best_run(along);
        let missing = (USUAL_ITEMS / deals[along].run).max(1);
        if self.extents[across] >= 8 * USUAL_ITEMS {
            deals[across].run = match () {
                () if is_crossed => self.best_run(across),
                () if self.shares_loads_along(across) => USUAL_ITEMS.max(2 * missing),
                () => missing,
            };
        } else if self.extents[along] >= 1 << 14 {
            deals[along].runs = missing;
        }
        let last =
            if self.extents[across] >= 8 * USUAL_ITEMS { &mut deals[across].run } else { &mut deals[along].runs };
        match self.variation {
            Variation::MoreItems => *last *= 2,
            Variation::FewerItems => self.halve(&mut deals, along, across),
            _ => {}
        }
        let items = |deals: &[Deal; 3]| deals[along].items() * deals[across].items();
        while items(&deals) > 1
            && (f64::from(items(&deals)) * THREADS_PER_UNIT > self.items_per_unit()
                || !self.survey.fits_a_thread(counts(deals)))
        {
            self.halve(&mut deals, along, across);
        }
        deals
    }

    /// Gives up what matters least; the wide accesses go last.
    fn halve(&self, deals: &mut [Deal; 3], along: usize, across: usize) {
        match () {
            () if deals[along].runs > 1 => deals[along].runs /= 2,
            () if deals[across].run > 1 => deals[across].run /= 2,
            () => deals[along].run = (deals[along].run / 2).max(1),
        }
    }

    /// The number of neighbours along `axis` that makes accesses cheapest for each.
    fn best_run(&self, axis: usize) -> u32 {
        let cost = |access: &Access, run: i64| {
            let stride = access.strides[axis].filter(|&stride| stride != 0 && stride.abs() < LINE)?;
            let width = gcd(access.widest(self.ids[axis], &self.survey.numbers), stride * run).max(access.size);
            let instructions = (access.size * run) as f64 / width.min(access.size * run) as f64;
            Some(importance(access) * instructions * (lines(stride * run) + ISSUE_COST) / run as f64)
        };
        let total = |run: u32| self.survey.accesses.iter().filter_map(|access| cost(access, run.into())).sum::<f64>();
        let runs = [1, 2, 4, 8, 16]
            .into_iter()
            .filter(|&run| self.extents[axis].is_multiple_of(run) || 8 * run <= self.extents[axis]);
        runs.min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(1)
    }

    /// Whether neighbours along `axis` load the same places, as in a stencil.
    fn shares_loads_along(&self, axis: usize) -> bool {
        const COMPARED: usize = 128;
        let loads = || {
            self.survey
                .accesses
                .iter()
                .filter(|access| !access.reference.is_store && access.ids.meets(Ids::LOCAL))
                .take(COMPARED)
        };
        loads().any(|load| {
            let (Some(address), Some(stride)) = (load.address(), load.strides[axis]) else { return false };
            let is_next = |other: &Access| {
                other.address().is_some_and(|next| {
                    next.root == address.root
                        && next.bytes == address.bytes.with_constant(address.bytes.constant + stride)
                })
            };
            loads().any(is_next)
        })
    }

    /// Smaller blocks where threads are heavy, or too few to give every compute unit several blocks.
    fn block_size(&self, deals: [Deal; 3]) -> u32 {
        let items: u32 = counts(deals).iter().product();
        let is_heavy = items >= 16 || self.survey.loops.meets(Ids::LOCAL);
        let mut threads = if is_heavy != (self.variation == Variation::OtherBlocks) { 128 } else { 256 };
        while threads > WARP_SIZE && f64::from(2 * threads * items) > self.items_per_unit() {
            threads /= 2;
        }
        threads.min(self.max_threads())
    }
}
