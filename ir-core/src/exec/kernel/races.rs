//! Finds data races.
//!
//! Groups run one after another, and so do the work-items of a group between two barriers. Each such stretch is a
//! *phase*. Two accesses are unordered if they are in different groups, or by different work-items in one phase. In
//! that order of running, a place need only remember one read and two writes.

use super::memory::Extent;
use crate::exec::code::SiteId;
use crate::ir::{Geometry, Space};

use alloc::vec::Vec;

/// Histories are allocated this many at a time, when first touched.
const PAGE: usize = 1024;

pub(super) struct Races {
    /// The bytes that share a history.
    grain: usize,
    /// Pages of histories, for each area that the kernel may write.
    histories: Vec<Option<Vec<Vec<History>>>>,
    geometry: Geometry,
    /// From 1.
    phase: u64,
    /// The first phase of each group so far.
    group_starts: Vec<u64>,
}

/// The access that another races with.
pub(super) struct Rival {
    pub(super) item: [u32; 3],
    pub(super) site: SiteId,
    pub(super) effect: Effect,
}

#[derive(Clone, Copy, Default)]
struct Access {
    phase: u64,
    /// The work-item's place in the group that the phase belongs to.
    rank: u16,
    site: SiteId,
    effect: Effect,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Effect {
    #[default]
    Read,
    /// Stores of one value to one place do not race with each other.
    Write {
        changes: bool,
    },
    Atomic,
}

#[derive(Clone, Copy, Default)]
struct History {
    read: Access,
    write: Access,
    /// An earlier write that is not ordered with `write`, and agrees with it.
    rival: Access,
}

impl Races {
    /// `is_written` has an entry for each area.
    pub(super) fn new(grain: u32, geometry: Geometry, is_written: &[bool]) -> Self {
        let histories = is_written.iter().map(|is_written| is_written.then(Vec::new)).collect();
        Self { grain: grain as usize, histories, geometry, phase: 0, group_starts: Vec::new() }
    }

    pub(super) fn start_group(&mut self) {
        self.pass_barrier();
        self.group_starts.push(self.phase);
    }

    pub(super) fn pass_barrier(&mut self) {
        self.phase += 1;
    }

    /// Records an access, unless it races with an earlier one.
    pub(super) fn record(
        &mut self,
        space: Space,
        extent: &Extent,
        item: [u32; 3],
        site: SiteId,
        effect: Effect,
    ) -> Result<(), Rival> {
        let Some(pages) = &mut self.histories[extent.area] else { return Ok(()) };
        let (size, group_start) = (self.geometry.group, self.group_starts.last().copied().unwrap_or_default());
        let rank = (0..3).rev().fold(0, |rank, axis| rank * size[axis] + item[axis] % size[axis]) as u16;
        let now = Access { phase: self.phase, rank, site, effect };
        let is_unordered = |past: &Access| match past.phase {
            0 => false,
            phase if phase < group_start => space == Space::Global,
            phase => phase == now.phase && past.rank != rank,
        };
        let recorded = (extent.range.start / self.grain..extent.range.end.div_ceil(self.grain)).try_for_each(|place| {
            pages.resize(pages.len().max(place / PAGE + 1), Vec::new());
            pages[place / PAGE].resize(PAGE, History::default());
            pages[place / PAGE][place % PAGE].add(now, &is_unordered)
        });
        recorded.map_err(|past| Rival { item: self.item_of(&past), site: past.site, effect: past.effect })
    }

    fn item_of(&self, access: &Access) -> [u32; 3] {
        let cell = |number: u64, [x, y, _]: [u32; 3]| {
            let (x, y) = (u64::from(x), u64::from(y));
            [number % x, number / x % y, number / x / y].map(|position| position as u32)
        };
        let number = self.group_starts.partition_point(|&start| start <= access.phase) - 1;
        let (group, size) = (cell(number as u64, self.geometry.groups()), self.geometry.group);
        let local = cell(access.rank.into(), size);
        core::array::from_fn(|axis| group[axis] * size[axis] + local[axis])
    }
}

impl History {
    fn add(&mut self, now: Access, is_unordered: &dyn Fn(&Access) -> bool) -> Result<(), Access> {
        let commutes = |past: &Access| match now.effect {
            // What a work-item reads back is certain if the other writers agree with it.
            Effect::Read => past.effect != Effect::Atomic && !is_unordered(&self.write),
            Effect::Write { changes } => !changes && past.effect != Effect::Atomic,
            Effect::Atomic => past.effect == Effect::Atomic,
        };
        if let Some(write) = [self.write, self.rival].into_iter().find(|past| is_unordered(past) && !commutes(past)) {
            return Err(write);
        }
        if now.effect == Effect::Read {
            let reads_back =
                (self.write.phase, self.write.rank) == (now.phase, now.rank) && self.write.effect != Effect::Atomic;
            if !reads_back && !is_unordered(&self.read) {
                self.read = now;
            }
        } else if is_unordered(&self.read) {
            return Err(self.read);
        } else {
            if is_unordered(&self.write) {
                self.rival = self.write;
            }
            self.write = now;
        }
        Ok(())
    }
}
