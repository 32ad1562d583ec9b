//! What a block is in each kind of kernel, and which group of threads runs it.

use super::rewrite::{Outcome, define_as};
use super::tensors::Tensors;
use crate::analysis::{Effect, effect};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Axis, BinaryOp, Builder, CoreOp, Function, Geometry, GpuOp, IdKind, Inst, JavaOp, KernelKind, Op, Region, Scalar,
    Space, TileOp, Type, Value, WARP_SIZE,
};
use crate::optimize::mapping::ids::{digits, record_blame, replace_ids, scale_and_add};
use crate::optimize::rewrite::rewrite_region;
use crate::optimize::unit::Unit;
use alloc::vec::Vec;

/// Blocks are taken in bands this wide, so that those in flight share rows and columns of their factors in the cache.
const BAND: u32 = 8;

/// What runs a block's tile operations.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Runner {
    /// Any threads at all, which may repeat its scalar code. Blocks may merge.
    Team,
    /// The work-item itself.
    Alone,
    /// The first lane of each warp, or all that would do as it does, while each lane has other work too.
    FirstLane,
}

/// Where it can, this leaves a kernel whose work-items are blocks, and whose only ids are `gpu.id group`.
pub(super) fn choose_runner(unit: &mut Unit, tensors: &Tensors) -> Outcome<Runner> {
    let holds = |test: fn(&TileOp) -> bool| {
        unit.function.nested().any(&mut |inst| matches!(&inst.op, Op::Tile(op) if test(op)))
    };
    let by_warps = unit.kernel.kind == KernelKind::Items && holds(|op| matches!(op, TileOp::StoreFragment { .. }));
    if by_warps && holds(|op| matches!(op, TileOp::Store { .. })) {
        return Err(Diagnostic::error(
            unit.function.span,
            "this kernel stores both a warp's Tensors and a block's Tiles",
        )
        .with_help("store Tiles in a kernel of `dispatchTile`"));
    }
    let plain = if by_warps { Runner::FirstLane } else { Runner::Alone };
    let lanes = if by_warps { WARP_SIZE } else { 1 };
    let Some(launch) = unit.geometry().filter(|launch| launch.group[0].is_multiple_of(lanes)) else { return Ok(plain) };
    if !only_tiles_change(unit, tensors) {
        return Ok(plain);
    }
    // With no effect but its stores of tiles, a warp does exactly what its first lane does.
    let [x, y, z] = launch.items;
    let grid = Geometry::of_groups([x.div_ceil(lanes), y, z], [1; 3]);
    unit.function.edit_body(|function, body| {
        record_blame(function, body);
        let mut builder = Builder::new(function, function.span.into());
        let blocks = [Axis::X, Axis::Y, Axis::Z].map(|axis| builder.id(IdKind::Group, axis));
        let mut prologue = builder.insts;
        replace_ids(function, body, &mut |builder, kind, axis| {
            let block = blocks[axis as usize];
            let item =
                if axis == Axis::X && by_warps { builder.binary_by(BinaryOp::Mul, block, lanes.into()) } else { block };
            let size = launch.group[axis as usize];
            Some(match kind {
                IdKind::Global => item,
                IdKind::Local => builder.binary_by(BinaryOp::Rem, item, size.into()),
                IdKind::Group => builder.binary_by(BinaryOp::Div, item, size.into()),
                IdKind::GlobalSize => builder.constant(launch.items[axis as usize] as i32),
                IdKind::LocalSize => builder.constant(size as i32),
                IdKind::Groups => builder.constant(launch.groups()[axis as usize] as i32),
            })
        });
        prologue.append(&mut body.insts);
        body.insts = prologue;
    });
    (unit.kernel.geometry, unit.kernel.kind) = (Some(grid), KernelKind::Tiles);
    unit.simplify();
    Ok(Runner::Team)
}

/// Whether the scalar code can be repeated by many threads, or by none, and never reads what a tile wrote.
fn only_tiles_change(unit: &Unit, tensors: &Tensors) -> bool {
    let (numbers, mut written) = (unit.numbers(), Vec::new());
    unit.function
        .nested()
        .walk(&mut |inst| written.extend(if let Op::Tile(op) = &inst.op { op.writes() } else { None }));
    let is_private = |pointer| matches!(unit.function.type_of(pointer), Type::Ptr { space: Space::Private, .. });
    !unit.function.nested().any(&mut |inst| match inst.op {
        Op::Tile(_) => false,
        Op::Gpu(GpuOp::Load { base, .. } | GpuOp::Store { base, .. }) if is_private(base) => false,
        Op::Gpu(GpuOp::Load { base, .. }) => {
            let root = numbers.address(base).map_or(base, |address| address.root);
            written.iter().any(|&buffer| tensors.may_alias(root, buffer))
        }
        ref op => matches!(effect(op), Effect::Stores | Effect::Any),
    })
}

/// Makes the kernel's ids those of the returned groups. With `resident`, that many groups take all the blocks in turn.
pub(super) fn assign_to_groups(unit: &mut Unit, threads: u32, resident: Option<u32>) -> [u32; 3] {
    let grid = unit.geometry().unwrap_or(Geometry::of_groups([1; 3], [1; 3]));
    let (blocks, most) = (grid.item_count(), i32::MAX as u32 / threads);
    // A kernel counts its threads in an `int`, so a very long row of blocks is taken in turns too.
    let groups = resident.or((grid.items[0] > most).then_some(most));
    let Some(groups) = groups.filter(|_| blocks > 0).map(|groups| blocks.min(groups.into()) as u32) else {
        return grid.items;
    };
    unit.function.edit_body(|function, body| take_in_turns(function, body, grid, groups));
    [groups, 1, 1]
}

fn take_in_turns(function: &mut Function, body: &mut Region, grid: Geometry, groups: u32) {
    let ([x, y, z], blocks) = (grid.items, grid.item_count());
    let band = 1 << x.trailing_zeros().min(BAND.ilog2());
    let mut builder = Builder::new(function, function.span.into());
    let counter = if blocks + u64::from(groups) > i32::MAX as u64 { Scalar::Long } else { Scalar::Int };
    let first = builder.id(IdKind::Group, Axis::X);
    let first = builder.convert(first, counter);
    let (end, step) = (builder.constant_like(first, blocks as i64), builder.constant_like(first, groups.into()));
    builder.count("block", [first, end, step], |builder, block| {
        let place = digits(builder, block, [band, y, x / band, z]).map(|digit| builder.convert(digit, Scalar::Int));
        let ids: [Value; 3] = [scale_and_add(builder, place[2], band, place[0]), place[1], place[3]];
        rewrite_region(builder.function, body, &mut |builder, inst| match (&inst.op, inst.result) {
            (&Op::Gpu(GpuOp::Id { axis, .. }), Some(id)) => define_as(builder, id, ids[axis as usize]),
            _ => builder.insts.push(inst),
        });
        builder.insts.append(&mut body.insts);
    });
    if let Some(Inst { op: Op::Core(CoreOp::For { label, body, .. }), .. }) = builder.insts.last_mut() {
        body.walk_mut(&mut |inst| {
            if let Op::Java(JavaOp::Return { .. }) = inst.op {
                inst.op = CoreOp::Continue { label: *label }.into();
            }
        });
    }
    body.insts = builder.insts;
}
