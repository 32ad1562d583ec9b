//! How a tile's elements are dealt out to the registers of a block's threads.
//!
//! An element is held by a thread in a *slot* of a private array. Each bit of the element's row-major index is one bit
//! of the slot's number or of the thread's. For a tile of 4x128 over 64 threads, `slots: [0, 1, 8]` and
//! `threads: [2, 3, 4, 5, 6, 7]` put four neighbours in each thread, the next four in the next thread, and rows 2 and 3
//! in slots 4 to 7. A transpose, a reshape or a broadcast only renames bits, and moves nothing.

use super::shape::Shape;
use crate::sort;
use smallvec::SmallVec;

/// For each bit of a number, where it goes. A bit that goes nowhere makes copies.
pub(super) type Bits = SmallVec<[Option<u8>; 12]>;

/// The bits of a thread's number that count within its warp.
pub(super) const LANE_BITS: u8 = crate::ir::WARP_SIZE.ilog2() as u8;

/// Four elements make the widest access.
pub(super) const VECTOR_BITS: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub slots: Bits,
    pub threads: Bits,
}

impl Layout {
    /// Vectors side by side across the threads, which is best for memory.
    pub(super) fn blocked(bits: u8, thread_bits: u8) -> Self {
        let vector = VECTOR_BITS.min(bits.saturating_sub(thread_bits));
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

    /// The low bits of the index that a thread can access as one vector.
    pub(super) fn vector_bits(&self) -> u8 {
        (0..VECTOR_BITS).take_while(|&bit| self.slot_of(bit).is_some()).count() as u8
    }

    /// Whether a warp's accesses to rows of `column_bits` fill runs of eight elements.
    pub(super) fn coalesces(&self, column_bits: u8) -> bool {
        self.threads.is_empty() || (self.vector_bits()..column_bits.min(3)).all(|bit| self.lanes().contains(&Some(bit)))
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
            for layout in sums.into_iter().chain([Layout::blocked(shape.bits(), threads)]) {
                let mut bits: Vec<u8> = layout.slots.iter().chain(&layout.threads).flatten().copied().collect();
                bits.sort_unstable();
                assert_eq!(bits, Vec::from_iter(0..shape.bits()), "{layout:?}");
                assert!(layout.coalesces(columns), "{layout:?}");
            }
        }
    }
}
