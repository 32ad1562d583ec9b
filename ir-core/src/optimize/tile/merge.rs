//! Merges neighbouring blocks into one with larger tiles.
//!
//! If a block reads and writes rows `64 * BIDX()` onwards, and nothing else in it depends on `BIDX()`, two neighbours
//! together are the same program on tiles of 128 rows. A tile that does not move with the block is then shared.
//! If blocks lie further apart than their tiles are long, the merged tile has gaps in memory.

use super::plan::{Pitch, Tiles};
use super::products;
use super::shape::{Place, Shape, Shapes};
use super::spread::Pipeline;
use super::tensors::Tensors;
use super::variables::{Graph, copy};
use crate::analysis::{Dependence, Effect, Ids, effect};
use crate::ir::{Axis, BinaryOp, Function, Geometry, GpuOp, IdKind, Inst, Op, TileOp, Type, Value, Window};
use crate::optimize::Level;
use crate::optimize::mapping::ids::replace_ids;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashSet;

/// The most that merging makes of a tile, in bits: without products, if that widens narrow rows, with products on a
/// CPU and on a GPU, and with `wgmma`.
const PLAIN_BITS: u8 = 11;
const WIDENED_BITS: u8 = 13;
const CPU_PRODUCT_BITS: u8 = 12;
const PRODUCT_BITS: u8 = 14;
const PIPELINED_BITS: u8 = 15;
/// Rows shorter than this waste a GPU's bandwidth, unless they follow one another.
const WIDE_ROW_BITS: u8 = 6;
const MAX_FACTOR_BITS: u8 = 8;
/// Offsets within a merged tile then fit an `int`.
const MAX_DISTANCE_BITS: u8 = 30 - MAX_FACTOR_BITS;

/// One axis of one tile.
type TileAxis = (Place, usize);

/// The origin of a window that moves with the block, by `1 << distance` from one to the next.
#[derive(Clone, Copy)]
struct Origin {
    value: Value,
    distance: u8,
    leaves_gaps: bool,
}

/// How a kernel's tiles grow when blocks merge along one axis of the grid.
#[derive(Default)]
struct Stretch {
    axes: HashSet<TileAxis>,
    origins: Vec<Origin>,
    /// The most that may merge, in bits.
    most: u8,
}

pub(super) fn merge_blocks<'a, 'm: 'a>(unit: &mut Unit<'m>, tensors: &'a Tensors, shapes: Shapes) -> Tiles<'a> {
    let tiles = Tiles::new(unit, tensors, shapes);
    let Some(Geometry { items: mut grid, .. }) = unit.geometry().filter(|_| unit.options.level == Level::Full) else {
        return tiles;
    };
    let dependence = Dependence::of(unit.function, unit.function.nested(), &tiles.numbers);
    let mut stretches = [Axis::X, Axis::Y].map(|axis| {
        let ties =
            Ties { function: unit.function, tiles: &tiles, dependence: &dependence, axis, blocks: grid[axis as usize] };
        ties.stretch().unwrap_or_default()
    });
    if !stretches[0].axes.is_disjoint(&stretches[1].axes) {
        stretches[1] = Stretch::default();
    }
    let factors = choose(unit.function, &tiles, &stretches, grid);
    if factors == [0; 2] {
        return tiles;
    }
    let shapes =
        tiles.shapes.0.iter().map(|(&place, shape)| (place, stretched(place, shape, &stretches, factors))).collect();
    unit.function.edit_body(|function, body| {
        replace_ids(function, body, &mut |builder, kind, axis| {
            let (bits, merged) = (*factors.get(axis as usize)?, builder.id(kind, axis));
            Some(builder.binary_by(BinaryOp::Mul, merged, 1 << bits))
        });
    });
    (0..2).for_each(|axis| grid[axis] = grid[axis].div_ceil(1 << factors[axis]));
    unit.kernel.geometry = Some(Geometry::of_groups(grid, [1; 3]));
    unit.remarks.applied(
        unit.function.span,
        format!("merged {}x{} neighbouring blocks into one", 1 << factors[0], 1 << factors[1]),
    );
    let mut merged = Tiles::new(unit, tensors, Shapes(shapes));
    for (stretch, pieces) in stretches.iter().zip(factors) {
        let pitch = |origin: &Origin| (origin.value, Pitch { pieces, distance: origin.distance });
        merged.pitches.extend(stretch.origins.iter().filter(|_| pieces > 0).map(pitch));
    }
    merged
}

fn stretched(place: Place, shape: &Shape, stretches: &[Stretch; 2], factors: [u8; 2]) -> Shape {
    let growth = |axis| {
        (0..2).filter(|&along| stretches[along].axes.contains(&(place, axis))).map(|along| factors[along]).sum::<u8>()
    };
    Shape(shape.0.iter().enumerate().map(|(axis, bits)| bits + growth(axis)).collect())
}

/// The cheapest merge. A multiprocessor takes its blocks one after another. A product of m by n costs `m * n` for the
/// arithmetic and `64 * (m + n)` for its factors; other work costs its size and a block's start.
fn choose(function: &Function, tiles: &Tiles, stretches: &[Stretch; 2], grid: [u32; 3]) -> [u8; 2] {
    let products = products::find(function, tiles);
    let mapped = products.iter().find(|product| product.maps().is_some());
    let (mut product, mut accesses) = (mapped.map(|product| Place::from(product.sums)), Vec::new());
    function.walk(&mut |inst| match (&inst.op, inst.result) {
        (Op::Tile(TileOp::Mma { .. }), result) => product = product.or(result.map(Place::from)),
        (&Op::Tile(TileOp::Read { window }), Some(tile)) | (&Op::Tile(TileOp::Write { window, tile }), _) => {
            accesses.push((Place::from(tile), tiles.numbers.integer_value(window.stride).unwrap_or(i64::MAX)));
        }
        _ => {}
    });
    if !tiles.device.is_gpu && product.is_none() {
        return [0; 2];
    }
    let cost = |factors: [u8; 2]| {
        let shape_of = |place| stretched(place, &tiles.shapes.get(place), stretches, factors);
        let has_gaps = |origin: &Value| {
            let mut moving = (0..2).filter(|&along| factors[along] > 0).flat_map(|along| &stretches[along].origins);
            moving.any(|moving| moving.value == *origin && moving.leaves_gaps)
        };
        let is_pipelined = mapped.is_some_and(|product| {
            Pipeline::takes(&shape_of(product.sums.into()))
                && !product.factors.iter().flat_map(|factor| &factor.origin).any(has_gaps)
        });
        let limit = match product {
            None => WIDENED_BITS,
            Some(_) if is_pipelined => PIPELINED_BITS,
            Some(_) if tiles.device.is_gpu => PRODUCT_BITS,
            Some(_) => CPU_PRODUCT_BITS,
        };
        let (mut largest, mut in_variables) = (0, 0u64);
        for (&place, shape) in &tiles.shapes.0 {
            let bits = shape_of(place).bits();
            (bits <= limit.max(shape.bits())).then_some(())?;
            largest = largest.max(bits);
            in_variables += if matches!(place, Place::Var(_)) { 1 << bits } else { 0 };
        }
        // Variables share the registers that the largest tile would have had.
        (in_variables <= 5 << (limit - 2) || factors == [0; 2]).then_some(())?;
        let narrowness = |&(place, stride): &(Place, i64)| {
            let bits = shape_of(place).column_bits();
            if stride > 1 << bits { (1u32 << WIDE_ROW_BITS.saturating_sub(bits)) - 1 } else { 0 }
        };
        let (flaws, block) = match product.map(shape_of) {
            // Wide sums are slightly better than tall ones: `wgmma` reads `b` once for every 64 rows.
            Some(sums) => (
                (u32::from(mapped.is_some() && !is_pipelined), 0),
                (1 << sums.bits()) + 65 * u64::from(sums.extent(0)) + 64 * u64::from(sums.extent(1)),
            ),
            None => ((accesses.iter().map(narrowness).sum(), largest.saturating_sub(PLAIN_BITS)), (1 << largest) + 512),
        };
        let merged = [grid[0].div_ceil(1 << factors[0]), grid[1].div_ceil(1 << factors[1]), grid[2]];
        let turns = Geometry::of_groups(merged, [1; 3]).item_count().div_ceil(tiles.device.compute_units.max(1).into());
        Some((flaws, turns.saturating_mul(block), factors))
    };
    let choices = (0..=stretches[0].most).flat_map(|x| (0..=stretches[1].most).map(move |y| [x, y]));
    choices.filter_map(cost).min().map_or([0; 2], |best| best.2)
}

/// Works out which axes of tiles move with the block's id along `axis`.
struct Ties<'a> {
    function: &'a Function,
    tiles: &'a Tiles<'a>,
    dependence: &'a Dependence,
    axis: Axis,
    blocks: u32,
}

#[derive(Default)]
struct Found {
    /// Axes that must stretch together.
    ties: Graph<TileAxis>,
    moving: Vec<TileAxis>,
    origins: Vec<Origin>,
    fixed: Vec<TileAxis>,
    /// Whether a block past the end of the grid would write inside a tensor.
    surplus_writes: bool,
}

impl Ties<'_> {
    fn stretch(&self) -> Option<Stretch> {
        let (mut found, mut can_merge) = (Found::default(), true);
        self.function.walk(&mut |inst| can_merge = can_merge && self.inst(inst, &mut found).is_some());
        let axes = found.ties.reach(found.moving);
        let is_twice = |&(place, axis): &TileAxis| (0..axis).any(|other| axes.contains(&(place, other)));
        (can_merge
            && !axes.is_empty()
            && !found.fixed.iter().any(|axis| axes.contains(axis))
            && !axes.iter().any(is_twice))
        .then_some(())?;
        let most = if found.surplus_writes { self.blocks.trailing_zeros() } else { u32::MAX };
        Some(Stretch { axes, origins: found.origins, most: most.min(MAX_FACTOR_BITS.into()) as u8 })
    }

    /// `None` if the instruction forbids merging.
    fn inst(&self, inst: &Inst, found: &mut Found) -> Option<()> {
        if let Some([to, from]) = copy(self.function, inst) {
            (0..self.tiles.shapes.get(to).rank()).for_each(|axis| found.ties.join((to, axis), (from, axis)));
            return Some(());
        }
        let mut scalars = inst.op.operands();
        scalars.extend(inst.op.regions().into_iter().filter_map(|region| region.result));
        match inst.op {
            Op::Tile(TileOp::Axes { .. }) => return Some(()),
            Op::Tile(TileOp::Read { window }) => return self.window(window, inst.result?, false, found),
            Op::Tile(TileOp::Write { window, tile }) => return self.window(window, tile, true, found),
            Op::Tile(ref op) => self.tie(op, inst.result?, found),
            ref op if effect(op) == Effect::None => return Some(()),
            _ => {}
        }
        scalars.retain(|&mut value| !matches!(self.function.type_of(value), Type::Tile | Type::Axes));
        (!scalars.into_iter().any(|value| self.moves(value))).then_some(())
    }

    fn tie(&self, op: &TileOp, result: Value, found: &mut Found) {
        let shape_of = |tile: Value| self.tiles.shapes.get(tile);
        let (shape, at) = (shape_of(result), |tile: Value, axis: usize| (Place::from(tile), axis));
        match *op {
            TileOp::Range { .. } => found.fixed.push(at(result, 0)),
            TileOp::Combine { lhs, rhs, .. } => {
                for (side, axis) in
                    [lhs, rhs].into_iter().flat_map(|side| (0..shape_of(side).rank()).map(move |axis| (side, axis)))
                {
                    match shape_of(side).0[axis] == shape.0[axis] {
                        true => found.ties.join(at(result, axis), at(side, axis)),
                        false => found.fixed.push(at(side, axis)),
                    }
                }
            }
            TileOp::Reduce { tile, axis, .. } => {
                (0..shape.rank()).for_each(|axis| found.ties.join(at(result, axis), at(tile, axis)));
                found.fixed.push(at(tile, self.tiles.definitions.axes(axis)[0]));
            }
            TileOp::Permute { tile, order } => {
                let order = self.tiles.definitions.axes(order);
                order.into_iter().enumerate().for_each(|(axis, old)| found.ties.join(at(result, axis), at(tile, old)));
            }
            TileOp::Reshape { tile, .. } => {
                // An axis survives if it keeps its bits of the index.
                for (one, other) in [(result, tile), (tile, result)] {
                    for axis in 0..shape_of(one).rank() {
                        let field = shape_of(one).field(axis);
                        match (0..shape_of(other).rank())
                            .find(|&twin| !field.is_empty() && shape_of(other).field(twin) == field)
                        {
                            Some(twin) => found.ties.join(at(one, axis), at(other, twin)),
                            None => found.fixed.push(at(one, axis)),
                        }
                    }
                }
            }
            TileOp::Mma { a, b, sums } => {
                for (axis, factor) in [a, b].into_iter().enumerate() {
                    found.ties.join(at(result, axis), at(factor, axis));
                    found.ties.join(at(result, axis), at(sums, axis));
                    found.fixed.push(at(factor, 1 - axis));
                }
            }
            _ => {}
        }
    }

    /// An origin must stay put, or move by a power of two from one block to the next, and by no less than the tile.
    fn window(&self, window: Window, tile: Value, writes: bool, found: &mut Found) -> Option<()> {
        let (shape, numbers) = (self.tiles.shapes.get(tile), &self.tiles.numbers);
        (!self.moves(window.stride) && !self.moves(window.tensor)).then_some(())?;
        let mut surplus_is_outside = false;
        for (axis, &origin) in [window.row, window.column][2 - shape.rank()..].iter().enumerate() {
            if !self.moves(origin) {
                found.fixed.push((tile.into(), axis));
                continue;
            }
            let form = numbers.form(origin);
            let [(id, factor)] = form.filtered(|atom, _| self.moves(atom)).terms[..] else { return None };
            let is_id = *self.tiles.definitions.op(id)? == GpuOp::Id { kind: IdKind::Group, axis: self.axis }.into();
            let distance = factor.trailing_zeros() as u8;
            (is_id && factor.count_ones() == 1 && (shape.0[axis]..=MAX_DISTANCE_BITS).contains(&distance))
                .then_some(())?;
            found.origins.push(Origin { value: origin, distance, leaves_gaps: distance > shape.0[axis] });
            found.moving.push((tile.into(), axis));
            let end = numbers.range_of(&form.filtered(|atom, _| atom != id)).low
                + i128::from(factor) * i128::from(self.blocks);
            let length =
                self.tiles.tensors.get(self.function, window.tensor)?.known_length().filter(|_| shape.rank() == 1);
            let bound = window.bounds.map(|bounds| numbers.range(bounds[axis]).high).or(length.map(i128::from));
            surplus_is_outside |= bound.is_some_and(|bound| bound <= end);
        }
        found.surplus_writes |= writes && !surplus_is_outside;
        Some(())
    }

    fn moves(&self, value: Value) -> bool {
        self.dependence.value(value).meets(Ids::group(self.axis))
    }
}
