//! One `mma`. The factors are staged in local memory, and multiplied by `mma.sync` or by plain arithmetic.

use super::Spread;
use super::team::{Registers, Team, View, count, store_as};
use crate::ir::{BinaryOp, Builder, CompareOp, CudaOp, Scalar, TileOp, Value};
use crate::optimize::mapping::ids::scale_and_add;
use crate::optimize::tile::layout::{LANE_BITS, Layout};
use crate::optimize::tile::rewrite::Outcome;
use crate::optimize::tile::shape::Shape;
use alloc::vec::Vec;

/// The element of a factor at a row and a column.
type Factor<'f> = &'f dyn Fn(&mut Builder, Value, Value) -> Value;

/// Padding for each staged row, which starts the next in another bank.
const PADDING_BYTES: u32 = 16;

/// A slice of a factor in local memory.
struct Staged {
    start: u32,
    stride: u32,
}

/// A thread's sums, whose slots count through columns first, then rows.
struct Sums<'s> {
    team: &'s Team,
    array: Value,
    rows: Layout,
    columns: Layout,
}

impl Spread<'_> {
    /// Adds `a * b` to `sums`.
    pub(super) fn multiply(&mut self, builder: &mut Builder, factors: [Value; 2], sums: &Registers) -> Outcome {
        let shapes = factors.map(|factor| self.tiles.shapes.get(factor));
        let product = Shape::of(&[shapes[0].0[0], shapes[1].0[1]]);
        let layouts = factors.map(|factor| self.plan.natural(self.tiles, factor).sorted());
        let views = [self.view(builder, factors[0], &layouts[0])?, self.view(builder, factors[1], &layouts[1])?];
        let depth_bits = shapes[0].0[1];
        if self.team.thread_bits == 0 {
            let [a, b] = [0, 1].map(|side| {
                let (view, columns) = (&views[side], shapes[side].extent(1));
                move |builder: &mut Builder, row, column| {
                    let slot = scale_and_add(builder, row, columns, column);
                    view.float_at(builder, slot)
                }
            });
            self.lead(builder, |builder| {
                Sums::new(&self.team, sums, &product).add_plainly(builder, [&a, &b], depth_bits)
            });
            return Ok(());
        }

        let input = self.plan.tensor_core_input(self.tiles, factors[0], factors[1]);
        let element = input.unwrap_or(Scalar::Float);
        let padding = PADDING_BYTES / element.size();
        let slices = |bits: u8| {
            let a = Staged { start: 0, stride: (1 << bits) + padding };
            let b = Staged { start: product.extent(0) * a.stride, stride: product.extent(1) + padding };
            (b.start + (b.stride << bits), [a, b])
        };
        let least = input.map_or(0, instruction_depth_bits);
        let fits = |&bits: &u8| {
            u64::from(product.extent(0) + product.extent(1)) << bits < 1 << 20
                && slices(bits).0 * element.size() <= self.team.scratch_limit
        };
        let slice_bits = (least..=depth_bits).rfind(fits).unwrap_or(least);
        let (size, staged) = slices(slice_bits);
        let scratch = self.team.scratch(builder, element, size);

        let team = &self.team;
        count(builder, "slice", 0..1 << (depth_bits - slice_bits), false, |builder, slice| {
            team.barrier(builder);
            for side in 0..2 {
                let depth = shapes[side].field(1 - side);
                let later = depth.start + slice_bits..depth.end;
                let source = (&views[side], &layouts[side], &shapes[side]);
                staged[side].fill(team, builder, scratch, source, (later, slice));
            }
            team.barrier(builder);
            let [a, b] = staged.each_ref().map(|staged| {
                move |builder: &mut Builder, row, column| {
                    let index = staged.index(builder, row, column);
                    builder.load(scratch, index)
                }
            });
            let sums = Sums::new(team, sums, &product);
            match input {
                Some(input) => sums.add_by_warps(builder, [&a, &b], slice_bits, input),
                None => sums.add_plainly(builder, [&a, &b], slice_bits),
            }
        });
        Ok(())
    }
}

impl Staged {
    fn index(&self, builder: &mut Builder, row: Value, column: Value) -> Value {
        let index = scale_and_add(builder, row, self.stride, column);
        builder.binary_by(BinaryOp::Add, index, self.start.into())
    }

    /// Stores the elements whose index has the number `slice` in the bits `slices`.
    fn fill(
        &self,
        team: &Team,
        builder: &mut Builder,
        scratch: Value,
        (view, layout, shape): (&View, &Layout, &Shape),
        (slices, slice): (core::ops::Range<u8>, Value),
    ) {
        let within = layout.renamed(|bit| (!slices.contains(&bit)).then_some(bit));
        team.once(builder, layout, |builder| {
            team.repeat(builder, "slot", layout.slot_bits(), |builder, slot| {
                let [row, column] = [0, 1].map(|axis| team.place(builder, &within.coordinate(shape.field(axis)), slot));
                let (index, value) = (self.index(builder, row, column), view.at(builder, slot));
                if slices.is_empty() {
                    return store_as(builder, scratch, index, value);
                }
                let own_slice = team.place(builder, &layout.coordinate(slices), slot);
                let is_due = builder.compare(CompareOp::Eq, own_slice, slice);
                builder.when(is_due, |builder| store_as(builder, scratch, index, value));
            });
        });
    }
}

impl<'s> Sums<'s> {
    fn new(team: &'s Team, sums: &Registers, shape: &Shape) -> Self {
        let [rows, columns] = [0, 1].map(|axis| sums.layout.coordinate(shape.field(axis)).compact());
        Self { team, array: sums.array, rows, columns }
    }

    /// Each sum takes its terms in order.
    fn add_plainly(&self, builder: &mut Builder, [a, b]: [Factor; 2], depth_bits: u8) {
        let unrolled = self.team.unrolls_over(self.rows.slot_bits() + self.columns.slot_bits());
        // Four steps at once let the C compiler load a row of `a` as vectors.
        let inner_bits = if unrolled { depth_bits.min(2) } else { 0 };
        count(builder, "depth", 0..1 << (depth_bits - inner_bits), false, |builder, outer| {
            count(builder, "step", 0..1 << inner_bits, unrolled, |builder, inner| {
                let depth = scale_and_add(builder, outer, 1 << inner_bits, inner);
                count(builder, "i", 0..1 << self.rows.slot_bits(), unrolled, |builder, i| {
                    let row = self.team.place(builder, &self.rows, i);
                    let left = a(builder, row, depth);
                    count(builder, "j", 0..1 << self.columns.slot_bits(), unrolled, |builder, j| {
                        let column = self.team.place(builder, &self.columns, j);
                        let (right, slot) =
                            (b(builder, depth, column), scale_and_add(builder, i, 1 << self.columns.slot_bits(), j));
                        let (sum, term) = (builder.load(self.array, slot), builder.binary(BinaryOp::Mul, left, right));
                        let sum = builder.binary(BinaryOp::Add, sum, term);
                        builder.store(self.array, slot, sum);
                    });
                });
            });
        });
    }

    /// In `mma.sync`, lane `4 * g + t` gives rows `g` and `g + 8` of `a`, and column `g` of `b`. Of each half of the
    /// depth it gives the `t`th pair of F16 values, or the `t`th float.
    fn add_by_warps(&self, builder: &mut Builder, [a, b]: [Factor; 2], depth_bits: u8, input: Scalar) {
        let step_bits = instruction_depth_bits(input);
        let (half, run) = (1i64 << (step_bits - 1), 1i64 << (step_bits - 3));
        // Without the first slot bit, which counts within a piece of 16x8.
        let mut rows = Layout { slots: self.rows.slots[1..].into(), threads: self.rows.threads.clone() };
        let mut columns = Layout { slots: self.columns.slots[1..].into(), threads: self.columns.threads.clone() };
        for layout in [&mut rows, &mut columns] {
            layout.threads[..LANE_BITS.into()].copy_from_slice(&[None, None, Some(0), Some(1), Some(2)]);
        }
        let lane = builder.binary_by(BinaryOp::And, self.team.thread, 3);
        let first = builder.binary_by(BinaryOp::Mul, lane, run);
        self.team.repeat(builder, "depth", depth_bits - step_bits, |builder, step| {
            let depth = scale_and_add(builder, step, 1 << step_bits, first);
            let halves = [0, half].map(|start| {
                Vec::from_iter((start..start + run).map(|offset| builder.binary_by(BinaryOp::Add, depth, offset)))
            });
            self.team.repeat(builder, "i", rows.slot_bits(), |builder, i| {
                let top = self.team.place(builder, &rows, i);
                let both = [top, builder.binary_by(BinaryOp::Add, top, 8)];
                let places = halves
                    .iter()
                    .flat_map(|depths| both.iter().flat_map(move |&row| depths.iter().map(move |&depth| (row, depth))));
                let left = places.map(|(row, depth)| a(builder, row, depth)).collect();
                self.team.repeat(builder, "j", columns.slot_bits(), |builder, j| {
                    let column = self.team.place(builder, &columns, j);
                    let right = halves.iter().flatten().map(|&depth| b(builder, depth, column)).collect();
                    let piece = scale_and_add(builder, i, 1 << columns.slot_bits(), j);
                    let at = builder.binary_by(BinaryOp::Mul, piece, 4);
                    builder.effect(TileOp::Cuda { op: CudaOp::WarpMma { sums: self.array, at, a: left, b: right } });
                });
            });
        });
    }
}

fn instruction_depth_bits(input: Scalar) -> u8 {
    if input == Scalar::F16 { 4 } else { 3 }
}
