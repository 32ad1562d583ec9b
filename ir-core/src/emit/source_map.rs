//! Which Java each line of the emitted code came from.

pub use crate::ir::text::Mark as Mapping;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SourceMap {
    /// In the order of the code. A line has one for each Java line that it came from, the statement's own first.
    pub mappings: Vec<Mapping>,
}
