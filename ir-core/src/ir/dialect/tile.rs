//! `tile`: operations on whole tiles, and on a warp's matrices.

use crate::ir::Value;
use alloc::vec::Vec;

variants! {
    TileOp {
        /// A tile of the given extents, with `value` in every element.
        Full "full" { extents: Vec<Value>, "," value: Value },
    }
}
