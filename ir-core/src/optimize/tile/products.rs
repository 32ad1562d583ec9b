//! Finds the loops that only add up products of consecutive slices of two F16 matrices. Such a loop is one deep
//! product, which Hopper's pipeline may slice as it likes.

use super::plan::Tiles;
use crate::analysis::{Effect, effect};
use crate::ir::{CoreOp, Function, Inst, Label, Loc, Op, Scalar, TensorMap, TileOp, Value, Var, Window};
use alloc::vec::Vec;
use hashbrown::HashSet;

pub(super) struct Product {
    pub label: Label,
    /// Of its `mma`.
    pub loc: Loc,
    pub sums: Var,
    pub depth: u32,
    pub factors: [Factor; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Factor {
    /// It ends where the loop does, so a last slice that is too deep is filled with zeros.
    pub map: TensorMap,
    /// Whether rows in memory run across the depth, not along it.
    pub across: bool,
    /// Where it starts on the axis that is not the depth.
    pub origin: Value,
    pub depth_start: i32,
}

/// A counted loop with a known number of trips.
struct Loop {
    index: Value,
    start: i64,
    step: i64,
    trips: i64,
    /// The values that its body defines, and those of them that change from trip to trip.
    inside: HashSet<Value>,
    varying: HashSet<Value>,
}

pub(super) fn find(function: &Function, tiles: &Tiles) -> Vec<Product> {
    let mut products = Vec::new();
    if tiles.device.cuda_arch == Some(90) {
        function.walk(&mut |inst| products.extend(product(function, tiles, inst)));
    }
    products
}

fn product(function: &Function, tiles: &Tiles, inst: &Inst) -> Option<Product> {
    let Op::Core(CoreOp::For { label, index, start, step, ref body, .. }) = inst.op else { return None };
    let trips = tiles.numbers.constant_trips(&inst.op).filter(|&trips| trips > 0)?;
    let (start, step) = (tiles.numbers.integer_value(start)?, tiles.numbers.integer_value(step)?);
    let mut counted = Loop { index: index.0, start, step, trips, inside: HashSet::new(), varying: [index.0].into() };
    let mut writes = Vec::new();
    for inst in &body.insts {
        match inst.op {
            Op::Core(CoreOp::Write { var, value }) => writes.push((var, value)),
            Op::Tile(TileOp::Write { .. }) => return None,
            Op::Tile(_) | Op::Core(CoreOp::Read { .. }) => {}
            ref op => (effect(op) == Effect::None).then_some(())?,
        }
        let varies = inst.op.operands().iter().any(|operand| counted.varying.contains(operand));
        counted.inside.extend(inst.result);
        counted.varying.extend(inst.result.filter(|_| varies));
    }
    let [(var, result)] = writes[..] else { return None };
    let &TileOp::Mma { a, b, sums } = tiles.definitions.tile_op(result)? else { return None };
    (counted.inside.contains(&sums) && *tiles.definitions.op(sums)? == CoreOp::Read { var }.into()).then_some(())?;
    let depth = u32::try_from(trips.checked_mul(tiles.shapes.get(a).extent(1).into())?).ok()?;
    let factors = [counted.factor(function, tiles, a, false, depth)?, counted.factor(function, tiles, b, true, depth)?];
    Some(Product { label, loc: tiles.definitions.loc(result)?, sums: var, depth, factors })
}

impl Loop {
    /// `across` says whether the depth is the first axis of `tile`.
    fn factor(
        &self,
        function: &Function,
        tiles: &Tiles,
        mut tile: Value,
        mut across: bool,
        depth: u32,
    ) -> Option<Factor> {
        let Window { tensor, row, column, stride, bounds } = loop {
            match *tiles.definitions.tile_op(tile).filter(|_| self.inside.contains(&tile))? {
                TileOp::Permute { tile: source, order } => {
                    across ^= tiles.definitions.axes(order)[0] == 1;
                    tile = source;
                }
                TileOp::Read { window } => break window,
                _ => return None,
            }
        };
        let (moving, origin) = if across { (row, column) } else { (column, row) };
        let form = tiles.numbers.form(moving);
        let [(_, factor)] = form.terms[..] else { return None };
        let is_consecutive = form.factor(self.index).checked_mul(self.step)? == i64::from(depth) / self.trips;
        (is_consecutive && !self.varying.contains(&origin)).then_some(())?;
        let extent = |value: i64| u32::try_from(value).ok().filter(|&value| value <= TensorMap::MAX_EXTENT);
        let depth_start = extent(form.constant.checked_add(factor.checked_mul(self.start)?)?)?;
        let depth_end = extent(i64::from(depth_start) + i64::from(depth))?;

        let known = |value| extent(tiles.numbers.integer_value(value)?).filter(|&value| value > 0);
        let mut bounds = [known(bounds?[0])?, known(bounds?[1])?];
        bounds[usize::from(!across)] = bounds[usize::from(!across)].min(depth_end);
        // The copy engine wants every row of a box at a multiple of 16 bytes.
        let is_aligned = tiles.trailing_zeros(stride) >= 3
            && if across { tiles.trailing_zeros(column) >= 3 } else { depth_start % 8 == 0 };
        let matrix = tiles
            .tensors
            .get(function, tensor)
            .filter(|matrix| matrix.element == Scalar::F16 && matrix.is_aligned())?;
        let [rows, columns] = bounds;
        let map =
            TensorMap { argument: matrix.argument?, offset: matrix.offset(), rows, columns, stride: known(stride)? };
        (is_aligned && !tiles.is_written(tensor)).then_some(Factor {
            map,
            across,
            origin,
            depth_start: depth_start as i32,
        })
    }
}
