//! What the optimiser did, or why it declined.

use crate::span::Span;
use alloc::string::String;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remark {
    /// The name of the pass.
    pub pass: &'static str,
    /// False when the pass declined.
    pub applied: bool,
    pub message: String,
    /// The Java that it concerns.
    pub span: Span,
}
