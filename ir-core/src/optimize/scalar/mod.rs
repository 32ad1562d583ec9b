//! Passes over the code of one work-item.

mod dead;
mod exits;
mod inline;
mod narrow;
mod prove;
mod simplify;
mod specialise;

pub(super) use dead::remove_dead_code;
pub(super) use exits::remove_exits;
pub(super) use inline::inline;
pub(super) use narrow::narrow;
pub(super) use prove::{prove, remove_all_checks};
pub(super) use simplify::{Setting, simplify};
pub(super) use specialise::specialise;
