//! Plans in which each thread goes to global memory itself.

use super::plan::{LINE, Plan, Planner, THREADS_PER_UNIT, counts, importance};
use crate::analysis::{Ids, gcd};
use crate::ir::WARP_SIZE;
use crate::optimize::Variation;
use crate::optimize::mapping::deal::Deal;
use crate::optimize::mapping::survey::Access;
use hashbrown::HashMap;

/// With fewer work-items in a thread, light ones leave too few loads in flight, and too many blocks to start.
const USUAL_ITEMS: u32 = 4;

/// The bytes that a thread should load at a time. Many more make it slower again.
const USUAL_BYTES: i64 = 16;

/// A work-item with this many loads that its neighbours make too gains from sharing them with more.
const MANY_LOADS: f64 = 32.0;

/// The most accesses that are compared with each other.
const COMPARED: usize = 128;

/// What issuing an access costs, in cache lines.
const ISSUE_COST: f64 = 2.0;

impl Planner<'_> {
    pub(super) fn direct(&self, order: [usize; 3]) -> Plan {
        let [along, across, _] = order;
        let is_crossed = self.survey.accesses.iter().any(|access| {
            access.is_contiguous_along(across) && access.strides[along].is_some_and(|stride| stride.abs() >= LINE)
        });
        let diverges = self.survey.loops.meets(Ids::LOCAL);
        // Such loads lie close together only for a compact patch of work-items.
        let is_warped = self.loads().any(|load| load.is_warped && self.survey.matters(load));
        let mut deals = [Deal::SINGLE; 3];
        if !diverges && self.variation != Variation::OneItem {
            deals = self.items_in_a_thread(order, is_crossed);
            if is_warped && self.variation != Variation::Unstaged {
                deals[along] = Deal::new(1, deals[along].items(), 1);
            }
        }
        let slots = core::array::from_fn::<u32, 3, _>(|axis| (self.extents[axis] / deals[axis].items()).max(1));
        let mut room = self.block_size(deals);
        let widest = match () {
            () if slots[across] < room / WARP_SIZE => (room / slots[across]).next_multiple_of(WARP_SIZE),
            // A squarer warp serves accesses that run across it, and its work-items take more alike paths.
            () if is_crossed || diverges || is_warped => 8,
            () if slots[along] <= 4 * WARP_SIZE && !slots[along].is_multiple_of(WARP_SIZE) => slots[along],
            // Rows that start anywhere split a sector at each end of a tile, so tiles are best wide.
            () if deals[along].run == 1 && slots[along] >= 8 * room => room,
            () => WARP_SIZE,
        };
        for axis in order {
            deals[axis].threads = slots[axis].min(room).min(if axis == along { widest } else { room }).max(1);
            room /= deals[axis].threads;
        }
        Plan { order, deals, staging: None, sharing: None, may_overlap: false }
    }

    fn items_in_a_thread(&self, [along, across, _]: [usize; 3], is_crossed: bool) -> [Deal; 3] {
        let mut deals = [Deal::SINGLE; 3];
        deals[along].run = self.best_run(along);
        let missing = (self.wanted_items(along) / deals[along].run).max(1);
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
        // Work-items that share many loads overlap their own waits, and need fewer threads to do it.
        let threads = THREADS_PER_UNIT / if self.common_loads() >= MANY_LOADS { 4.0 } else { 1.0 };
        let items = |deals: &[Deal; 3]| deals[along].items() * deals[across].items();
        while items(&deals) > 1
            && (f64::from(items(&deals)) * threads > self.items_per_unit() || !self.survey.fits_a_thread(counts(deals)))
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

    fn wanted_items(&self, along: usize) -> u32 {
        if self.common_loads() >= MANY_LOADS {
            return 2 * USUAL_ITEMS;
        }
        let mut new_bytes = HashMap::new();
        for load in self.loads().filter(|load| load.varies_along(along)) {
            let most = load.strides[along].map_or(load.size, i64::abs);
            let bytes = new_bytes.entry(load.reference.root()).or_insert(0);
            *bytes = most.min(*bytes + load.size * load.weight.min(USUAL_BYTES as f64) as i64);
        }
        let items = USUAL_BYTES / new_bytes.values().sum::<i64>().clamp(1, USUAL_BYTES);
        (items as u32).next_power_of_two().min(USUAL_ITEMS)
    }

    fn loads(&self) -> impl Iterator<Item = &Access> {
        self.survey.accesses.iter().filter(|access| !access.reference.is_store)
    }

    /// The loads of a work-item that others make too: those of a table, or of a window that slides.
    fn common_loads(&self) -> f64 {
        let is_near = |load: &Access| load.strides.iter().flatten().any(|stride| stride.abs() == load.size);
        let slides = |load: &Access| is_near(load) && self.family(load).0 > 2;
        self.loads()
            .take(COMPARED)
            .filter(|load| !load.ids.meets(Ids::LOCAL) || slides(load))
            .map(|load| load.weight)
            .sum()
    }

    /// How many accesses of its kind lie close to `access`, itself included, and the bytes that they span.
    fn family(&self, access: &Access) -> (i64, i64) {
        let kin = self.survey.accesses.iter().filter(|other| other.reference.is_store == access.reference.is_store);
        let distances = kin.take(COMPARED).filter_map(|other| access.reference.distance_to(&other.reference));
        let near = distances.filter(|distance| distance.abs() < LINE / 2);
        let (count, low, high) = near.fold((0, 0, 0), |(count, low, high), at| (count + 1, at.min(low), at.max(high)));
        // A window that slides in a loop will be unrolled.
        let slid =
            access.counted().filter(|_| access.step().abs() == access.size).map_or(1, |counted| counted.trips.min(32));
        (count.max(1) * slid, high - low + access.size * slid)
    }

    /// The number of neighbours along `axis` that makes accesses cheapest for each.
    fn best_run(&self, axis: usize) -> u32 {
        let runs =
            [1, 2, 4, 8, 16].map(|run| (run, self.extents[axis].is_multiple_of(run) || 8 * run <= self.extents[axis]));
        let mut costs = runs.map(|(run, is_possible)| (run, if is_possible { 0.0 } else { f64::INFINITY }));
        for access in self.survey.accesses.iter().take(4 * COMPARED) {
            // An irregular store may well keep neighbours together, which a run would spoil.
            let stride = access.strides[axis].map(i64::abs).or(access.reference.is_store.then_some(access.size));
            let Some(stride) = stride.filter(|stride| (1..LINE).contains(stride)) else {
                continue;
            };
            let (widest, (count, span)) = (access.widest(self.ids[axis], &self.survey.numbers), self.family(access));
            for (run, cost) in &mut costs {
                let (run, bytes) = (i64::from(*run), stride * i64::from(*run));
                // A load may take in more than it needs, and a store may not.
                let has_gaps =
                    access.reference.is_store && (count * access.size < stride || access.strides[axis].is_none());
                let width = if has_gaps { access.size } else { gcd(widest, bytes).max(access.size) };
                let instructions = (count * run).min((bytes - stride + span + width - 1) / width) as f64 / count as f64;
                let lines = (bytes * i64::from(WARP_SIZE)) as f64 / LINE as f64;
                *cost += importance(access) * instructions * (lines.max(1.0) + ISSUE_COST) / run as f64;
            }
        }
        costs.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |(run, _)| run)
    }

    /// Whether neighbours along `axis` load the same places, as in a stencil.
    fn shares_loads_along(&self, axis: usize) -> bool {
        let loads = || self.loads().filter(|access| access.ids.meets(Ids::LOCAL)).take(COMPARED);
        let is_next = |load: &Access, stride: i64| {
            load.step().abs() == stride.abs()
                || loads().any(|other| load.reference.distance_to(&other.reference) == Some(stride))
        };
        loads().any(|load| load.strides[axis].is_some_and(|stride| is_next(load, stride)))
    }

    /// Smaller blocks where threads are heavy, or too few to give every compute unit several blocks.
    fn block_size(&self, deals: [Deal; 3]) -> u32 {
        let items: u32 = counts(deals).iter().product();
        let is_heavy = items >= 16 || self.common_loads() >= MANY_LOADS || self.survey.loops.meets(Ids::LOCAL);
        let mut threads = if is_heavy != (self.variation == Variation::OtherBlocks) { 128 } else { 256 };
        while threads > WARP_SIZE && f64::from(2 * threads * items) > self.items_per_unit() {
            threads /= 2;
        }
        threads.min(self.max_threads())
    }
}
