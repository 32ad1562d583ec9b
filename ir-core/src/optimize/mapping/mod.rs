//! Passes that choose which thread runs which work-items.

mod fit;
pub(super) mod ids;

pub(super) use fit::fit;
