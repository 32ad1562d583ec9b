//! Passes that choose which thread runs which work-items.

mod deal;
mod edges;
mod fit;
mod groups;
pub(super) mod ids;
mod interior;
mod items;
mod jam;
mod lanes;
mod mask;
mod reshape;
mod spread;
mod stage;
mod survey;

pub(super) use fit::fit;
pub(super) use groups::prefetch;

use super::unit::Unit;
use crate::analysis::{is_barrier, is_shuffle};
use crate::ir::{Function, GpuOp, Op, Space, Type};

/// Rewrites the ids in the terms that the mapping varies, and gives the range any further axes that it hides.
pub(super) fn reshape(unit: &mut Unit) {
    let Some(geometry) = unit.geometry().filter(|_| !prints(unit.function)) else { return };
    if !items_meet(unit.function) {
        ids::use_only_global_ids(unit.function, geometry);
        unit.simplify();
        reshape::reshape(unit);
    } else if geometry == geometry.rounded_up() {
        ids::avoid_global_ids(unit.function, geometry);
        unit.simplify();
    }
}

/// Follows [`reshape`].
pub(super) fn map(unit: &mut Unit) {
    let Some(geometry) = unit.geometry().filter(|geometry| geometry.item_count() > 0) else { return };
    if prints(unit.function) {
        return unit
            .remarks
            .declined(unit.function.span, "one work-item to a thread, so that what each prints stays together");
    }
    if unit.function.nested().any(&mut is_shuffle) {
        return;
    }
    if !items_meet(unit.function) && ids::reads_only_global_ids(unit.function) {
        items::map_items(unit, geometry);
    } else if geometry == geometry.rounded_up() && ids::global_ids(unit.function) == [None; 3] {
        groups::coarsen_groups(unit, geometry);
    }
    unit.simplify();
}

fn items_meet(function: &Function) -> bool {
    function.nested().any(&mut |inst| {
        is_barrier(inst)
            || inst
                .result
                .is_some_and(|result| matches!(function.type_of(result), Type::Ptr { space: Space::Local, .. }))
    })
}

fn prints(function: &Function) -> bool {
    function.nested().any(&mut |inst| matches!(inst.op, Op::Gpu(GpuOp::Print { .. })))
}
