//! Passes that make one instruction do the work of several.

mod arithmetic;
mod memory;
mod variables;
mod widen;

pub(super) use widen::widen_loops;

use super::scalar::remove_dead_stores;
use super::unit::Unit;

/// The most bytes that one load or store moves.
const WIDEST: i64 = 16;

pub(super) fn vectorise(unit: &mut Unit) {
    let mut merger = memory::Merger::new(unit);
    remove_dead_stores(unit, &merger.numbers);
    merger.merge_accesses(unit);
    arithmetic::gather_arithmetic(unit, &merger.numbers);
    variables::pair_variables(unit.function);
    unit.simplify();
}
