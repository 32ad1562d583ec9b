//! How a tile's elements are dealt out to the registers of a block's threads.
//!
//! An element is held by a thread in a *slot* of a private array. Each bit of the element's row-major index is one bit
//! of the slot's number or of the thread's. For a tile of 4x128 over 64 threads, `slots: [0, 1, 8]` and
//! `threads: [2, 3, 4, 5, 6, 7]` put four neighbours in each thread, the next four in the next thread, and rows 2 and 3
//! in slots 4 to 7. A transpose, a reshape or a broadcast only renames bits, and moves nothing.

use super::shape::Shape;
use crate::ir::Scalar;
use crate::sort;
use smallvec::SmallVec;

/// For each bit of a number, where it goes. A bit that goes nowhere makes copies.
pub(super) type Bits = SmallVec<[Option<u8>; 12]>;

/// The bits of a thread's number that count within its warp.
pub(super) const LANE_BITS: u8 = crate::ir::WARP_SIZE.ilog2() as u8;

/// The widest access.
pub(super) const VECTOR_BYTES: u32 = 16;

pub(super) fn vector_bits(element: Scalar) -> u8 {
    (VECTOR_BYTES / element.size()).ilog2() as u8
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub slots: Bits,
    pub threads: Bits,
}

impl Layout {
    /// Vectors side by side across the threads, which is best for memory.
    pub(super) fn blocked(bits: u8, thread_bits: u8) -> Self {
        Self::in_vectors(bits, thread_bits, vector_bits(Scalar::Float))
    }

    pub(super) fn in_vectors(bits: u8, thread_bits: u8, vector_bits: u8) -> Self {
        let vector = vector_bits.min(bits.saturating_sub(thread_bits));
        let threads = vector..vector + thread_bits;
        Self {
            slots: (0..bits).filter(|bit| !threads.contains(bit)).map(Some).collect(),
            threads: threads.map(|bit| (bit < bits).then_some(bit)).collect(),
        }
    }

    /// The sums of tensor cores, in pieces of 16x8 that take four slots in each thread of a warp. Warps divide the rows
    /// if `by_rows`, as `wgmma` has it, and otherwise take parts that are as square as can be.
    pub(super) fn sums(shape: &Shape, thread_bits: u8, by_rows: bool) -> Self {
        let (rows, columns) = (shape.field(0), shape.field(1));
        let row = rows.start;
        let (mut rows, mut columns) = (row + 4..rows.end, 3..columns.end);
        let mut threads: Bits = [1, 2, row, row + 1, row + 2].into_iter().map(Some).collect();
        for _ in LANE_BITS..thread_bits {
            let splits_rows = !rows.is_empty() && (by_rows || rows.len() + 1 >= columns.len());
            threads.push(if splits_rows { rows.next() } else { columns.next_back() });
        }
        Self { slots: [0, row + 3].into_iter().chain(columns).chain(rows).map(Some).collect(), threads }
    }

    /// The sums of plain arithmetic. A thread's are as square as can be, which takes the fewest factors, and lie in
    /// vectors on both axes. A warp is eight threads wide.
    pub(super) fn outer(shape: &Shape, thread_bits: u8) -> Self {
        let own = shape.bits().saturating_sub(thread_bits);
        let own_columns = own.div_ceil(2).max(own.saturating_sub(shape.0[0])).min(shape.0[1]);
        let [mut rows, mut columns] = [(0, own - own_columns), (1, own_columns)].map(|(axis, own)| {
            let (field, vector) = (shape.field(axis), own.min(vector_bits(Scalar::Float)));
            field.start + vector..field.end - (own - vector)
        });
        let mut threads: Bits = columns.by_ref().take(3).chain(rows.by_ref().take(2)).map(Some).collect();
        threads.extend(columns.chain(rows).map(Some));
        Self::with_threads(shape.bits(), threads, thread_bits)
    }

    /// The first `count` of `threads`, or copies if they are too few, and all other bits as slots.
    fn with_threads(bits: u8, mut threads: Bits, count: u8) -> Self {
        threads.resize(count.into(), None);
        Self { slots: (0..bits).map(Some).filter(|bit| !threads.contains(bit)).collect(), threads }
    }

    /// The nearest sorted layout in which a warp accesses runs of `run_bits`, in vectors of `vector_bits` at most.
    pub(super) fn coalesced(&self, vector_bits: u8, run_bits: u8) -> Self {
        let lanes_after = |vector: u8| vector..run_bits.min(vector + LANE_BITS);
        let is_lane = |bit| self.lanes().contains(&Some(bit));
        if self.threads.is_empty() || lanes_after(self.vector_bits().min(vector_bits)).all(is_lane) {
            return self.sorted();
        }
        let (bits, count) = (self.slots.iter().chain(&self.threads).flatten().count() as u8, self.threads.len() as u8);
        let lanes = lanes_after(vector_bits.min(run_bits).min(bits.saturating_sub(count)));
        let others = self.threads.iter().chain(self.slots.iter().rev()).copied().filter(|&bit| bit >= Some(lanes.end));
        Self::with_threads(bits, lanes.clone().map(Some).chain(others).collect(), count)
    }

    /// Where vectors start that take the first `bits` of the slot's number.
    pub(super) fn vectors(&self, bits: u8) -> Self {
        Self { slots: self.slots[bits.into()..].into(), threads: self.threads.clone() }
    }

    /// The same threads and slots, for a tile whose bit `rename(k)` is this one's `k`.
    pub(super) fn renamed(&self, rename: impl Fn(u8) -> Option<u8>) -> Self {
        let renamed = |bits: &Bits| bits.iter().map(|bit| bit.and_then(&rename)).collect();
        Self { slots: renamed(&self.slots), threads: renamed(&self.threads) }
    }

    /// Without the slots that would hold copies.
    pub(super) fn compact(&self) -> Self {
        Self { slots: self.slots.iter().copied().filter(Option::is_some).collect(), threads: self.threads.clone() }
    }

    /// Compact, with each thread's elements in row-major order.
    pub(super) fn sorted(&self) -> Self {
        let mut sorted = self.compact();
        sort::ascending(&mut sorted.slots);
        sorted
    }

    /// The coordinate that the bits `field` make.
    pub(super) fn coordinate(&self, field: core::ops::Range<u8>) -> Self {
        self.renamed(|bit| field.contains(&bit).then(|| bit - field.start))
    }

    pub(super) fn slot_bits(&self) -> u8 {
        self.slots.len() as u8
    }

    /// Which bit of the slot's number is `bit` of the index.
    pub(super) fn slot_of(&self, bit: u8) -> Option<u8> {
        self.slots.iter().position(|&slot| slot == Some(bit)).map(|position| position as u8)
    }

    pub(super) fn lanes(&self) -> &[Option<u8>] {
        &self.threads[..self.threads.len().min(LANE_BITS.into())]
    }

    /// How many low bits of the index count within a thread.
    pub(super) fn vector_bits(&self) -> u8 {
        (0..u8::MAX).take_while(|&bit| self.slot_of(bit).is_some()).count() as u8
    }

    /// The bits of a thread's number that only make copies.
    pub(super) fn copy_mask(&self) -> i64 {
        self.threads.iter().enumerate().filter(|(_, bit)| bit.is_none()).map(|(position, _)| 1 << position).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    #[test]
    fn every_bit_of_the_index_has_one_place() {
        for (rows, columns, threads) in (4..9).flat_map(|r| (3..9).flat_map(move |c| (5..11).map(move |t| (r, c, t)))) {
            let shape = Shape::of(&[rows, columns]);
            let sums = [false, true].map(|by_rows| Layout::sums(&shape, threads, by_rows));
            let plain = [Layout::blocked(shape.bits(), threads), Layout::outer(&shape, threads)];
            for layout in sums.into_iter().chain(plain) {
                let turned = layout.renamed(|bit| Some(shape.bits() - 1 - bit));
                let runs = (0..4).map(|vector| turned.coalesced(vector, columns.min(5)));
                for layout in runs.chain([layout]) {
                    let mut bits: Vec<u8> = layout.slots.iter().chain(&layout.threads).flatten().copied().collect();
                    bits.sort_unstable();
                    assert_eq!((bits, layout.threads.len()), (Vec::from_iter(0..shape.bits()), threads.into()));
                }
            }
        }
    }

    #[test]
    fn the_sums_of_wgmma_are_stored_in_whole_lines() {
        let stored = Layout::sums(&Shape::of(&[7, 8]), 8, true).coalesced(2, 5);
        assert_eq!((stored.vector_bits(), &stored.lanes()[..3]), (2, &[Some(2), Some(3), Some(4)][..]));
    }
}
