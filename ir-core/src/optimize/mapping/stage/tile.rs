//! The shape of one operand's tile, in its buffer and in local memory.

use super::{Purpose, Staging};
use crate::analysis::{Address, Reference};
use crate::ir::Scalar;
use crate::optimize::mapping::deal::Deal;
use crate::optimize::mapping::survey::Access;
use crate::sort;

/// The elements that a block's work-items reach through one access, in one chunk of its loop.
pub(super) struct Tile<'s> {
    pub(super) access: &'s Access,
    pub(super) address: &'s Address,
    pub(super) element: Scalar,
    /// The side with the shorter stride in the buffer comes first.
    pub(super) sides: [Side; 2],
    pub(super) is_loaded: bool,
    pub(super) is_stored: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Side {
    /// The axis whose work-items lie along it; without one, the loop's iterations do.
    pub(super) axis: Option<usize>,
    pub(super) extent: u32,
    /// Elements from one place to the next, in the buffer and in local memory.
    pub(super) stride: i64,
    pub(super) pitch: u32,
}

impl<'s> Tile<'s> {
    pub(super) fn new(access: &'s Access, staging: &Staging, deals: [Deal; 3]) -> Option<Self> {
        let (address, element) = (access.address()?, access.reference.ty.scalar()?);
        let side = |axis, extent, bytes: i64| Side { axis, extent, stride: bytes / access.size, pitch: 1 };
        let spanned = (0..3).filter(|&axis| deals[axis].extent() > 1 && access.varies_along(axis));
        let items = spanned.filter_map(|axis| Some(side(Some(axis), deals[axis].extent(), access.strides[axis]?)));
        let steps = access.counted().and_then(|counted| {
            Some(side(None, staging.depth, address.bytes.factor(counted.index).checked_mul(counted.step)?))
        });
        let mut all = items.chain(steps);
        let mut sides = [all.next()?, all.next()?];
        sort::by_key(&mut sides, |side| side.stride.abs());
        // In local memory, what a thread reads together lies together. Padding keeps a warp's threads on different banks.
        let (inner, padding) = match staging.purpose {
            Purpose::Reuse if sides[0].axis.is_some() => (0, 0),
            Purpose::Reuse => (1, 16),
            Purpose::Rows => (0, 16),
            Purpose::Crossing => (0, 4),
        };
        sides[1 - inner].pitch = sides[inner].extent + u32::div_ceil(padding, element.size());
        let is_stored = access.reference.is_store;
        Some(Self { access, address, element, sides, is_loaded: !is_stored, is_stored })
    }

    pub(super) fn serves(&self, reference: &Reference) -> bool {
        reference.address.as_ref() == Some(self.address) && reference.ty == self.access.reference.ty
    }

    /// Its elements in local memory, padding included.
    pub(super) fn length(&self) -> u32 {
        self.sides.iter().map(|side| side.extent * side.pitch).max().unwrap_or(0)
    }
}
