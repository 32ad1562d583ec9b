//! The arithmetic of a product: on tensor cores, in the registers of a team's threads, or by one thread.

use super::panels::{Panels, Position, instruction_depth_bits};
use super::team::{Registers, Team, View, count, cuda, lanes_of, load_vector, pack, sum_of_bits, vector_type};
use crate::ir::{BinaryOp, Builder, CudaOp, Scalar, TileOp, Value};
use crate::optimize::mapping::ids::scale_and_add;
use crate::optimize::tile::layout::{Bits, LANE_BITS, Layout, vector_bits};
use crate::optimize::tile::shape::Shape;
use alloc::vec::Vec;

/// The most multiplications in a row of straight-line code.
const MAX_UNROLLED_BITS: u8 = 10;

/// A thread's part of a product's result.
pub(super) struct Sums<'s> {
    team: &'s Team,
    array: Value,
    /// Its rows and its columns, and where their slots lie in `array`.
    axes: [Layout; 2],
    slots: [Bits; 2],
}

impl<'s> Sums<'s> {
    pub(super) fn new(team: &'s Team, sums: &Registers, shape: &Shape) -> Self {
        let fields = [0, 1].map(|axis| shape.field(axis));
        let axes = fields.clone().map(|field| sums.layout.coordinate(field).sorted());
        let slots = fields.map(|field| field.filter_map(|bit| sums.layout.slot_of(bit)).map(Some).collect());
        Self { team, array: sums.array, axes, slots }
    }

    /// Adds the product of the panels at `base`.
    pub(super) fn add(&self, builder: &mut Builder, panels: &Panels, base: Value) {
        match panels.input {
            Some(input) => self.add_by_warps(builder, panels, base, input),
            None => self.add_plainly(builder, panels, base),
        }
    }

    /// One outer product for each step in depth, so each sum takes its terms in order.
    fn add_plainly(&self, builder: &mut Builder, panels: &Panels, base: Value) {
        let slot_bits = self.axes[0].slot_bits() + self.axes[1].slot_bits();
        let unrolled = self.team.unrolls_over(slot_bits);
        let inner_bits = if unrolled { panels.depth_bits.min(MAX_UNROLLED_BITS - slot_bits).min(4) } else { 0 };
        count(builder, "depth", 0..1 << (panels.depth_bits - inner_bits), false, |builder, outer| {
            count(builder, "step", 0..1 << inner_bits, unrolled, |builder, inner| {
                let depth = scale_and_add(builder, outer, 1 << inner_bits, inner);
                let [a, b] = [0, 1].map(|side| self.load_line(builder, panels, base, side, depth));
                count(builder, "i", 0..1 << self.axes[0].slot_bits(), unrolled, |builder, i| {
                    count(builder, "j", 0..1 << self.axes[1].slot_bits(), unrolled, |builder, j| {
                        let slot = sum_of_bits(builder, &[(i, &self.slots[0]), (j, &self.slots[1])]);
                        let terms = [[builder.load(a, i), builder.load(b, j)]];
                        add_terms(builder, self.array, slot, &terms);
                    });
                });
            });
        });
    }

    /// A private array of the elements that this thread needs of one factor, at one depth.
    fn load_line(&self, builder: &mut Builder, panels: &Panels, base: Value, side: usize, depth: Value) -> Value {
        let layout = &self.axes[side];
        let bits = layout.vector_bits().min(vector_bits(Scalar::Float));
        let (line, vectors) =
            (Registers::new(builder, ["left", "right"][side], Scalar::Float, layout.clone()), layout.vectors(bits));
        self.team.repeat(builder, "part", vectors.slot_bits(), |builder, part| {
            let outer = self.team.place(builder, &vectors, part);
            let index = panels.sides[side].index(builder, [outer, depth]);
            let vector = load_vector(builder, base, index, bits);
            let lanes = lanes_of(builder, vector);
            line.set_vector(builder, part, &lanes);
        });
        line.array
    }

    /// `mma.sync` adds to a piece of 16x8 sums, whose four slots are neighbours in [`Layout::sums`].
    fn add_by_warps(&self, builder: &mut Builder, panels: &Panels, base: Value, input: Scalar) {
        let [rows, columns] = self.axes.each_ref().map(|axis| {
            let mut pieces = axis.vectors(1);
            pieces.threads[..LANE_BITS.into()].fill(None);
            pieces
        });
        let step_bits = instruction_depth_bits(input);
        self.team.repeat(builder, "depth", panels.depth_bits - step_bits, |builder, step| {
            let depth = builder.binary_by(BinaryOp::Mul, step, 1 << step_bits);
            let fragment = |builder: &mut Builder, side, pieces: &Layout, piece| {
                let corner = [self.team.place(builder, pieces, piece), depth];
                match input {
                    Scalar::F16 => self.load_halves(builder, panels, base, side, corner),
                    _ => self.load_floats(builder, panels, base, side, corner),
                }
            };
            let rights = Vec::from_iter((0..1 << columns.slot_bits()).map(|j: i32| {
                let j = builder.constant(j);
                (j, fragment(builder, 1, &columns, j))
            }));
            self.team.repeat(builder, "i", rows.slot_bits(), |builder, i| {
                let a = fragment(builder, 0, &rows, i);
                for &(j, b) in &rights {
                    let at = sum_of_bits(builder, &[(i, &self.slots[0][1..]), (j, &self.slots[1][1..])]);
                    cuda(builder, CudaOp::WarpMma { sums: self.array, at, a, b });
                }
            });
        });
    }

    /// A fragment is matrices of 8x8: two in depth, and of the first factor two in height before that. Lane
    /// `8 * m + r` points to row `r` of matrix `m`, as it lies in memory.
    fn load_halves(&self, builder: &mut Builder, panels: &Panels, base: Value, side: usize, corner: Position) -> Value {
        let panel = panels.sides[side];
        let (in_rows, elsewhere) = ([Some(0), Some(1), Some(2)], [None; 3]);
        let (outer, depth) = if panel.across { (elsewhere, in_rows) } else { (in_rows, elsewhere) };
        let matrices = if side == 0 { [[Some(3), None], [None, Some(3)]] } else { [[None, None], [Some(3), None]] };
        let at =
            self.by_lane(builder, corner, [&[&outer[..], &matrices[0]].concat(), &[&depth[..], &matrices[1]].concat()]);
        let op = CudaOp::LoadMatrices { base, index: panel.index(builder, at), transposed: panel.across };
        builder.value(TileOp::Cuda { op }, vector_type(Scalar::F16, 3 - side as u8))
    }

    /// Lane `4 * g + t` gives depths `t` and `t + 4`, of rows `g` and `g + 8` or of column `g`.
    fn load_floats(&self, builder: &mut Builder, panels: &Panels, base: Value, side: usize, corner: Position) -> Value {
        let own = self.by_lane(builder, corner, [&[None, None, Some(0), Some(1), Some(2)], &[Some(0), Some(1)]]);
        let offsets: &[[i64; 2]] = if side == 0 { &[[0, 0], [8, 0], [0, 4], [8, 4]] } else { &[[0, 0], [0, 4]] };
        let lanes = Vec::from_iter(offsets.iter().map(|offset| {
            let at = [0, 1].map(|axis| builder.binary_by(BinaryOp::Add, own[axis], offset[axis]));
            let index = panels.sides[side].index(builder, at);
            builder.load(base, index)
        }));
        pack(builder, &lanes, Scalar::Float)
    }

    /// `corner`, moved on each axis by the number that `bits` make of the lane's.
    fn by_lane(&self, builder: &mut Builder, corner: Position, bits: [&[Option<u8>]; 2]) -> Position {
        [0, 1].map(|axis| {
            let lane = builder.binary_by(BinaryOp::And, self.team.thread, (1 << bits[axis].len()) - 1);
            let offset = sum_of_bits(builder, &[(lane, bits[axis])]);
            builder.binary(BinaryOp::Add, corner[axis], offset)
        })
    }
}

/// One thread's whole product of row-major matrices. It goes along two rows of sums at a time and adds four terms to
/// each, which fills a CPU's registers and leaves the innermost loop for a C compiler to vectorise.
pub(super) fn add_alone(builder: &mut Builder, sums: Value, [a, b]: &[View; 2], shapes: &[Shape; 2]) {
    let [rows, depth, columns] = [shapes[0].extent(0), shapes[0].extent(1), shapes[1].extent(1)];
    let (height, length) = (rows.min(2), depth.min(4));
    let at = |builder: &mut Builder, [row, down]: [(Value, u32); 2], width: u32, offset: u32| {
        let column = builder.binary_by(BinaryOp::Mul, down.0, down.1.into());
        let corner = scale_and_add(builder, row.0, row.1 * width, column);
        builder.binary_by(BinaryOp::Add, corner, offset.into())
    };
    count(builder, "i", 0..(rows / height) as i32, false, |builder, i| {
        count(builder, "k", 0..(depth / length) as i32, false, |builder, k| {
            let lefts = Vec::from_iter((0..height * length).map(|each| {
                let slot = at(builder, [(i, height), (k, length)], depth, each / length * depth + each % length);
                a.float_at(builder, slot)
            }));
            count(builder, "j", 0..columns as i32, false, |builder, j| {
                let rights = Vec::from_iter((0..length).map(|step| {
                    let slot = at(builder, [(k, length), (j, 1)], columns, step * columns);
                    b.float_at(builder, slot)
                }));
                for (row, lefts) in (0..).zip(lefts.chunks(length as usize)) {
                    let slot = at(builder, [(i, height), (j, 1)], columns, row * columns);
                    let terms = Vec::from_iter(lefts.iter().zip(&rights).map(|(&left, &right)| [left, right]));
                    add_terms(builder, sums, slot, &terms);
                }
            });
        });
    });
}

fn add_terms(builder: &mut Builder, sums: Value, slot: Value, terms: &[[Value; 2]]) {
    let sum = terms.iter().fold(builder.load(sums, slot), |sum, &[left, right]| {
        let term = builder.binary(BinaryOp::Mul, left, right);
        builder.binary(BinaryOp::Add, sum, term)
    });
    builder.store(sums, slot, sum);
}
