//! Which Java each line of the emitted code came from.

use crate::span::Span;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SourceMap {
    /// In the order of the code.
    pub mappings: Vec<Mapping>,
}

/// A line of code has one of these for each Java line that it came from, the statement's own first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    /// The line of the code, from 1.
    pub line: u32,
    /// That line's bytes, without its indentation.
    pub start: u32,
    pub end: u32,
    pub source: Span,
}
