//! The walks that passes share.

use crate::ir::{Allocation, Builder, Function, Inst, Region, Space};
use alloc::vec::Vec;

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
        builder.insts.reserve(region.insts.len());
        for inst in core::mem::take(&mut region.insts) {
            builder.loc = inst.loc;
            rewrite(&mut builder, inst);
        }
        region.insts = builder.insts;
    });
}

/// Moves allocations of local memory to the top of a kernel, where targets need them.
pub(super) fn lift_local_memory(function: &Function, body: &mut Region) {
    let is_local = |inst: &mut Inst| Allocation::of(function, inst).is_some_and(|it| it.space == Space::Local);
    let mut lifted = Vec::new();
    body.for_each_region_mut(&mut |region| lifted.extend(region.insts.extract_if(.., is_local)));
    body.insts.splice(0..0, lifted);
}
