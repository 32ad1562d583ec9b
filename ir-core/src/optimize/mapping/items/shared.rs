//! Plans in which several threads share each work-item.

use super::plan::{Plan, Planner, THREADS_PER_UNIT, importance, lines};
use crate::ir::WARP_SIZE;
use crate::optimize::Variation;
use crate::optimize::mapping::deal::Deal;
use crate::optimize::mapping::lanes::{MAX_HELD, Shareable, Sharing};
use crate::optimize::mapping::survey::Access;

/// Every lane runs the ordered ops of every other, so their product is bounded.
const MAX_ORDERED_WORK: usize = 128;

/// With fewer, a warp would use only part of each cache line.
const MIN_ROW_LANES: u32 = 8;

const BLOCK_SIZE: u32 = 128;

impl Planner<'_> {
    pub(super) fn shared(&self, order: [usize; 3]) -> Option<Plan> {
        let shareable = self.shareable.as_ref()?;
        let is_shared = |access: &Access| shareable.loops.iter().any(|shared| access.is_in_loop(shared.index));
        let accesses = || self.survey.accesses.iter().filter(|access| self.survey.matters(access));
        accesses().all(is_shared).then_some(())?;
        let stores_in_loops = self.survey.accesses.iter().any(|access| access.reference.is_store && is_shared(access));
        let step = |access: &Access| shareable.loops.iter().map(|shared| access.reference.stride(shared.index)).sum();
        let along_loops: f64 = accesses().map(|access| importance(access) * lines(step(access))).sum();
        let (lanes, run) = if 2.0 * along_loops < self.cost_of_warps_along(order[0]) {
            let walks = || accesses().filter(|access| step(access).abs() == access.size);
            let element = walks().map(|access| access.size).min().unwrap_or(4);
            // Lanes that store narrow runs one element at a time would each write a part of every sector.
            let is_ragged = |access: &Access| access.reference.is_store && !self.has_aligned_rows(access, shareable);
            let run = if walks().any(is_ragged) { 1 } else { (16 / element as u32).clamp(1, 8) };
            (self.lanes_for_rows(shareable, run, stores_in_loops)?, run)
        } else {
            let most = if accesses().any(|access| access.varies_along(order[0])) { 4 } else { WARP_SIZE };
            let lanes =
                self.lanes_to_fill_the_device().min(most).min(affordable_lanes(shareable, MAX_ORDERED_WORK / 4));
            let is_long = accesses().any(|access| access.weight > WARP_SIZE.into());
            let is_scarce = is_long && 4.0 * self.items_per_unit() < THREADS_PER_UNIT;
            ((is_scarce && lanes >= 4).then_some(lanes)?, if shareable.ordered_size() == 0 { 1 } else { 4 })
        };
        let mut deals = [Deal::SINGLE; 3];
        let is_plentiful = self.items_per_unit() * f64::from(lanes) >= f64::from(2 * BLOCK_SIZE);
        let threads = if is_plentiful && self.variation != Variation::OtherBlocks { BLOCK_SIZE } else { WARP_SIZE };
        deals[order[0]].threads = threads / lanes;
        let round = if 2.0 * self.items_per_unit() * f64::from(lanes) < THREADS_PER_UNIT { 32 } else { 16 };
        let sharing = Some(Sharing { shareable: shareable.clone(), lanes, run, round });
        let may_overlap = !(stores_in_loops && self.survey.must_run_once);
        (may_overlap || self.extents[order[0]] * lanes >= WARP_SIZE).then_some(Plan {
            order,
            deals,
            staging: None,
            sharing,
            may_overlap,
        })
    }

    fn lanes_to_fill_the_device(&self) -> u32 {
        ((THREADS_PER_UNIT / self.items_per_unit()).min(WARP_SIZE.into()) as u32).next_power_of_two()
    }

    fn lanes_for_rows(&self, shareable: &Shareable, run: u32, stores: bool) -> Option<u32> {
        let trips = shareable.loops.iter().map(|shared| shared.range.end - shared.range.start).max()?;
        let useful = (trips as u32).div_ceil(run).next_power_of_two();
        // The cache gathers the loads of short rows well enough.
        (useful > 1 && (stores || trips > WARP_SIZE.into())).then_some(())?;
        let can_hold_row = shareable.loops.len() > 1 && trips <= MAX_HELD * i64::from(WARP_SIZE);
        let to_hold_row = if can_hold_row { (2 * trips / MAX_HELD) as u32 } else { 1 };
        let wanted = self.lanes_to_fill_the_device().max(to_hold_row.next_power_of_two()).max(MIN_ROW_LANES);
        let wanted = match self.variation {
            Variation::FewerItems => 2 * wanted,
            Variation::MoreItems => wanted.min(WARP_SIZE) / 2,
            _ => wanted,
        };
        // One long ordered loop with work-items enough is better off with its rows in local memory.
        let is_better_staged = !can_hold_row && shareable.ordered_size() > 2 && wanted == MIN_ROW_LANES;
        let affordable = affordable_lanes(shareable, MAX_ORDERED_WORK);
        (affordable >= MIN_ROW_LANES && !is_better_staged).then_some(wanted.min(affordable).min(useful))
    }

    fn has_aligned_rows(&self, access: &Access, shareable: &Shareable) -> bool {
        access.address().is_some_and(|address| {
            let row = address.bytes.filtered(|atom, _| shareable.loops.iter().all(|shared| shared.index != atom));
            (self.survey.numbers.alignment(&row) | (row.constant + access.lead)) % 16 == 0
        })
    }
}

fn affordable_lanes(shareable: &Shareable, ordered_work: usize) -> u32 {
    WARP_SIZE.min(1 << (ordered_work / shareable.ordered_size().max(1)).max(1).ilog2())
}
