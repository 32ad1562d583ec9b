//! The threads that run one block: their registers, their loops over slots, and the local memory that they share.

use crate::ir::{
    Axis, BinaryOp, Builder, CompareOp, CudaOp, GpuOp, IdKind, MathOp, Op, Pointee, Scalar, Space, TileArithmetic,
    TileOp, Type, Value,
};
use crate::optimize::counted::{self, request_unrolling};
use crate::optimize::tile::layout::{Bits, Layout};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// The most slots whose loops are unrolled, so that they stay in registers.
const MAX_UNROLLED_BITS: u8 = 8;

pub(super) const LOCAL_FLOATS: Type =
    Type::Ptr { space: Space::Local, pointee: Pointee::Scalar { scalar: Scalar::Float } };

pub(super) struct Team {
    pub thread_bits: u8,
    /// The thread's number in the team.
    pub thread: Value,
    pub has_shuffles: bool,
    /// What the team's threads meet at, if there are several.
    pub barrier: Option<Op>,
    /// Local memory for passing tiles between threads. It is allocated last, when its size is known.
    pub scratch: Value,
    pub scratch_bytes: u32,
    pub scratch_limit: u32,
}

/// A private array that holds a thread's part of a tile.
#[derive(Clone)]
pub(super) struct Registers {
    pub array: Value,
    pub layout: Layout,
}

/// A thread's part of a tile, by the slots of the layout that was asked for.
#[derive(Clone)]
pub(super) enum View {
    Same(Value),
    /// Arithmetic that is done as each element is asked for.
    Combined(TileArithmetic, Box<[View; 2]>),
    /// `slots` moves the bits of a slot's number to those of an index, which counts from `first`.
    Array {
        array: Value,
        slots: Bits,
        first: i64,
    },
}

impl Team {
    /// `for (name = 0; name < 1 << bits; name++)`, over slots.
    pub(super) fn repeat(&self, builder: &mut Builder, name: &str, bits: u8, fill: impl FnOnce(&mut Builder, Value)) {
        count(builder, name, 0..1 << bits, self.unrolls_over(bits), fill);
    }

    pub(super) fn unrolls_over(&self, slot_bits: u8) -> bool {
        self.thread_bits > 0 && slot_bits <= MAX_UNROLLED_BITS
    }

    /// The number that `layout` makes of this thread's number and `slot`.
    pub(super) fn place(&self, builder: &mut Builder, layout: &Layout, slot: Value) -> Value {
        sum_of_bits(builder, &[(self.thread, &layout.threads), (slot, &layout.slots)])
    }

    /// Runs `fill` in one of each set of threads that hold the same elements.
    pub(super) fn once(&self, builder: &mut Builder, layout: &Layout, fill: impl FnOnce(&mut Builder)) {
        if layout.copy_mask() == 0 {
            return fill(builder);
        }
        let copy = builder.binary_by(BinaryOp::And, self.thread, layout.copy_mask());
        let is_first = builder.compare_to(CompareOp::Eq, copy, 0);
        builder.when(is_first, fill);
    }

    pub(super) fn barrier(&self, builder: &mut Builder) {
        self.barrier.iter().for_each(|barrier| builder.effect(barrier.clone()));
    }

    /// Room for `count` elements, which whoever had it before may still be reading.
    pub(super) fn scratch(&mut self, builder: &mut Builder, element: Scalar, count: u32) -> Value {
        self.scratch_bytes = self.scratch_bytes.max(count * element.size());
        if element == Scalar::Float {
            return self.scratch;
        }
        let bytes = builder.constant(0i64);
        builder
            .value(GpuOp::At { base: self.scratch, bytes }, Type::Ptr { space: Space::Local, pointee: element.into() })
    }

    /// Defines `scratch`. The `teams` of a group are its rows, and each gets its own.
    pub(super) fn allocate_scratch(&self, builder: &mut Builder, teams: u32) {
        let count = self.scratch_bytes.next_multiple_of(16) / Scalar::Float.size();
        if count == 0 {
            return;
        }
        let base = builder.alloc(Space::Local, Scalar::Float, count * teams);
        if teams > 1 {
            let team = builder.id(IdKind::Local, Axis::Y);
            let index = builder.binary_by(BinaryOp::Mul, team, count.into());
            builder.value(GpuOp::Offset { base, index }, LOCAL_FLOATS);
        }
        if let Some(last) = builder.insts.last_mut() {
            last.result = Some(self.scratch);
        }
    }

    /// Sets each slot of `to` to what `element` computes for it.
    pub(super) fn fill(
        &self,
        builder: &mut Builder,
        to: &Registers,
        element: impl FnOnce(&mut Builder, Value) -> Value,
    ) {
        self.repeat(builder, "slot", to.layout.slot_bits(), |builder, slot| {
            let value = element(builder, slot);
            store_as(builder, to.array, slot, value);
        });
    }
}

impl Registers {
    pub(super) fn new(builder: &mut Builder, name: &str, element: Scalar, layout: Layout) -> Self {
        let array = builder.alloc(Space::Private, element, 1 << layout.slot_bits());
        Self { array: builder.named(name, array), layout }
    }

    /// Sets the neighbouring slots that make vector number `part`.
    pub(super) fn set_vector(&self, builder: &mut Builder, part: Value, lanes: &[Value]) {
        let first = builder.binary_by(BinaryOp::Mul, part, lanes.len() as i64);
        for (lane, &value) in (0..).zip(lanes) {
            let slot = builder.binary_by(BinaryOp::Add, first, lane);
            store_as(builder, self.array, slot, value);
        }
    }

    /// `wanted` must have the same threads.
    pub(super) fn view(&self, wanted: &Layout) -> View {
        View::Array { array: self.array, slots: wanted.renamed(|bit| self.layout.slot_of(bit)).slots, first: 0 }
    }
}

impl View {
    pub(super) fn at(&self, builder: &mut Builder, slot: Value) -> Value {
        match self {
            View::Same(value) => *value,
            View::Combined(op, sides) => {
                let [lhs, rhs] = sides.each_ref().map(|side| side.float_at(builder, slot));
                arithmetic(builder, *op, lhs, rhs)
            }
            View::Array { array, slots, first } => {
                let index = sum_of_bits(builder, &[(slot, slots)]);
                let index = if *first > 0 { builder.binary_by(BinaryOp::Add, index, *first) } else { index };
                builder.load(*array, index)
            }
        }
    }

    /// The elements of the neighbouring slots that make vector number `part`.
    pub(super) fn vector_at(&self, builder: &mut Builder, bits: u8, part: Value) -> Vec<Value> {
        (0..1 << bits).map(|lane| self.lane(bits, lane).at(builder, part)).collect()
    }

    /// One `lane` of each vector, by the vector's number.
    fn lane(&self, vector_bits: u8, lane: u8) -> View {
        let (array, slots, first) = match self {
            View::Same(_) => return self.clone(),
            View::Combined(op, sides) => {
                return View::Combined(*op, sides.each_ref().map(|side| side.lane(vector_bits, lane)).into());
            }
            View::Array { array, slots, first } => (array, slots, first),
        };
        let (within, between) = slots.split_at(vector_bits.into());
        let offset: i64 =
            (0..).zip(within).filter_map(|(from, to)| to.map(|to| i64::from(lane >> from & 1) << to)).sum();
        View::Array { array: *array, slots: between.into(), first: first + offset }
    }

    pub(super) fn float_at(&self, builder: &mut Builder, slot: Value) -> Value {
        let value = self.at(builder, slot);
        builder.convert(value, Scalar::Float)
    }
}

pub(super) fn arithmetic(builder: &mut Builder, op: TileArithmetic, lhs: Value, rhs: Value) -> Value {
    match op {
        TileArithmetic::Add => builder.binary(BinaryOp::Add, lhs, rhs),
        TileArithmetic::Sub => builder.binary(BinaryOp::Sub, lhs, rhs),
        TileArithmetic::Mul => builder.binary(BinaryOp::Mul, lhs, rhs),
        TileArithmetic::Div => builder.binary(BinaryOp::Div, lhs, rhs),
        TileArithmetic::CeilDiv => {
            let quotient = builder.binary(BinaryOp::Div, lhs, rhs);
            builder.math(MathOp::Ceil, &[quotient])
        }
        TileArithmetic::Min => builder.math(MathOp::Min, &[lhs, rhs]),
        TileArithmetic::Max => builder.math(MathOp::Max, &[lhs, rhs]),
    }
}

/// A loop over `range`, or its body alone if it runs once.
pub(super) fn count(
    builder: &mut Builder,
    name: &str,
    range: core::ops::Range<i32>,
    unrolled: bool,
    fill: impl FnOnce(&mut Builder, Value),
) {
    if range.len() == 1 {
        let only = builder.constant(range.start);
        return fill(builder, only);
    }
    counted::count(builder, name, range.start.into()..range.end.into(), fill);
    request_unrolling(builder, unrolled);
}

/// Moves the bits of each value to where its list says, and adds the results. A value has no more bits than its list.
pub(super) fn sum_of_bits(builder: &mut Builder, parts: &[(Value, &[Option<u8>])]) -> Value {
    weigh_bits(builder, parts, |bit| 1 << bit)
}

/// As [`sum_of_bits`], where a bit that goes to `k` counts `weight(k)`.
pub(super) fn weigh_bits(builder: &mut Builder, parts: &[(Value, &[Option<u8>])], weight: impl Fn(u8) -> u32) -> Value {
    let mut sum = None;
    for &(value, bits) in parts {
        let (mut from, weights) = (0, Vec::from_iter(bits.iter().map(|bit| bit.map_or(0, &weight))));
        for run in weights.chunk_by(|low, high| 2 * low == *high) {
            if run[0] > 0 {
                let mut field = if from > 0 { builder.binary_by(BinaryOp::Shr, value, from as i64) } else { value };
                if from + run.len() < bits.len() {
                    field = builder.binary_by(BinaryOp::And, field, (1 << run.len()) - 1);
                }
                let term = if run[0] > 1 { builder.binary_by(BinaryOp::Mul, field, run[0].into()) } else { field };
                sum = Some(sum.map_or(term, |sum| builder.binary(BinaryOp::Add, sum, term)));
            }
            from += run.len();
        }
    }
    sum.unwrap_or_else(|| builder.constant(0))
}

/// A vector of one lane is a scalar.
pub(super) fn vector_type(element: Scalar, bits: u8) -> Type {
    if bits > 0 { Type::Vector { element, lanes: 1 << bits } } else { element.into() }
}

/// The address must be a multiple of the vector's size.
pub(super) fn load_vector(builder: &mut Builder, base: Value, index: Value, bits: u8) -> Value {
    builder.value(GpuOp::Load { base, index, aligned: bits > 0 }, vector_type(element_of(builder, base), bits))
}

pub(super) fn lanes_of(builder: &mut Builder, vector: Value) -> Vec<Value> {
    let Type::Vector { element, lanes } = builder.type_of(vector) else { return [vector].into() };
    (0..lanes).map(|lane| builder.value(GpuOp::Lane { vector, lane }, element)).collect()
}

/// The vector of `lanes`, each converted to `element`.
pub(super) fn pack(builder: &mut Builder, lanes: &[Value], element: Scalar) -> Value {
    let lanes: Vec<_> = lanes.iter().map(|&lane| convert(builder, lane, element)).collect();
    let ty = vector_type(element, lanes.len().ilog2() as u8);
    if let [only] = lanes[..] { only } else { builder.value(GpuOp::Pack { lanes }, ty) }
}

/// One kind of half becomes the other by way of `float`.
fn convert(builder: &mut Builder, value: Value, element: Scalar) -> Value {
    let value = if builder.type_of(value) == element.into() { value } else { builder.convert(value, Scalar::Float) };
    builder.convert(value, element)
}

pub(super) fn cuda(builder: &mut Builder, op: CudaOp) {
    builder.effect(TileOp::Cuda { op });
}

pub(super) fn element_of(builder: &Builder, array: Value) -> Scalar {
    match builder.type_of(array) {
        Type::Ptr { pointee: Pointee::Scalar { scalar }, .. } => scalar,
        _ => Scalar::Float,
    }
}

/// Stores `value` as the kind of number that `array` holds.
fn store_as(builder: &mut Builder, array: Value, index: Value, value: Value) {
    let value = convert(builder, value, element_of(builder, array));
    builder.store(array, index, value);
}
