//! Passes that make one instruction do the work of several.

mod halves;
mod memory;
mod widen;

pub(super) use halves::pair_halves;
pub(super) use memory::merge_accesses;
pub(super) use widen::widen_loops;

/// The most bytes that one load or store moves.
const WIDEST: i64 = 16;
