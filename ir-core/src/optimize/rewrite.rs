//! The walk that most passes share.

use crate::ir::{Builder, Function, Inst, Region};

/// Hands every instruction to `rewrite`, inner ones first, which appends whatever is to take its place.
/// The builder holds what precedes the instruction in its region.
pub(super) fn rewrite(function: &mut Function, rewrite: &mut dyn FnMut(&mut Builder, Inst)) {
    function.edit_body(|function, body| rewrite_region(function, body, rewrite));
}

pub(super) fn rewrite_region(
    function: &mut Function,
    region: &mut Region,
    rewrite: &mut dyn FnMut(&mut Builder, Inst),
) {
    region.for_each_region_mut(&mut |region| {
        let mut builder = Builder::new(function, Default::default());
        for inst in core::mem::take(&mut region.insts) {
            builder.loc = inst.loc;
            rewrite(&mut builder, inst);
        }
        region.insts = builder.insts;
    });
}
