//! Finds the loops that only add up products of consecutive slices of matrices. Each variable of such a loop is one
//! deep product, which may run by itself, be sliced in any way and be fetched ahead.

use super::layout::vector_bits;
use super::plan::Tiles;
use super::rewrite::define_as;
use super::variables::is_tile;
use crate::analysis::{Effect, effect};
use crate::ir::{Builder, CoreOp, Function, Inst, Label, Loc, Op, Scalar, TensorMap, TileOp, Value, Var, Window};
use alloc::vec::Vec;
use hashbrown::HashSet;

#[derive(Clone)]
pub(super) struct Product {
    pub label: Label,
    /// The place and the factors of its `mma`.
    pub loc: Loc,
    pub tiles: [Value; 2],
    pub sums: Var,
    pub depth: u32,
    pub factors: [Factor; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Factor {
    tensor: Value,
    pub element: Scalar,
    /// Unless slices divide the depth, the matrix ends where the loop does, which fills the last slice with zeros.
    bounds: [u32; 2],
    stride: u32,
    /// Whether rows in memory run across the depth, not along it.
    pub across: bool,
    /// The row and the column at which it starts.
    pub origin: [Value; 2],
    /// The bits of the widest vector that is aligned, and lies wholly inside the matrix or wholly outside.
    pub alignment: u8,
    /// The matrix, if Hopper's copy engine can read it.
    pub map: Option<TensorMap>,
}

/// A counted loop with a known number of trips.
struct Loop {
    label: Label,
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
    function.walk(&mut |inst| products.extend(in_loop(function, tiles, inst).into_iter().flatten()));
    products
}

/// Appends the arithmetic of the first trip of a product's loop, which defines the factors' origins.
pub(super) fn enter(builder: &mut Builder, inst: Inst) {
    if let Op::Core(CoreOp::For { index, start, body, .. }) = inst.op {
        define_as(builder, index.0, start);
        let is_arithmetic = |inst: &Inst| {
            effect(&inst.op) == Effect::None
                || matches!(inst.op, Op::Core(CoreOp::Read { var }) if !is_tile(builder.function, var))
        };
        let arithmetic: Vec<_> = body.insts.into_iter().filter(is_arithmetic).collect();
        builder.insts.extend(arithmetic);
    }
}

impl Product {
    /// No slice is deeper than this.
    pub(super) const SLICE_BITS: u8 = 6;

    pub(super) fn is(&self, other: &Product) -> bool {
        (self.label, self.sums) == (other.label, other.sums)
    }

    pub(super) fn maps(&self) -> Option<[TensorMap; 2]> {
        Some([self.factors[0].map?, self.factors[1].map?])
    }
}

impl Factor {
    /// Where its first slice lies.
    pub(super) fn window(&self, builder: &mut Builder) -> Window {
        let [rows, columns, stride] =
            [self.bounds[0], self.bounds[1], self.stride].map(|number| builder.constant(i64::from(number)));
        let [row, column] = self.origin;
        Window { tensor: self.tensor, row, column, stride, bounds: Some([rows, columns]) }
    }
}

fn in_loop(function: &Function, tiles: &Tiles, inst: &Inst) -> Option<Vec<Product>> {
    let Op::Core(CoreOp::For { label, index, start, step, ref body, .. }) = inst.op else { return None };
    let trips = tiles.numbers.constant_trips(&inst.op).filter(|&trips| trips > 0)?;
    let (start, step) = (tiles.numbers.integer_value(start)?, tiles.numbers.integer_value(step)?);
    let mut counted =
        Loop { label, index: index.0, start, step, trips, inside: HashSet::new(), varying: [index.0].into() };
    let mut writes = Vec::new();
    for inst in &body.insts {
        match inst.op {
            Op::Core(CoreOp::Write { var, value }) if writes.iter().all(|&(other, _)| other != var) => {
                writes.push((var, value))
            }
            Op::Tile(TileOp::Write { .. }) => return None,
            Op::Tile(_) | Op::Core(CoreOp::Read { .. }) => {}
            ref op => (effect(op) == Effect::None).then_some(())?,
        }
        let varies = inst.op.operands().iter().any(|operand| counted.varying.contains(operand));
        counted.inside.extend(inst.result);
        counted.varying.extend(inst.result.filter(|_| varies));
    }
    writes.into_iter().map(|(var, result)| counted.product(function, tiles, var, result)).collect()
}

impl Loop {
    /// The product that writing `result` to `var` adds up.
    fn product(&self, function: &Function, tiles: &Tiles, var: Var, result: Value) -> Option<Product> {
        let &TileOp::Mma { a, b, sums } = tiles.definitions.tile_op(result)? else { return None };
        (self.inside.contains(&sums) && *tiles.definitions.op(sums)? == CoreOp::Read { var }.into()).then_some(())?;
        let depth = u32::try_from(self.trips.checked_mul(tiles.shapes.get(a).extent(1).into())?).ok()?;
        let factors = [self.factor(function, tiles, a, false, depth)?, self.factor(function, tiles, b, true, depth)?];
        Some(Product {
            label: self.label,
            loc: tiles.definitions.loc(result)?,
            tiles: [a, b],
            sums: var,
            depth,
            factors,
        })
    }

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
        let (moving, steady) = if across { (row, column) } else { (column, row) };
        let form = tiles.numbers.form(moving);
        let (factor, rest) = (form.factor(self.index), form.filtered(|atom, _| atom != self.index));
        let start = rest.with_constant(rest.constant.checked_add(factor.checked_mul(self.start)?)?);
        let is_consecutive = factor.checked_mul(self.step)? == i64::from(depth) / self.trips;
        let mut fixed = start.terms.iter().map(|&(atom, _)| atom).chain([steady]);
        (is_consecutive && !fixed.any(|value| self.varying.contains(&value))).then_some(())?;

        let extent = |value: i64| u32::try_from(value).ok().filter(|value| (1..=TensorMap::MAX_EXTENT).contains(value));
        let known = |value| extent(tiles.numbers.integer_value(value)?);
        let mut bounds = [known(bounds?[0])?, known(bounds?[1])?];
        if extent(depth.into())?.trailing_zeros() < Product::SLICE_BITS.into() {
            let end = extent(start.as_constant()?.checked_add(depth.into())?)?;
            bounds[usize::from(!across)] = bounds[usize::from(!across)].min(end);
        }
        let (matrix, stride) = (tiles.tensors.get(function, tensor)?, known(stride)?);
        let (argument, [rows, columns]) = (matrix.argument.filter(|_| !tiles.is_written(tensor))?, bounds);

        let first = if across { tiles.trailing_zeros(column) } else { tiles.trailing_zeros_of(&start) };
        let widest = if matrix.is_aligned() { vector_bits(matrix.element).into() } else { 0 };
        let row_alignment = first.min(stride.trailing_zeros()).min(widest);
        // The copy engine wants every row of a box at a multiple of 16 bytes.
        let has_gaps = tiles.gaps(steady, tiles.shapes.get(tile).0[usize::from(across)]).is_some();
        let has_map =
            !has_gaps && tiles.device.cuda_arch == Some(90) && matrix.element == Scalar::F16 && row_alignment == 3;
        Some(Factor {
            tensor,
            element: matrix.element,
            bounds,
            stride,
            across,
            origin: [row, column],
            alignment: row_alignment.min(columns.trailing_zeros()) as u8,
            map: has_map.then_some(TensorMap { argument, offset: matrix.offset(), rows, columns, stride }),
        })
    }
}
