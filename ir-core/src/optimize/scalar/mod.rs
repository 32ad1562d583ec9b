//! Passes over the code of one work-item.

mod bounded;
mod dead;
mod exits;
mod hoist;
mod inline;
mod length;
mod loop_checks;
mod narrow;
mod prove;
mod registers;
mod simplify;
mod specialise;
mod speculate;
mod stores;
mod unroll;

pub(super) use bounded::unroll_bounded_loops;
pub(super) use dead::remove_dead_code;
pub(super) use exits::remove_exits;
pub(super) use hoist::hoist;
pub(super) use inline::inline;
pub(super) use loop_checks::move_checks_out_of_loops;
pub(super) use narrow::narrow;
pub(super) use prove::{prove, remove_all_checks};
pub(super) use registers::promote_arrays;
pub(super) use simplify::{Setting, simplify};
pub(super) use specialise::specialise;
pub(super) use speculate::speculate;
pub(super) use stores::remove_dead_stores;
pub(super) use unroll::{unroll, unroll_rows};
