//! A wrong shape is an error at its Java line.

use super::{kernel, launch, sources};
use ir_core::driver::{self, Options};

#[track_caller]
fn refuses(statement: &str, arguments: &str, message: &str) {
    let body = format!("Tile t = load(a, index(BIDX(), 0), shape(4, 8));\n{statement}\nstore(a, index(BIDX(), 0), t);");
    let launch = launch(&format!("global=16 local=4 a=zeros:16x8 counts=zeros:4 {arguments}"));
    let java = kernel("Tensor2DF32 a, S32Array counts, int n", &body);
    let output = driver::compile(sources(&java), &Options { launch: Some(launch), ..Options::default() });
    let shown: String = output.diagnostics.iter().map(|error| error.render(&output.sources)).collect();
    assert!(output.has_errors() && shown.contains(message) && shown.contains("Test.java:3:"), "{statement}\n{shown}");
}

#[test]
fn shapes_that_do_not_fit() {
    refuses("t = Tile.add(t, Tile.zeros(8, 4));", "n=1", "tiles of shapes 4x8 and 8x4 cannot be combined");
    refuses("t = Tile.mma(t, t, t);", "n=1", "`mma` cannot multiply 4x8 by 4x8 and add 4x8");
    refuses("t = Tile.reshape(t, shape(n, 2));", "n=8", "4x8 cannot be reshaped to 8x2");
    refuses("t = Tile.sum(t, 2);", "n=1", "has no axis 2");
    refuses("t = Tile.permute(t, dimMap(0, 0));", "n=1", "[0, 0] is not an order of the axes");
    refuses("for (int i = 0; i < n; i++) t = Tile.transpose(t);", "n=3", "8x4 cannot replace one of shape 4x8");
    refuses("store(a, index(0, 0), Tile.zeros(8));", "n=1", "needs a tile of two axes");
}

#[test]
fn extents_that_cannot_be_used() {
    refuses("t = Tile.zeros(n, 8);", "n=12", "must be a power of two, and this one is 12");
    refuses("t = Tile.zeros(n, 8);", "n=-4", "must be a power of two, and this one is -4");
    refuses("t = Tile.zeros(n, n);", "n=1073741824", "has more than 262144 elements");
    refuses("t = Tile.zeros(2 * n, 8);", "", "depends on the parameter `n`");
    refuses("t = Tile.zeros(BIDX() + 1, 8);", "n=1", "must be constant at launch");
}

#[test]
fn buffers_that_hold_no_floats() {
    refuses("t = load(counts, 0, 4);", "n=1", "arrays of `float`, `F16` or `BF16`");
}
