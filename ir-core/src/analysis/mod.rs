//! Analyses: each reads the IR and returns a side table.

pub mod access;
mod affine;
pub(crate) mod calls;
mod dependence;
mod effects;
mod interval;
mod memory;
mod numbers;

pub(crate) use affine::{Affine, Terms, gcd};
pub(crate) use dependence::{Dependence, Ids};
pub(crate) use effects::{
    Effect, changes_memory, declared_label, effect, escapes, has_other_effects, is_barrier, is_check, is_loop,
    is_shuffle, jump_target, outer_writes, written_by,
};
pub(crate) use interval::Interval;
pub(crate) use memory::{Reference, defined_in, defined_in_loops};
pub(crate) use numbers::{Address, IdRanges, Numbers, integer_comparison};
