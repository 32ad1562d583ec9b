//! Decides how many threads run a block, and where each tile is held.
//!
//! A tile that is *held* has one layout, and is computed where the program computes it. The others (constants, loads
//! that no store can overtake, and arithmetic on those) are computed where they are used, in the layout needed there.

use super::definitions::Definitions;
use super::layout::{LANE_BITS, Layout};
use super::products::Product;
use super::shape::{Place, Shape, Shapes};
use super::tensors::Tensors;
use super::variables::{Graph, copy};
use crate::analysis::access::for_each_access;
use crate::analysis::{Affine, Numbers, is_barrier};
use crate::ir::{CoreOp, DeviceLimits, FloatMode, Function, Inst, Op, Scalar, Space, TileOp, Type, Value, Var};
use crate::optimize::unit::Unit;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// The longest chain of tiles that are computed on demand, which bounds the recursion that computes them.
const MAX_DEMAND_DEPTH: u8 = 12;

/// A kernel's tiles, and the device that they are for.
pub(super) struct Tiles<'a> {
    pub tensors: &'a Tensors<'a>,
    pub device: DeviceLimits,
    pub float: FloatMode,
    pub definitions: Definitions,
    pub numbers: Numbers<'a>,
    pub shapes: Shapes,
    /// For the origins of windows that move with merged blocks.
    pub pitches: HashMap<Value, Pitch>,
    /// The tiles that are not known to hold F16 values only.
    wide: HashSet<Place>,
    /// The buffer of each read and write, in order.
    reads: Vec<Value>,
    writes: Vec<Value>,
    /// The buffers of the other accesses, and whether each writes.
    scalar_accesses: Vec<(Value, bool)>,
    /// Whether the last thing done with tiles is a write outside all loops and branches, and no barrier lets another
    /// block's come earlier.
    ends_with_write: bool,
}

/// A merged tile is `1 << pieces` of the original along an axis, which start `1 << distance` apart in memory.
#[derive(Clone, Copy)]
pub(super) struct Pitch {
    pub pieces: u8,
    pub distance: u8,
}

pub(super) struct Plan {
    pub thread_bits: u8,
    /// Whether sums are laid out for `wgmma`.
    pub by_rows: bool,
    pub held: HashMap<Place, Layout>,
    /// The loops that run as one deep product.
    pub products: Vec<Product>,
}

impl<'a> Tiles<'a> {
    pub(super) fn new<'m: 'a>(unit: &Unit<'m>, tensors: &'a Tensors, shapes: Shapes) -> Self {
        let (function, device, float, numbers) = (&*unit.function, unit.device, unit.options.float, unit.numbers());
        let (mut reads, mut writes, mut sources, mut flows) = (Vec::new(), Vec::new(), Vec::new(), Graph::default());
        let mut scalar_accesses = Vec::new();
        function.walk(&mut |inst| match (&inst.op, inst.result, copy(function, inst)) {
            (_, _, Some([to, from])) => flows.link(from, to),
            (&Op::Tile(TileOp::Permute { tile, .. } | TileOp::Reshape { tile, .. }), Some(result), _) => {
                flows.link(tile.into(), result.into());
            }
            (Op::Tile(op), result, _) => {
                reads.extend(op.reads());
                writes.extend(op.writes());
                let element = op.reads().and_then(|buffer| tensors.get(function, buffer)).map(|tensor| tensor.element);
                sources.extend(result.filter(|_| element != Some(Scalar::F16)).map(Place::from));
            }
            (op, _, _) => for_each_access(op, &mut |pointer, access| {
                if let Type::Ptr { space: Space::Global, .. } = function.type_of(pointer) {
                    scalar_accesses
                        .push((numbers.address(pointer).map_or(pointer, |address| address.root), access.writes));
                }
            }),
        });
        let mut top = function.region().into_iter().flat_map(|body| &body.insts);
        let last = top.rfind(|inst| inst.any(&mut |inner| matches!(inner.op, Op::Tile(_))));
        let ends_with_write = matches!(last, Some(Inst { op: Op::Tile(TileOp::Write { .. }), .. }))
            && !unit.function.nested().any(&mut is_barrier);
        let (definitions, wide) = (Definitions::of(function), flows.reach(sources));
        Self {
            tensors,
            device,
            float,
            definitions,
            numbers,
            shapes,
            pitches: HashMap::new(),
            wide,
            reads,
            writes,
            scalar_accesses,
            ends_with_write,
        }
    }

    /// How many low bits of an integer are certainly zero.
    pub(super) fn trailing_zeros(&self, value: Value) -> u32 {
        self.trailing_zeros_of(&self.numbers.form(value))
    }

    pub(super) fn trailing_zeros_of(&self, form: &Affine) -> u32 {
        (self.numbers.alignment(form) | form.constant).trailing_zeros()
    }

    /// For a window's axis of `bits` that has gaps: the bits of a piece, and how many the gap adds to those above.
    pub(super) fn gaps(&self, origin: Value, bits: u8) -> Option<(u8, u8)> {
        let Pitch { pieces, distance } = *self.pitches.get(&origin)?;
        let piece = bits - pieces;
        (distance > piece).then(|| (piece, distance - piece))
    }

    pub(super) fn is_half(&self, tile: impl Into<Place>) -> bool {
        !self.wide.contains(&tile.into())
    }

    pub(super) fn is_written(&self, buffer: Value) -> bool {
        self.count(&self.writes, buffer) > 0
    }

    /// Whether a write to `buffer` may come between a read of it and a use of that tile.
    fn is_overtaken(&self, buffer: Value) -> bool {
        self.count(&self.writes[..self.writes.len() - usize::from(self.ends_with_write)], buffer) > 0
            || self.scalar_accesses.iter().any(|&(other, writes)| writes && self.tensors.may_alias(buffer, other))
    }

    /// Whether a write to `buffer` may meet another access, by another thread of the block.
    pub(super) fn is_shared(&self, buffer: Value) -> bool {
        self.count(&self.reads, buffer) > 0
            || self.count(&self.writes, buffer) > 1
            || self.scalar_accesses.iter().any(|&(other, _)| self.tensors.may_alias(buffer, other))
    }

    fn count(&self, buffers: &[Value], buffer: Value) -> usize {
        buffers.iter().filter(|&&other| self.tensors.may_alias(buffer, other)).count()
    }

    /// What `mma.sync` would take the factors as, if it can multiply them.
    pub(super) fn tensor_core_input(&self, a: Value, b: Value) -> Option<Scalar> {
        let (input, depth_bits) = match self.is_half(a) && self.is_half(b) {
            true => (Scalar::F16, 4),
            false if self.float == FloatMode::Fast => (Scalar::Float, 3),
            false => return None,
        };
        let (a, b) = (self.shapes.get(a), self.shapes.get(b));
        (self.device.cuda_arch >= Some(80) && a.0[0] >= 4 && a.0[1] >= depth_bits && b.0[1] >= 3).then_some(input)
    }

    /// The layout in which `source` gives the elements of `result`, its broadcast or permutation, in `layout`.
    pub(super) fn source_layout(&self, result: Value, source: Value, layout: &Layout) -> Layout {
        let (from, to) = (self.shapes.get(result), self.shapes.get(source));
        match self.definitions.tile_op(result) {
            Some(TileOp::Reshape { .. }) => layout.clone(),
            Some(&TileOp::Permute { order, .. }) => {
                let order = self.definitions.axes(order);
                layout.renamed(|bit| from.bit_in(&to, |axis| order[axis], bit))
            }
            _ => layout.renamed(|bit| from.bit_in(&to, |axis| axis, bit)),
        }
    }

    /// The layout that `result`, a permutation or a reduction, has if `source` has `layout`.
    pub(super) fn result_layout(&self, result: Value, source: Value, layout: &Layout) -> Layout {
        let (from, to) = (self.shapes.get(source), self.shapes.get(result));
        match self.definitions.tile_op(result) {
            Some(TileOp::Reshape { .. }) => layout.clone(),
            Some(&TileOp::Permute { order, .. }) => {
                let order = self.definitions.axes(order);
                layout
                    .renamed(|bit| from.bit_in(&to, |axis| order.iter().position(|&old| old == axis).unwrap_or(0), bit))
            }
            _ => layout.renamed(|bit| from.bit_in(&to, |axis| axis, bit)).compact(),
        }
    }

    /// Threads enough that each holds about 16 elements of the largest tile, or 32 of a tensor core's sums.
    pub(super) fn thread_bits(&self, function: &Function) -> u8 {
        let largest = self.shapes.0.values().map(Shape::bits).max().unwrap_or(0);
        let mut wanted = None;
        function.walk(&mut |inst| {
            if let Op::Tile(TileOp::Mma { a, b, sums }) = inst.op {
                let slot_bits = if self.tensor_core_input(a, b).is_some() { 5 } else { 4 };
                wanted = wanted.max(Some(self.shapes.get(sums).bits().saturating_sub(slot_bits)));
            }
        });
        let usual = wanted.unwrap_or(largest.saturating_sub(4)).clamp(LANE_BITS, 8);
        let limit = self.device.max_group_size.min(self.device.max_group[0]).clamp(1, 512).ilog2() as u8;
        usual.max(largest.saturating_sub(7)).min(limit)
    }
}

impl Plan {
    /// `pipelined` are the variables in which `wgmma` sums.
    pub(super) fn new(function: &Function, tiles: &Tiles, thread_bits: u8, pipelined: &[Var]) -> Self {
        let mut plan = Self { thread_bits, by_rows: !pipelined.is_empty(), held: HashMap::new(), products: Vec::new() };
        for &var in pipelined {
            plan.held.insert(var.into(), Layout::sums(&tiles.shapes.get(var), thread_bits, true));
        }
        // A variable takes the layout of the first held tile that is written to it.
        plan.propagate(function, tiles);
        plan.held.retain(|place, _| matches!(place, Place::Var(_)));
        for (&place, shape) in tiles.shapes.0.iter().filter(|(place, _)| matches!(place, Place::Var(_))) {
            plan.held.entry(place).or_insert_with(|| Layout::blocked(shape.bits(), thread_bits));
        }
        plan.propagate(function, tiles);
        plan
    }

    /// The layout in which `tile` is cheapest to have.
    pub(super) fn natural(&self, tiles: &Tiles, tile: Value) -> Layout {
        match (self.held.get(&Place::from(tile)), tiles.definitions.tile_op(tile)) {
            (Some(layout), _) => layout.clone(),
            (None, Some(&(TileOp::Permute { tile: source, .. } | TileOp::Reshape { tile: source, .. }))) => {
                tiles.result_layout(tile, source, &self.natural(tiles, source))
            }
            (None, _) => Layout::blocked(tiles.shapes.get(tile).bits(), self.thread_bits),
        }
    }

    /// What tensor cores take the factors as, if this plan has them multiply.
    pub(super) fn tensor_core_input(&self, tiles: &Tiles, a: Value, b: Value) -> Option<Scalar> {
        tiles.tensor_core_input(a, b).filter(|_| self.thread_bits >= LANE_BITS)
    }

    /// The layout in which the product of `a` and `b` is summed.
    pub(super) fn sums_layout(&self, tiles: &Tiles, a: Value, b: Value) -> Layout {
        let shape = Shape::of(&[tiles.shapes.get(a).0[0], tiles.shapes.get(b).0[1]]);
        match self.tensor_core_input(tiles, a, b) {
            Some(_) => Layout::sums(&shape, self.thread_bits, self.by_rows),
            None => Layout::outer(&shape, self.thread_bits),
        }
    }

    fn propagate(&mut self, function: &Function, tiles: &Tiles) {
        let mut depths = HashMap::<Value, u8>::new();
        function.walk(&mut |inst| match (&inst.op, inst.result) {
            (&Op::Core(CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value }), _) => {
                if let Some(layout) = self.held.get(&Place::from(value)).cloned() {
                    self.held.entry(var.into()).or_insert(layout);
                }
            }
            (&Op::Core(CoreOp::Read { var }), Some(result)) => {
                self.held.extend(self.held.get(&Place::from(var)).cloned().map(|layout| (result.into(), layout)));
            }
            (Op::Tile(op), Some(result)) if !matches!(op, TileOp::Axes { .. }) => {
                let depth = 1 + inst.op.operands().iter().filter_map(|operand| depths.get(operand)).max().unwrap_or(&0);
                let too_deep = || (depth > MAX_DEMAND_DEPTH).then(|| self.natural(tiles, result));
                if let Some(layout) = self.layout_after(tiles, op, result).or_else(too_deep) {
                    self.held.insert(result.into(), layout);
                } else {
                    depths.insert(result, depth);
                }
            }
            _ => {}
        });
    }

    /// The layout of `result`, if it must be held.
    fn layout_after(&self, tiles: &Tiles, op: &TileOp, result: Value) -> Option<Layout> {
        let shape = tiles.shapes.get(result);
        let blocked = || Layout::blocked(shape.bits(), self.thread_bits);
        let held = |tile: Value| self.held.get(&Place::from(tile));
        match *op {
            TileOp::Read { window } => tiles.is_overtaken(window.tensor).then(blocked),
            TileOp::Permute { tile, .. } | TileOp::Reshape { tile, .. } => {
                held(tile).map(|layout| tiles.result_layout(result, tile, layout))
            }
            TileOp::Reduce { tile, .. } => Some(tiles.result_layout(result, tile, &self.natural(tiles, tile))),
            TileOp::Mma { a, b, .. } => Some(self.sums_layout(tiles, a, b)),
            TileOp::Combine { lhs, rhs, .. } => {
                let whole = [lhs, rhs].into_iter().filter(|&side| tiles.shapes.get(side) == shape).find_map(held);
                whole.cloned().or_else(|| held(lhs).or(held(rhs)).map(|_| blocked()))
            }
            _ => None,
        }
    }
}
