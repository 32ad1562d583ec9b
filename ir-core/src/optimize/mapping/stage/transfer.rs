//! The code by which the threads of a block move one tile between its buffer and local memory.

use super::Block;
use super::tile::Tile;
use crate::analysis::{Affine, Numbers};
use crate::ir::{Axis, BinaryOp, Builder, GpuOp, IdKind, Pointee, Scalar, Space, Type, Value};
use crate::optimize::counted::Counted;
use crate::optimize::mapping::ids::{digits, scale_and_add};
use alloc::vec::Vec;

/// The bytes that memory delivers at least.
const SECTOR: i64 = 32;

pub(super) struct Transfer<'a> {
    pub(super) tile: Tile<'a>,
    pub(super) array: Value,
    pub(super) block: &'a Block,
    pub(super) numbers: &'a Numbers<'a>,
    pub(super) counted: Option<Counted>,
}

/// `head`, below, is the iteration at which the first chunk starts.
impl Transfer<'_> {
    /// Loads this thread's pieces of the tile whose chunk starts at the iteration `first`.
    pub(super) fn fetch(&self, builder: &mut Builder, first: Value, head: i64) -> Vec<Value> {
        let (base, corner) = self.corner(builder, first);
        let pieces = self.pieces(builder, head);
        let piece = |places: Vec<[Value; 2]>| {
            let lanes: Vec<_> = places
                .into_iter()
                .map(|place| {
                    let index = self.in_buffer(builder, corner, place);
                    builder.load(base, index)
                })
                .collect();
            let ty = Type::Vector { element: self.tile.element, lanes: lanes.len() as u8 };
            if lanes.len() == 1 { lanes[0] } else { builder.value(GpuOp::Pack { lanes }, ty) }
        };
        pieces.into_iter().map(piece).collect()
    }

    /// Stores what [`fetch`](Self::fetch) gave in one copy of the tile.
    pub(super) fn fill(&self, builder: &mut Builder, copy: Value, fetched: &[Value], head: i64) {
        for (places, &vector) in self.pieces(builder, head).into_iter().zip(fetched) {
            let is_vector = places.len() > 1;
            for (place, lane) in places.into_iter().zip(0..) {
                let value =
                    if is_vector { builder.value(GpuOp::Lane { vector, lane }, self.tile.element) } else { vector };
                let index = self.in_array(builder, copy, place);
                builder.store(self.array, index, value);
            }
        }
    }

    /// Stores this thread's pieces in the buffer. They are the pieces that it fills, so no barrier need follow.
    pub(super) fn write_back(&self, builder: &mut Builder, first: Value, head: i64) {
        let ((base, corner), copy) = (self.corner(builder, first), builder.constant(0));
        for place in self.pieces(builder, head).into_iter().flatten() {
            let (from, to) = (self.in_array(builder, copy, place), self.in_buffer(builder, corner, place));
            let value = builder.load(self.array, from);
            builder.store(base, to, value);
        }
    }

    /// Where a work-item finds its element at the iteration `step` of a chunk.
    pub(super) fn own_place(&self, builder: &mut Builder, copy: Value, step: Value) -> Value {
        let place =
            self.tile.sides.map(|side| side.axis.map_or(step, |axis| builder.id(IdKind::Local, Axis::ALL[axis])));
        self.in_array(builder, copy, place)
    }

    /// The iterations to run first, so that chunks start at the start of a sector.
    pub(super) fn trips_to_alignment(&self) -> i64 {
        let size = self.tile.access.size;
        let is_aligned = |head: &i64| self.alignment(*head) >= 16 && self.first_byte(*head) % SECTOR == 0;
        (0..SECTOR / size).find(is_aligned).filter(|_| self.tile.sides[0].axis.is_none()).unwrap_or(0)
    }

    /// The places in the tile of this thread's pieces, each of which is a run of neighbours in the buffer.
    fn pieces(&self, builder: &mut Builder, head: i64) -> Vec<Vec<[Value; 2]>> {
        let ([fast, slow], threads) = (self.tile.sides, self.block.threads);
        let widest = if fast.stride == 1 { self.alignment(head) / self.tile.access.size } else { 1 };
        let run = (widest as u32).min(fast.extent).min(fast.extent * slow.extent / threads).max(1);
        let run = if run * self.tile.element.size() < 4 { 1 } else { run };
        let piece = |round: u32| {
            let number = builder.binary_by(BinaryOp::Add, self.block.thread, (round * threads).into());
            // Where the threads outnumber the pieces, the digits wrap and some pieces are moved twice.
            let [column, row] = digits(builder, number, [fast.extent / run, slow.extent]);
            let start = builder.binary_by(BinaryOp::Mul, column, run.into());
            (0..run).map(|lane| [builder.binary_by(BinaryOp::Add, start, lane.into()), row]).collect()
        };
        (0..(fast.extent * slow.extent).div_ceil(run * threads)).map(piece).collect()
    }

    /// The power of two, up to 16, that divides the address of the start of every row of every tile.
    fn alignment(&self, head: i64) -> i64 {
        let size = self.tile.access.size;
        let steps = self.tile.sides.iter().map(|side| {
            side.stride.wrapping_mul(size * side.axis.map_or(side.extent.into(), |axis| self.block.alignments[axis].0))
        });
        let others = self.numbers.alignment(&self.common_part())
            | self.first_byte(head)
            | self.tile.sides[1].stride.wrapping_mul(size);
        1 << steps.fold(others | 16, |bits, step| bits | step).trailing_zeros()
    }

    /// The constant part of the first tile's address.
    fn first_byte(&self, head: i64) -> i64 {
        let start = |axis: Option<usize>| axis.map_or(head, |axis| self.block.alignments[axis].1);
        let moved = self
            .tile
            .sides
            .iter()
            .map(|side| side.stride.wrapping_mul(self.tile.access.size).wrapping_mul(start(side.axis)));
        let from_index = self.counted.map_or(0, |counted| {
            self.tile.address.bytes.factor(counted.index).wrapping_mul(self.numbers.form(counted.start).constant)
        });
        moved.fold(
            (self.tile.address.bytes.constant + self.tile.access.lead).wrapping_add(from_index),
            i64::wrapping_add,
        )
    }

    /// The terms of the address that are not the tile's sides.
    fn common_part(&self) -> Affine {
        let atom =
            |axis: Option<usize>| axis.map_or(self.counted.map(|counted| counted.index), |axis| self.block.ids[axis]);
        self.tile.address.bytes.filtered(|other, _| self.tile.sides.iter().all(|side| atom(side.axis) != Some(other)))
    }

    /// A pointer to elements, and the index from it of the tile's first element.
    fn corner(&self, builder: &mut Builder, first: Value) -> (Value, Value) {
        let (root, size) = (self.tile.address.root, self.tile.access.size);
        let pointer = Type::Ptr { space: Space::Global, pointee: Pointee::from(self.tile.element) };
        // The access's own pointer may be made inside the loop, or differ between work-items.
        let offset = self.numbers.address(self.tile.access.reference.base).map_or(0, |address| address.bytes.constant);
        let base = match self.numbers.member_at(builder.function, root, offset, self.tile.element.into()) {
            Some(member) => builder.value(GpuOp::Member { base: root, member }, pointer),
            None => {
                let bytes = builder.constant(offset);
                builder.value(GpuOp::At { base: root, bytes }, pointer)
            }
        };
        let reach = self.numbers.range_of(&self.tile.address.bytes).magnitude() / i128::from(size);
        let ty = if reach < i32::MAX.into() { Scalar::Int } else { Scalar::Long };
        let bytes = &self.tile.address.bytes;
        let mut index = bytes.with_constant(bytes.constant - offset).split(size).0;
        for term in &mut index.terms {
            if let Some(counted) = self.counted.filter(|counted| counted.index == term.0) {
                term.0 = counted.index_at(builder, first);
            } else if let Some(axis) = self.block.ids.iter().position(|&id| id == Some(term.0)) {
                term.0 = self.block.origins[axis];
            }
        }
        (base, index.build(builder, ty))
    }

    fn in_buffer(&self, builder: &mut Builder, corner: Value, place: [Value; 2]) -> Value {
        let ty = builder.type_of(corner).scalar().unwrap_or(Scalar::Long);
        [1, 0].into_iter().fold(corner, |index, side| {
            let along = builder.convert(place[side], ty);
            let moved = builder.binary_by(BinaryOp::Mul, along, self.tile.sides[side].stride);
            builder.binary(BinaryOp::Add, index, moved)
        })
    }

    fn in_array(&self, builder: &mut Builder, copy: Value, place: [Value; 2]) -> Value {
        let start = builder.binary_by(BinaryOp::Mul, copy, self.tile.length().into());
        [1, 0]
            .into_iter()
            .fold(start, |index, side| scale_and_add(builder, place[side], self.tile.sides[side].pitch, index))
    }
}
