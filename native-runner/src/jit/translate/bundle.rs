//! Steps whose registers differ between the lanes of a bundle.
//!
//! A varying register is a few vectors, or a value for each lane if it has 64 bits. Any other holds its first lane.
//! What has no vector instruction is translated once for each lane.

use super::{Dialect, MEMORY, Translator, type_of};
use crate::jit::lanes::{LANES, Shape};
use crate::jit::optimize::walk;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Endianness, InstBuilder, MemFlagsData, Type, Value, types};
use ir_core::exec::code::{Action, Place, Reg, Step};
use ir_core::ir::{CompareOp, Scalar, UnaryOp};

/// The lanes in a vector.
const WIDTH: usize = 4;
const VECTORS: usize = LANES / WIDTH;

/// The part of the bundle that is being translated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Lane(usize),
    /// In a vector, `true` has every bit set.
    Vector(usize),
}

/// A test in the first and last lanes, where that it holds in both shows that it holds in all.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    tests: [Value; 2],
    /// Whether the same goes for its opposite.
    is_monotonic: bool,
}

/// How many values hold a register, and their type.
pub(super) fn parts(ty: Scalar, shape: Shape) -> (usize, Type) {
    match shape {
        Shape::Strided { .. } => (1, type_of(ty)),
        Shape::Varying if ty.size() == 8 => (LANES, type_of(ty)),
        Shape::Varying => (VECTORS, vector_of(ty)),
    }
}

pub(super) fn vector_of(ty: Scalar) -> Type {
    if ty == Scalar::Float { types::F32X4 } else { types::I32X4 }
}

/// The bytes from the first of a vector's places to the end of the last.
fn span(ty: Scalar, spacing: i64) -> i64 {
    spacing.abs() * (WIDTH as i64 - 1) + i64::from(ty.size())
}

impl Translator<'_, '_> {
    pub(super) fn is_vector(&self) -> bool {
        matches!(self.view, View::Vector(_))
    }

    /// What the current view sees of a register.
    pub(in crate::jit) fn get(&mut self, reg: Reg) -> Value {
        let ty = self.scalar(reg);
        match (self.view, self.shapes[reg].stride()) {
            (View::Lane(0), Some(_)) | (View::Lane(_), Some(0)) => self.part(reg, 0),
            (View::Lane(lane), Some(stride)) => {
                let first = self.part(reg, 0);
                self.ins().iadd_imm_s(first, lane as i64 * stride)
            }
            (View::Lane(lane), None) if ty.size() == 8 => self.part(reg, lane),
            (View::Lane(lane), None) => {
                let vector = self.part(reg, lane / WIDTH);
                let value = self.ins().extractlane(vector, (lane % WIDTH) as u8);
                if ty == Scalar::Bool { self.compare_with(IntCC::NotEqual, value, 0) } else { value }
            }
            (View::Vector(part), None) => self.part(reg, part),
            (View::Vector(part), Some(stride)) => {
                let first = self.part(reg, 0);
                let all = self.splat(ty, first);
                if stride == 0 {
                    return all;
                }
                let distances =
                    (part * WIDTH..).take(WIDTH).flat_map(|lane| ((lane as i64 * stride) as i32).to_le_bytes());
                let distances = self.builder.func.dfg.constants.insert(distances.collect());
                let distances = self.ins().vconst(types::I32X4, distances);
                self.ins().iadd(all, distances)
            }
        }
    }

    /// Whether a step must be done for more than the first lane.
    pub(super) fn varies(&self, step: &Step) -> bool {
        match step.to {
            Some(to) => self.shapes[to] == Shape::Varying,
            None => !self.is_same_in_all(&step.action),
        }
    }

    fn is_same_in_all(&self, action: &Action) -> bool {
        walk::operands(action).into_iter().all(|&reg| self.shapes[reg] == Shape::UNIFORM)
    }

    pub(super) fn step_in_lanes(&mut self, step: &Step, dialect: &mut dyn Dialect) {
        if let Some((to, ends)) =
            step.to.filter(|&to| self.is_value(to)).and_then(|to| Some((to, self.ends(&step.action)?)))
        {
            self.ends[to] = Some(ends);
        }
        let parts = self.in_vectors(step).unwrap_or_else(|| {
            let lanes = self.in_each_lane(step, dialect);
            step.to.map_or(Vec::new(), |to| self.pack(self.scalar(to), lanes))
        });
        self.view = View::Lane(0);
        for (part, value) in parts.into_iter().enumerate() {
            step.to.into_iter().for_each(|to| self.set_part(to, part, value));
        }
    }

    fn in_vectors(&mut self, step: &Step) -> Option<Vec<Value>> {
        match step.action {
            Action::Load { ty, place, .. } if self.is_contiguous(ty, place) => {
                let address = self.address(ty, place);
                Some((0..VECTORS).map(|part| self.load_vector(ty, address, part)).collect())
            }
            Action::Load { ty, place, .. } if self.is_dense(ty, place) => {
                let (address, spacing) = (self.address(ty, place), self.spacing(ty, place)?);
                Some((0..VECTORS).map(|part| self.load_spaced(ty, address, spacing, part)).collect())
            }
            Action::Store { ty, place, value } if self.is_contiguous(ty, place) => {
                let address = self.address(ty, place);
                (0..VECTORS).for_each(|part| self.store_vector(ty, address, part, value));
                Some(Vec::new())
            }
            ref action => {
                let to = step.to.filter(|_| !self.is_same_in_all(action))?;
                if walk::operands(action).into_iter().chain([&to]).any(|&reg| self.scalar(reg).size() == 8) {
                    return None;
                }
                let compute = |part| {
                    self.view = View::Vector(part);
                    self.inline(action, self.scalar(to))
                };
                (0..VECTORS).map(compute).collect()
            }
        }
    }

    fn in_each_lane(&mut self, step: &Step, dialect: &mut dyn Dialect) -> Vec<Value> {
        self.view = View::Lane(0);
        if self.is_same_in_all(&step.action) {
            return self.perform(step, dialect).map_or(Vec::new(), |value| vec![value; LANES]);
        }
        let perform = |lane| {
            self.view = View::Lane(lane);
            self.perform(step, dialect)
        };
        (0..LANES).filter_map(perform).collect()
    }

    fn pack(&mut self, ty: Scalar, lanes: Vec<Value>) -> Vec<Value> {
        if ty.size() == 8 {
            return lanes;
        }
        let vector = |lanes: &[Value]| {
            if lanes.iter().all(|&lane| lane == lanes[0]) {
                return self.splat(ty, lanes[0]);
            }
            let first = self.element(ty, lanes[0]);
            let first = self.ins().scalar_to_vector(vector_of(ty), first);
            (1..).zip(&lanes[1..]).fold(first, |vector, (index, &lane)| {
                let lane = self.element(ty, lane);
                self.ins().insertlane(vector, lane, index)
            })
        };
        lanes.chunks(WIDTH).map(vector).collect()
    }

    /// A constant in the current view.
    pub(super) fn everywhere(&mut self, ty: Scalar, bits: u64) -> Value {
        let value = self.constant(ty, bits);
        if self.is_vector() { self.splat(ty, value) } else { value }
    }

    fn splat(&mut self, ty: Scalar, value: Value) -> Value {
        let element = self.element(ty, value);
        self.ins().splat(vector_of(ty), element)
    }

    /// A scalar as a vector holds it.
    fn element(&mut self, ty: Scalar, value: Value) -> Value {
        if ty == Scalar::Bool { self.ins().bmask(types::I32, value) } else { value }
    }

    /// The bytes from one lane's place to the next. An `int` index cannot wrap between lanes that are all in bounds.
    pub(super) fn spacing(&self, ty: Scalar, place: Place) -> Option<i64> {
        let index = place.index.map_or(Some(0), |index| self.shapes[index].stride())?;
        Some(self.shapes[place.base].stride()? + index * i64::from(ty.size()))
    }

    fn is_contiguous(&self, ty: Scalar, place: Place) -> bool {
        ty.size() < 8 && self.spacing(ty, place) == Some(ty.size().into())
    }

    /// Whether two loads cover the places of a vector's lanes without leaving the bytes between them.
    fn is_dense(&self, ty: Scalar, place: Place) -> bool {
        ty != Scalar::Bool
            && ty.size() < 8
            && self.spacing(ty, place).is_some_and(|it| (8..=32).contains(&span(ty, it)))
    }

    fn load_spaced(&mut self, ty: Scalar, address: Value, spacing: i64, part: usize) -> Value {
        let (span, size) = (span(ty, spacing), i64::from(ty.size()));
        let (half, lowest) = (if span < 16 { 8 } else { 16 }, spacing.min(0) * (WIDTH as i64 - 1));
        let [low, high] = [0, span - half].map(|start| {
            let offset = ((part * WIDTH) as i64 * spacing + lowest + start) as i32;
            let loaded = self.ins().load(if half == 8 { types::I64 } else { types::I64X2 }, MEMORY, address, offset);
            let vector = if half == 8 { self.ins().scalar_to_vector(types::I64X2, loaded) } else { loaded };
            self.regroup(types::I8X16, vector)
        });
        let sources = (0..16).map(|byte| byte / 4 * spacing - lowest + byte % size);
        let order: Vec<u8> = sources.map(|at| if at < half { at } else { 16 + at + half - span } as u8).collect();
        let order = self.builder.func.dfg.immediates.push(order.into());
        let bytes = self.ins().shuffle(low, high, order);
        let vector = self.regroup(vector_of(ty), bytes);
        self.view = View::Vector(part);
        self.wrapped(ty, vector)
    }

    fn load_vector(&mut self, ty: Scalar, address: Value, part: usize) -> Value {
        let offset = (part * WIDTH) as i32 * ty.size() as i32;
        match ty {
            Scalar::Int | Scalar::Float => self.ins().load(vector_of(ty), MEMORY, address, offset),
            Scalar::Short => self.ins().sload16x4(MEMORY, address, offset),
            Scalar::Byte | Scalar::Bool => {
                let bytes = self.ins().load(types::I32, MEMORY, address, offset);
                let bytes = self.ins().scalar_to_vector(types::I32X4, bytes);
                let bytes = self.regroup(types::I8X16, bytes);
                let shorts = self.ins().swiden_low(bytes);
                let ints = self.ins().swiden_low(shorts);
                if ty == Scalar::Bool { self.compare_with(IntCC::NotEqual, ints, 0) } else { ints }
            }
            _ => self.ins().uload16x4(MEMORY, address, offset),
        }
    }

    fn store_vector(&mut self, ty: Scalar, address: Value, part: usize, value: Reg) {
        self.view = View::Vector(part);
        let (mut value, size) = (self.get(value), ty.size() as usize);
        if ty == Scalar::Bool {
            value = self.masked(value, 1);
        }
        if size < 4 {
            let low_bytes: Vec<u8> = (0..16).map(|byte| (byte / size * 4 + byte % size) as u8 % 16).collect();
            let (bytes, order) =
                (self.regroup(types::I8X16, value), self.builder.func.dfg.immediates.push(low_bytes.into()));
            let packed = self.ins().shuffle(bytes, bytes, order);
            let packed = self.regroup(if size == 1 { types::I32X4 } else { types::I64X2 }, packed);
            value = self.ins().extractlane(packed, 0);
        }
        self.ins().store(MEMORY, value, address, (part * WIDTH * size) as i32);
    }

    fn regroup(&mut self, ty: Type, vector: Value) -> Value {
        self.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), vector)
    }

    fn ends(&mut self, action: &Action) -> Option<Ends> {
        let is_monotonic = match *action {
            Action::Unary { op: UnaryOp::Not, value, .. } => {
                let ends = self.ends[value].filter(|ends| ends.is_monotonic)?;
                return Some(Ends { tests: ends.tests.map(|test| self.compare_with(IntCC::Equal, test, 0)), ..ends });
            }
            Action::Compare { op: CompareOp::Eq | CompareOp::Ne, .. } => return None,
            Action::Compare { lhs, rhs, .. } if self.shapes[lhs].is_exact() && self.shapes[rhs].is_exact() => true,
            Action::Below { index, length }
                if self.shapes[index] != Shape::Varying && self.shapes[length] == Shape::UNIFORM =>
            {
                false
            }
            _ => return None,
        };
        let tests = [LANES - 1, 0].map(|lane| {
            self.view = View::Lane(lane);
            self.compute(action, Scalar::Bool)
        });
        Some(Ends { tests, is_monotonic })
    }

    /// Goes to `then` if `test` holds in every lane.
    pub(super) fn branch(&mut self, test: Reg, then: ir::Block, otherwise: ir::Block) {
        let mut holds = self.part(test, 0);
        if let Some(Ends { tests: [one, other], .. }) = self.ends[test] {
            let next = self.builder.create_block();
            self.ins().brif(one, next, &[], otherwise, &[]);
            self.builder.switch_to_block(next);
            holds = other;
        } else if self.shapes[test] == Shape::Varying {
            for part in 1..VECTORS {
                let more = self.part(test, part);
                holds = self.ins().band(holds, more);
            }
            let signs = self.ins().vhigh_bits(types::I32, holds);
            holds = self.compare_with(IntCC::Equal, signs, (1 << WIDTH) - 1);
        }
        self.ins().brif(holds, then, &[], otherwise, &[]);
    }
}
