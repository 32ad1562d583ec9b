//! The memory that an interpreted kernel sees. A pointer names its area, so no access can leave it unnoticed.

use super::Allocation;
use crate::exec::FaultKind;
use crate::ir::Space;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// A pointer holds its area's number, from 1, above this many bits of offset.
const OFFSET_BITS: u32 = 44;

/// The kernel's allocations, in order, and then its buffers.
#[derive(Default)]
pub(super) struct Memory {
    pub(super) areas: Vec<Area>,
}

pub(super) struct Area {
    pub(super) space: Space,
    /// In private memory, one instance after another.
    pub(super) bytes: Vec<u8>,
    /// Which of `bytes` have been written, where the sanitizer wants to know.
    pub(super) written: Vec<bool>,
    /// The size of one instance.
    size: usize,
}

/// Some bytes of an area.
#[derive(Clone)]
pub(super) struct Extent {
    pub(super) area: usize,
    pub(super) range: Range<usize>,
}

impl Memory {
    /// `instances` work-items run at a time.
    pub(super) fn allocate(&mut self, allocation: &Allocation, instances: usize, is_sanitized: bool) {
        let size = allocation.bytes as usize;
        let total = if allocation.space == Space::Private { size * instances } else { size };
        let written = vec![false; if is_sanitized { total } else { 0 }];
        self.areas.push(Area { space: allocation.space, bytes: vec![0; total], written, size });
    }

    /// Gives the area's number.
    pub(super) fn lend(&mut self, bytes: Vec<u8>) -> usize {
        self.areas.push(Area { space: Space::Global, size: bytes.len(), bytes, written: Vec::new() });
        self.areas.len() - 1
    }

    pub(super) fn pointer(area: usize) -> u64 {
        (area as u64 + 1) << OFFSET_BITS
    }

    /// The `bytes` at `address`, as the work-item with the private memory `instance` sees them.
    #[inline]
    pub(super) fn locate(&self, address: u64, bytes: u32, instance: usize) -> Result<Extent, FaultKind> {
        let (number, offset) = ((address >> OFFSET_BITS) as usize, address % (1 << OFFSET_BITS));
        let area = number.checked_sub(1).ok_or(FaultKind::NullReference)?;
        let found = self.areas.get(area).filter(|found| offset + u64::from(bytes) <= found.size as u64);
        let start = found.ok_or(FaultKind::Stray)?.instance(instance).start + offset as usize;
        Ok(Extent { area, range: start..start + bytes as usize })
    }
}

impl Area {
    fn instance(&self, instance: usize) -> Range<usize> {
        let start = if self.space == Space::Private { instance * self.size } else { 0 };
        start..start + self.size
    }

    /// Makes an instance as it was when allocated.
    pub(super) fn forget(&mut self, instance: usize) {
        let range = self.instance(instance);
        self.bytes[range.clone()].fill(0);
        self.set_written(range, false);
    }

    pub(super) fn set_written(&mut self, range: Range<usize>, is_written: bool) {
        self.written.get_mut(range).unwrap_or_default().fill(is_written);
    }

    pub(super) fn is_unwritten(&self, range: Range<usize>) -> bool {
        self.written.get(range).is_some_and(|written| written.contains(&false))
    }
}
