//! Replaces each operation on a whole tile by what one thread of the block does with its part.
//!
//! Every thread runs all of the block's scalar code, so they reach each barrier together.

mod exchange;
mod memory;
mod multiply;
mod panels;
mod pipeline;
mod sums;
mod team;

pub(super) use pipeline::Pipeline;

use self::pipeline::Ring;
use self::team::{LOCAL_FLOATS, Registers, Team, View, cuda};
use super::layout::Layout;
use super::plan::{Plan, Tiles};
use super::products::enter;
use super::rewrite::{Outcome, Rewrite, error};
use super::shape::Place;
use super::variables::{is_tile, lasting_reads};
use crate::analysis::is_loop;
use crate::ir::{
    Axis, BinaryOp, Body, Builder, CompareOp, CoreOp, CudaOp, Function, GpuOp, IdKind, Inst, Op, Region, Scalar,
    TileOp, Type, Value, WARP_SIZE,
};
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// The local memory that a group's tiles pass through, unless they cannot do with it. More would leave fewer groups resident.
const SCRATCH_BYTES: u32 = 40 << 10;

/// Which threads work on a block's tiles.
#[derive(Clone, Copy)]
pub(super) enum Crew<'p> {
    /// The block's one work-item.
    Alone,
    /// The first lane of a warp of the program's own.
    FirstLane,
    /// Such a warp. Its group is one warp wide and `warps` high.
    Warp {
        warps: u32,
    },
    Group,
    /// The group but for the pipeline's producer.
    Consumers(&'p Pipeline),
}

/// Rewrites `function`, and says whether `room` bytes of local memory were enough for that.
pub(super) fn spread(function: &mut Function, tiles: &Tiles, plan: &Plan, crew: Crew, room: u32) -> Outcome<bool> {
    let lasting = lasting_reads(function);
    let mut body = function.edit_body(|_, body| core::mem::take(body));
    let loc = function.span.into();
    let builder = &mut Builder::new(function, loc);
    let scratch = builder.function.new_value(LOCAL_FLOATS);
    let thread = if plan.thread_bits > 0 { builder.id(IdKind::Local, Axis::X) } else { builder.constant(0) };
    let (teams, barrier, room) = match crew {
        Crew::Alone | Crew::FirstLane => (1, None, room),
        Crew::Warp { warps } => (warps, Some(TileOp::Cuda { op: CudaOp::WarpBarrier }.into()), room),
        Crew::Group => (1, Some(GpuOp::Barrier { checked: false }.into()), room),
        Crew::Consumers(pipeline) => {
            let op = CudaOp::PartBarrier { threads: 1 << plan.thread_bits };
            (1, Some(TileOp::Cuda { op }.into()), pipeline.scratch_bytes())
        }
    };
    let team = Team {
        thread_bits: plan.thread_bits,
        thread: builder.named("thread", thread),
        has_shuffles: tiles.device.has_shuffles,
        barrier,
        scratch: builder.named("scratch", scratch),
        scratch_bytes: 0,
        scratch_limit: (room.min(SCRATCH_BYTES) / teams) & !15,
    };
    let leads = matches!(crew, Crew::FirstLane).then(|| is_first_lane(builder));
    let (held, copies) = Default::default();
    let mut spread = Spread { tiles, plan, team, leads, ring: None, loops: 0, lasting, held, copies };
    if let Crew::Consumers(pipeline) = crew {
        spread.with_pipeline(builder, pipeline, body)?;
    } else {
        if matches!(crew, Crew::Group) && spread.has_room_for_two() {
            cuda(builder, CudaOp::Residents { groups: 2 });
        }
        spread.region(builder, &mut body)?;
        builder.insts.append(&mut body.insts);
    }
    let mut insts = core::mem::take(&mut builder.insts);
    builder.loc = loc;
    spread.team.allocate_scratch(builder, teams);
    builder.insts.append(&mut insts);
    builder.function.body = Body::Nested(core::mem::take(&mut builder.insts).into());
    Ok(spread.team.scratch_bytes.next_multiple_of(16) <= room / teams)
}

struct Spread<'a> {
    tiles: &'a Tiles<'a>,
    plan: &'a Plan,
    team: Team,
    /// Whether this thread is the one that multiplies and writes, if only one does.
    leads: Option<Value>,
    ring: Option<Ring<'a>>,
    /// How many loops enclose the current instruction.
    loops: usize,
    /// The reads of variables that need a copy.
    lasting: HashSet<Value>,
    held: HashMap<Place, Registers>,
    /// Tiles that were computed on demand, or moved to another layout, in the enclosing regions.
    copies: Vec<(Value, Registers)>,
}

impl Rewrite for Spread<'_> {
    fn inst(&mut self, builder: &mut Builder, mut inst: Inst) -> Outcome {
        match (&inst.op, inst.result) {
            (&Op::Tile(TileOp::Write { window, tile }), _) => self.write(builder, window, tile)?,
            (Op::Tile(_), Some(tile)) => {
                if let Some(layout) = self.plan.held.get(&Place::from(tile)) {
                    let registers = self.compute(builder, tile, layout)?;
                    self.held.insert(tile.into(), registers);
                }
            }
            (&Op::Core(CoreOp::Declare { var, init }), _) if is_tile(builder.function, var) => {
                let layout = self
                    .plan
                    .held
                    .get(&Place::from(var))
                    .ok_or_else(|| error(builder, "this tile never gets a value"))?;
                let registers = self.allocate(builder, var, layout.clone());
                init.map_or(Ok(()), |init| self.assign(builder, &registers, init))?;
                self.held.insert(var.into(), registers);
            }
            (&Op::Core(CoreOp::Write { var, value }), _) if is_tile(builder.function, var) => {
                self.assign(builder, &self.holding(builder, var)?, value)?;
            }
            (&Op::Core(CoreOp::Read { var }), Some(tile)) if is_tile(builder.function, var) => {
                let mut registers = self.holding(builder, var)?;
                if self.lasting.contains(&tile) {
                    let original = registers.array;
                    registers = self.allocate(builder, tile, registers.layout);
                    self.team.fill(builder, &registers, |builder, slot| builder.load(original, slot));
                }
                self.held.insert(tile.into(), registers);
            }
            (&Op::Core(CoreOp::For { label, .. }), _) if self.plan.products.iter().any(|each| each.label == label) => {
                enter(builder, inst);
                for product in self.plan.products.iter().filter(|product| product.label == label) {
                    builder.loc = product.loc;
                    match self.ring.filter(|ring| ring.runs(product)) {
                        Some(ring) => self.consume(builder, ring, product)?,
                        None => self.multiply_in_slices(builder, product)?,
                    }
                }
            }
            _ => {
                let repeats = usize::from(is_loop(&inst));
                self.loops += repeats;
                inst.op.regions_mut().into_iter().try_for_each(|region| self.scope(builder, region))?;
                self.loops -= repeats;
                builder.insts.push(inst);
            }
        }
        Ok(())
    }
}

impl Spread<'_> {
    /// Whether the block is one product with 64 sums in each of 256 threads. Two such groups keep a multiprocessor
    /// busy through each other's barriers, but only just fit its registers.
    fn has_room_for_two(&self) -> bool {
        let [product] = &self.plan.products[..] else { return false };
        let variables = self.plan.held.keys().filter(|place| matches!(place, Place::Var(_))).count();
        let sizes = (self.plan.thread_bits, self.tiles.shapes.get(product.sums).bits());
        self.tiles.device.cuda_arch.is_some() && variables == 1 && sizes == (8, 14)
    }

    fn scope(&mut self, builder: &mut Builder, region: &mut Region) -> Outcome {
        let outer = self.copies.len();
        self.region(builder, region)?;
        self.copies.truncate(outer);
        Ok(())
    }

    /// This thread's part of `tile` in the layout `wanted`.
    fn view(&mut self, builder: &mut Builder, tile: Value, wanted: &Layout) -> Outcome<View> {
        let held = self.held.get(&Place::from(tile)).cloned();
        let copies = self.copies.iter().rev().filter(|copy| copy.0 == tile).map(|copy| &copy.1);
        if let Some(ready) = held.iter().chain(copies).find(|registers| registers.layout.threads == wanted.threads) {
            return Ok(ready.view(wanted));
        }
        let registers = match (held, self.tiles.definitions.tile_op(tile)) {
            (Some(held), _) => self.team.exchange(builder, &held, wanted.compact()),
            (None, Some(&TileOp::Full { value, .. })) => return Ok(View::Same(value)),
            (None, Some(TileOp::Permute { .. } | TileOp::Reshape { .. })) => {
                return self.view_operands(builder, tile, wanted);
            }
            (None, Some(TileOp::Combine { .. })) if self.tiles.definitions.is_used_once(tile) => {
                return self.view_operands(builder, tile, wanted);
            }
            (None, _) => self.compute(builder, tile, &wanted.compact())?,
        };
        let view = registers.view(wanted);
        self.copies.push((tile, registers));
        Ok(view)
    }

    /// A combination, a permutation or a reshaping, in terms of its operands and with no registers of its own.
    fn view_operands(&mut self, builder: &mut Builder, tile: Value, wanted: &Layout) -> Outcome<View> {
        let tiles = self.tiles;
        let mut operand = |builder: &mut Builder, source: Value| match builder.type_of(source) {
            Type::Tile => self.view(builder, source, &tiles.source_layout(tile, source, wanted)),
            _ => Ok(View::Same(source)),
        };
        match tiles.definitions.tile_op(tile) {
            Some(&TileOp::Combine { op, lhs, rhs }) => {
                Ok(View::Combined(op, [operand(builder, lhs)?, operand(builder, rhs)?].into()))
            }
            Some(&(TileOp::Permute { tile: source, .. } | TileOp::Reshape { tile: source, .. })) => {
                operand(builder, source)
            }
            _ => Err(error(builder, "this tile has no value here")),
        }
    }

    /// Runs the op that defines `tile`. The result has the threads of `layout`, and perhaps its slots in another order.
    fn compute(&mut self, builder: &mut Builder, tile: Value, layout: &Layout) -> Outcome<Registers> {
        let outer = builder.loc;
        builder.loc = self.tiles.definitions.loc(tile).unwrap_or(outer);
        let registers = match self.tiles.definitions.tile_op(tile) {
            Some(&TileOp::Read { window }) => self.read(builder, tile, window, layout)?,
            Some(&TileOp::Reduce { op, tile: source, axis }) => {
                let axis = self.tiles.shapes.get(source).field(self.tiles.definitions.axes(axis)[0]);
                let layout = self.plan.natural(self.tiles, source);
                let view = self.view(builder, source, &layout)?;
                let Registers { array, layout } = self.team.reduce(builder, op, &view, &layout, axis);
                Registers { array, layout: self.tiles.result_layout(tile, source, &layout) }
            }
            op => {
                let registers = self.allocate(builder, tile, layout.clone());
                self.compute_into(builder, &registers, tile, op)?;
                registers
            }
        };
        builder.loc = outer;
        Ok(registers)
    }

    fn compute_into(&mut self, builder: &mut Builder, to: &Registers, tile: Value, op: Option<&TileOp>) -> Outcome {
        match op {
            Some(TileOp::Combine { .. } | TileOp::Permute { .. } | TileOp::Reshape { .. }) => {
                let view = self.view_operands(builder, tile, &to.layout)?;
                self.team.fill(builder, to, |builder, slot| view.at(builder, slot));
            }
            Some(&TileOp::Range { start, step, .. }) => self.team.fill(builder, to, |builder, slot| {
                let index = self.team.place(builder, &to.layout, slot);
                let distance = builder.binary(BinaryOp::Mul, index, step);
                builder.binary(BinaryOp::Add, start, distance)
            }),
            Some(&TileOp::Mma { a, b, sums }) => {
                self.assign(builder, to, sums)?;
                self.multiply(builder, [a, b], to)?;
            }
            _ => return Err(error(builder, "this tile has no value here")),
        }
        Ok(())
    }

    fn assign(&mut self, builder: &mut Builder, to: &Registers, tile: Value) -> Outcome {
        let view = self.view(builder, tile, &to.layout)?;
        self.team.fill(builder, to, |builder, slot| view.at(builder, slot));
        Ok(())
    }

    /// Halves stay halves only where tensor cores may want them.
    fn allocate(&self, builder: &mut Builder, place: impl Into<Place>, layout: Layout) -> Registers {
        let place = place.into();
        let slot = match place {
            Place::Value(value) => &builder.function.values[value],
            Place::Var(var) => &builder.function.vars[var],
        };
        let name = slot.name.clone();
        let is_half = self.tiles.is_half(place) && self.tiles.device.cuda_arch.is_some();
        Registers::new(
            builder,
            name.as_deref().unwrap_or("tile"),
            if is_half { Scalar::F16 } else { Scalar::Float },
            layout,
        )
    }

    fn holding(&self, builder: &Builder, place: impl Into<Place>) -> Outcome<Registers> {
        self.held.get(&place.into()).cloned().ok_or_else(|| error(builder, "this tile has no value here"))
    }

    fn lead(&self, builder: &mut Builder, fill: impl FnOnce(&mut Builder)) {
        match self.leads {
            Some(leads) => builder.when(leads, fill),
            None => fill(builder),
        }
    }
}

fn is_first_lane(builder: &mut Builder) -> Value {
    let outermost = builder.id(IdKind::Local, Axis::Z);
    let thread = [Axis::Y, Axis::X].into_iter().fold(outermost, |outer, axis| {
        let (size, id) = (builder.id(IdKind::LocalSize, axis), builder.id(IdKind::Local, axis));
        let start = builder.binary(BinaryOp::Mul, outer, size);
        builder.binary(BinaryOp::Add, start, id)
    });
    let lane = builder.binary_by(BinaryOp::And, thread, i64::from(WARP_SIZE) - 1);
    let is_first = builder.compare_to(CompareOp::Eq, lane, 0);
    builder.named("leads", is_first)
}
