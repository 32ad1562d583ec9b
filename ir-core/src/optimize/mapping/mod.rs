//! Passes that choose which thread runs which work-items.

mod fit;
mod ids;

pub(super) use fit::fit;
