//! Product loops on Hopper. One extra thread, the producer, has the copy engine fill a ring of stages in local memory,
//! while the team's warpgroups multiply the stages that have arrived with `wgmma`.
//!
//! The producer runs the block's scalar code too, so it meets the same loops in the same order, and can be filling
//! stages for the next block while the team stores this one. Each stage has two gates: the copies complete a phase of
//! `full`, and the warpgroups one of `empty`.

use super::Spread;
use super::team::{Registers, count, cuda, sum_of_bits};
use crate::ir::{
    BinaryOp, Builder, CompareOp, CoreOp, CudaOp, GpuOp, Inst, MathOp, Op, Region, Renaming, Scalar, Space, TensorMap,
    TileOp, Type, Value, Var,
};
use crate::optimize::mapping::ids::scale_and_add;
use crate::optimize::tile::plan::Tiles;
use crate::optimize::tile::products::{Product, enter};
use crate::optimize::tile::rewrite::{Outcome, Rewrite};
use crate::optimize::tile::shape::Shape;
use crate::optimize::tile::variables::is_tile;
use alloc::vec::Vec;

/// A stage is one box deep, and holds boxes of 64 by 64 halves in rows of 128 swizzled bytes: those of `a`, then of `b`.
const BOX: u32 = TensorMap::BOX;
const BOX_BITS: u8 = BOX.ilog2() as u8;
const _: () = assert!(BOX_BITS <= Product::SLICE_BITS);
const BOX_BYTES: u32 = BOX * BOX * 2;
const WARPGROUP_BITS: u8 = 7;
/// A multiprocessor's local memory, and what its rings may take of that.
const LOCAL_BYTES: u32 = 228 << 10;
const RING_BYTES: u32 = 192 << 10;
const MAX_STAGES: u32 = 8;
const GATE_BYTES: u32 = 8;

pub(in crate::optimize::tile) struct Pipeline {
    /// Each with the parameters that are its factors' tensor maps.
    pub products: Vec<(Product, [Value; 2])>,
    /// Of the team: one warpgroup or two.
    pub thread_bits: u8,
    /// The groups that share a multiprocessor.
    pub residents: u32,
    pub stages: u32,
    stage_bytes: u32,
}

/// The ring as the producer or the team sees it.
#[derive(Clone, Copy)]
pub(super) struct Ring<'a> {
    pipeline: &'a Pipeline,
    stages: Value,
    gates: Value,
    /// Counts the stages filled, or emptied.
    turn: Var,
}

/// The stage of one turn.
struct Stage {
    address: Value,
    full: Value,
    empty: Value,
    parity: Value,
}

impl Pipeline {
    /// Takes the products whose sums suit `wgmma`, and declares a tensor map for each factor.
    pub(in crate::optimize::tile) fn new(
        products: &[Product],
        tiles: &Tiles,
        blocks: u64,
        declare: &mut dyn FnMut(TensorMap) -> Value,
    ) -> Option<Self> {
        let shape = |product: &Product| tiles.shapes.get(product.sums);
        let has_boxes = |product: &Product| product.maps().is_some() && Self::takes(&shape(product));
        let first = products.iter().find(|product| has_boxes(product))?;
        let thread_bits = shape(first).0[0].min(7) + 1;
        // A warpgroup has 64 rows of its own, and a thread has registers for 128 sums.
        let fits =
            |product: &Product| shape(product).0[0] + 1 >= thread_bits && shape(product).bits() <= thread_bits + 7;
        let products: Vec<_> = products.iter().filter(|product| has_boxes(product) && fits(product)).collect();
        let stage_bytes = products
            .iter()
            .map(|product| (shape(product).extent(0) + shape(product).extent(1)) / BOX * BOX_BYTES)
            .max()?;
        let is_light = thread_bits == WARPGROUP_BITS && 8 * stage_bytes <= RING_BYTES;
        let residents = if is_light && blocks > tiles.device.compute_units.into() { 2 } else { 1 };
        let stages = 1 << (RING_BYTES / residents / stage_bytes).min(MAX_STAGES).ilog2();
        let products =
            products.into_iter().filter_map(|product| Some((product.clone(), product.maps()?.map(&mut *declare))));
        Some(Self { products: products.collect(), thread_bits, residents, stages, stage_bytes })
    }

    /// Whether sums of this shape are whole boxes, and no wider than one `wgmma`.
    pub(in crate::optimize::tile) fn takes(sums: &Shape) -> bool {
        sums.0.iter().all(|bits| (BOX_BITS..=8).contains(bits))
    }

    /// What the ring leaves for the team's tiles to pass through. Each group also costs a KiB of the system's.
    pub(super) fn scratch_bytes(&self) -> u32 {
        LOCAL_BYTES / self.residents - (1 << 10) - self.stages * (self.stage_bytes + 2 * GATE_BYTES)
    }

    /// The team, and the producer's warpgroup.
    pub(in crate::optimize::tile) fn threads(&self) -> u32 {
        (1 << self.thread_bits) + (1 << WARPGROUP_BITS)
    }

    pub(in crate::optimize::tile) fn runs(&self, product: &Product) -> bool {
        self.products.iter().any(|(own, _)| own.is(product))
    }
}

impl<'a> Spread<'a> {
    /// Sets the ring up, and gives each role its version of `body`.
    pub(super) fn with_pipeline(&mut self, builder: &mut Builder, pipeline: &'a Pipeline, mut body: Region) -> Outcome {
        let (thread, team_size) = (self.team.thread, 1 << pipeline.thread_bits);
        let ring = Ring::new(builder, pipeline, thread);
        self.ring = Some(ring);
        let mut producer = body.clone();
        Producer { ring, tiles: self.tiles }.region(builder, &mut producer)?;
        let mut producer = Renaming::default().copy_region(&producer, None, builder.function);
        self.region(builder, &mut body)?;

        // Three warpgroups get 168 registers a thread unless the producer's gives some up.
        let share = |builder: &mut Builder, count, more| {
            if pipeline.thread_bits > WARPGROUP_BITS {
                cuda(builder, CudaOp::Registers { count, more });
            }
        };
        builder.loc = builder.function.span.into();
        cuda(builder, CudaOp::Residents { groups: pipeline.residents });
        let test = builder.compare_to(CompareOp::Ge, thread, team_size);
        let then = builder.region(|builder| {
            share(builder, 40, false);
            let produces = builder.compare_to(CompareOp::Eq, thread, team_size);
            builder.when(produces, |builder| builder.insts.append(&mut producer.insts));
        });
        let otherwise = builder.region(|builder| {
            share(builder, 232, true);
            builder.insts.append(&mut body.insts);
        });
        builder.effect(CoreOp::If { test, then, otherwise });
        Ok(())
    }

    /// The team's side of `product`.
    pub(super) fn consume(&mut self, builder: &mut Builder, ring: Ring, product: &Product) -> Outcome {
        let Registers { array: sums, layout } = self.holding(builder, product.sums)?;
        let shape = self.tiles.shapes.get(product.sums);
        // A warpgroup takes every box of `a` whose number has the warpgroup's own low bit.
        let warpgroups = 1 << (self.team.thread_bits - WARPGROUP_BITS);
        let boxes = layout.coordinate(shape.field(0).start + BOX_BITS..shape.bits());
        let own_box = sum_of_bits(builder, &[(self.team.thread, &boxes.threads)]);
        let member = builder.binary_by(BinaryOp::And, self.team.thread, (1 << WARPGROUP_BITS) - 1);
        let speaks = builder.compare_to(CompareOp::Eq, member, 0);
        let release_last = |builder: &mut Builder, test| {
            builder.when(test, |builder| {
                let turn = builder.read(ring.turn);
                let last = builder.binary_by(BinaryOp::Sub, turn, 1);
                let gate = ring.stage(builder, last).empty;
                cuda(builder, CudaOp::GateArrive { gate });
            });
        };

        let pin = CudaOp::Pin { sums, count: 1 << layout.slot_bits() };
        cuda(builder, pin.clone());
        ring.turns(builder, product, |builder, stage, number| {
            cuda(builder, CudaOp::GateWait { gate: stage.full, parity: stage.parity });
            cuda(builder, CudaOp::GroupFence);
            let first_a = scale_and_add(builder, own_box, BOX_BYTES, stage.address);
            let first_b = builder.binary_by(BinaryOp::Add, stage.address, (shape.extent(0) / BOX * BOX_BYTES).into());
            let [a_across, b_across] = product.factors.map(|factor| factor.across);
            let (first_a, first_b) = (descriptor(builder, first_a, a_across), descriptor(builder, first_b, b_across));
            count(builder, "step", 0..(BOX / 16) as i32, true, |builder, step| {
                let step = builder.convert(step, Scalar::Long);
                let (a, b) = (deeper(builder, first_a, step, a_across), deeper(builder, first_b, step, b_across));
                for band in 0..shape.extent(0) / BOX / warpgroups {
                    let a = builder.binary_by(BinaryOp::Add, a, (band * warpgroups * BOX_BYTES / 16).into());
                    let (columns, at) = (shape.extent(1), band * shape.extent(1) / 2);
                    cuda(builder, CudaOp::GroupMma { sums, at, columns, a, a_across, b, b_across });
                }
            });
            cuda(builder, CudaOp::GroupCommit);
            cuda(builder, CudaOp::GroupWait { pending: 1 });
            let has_last = builder.compare_to(CompareOp::Gt, number, 0);
            let releases = builder.binary(BinaryOp::And, speaks, has_last);
            release_last(builder, releases);
        });
        cuda(builder, CudaOp::GroupWait { pending: 0 });
        release_last(builder, speaks);
        cuda(builder, pin);
        Ok(())
    }
}

impl<'a> Ring<'a> {
    fn new(builder: &mut Builder, pipeline: &'a Pipeline, thread: Value) -> Self {
        let sizes = [
            ("stages", pipeline.stages * pipeline.stage_bytes, 1024),
            ("gates", 2 * pipeline.stages * GATE_BYTES, GATE_BYTES),
        ];
        let [stages, gates] = sizes.map(|(name, count, align)| {
            let pointer = builder
                .value(GpuOp::Alloc { count, align }, Type::Ptr { space: Space::Local, pointee: Scalar::Byte.into() });
            let pointer = builder.named(name, pointer);
            builder.value(TileOp::Cuda { op: CudaOp::Address { pointer } }, Type::INT)
        });
        let zero = builder.constant(0);
        let ring = Self { pipeline, stages, gates, turn: builder.declare(Some("turn"), zero) };
        let has_stage = builder.compare_to(CompareOp::Lt, thread, pipeline.stages.into());
        builder.when(has_stage, |builder| {
            let stage = ring.stage(builder, thread);
            cuda(builder, CudaOp::GateInit { gate: stage.full, arrivals: 1 });
            cuda(
                builder,
                CudaOp::GateInit { gate: stage.empty, arrivals: 1 << (pipeline.thread_bits - WARPGROUP_BITS) },
            );
        });
        builder.barrier();
        ring
    }

    pub(super) fn runs(&self, product: &Product) -> bool {
        self.pipeline.runs(product)
    }

    /// A loop with one turn for each stage of `product`.
    fn turns(&self, builder: &mut Builder, product: &Product, fill: impl FnOnce(&mut Builder, Stage, Value)) {
        count(builder, "slice", 0..product.depth.div_ceil(BOX) as i32, false, |builder, number| {
            let turn = builder.read(self.turn);
            let stage = self.stage(builder, turn);
            fill(builder, stage, number);
            let next = builder.binary_by(BinaryOp::Add, turn, 1);
            builder.write(self.turn, next);
        });
    }

    fn stage(&self, builder: &mut Builder, turn: Value) -> Stage {
        let Pipeline { stages, stage_bytes, .. } = *self.pipeline;
        let number = builder.binary_by(BinaryOp::And, turn, (stages - 1).into());
        let number = builder.named("stage", number);
        let lap = builder.binary_by(BinaryOp::Shr, turn, stages.ilog2().into());
        let full = scale_and_add(builder, number, 2 * GATE_BYTES, self.gates);
        Stage {
            address: scale_and_add(builder, number, stage_bytes, self.stages),
            full,
            empty: builder.binary_by(BinaryOp::Add, full, GATE_BYTES.into()),
            parity: builder.binary_by(BinaryOp::And, lap, 1),
        }
    }
}

/// Keeps the scalar code, and turns each product loop into its copies.
struct Producer<'a> {
    ring: Ring<'a>,
    tiles: &'a Tiles<'a>,
}

impl Rewrite for Producer<'_> {
    fn inst(&mut self, builder: &mut Builder, inst: Inst) -> Outcome {
        let in_loop = |label| self.ring.pipeline.products.iter().filter(move |(product, _)| product.label == label);
        match inst.op {
            Op::Tile(_) => {}
            Op::Core(CoreOp::Declare { var, .. } | CoreOp::Read { var } | CoreOp::Write { var, .. })
                if is_tile(builder.function, var) => {}
            Op::Core(CoreOp::For { label, .. }) if in_loop(label).next().is_some() => {
                enter(builder, inst);
                in_loop(label).for_each(|(product, maps)| self.produce(builder, product, *maps));
            }
            _ => return self.keep(builder, inst),
        }
        Ok(())
    }
}

impl Producer<'_> {
    fn produce(&self, builder: &mut Builder, product: &Product, maps: [Value; 2]) {
        builder.loc = product.loc;
        let shape = self.tiles.shapes.get(product.sums);
        let boxes = [0, 1].map(|side| shape.extent(side) / BOX);
        let origins = product.factors.map(|factor| factor.origin.map(|origin| coordinate(builder, origin)));
        self.ring.turns(builder, product, |builder, stage, number| {
            // A new gate counts as having just ended a phase of parity 1, so the first lap does not wait.
            let parity = builder.binary_by(BinaryOp::Xor, stage.parity, 1);
            cuda(builder, CudaOp::GateWait { gate: stage.empty, parity });
            cuda(builder, CudaOp::GateExpect { gate: stage.full, bytes: (boxes[0] + boxes[1]) * BOX_BYTES });
            for (side, factor) in product.factors.iter().enumerate() {
                let first =
                    builder.binary_by(BinaryOp::Add, stage.address, (side as u32 * boxes[0] * BOX_BYTES).into());
                let [row, column] = origins[side];
                let (start, outer) = if factor.across { (row, column) } else { (column, row) };
                let depth = scale_and_add(builder, number, BOX, start);
                count(builder, "box", 0..boxes[side] as i32, true, |builder, index| {
                    let to = scale_and_add(builder, index, BOX_BYTES, first);
                    let outer = scale_and_add(builder, index, BOX, outer);
                    let (row, column) = if factor.across { (depth, outer) } else { (outer, depth) };
                    cuda(builder, CudaOp::CopyBox { to, map: maps[side], row, column, gate: stage.full });
                });
            }
        });
    }
}

/// A factor's first row or column as an `int`. One that is far outside the tensor only has to stay outside.
fn coordinate(builder: &mut Builder, origin: Value) -> Value {
    let far = i64::from(TensorMap::MAX_EXTENT);
    let (low, high) = (builder.constant(-far), builder.constant(far));
    let raised = builder.math(MathOp::Max, &[origin, low]);
    let clamped = builder.math(MathOp::Min, &[raised, high]);
    builder.convert(clamped, Scalar::Int)
}

/// The matrix descriptor of boxes at `address`. It counts in 16 bytes: the address, from bit 16 the distance between
/// boxes, and from bit 32 that between groups of eight rows. Bit 62 selects the 128-byte swizzle.
fn descriptor(builder: &mut Builder, address: Value, across: bool) -> Value {
    let between_boxes = if across { i64::from(BOX_BYTES / 16) } else { 1 };
    let address = builder.binary_by(BinaryOp::And, address, 0x3_ffff);
    let units = builder.binary_by(BinaryOp::Shr, address, 4);
    let units = builder.convert(units, Scalar::Long);
    builder.binary_by(BinaryOp::Or, units, between_boxes << 16 | i64::from(8 * BOX * 2 / 16) << 32 | 1 << 62)
}

/// A descriptor moved on by `steps` of 16 in depth: that many rows, or that many elements of a row.
fn deeper(builder: &mut Builder, descriptor: Value, steps: Value, across: bool) -> Value {
    scale_and_add(builder, steps, if across { BOX * 2 } else { 2 }, descriptor)
}
