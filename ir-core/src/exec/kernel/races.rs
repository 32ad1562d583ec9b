//! Finds data races.
//!
//! Groups run one after another, and so do the work-items of a group between two barriers. Each such stretch is a
//! *phase*. Two accesses are unordered if they are in different groups, or by different work-items in one phase. In
//! that order of running, a place need only remember one read and two writes.

use super::memory::Extent;
use crate::exec::code::SiteId;
use crate::ir::Space;
use alloc::vec;
use alloc::vec::Vec;

/// Histories are allocated this many at a time, when first touched.
const PAGE: usize = 1024;

pub(super) struct Races {
    /// The bytes that share a history.
    grain: usize,
    /// Pages of histories, for each area.
    histories: Vec<Vec<Vec<History>>>,
    /// From 1.
    phase: u64,
    group_start: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Access {
    pub(super) item: [u32; 3],
    pub(super) site: SiteId,
    pub(super) effect: Effect,
    phase: u64,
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
    pub(super) fn new(grain: u32, areas: usize) -> Self {
        Self { grain: grain as usize, histories: vec![Vec::new(); areas], phase: 0, group_start: 0 }
    }

    pub(super) fn start_group(&mut self) {
        self.pass_barrier();
        self.group_start = self.phase;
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
    ) -> Result<(), Access> {
        let now = Access { item, site, effect, phase: self.phase };
        let is_unordered = |past: &Access| match past.phase {
            0 => false,
            phase if phase < self.group_start => space == Space::Global,
            phase => phase == now.phase && past.item != item,
        };
        let pages = &mut self.histories[extent.area];
        for place in extent.range.start / self.grain..extent.range.end.div_ceil(self.grain) {
            pages.resize(pages.len().max(place / PAGE + 1), Vec::new());
            pages[place / PAGE].resize(PAGE, History::default());
            pages[place / PAGE][place % PAGE].add(now, &is_unordered)?;
        }
        Ok(())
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
                (self.write.phase, self.write.item) == (now.phase, now.item) && self.write.effect != Effect::Atomic;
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
