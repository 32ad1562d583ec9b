//! Kernels in which the lanes of a warp share Tensors, and also work on their own.

use super::variables::copy;
use crate::analysis::{Dependence, Ids};
use crate::ir::{Axis, Geometry, IdKind, Inst, Op, Region, TileOp, Type, WARP_SIZE};
use crate::optimize::mapping::ids::{digits, record_blame, replace_ids, scale_and_add};
use crate::optimize::unit::Unit;

/// Reshapes each group so that x counts lanes and y counts warps, and returns the number of warps. What depends on the
/// lane then shows: `GIX() / 32` does not.
pub(super) fn separate_lanes(unit: &mut Unit) -> Option<u32> {
    let launch = unit.geometry().filter(|launch| *launch == launch.rounded_up())?;
    let ([x, y, z], groups) = (launch.group, launch.groups());
    let fits = x.is_multiple_of(WARP_SIZE) && launch.group_size() <= unit.device.max_group_size.into();
    (fits && unit.device.cuda_arch.is_some()).then_some(())?;
    let warps = x / WARP_SIZE * y * z;
    unit.kernel.geometry = Some(Geometry {
        items: [groups[0].checked_mul(WARP_SIZE)?, groups[1].checked_mul(warps)?, groups[2]],
        group: [WARP_SIZE, warps, 1],
    });
    unit.kernel.has_barrier = true;
    unit.function.edit_body(|function, body| {
        record_blame(function, body);
        replace_ids(function, body, &mut |builder, kind, axis| {
            let (lane, warp) = (builder.id(IdKind::Local, Axis::X), builder.id(IdKind::Local, Axis::Y));
            let mut local = digits(builder, warp, [x / WARP_SIZE, y, z]);
            local[0] = scale_and_add(builder, local[0], WARP_SIZE, lane);
            let (group, axis) = (builder.id(IdKind::Group, axis), axis as usize);
            match kind {
                IdKind::Local => Some(local[axis]),
                IdKind::Global => Some(scale_and_add(builder, group, launch.group[axis], local[axis])),
                IdKind::LocalSize => Some(builder.constant(launch.group[axis] as i32)),
                IdKind::GlobalSize => Some(builder.constant(launch.items[axis] as i32)),
                IdKind::Group | IdKind::Groups => None,
            }
        });
    });
    unit.simplify();
    Some(warps)
}

/// Whether all lanes of a warp reach each operation on Tensors together, and with the same operands.
pub(super) fn lanes_agree(unit: &Unit) -> bool {
    let dependence = Dependence::of(unit.function, unit.function.nested(), &unit.numbers());
    let lane = Ids::local(Axis::X) | Ids::RACY;
    let mut is_on_tiles = |inst: &Inst| match inst.op {
        Op::Tile(ref op) => !matches!(op, TileOp::Axes { .. }),
        _ => copy(unit.function, inst).is_some(),
    };
    let is_scalar = |value| unit.function.type_of(value) != Type::Tile && unit.function.type_of(value) != Type::Axes;
    let disagree = |body: &Region, is_on_tiles: &mut dyn FnMut(&Inst) -> bool| {
        body.any(&mut |inst| match inst.op {
            _ if is_on_tiles(inst) => {
                inst.op.operands().into_iter().any(|value| is_scalar(value) && dependence.value(value).meets(lane))
            }
            _ => dependence.inst(inst).meets(lane) && inst.any(is_on_tiles),
        })
    };
    !dependence.early_returns().meets(lane) && !disagree(unit.function.nested(), &mut is_on_tiles)
}
