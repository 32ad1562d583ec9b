//! Lowers the `tile` dialect to the `gpu` dialect, once shapes are known.
//!
//! Both of HAT's APIs become one kind of program, in which a *block* reads, combines and writes whole tiles. On a GPU,
//! neighbouring blocks merge into larger ones, and each is spread over a *team* of threads. On a CPU one thread runs it
//! unless its tiles are too large for that.

mod blocks;
mod definitions;
mod fragments;
mod layout;
mod merge;
mod plan;
mod products;
mod regrid;
mod resolve;
mod rewrite;
mod shape;
mod spread;
mod tensors;
mod variables;
mod warps;

use self::blocks::Runner;
use self::plan::{Plan, Tiles};
use self::rewrite::Outcome;
use self::shape::Shapes;
use self::spread::{Crew, Pipeline, spread};
use self::tensors::Tensors;
use super::Level;
use super::unit::Unit;
use crate::ir::{AddedParam, FuncId, Geometry, Module, Op, Scalar, Space, TileOp, Type};
use crate::limits::MAX_PRIVATE_BYTES;
use crate::lower::structure;
use alloc::format;
use alloc::vec::Vec;

/// Whether `kernel`, or anything that it calls, works on tiles.
pub(crate) fn uses_tiles(module: &Module, kernel: FuncId) -> bool {
    let has_tiles = |id| module.functions[id].nested().any(&mut |inst| matches!(inst.op, Op::Tile(_)));
    module.reached_from([kernel].into()).into_iter().any(has_tiles)
}

pub(super) fn lower(unit: &mut Unit) -> Outcome {
    // The launch may have settled a loop's other conditions, and left one that counts.
    structure(unit.function);
    unit.simplify();
    let facts = unit.kernel.facts.clone();
    let tensors = Tensors::new(unit.layouts, unit.function, facts.as_ref());
    let runner = blocks::choose_runner(unit, &tensors)?;
    fragments::complete_loads(unit.function);
    variables::separate(unit.function)?;
    let mut shapes = resolve::resolve(unit.function, &tensors)?;
    fragments::remove_assignments(unit.function, &mut shapes)?;
    unit.simplify();
    variables::forward(unit.function, &mut shapes)?;
    if runner == Runner::Team && unit.options.level == Level::Full {
        regrid::regrid(unit);
    }

    let suits_one_thread = |unit: &mut Unit| {
        on_single_threads(unit, &tensors, shapes.clone(), runner)?;
        Ok(allocated(unit, Space::Private) <= MAX_PRIVATE_BYTES)
    };
    let is_spread = match runner {
        Runner::Team if !unit.device.is_gpu && attempt(unit, suits_one_thread)? => true,
        Runner::Team => attempt(unit, |unit| on_teams(unit, &tensors, shapes.clone()))?,
        Runner::FirstLane => attempt(unit, |unit| on_warps(unit, &tensors, shapes.clone()))?,
        Runner::Alone => false,
    };
    if !is_spread {
        on_single_threads(unit, &tensors, shapes, runner)?;
    }
    unit.simplify();
    Ok(())
}

/// Gives each block, or each warp's Tensors, to one thread.
fn on_single_threads(unit: &mut Unit, tensors: &Tensors, shapes: Shapes, runner: Runner) -> Outcome {
    if unit.device.is_gpu {
        let message = "one thread works on each tile: threads can share tiles only if they take one path, the tiles \
                       fit local memory, and (but for Tensors on CUDA) the kernel has no other effects";
        unit.remarks.declined(unit.function.span, message);
    }
    let tiles = if runner == Runner::Team && !unit.device.is_gpu {
        fragments::bound_windows(unit, tensors, &shapes)?;
        merge::merge_blocks(unit, tensors, shapes)
    } else {
        Tiles::new(unit, tensors, shapes)
    };
    let plan = Plan::new(unit.function, &tiles, 0, &[]);
    let crew = if runner == Runner::FirstLane { Crew::FirstLane } else { Crew::Alone };
    spread(unit.function, &tiles, &plan, crew, 0)?;
    Ok(())
}

/// Undoes `change` if it gives up.
fn attempt(unit: &mut Unit, change: impl FnOnce(&mut Unit) -> Outcome<bool>) -> Outcome<bool> {
    let before = (unit.function.clone(), unit.kernel.clone(), unit.remarks.list.clone());
    let is_done = change(unit)?;
    if !is_done {
        (*unit.function, *unit.kernel, *unit.remarks.list) = before;
    }
    Ok(is_done)
}

/// Spreads each Tensor over the lanes of its warp, which also have work of their own.
fn on_warps(unit: &mut Unit, tensors: &Tensors, shapes: Shapes) -> Outcome<bool> {
    let Some(warps) = warps::separate_lanes(unit).filter(|_| warps::lanes_agree(unit)) else { return Ok(false) };
    let tiles = Tiles::new(unit, tensors, shapes);
    let plan = Plan::new(unit.function, &tiles, layout::LANE_BITS, &[]);
    explain(unit, &tiles, &plan, None);
    let room = u64::from(unit.device.local_memory).saturating_sub(allocated(unit, Space::Local)) as u32;
    spread(unit.function, &tiles, &plan, Crew::Warp { warps }, room)
}

/// Gives each block a group of threads.
fn on_teams(unit: &mut Unit, tensors: &Tensors, shapes: Shapes) -> Outcome<bool> {
    fragments::bound_windows(unit, tensors, &shapes)?;
    let tiles = merge::merge_blocks(unit, tensors, shapes);
    let blocks = unit.geometry().map_or(1, |grid| grid.item_count());
    let finds_products = unit.options.level == Level::Full && tiles.thread_bits(unit.function) > 0;
    let products = if finds_products { products::find(unit.function, &tiles) } else { Vec::new() };
    let pipeline = Pipeline::new(&products, &tiles, blocks, &mut |map| {
        unit.kernel.added.push(AddedParam::TensorMap { map });
        let name = unit.function.values[unit.function.params[map.argument as usize]].name.clone().unwrap_or_default();
        unit.function.new_param(&format!("{name}Map"), Type::Ptr { space: Space::Global, pointee: Scalar::Byte.into() })
    });
    let pipelined: Vec<_> =
        pipeline.iter().flat_map(|pipeline| &pipeline.products).map(|(product, _)| product.sums).collect();
    let thread_bits =
        pipeline.as_ref().map_or_else(|| tiles.thread_bits(unit.function), |pipeline| pipeline.thread_bits);
    let plan = Plan { products, ..Plan::new(unit.function, &tiles, thread_bits, &pipelined) };
    explain(unit, &tiles, &plan, pipeline.as_ref());

    let threads = pipeline.as_ref().map_or(1 << thread_bits, Pipeline::threads);
    let resident = pipeline.as_ref().map(|pipeline| pipeline.residents * unit.device.compute_units);
    unit.kernel.geometry =
        Some(Geometry::of_groups(blocks::assign_to_groups(unit, threads, resident), [threads, 1, 1]));
    unit.kernel.has_barrier = true;
    spread(
        unit.function,
        &tiles,
        &plan,
        pipeline.as_ref().map_or(Crew::Group, Crew::Consumers),
        unit.device.local_memory,
    )
}

/// The bytes of `space` that the kernel's allocations take at most.
fn allocated(unit: &Unit, space: Space) -> u64 {
    let all = unit.function.allocations().into_iter().filter(|it| it.space == space);
    all.map(|it| it.bytes(unit.layouts).saturating_add(it.align.into())).fold(0, u64::saturating_add)
}

/// Says how each product runs.
fn explain(unit: &mut Unit, tiles: &Tiles, plan: &Plan, pipeline: Option<&Pipeline>) {
    unit.remarks.applied(unit.function.span, format!("{} threads share each block's tiles", 1 << plan.thread_bits));
    unit.function.walk(&mut |inst| {
        let Op::Tile(TileOp::Mma { a, b, .. }) = inst.op else { return };
        let product = plan.products.iter().find(|product| product.tiles == [a, b]);
        let pipeline = pipeline.filter(|pipeline| product.is_some_and(|product| pipeline.runs(product)));
        let means = match (pipeline, plan.tensor_core_input(tiles, a, b)) {
            (Some(_), _) => "wgmma",
            (None, Some(Scalar::F16)) => "mma.sync on F16",
            (None, Some(_)) => "mma.sync on TF32",
            (None, None) if tiles.device.cuda_arch.is_none() => "plain arithmetic",
            (None, None) => "no tensor cores, which need sm_80, 16x8x16 or more, and F16 factors or `--float fast`",
        };
        let feed = match pipeline {
            Some(pipeline) => format!("the copy engine fills a ring of {} stages", pipeline.stages),
            None if product.is_some() => "each slice is fetched while the last is multiplied".into(),
            None => "the factors pass through local memory".into(),
        };
        unit.remarks.applied(inst.loc.span, format!("{means}; {feed}"));
    });
}
