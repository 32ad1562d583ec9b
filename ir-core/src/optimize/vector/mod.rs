//! Passes that make one instruction do the work of several.

mod arithmetic;
mod memory;
mod variables;
mod widen;

pub(super) use arithmetic::gather_arithmetic;
pub(super) use memory::merge_accesses;
pub(super) use variables::pair_variables;
pub(super) use widen::widen_loops;

/// The most bytes that one load or store moves.
const WIDEST: i64 = 16;
