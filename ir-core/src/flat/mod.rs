//! Nested code to basic blocks.
//!
//! Variables stay variables. Only a loop's index and what a conditional yields become block parameters. Blocks come in
//! source order, so an edge to the same or an earlier block closes a loop.

mod blocks;

use crate::ir::{Body, Function, Module, Stage};
use crate::lower;

pub fn flatten(module: &mut Module) {
    let stage = core::mem::replace(&mut module.stage, Stage::Flat);
    for function in module.functions.values_mut() {
        flatten_function(function, stage);
    }
}

/// Flattens one function of a module at `stage`.
pub(crate) fn flatten_function(function: &mut Function, stage: Stage) {
    if stage == Stage::Java {
        lower::structure(function);
    }
    function.body = match core::mem::take(&mut function.body) {
        Body::Nested(region) => Body::Flat(blocks::build(function, region)),
        other => other,
    };
    function.compact();
}
