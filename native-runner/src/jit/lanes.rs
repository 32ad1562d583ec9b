//! How a register differs between work-items that run in lockstep.
//!
//! In code for a bundle of work-items, the step `Id` gives the number of the lane, and a branch asks whether its test
//! holds in every lane. All lanes thus take one path, and only data makes them differ.

use super::optimize::walk;
use ir_core::exec::code::{Action, Code, KernelAction, Reg};
use ir_core::ir::{BinaryOp, Scalar, Table};

/// The work-items in a bundle: two of Cranelift's vectors, which hide each other's latency.
pub(super) const LANES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// Each lane holds `stride` more than the one before. If `is_exact`, that is so without wrapping round.
    Strided {
        stride: i64,
        is_exact: bool,
    },
    Varying,
}

/// A larger stride is of no use, and the lanes of a bundle then span less than half of an `int`.
const MAX_STRIDE: u64 = 1 << 24;

impl Shape {
    pub(super) const UNIFORM: Self = Self::Strided { stride: 0, is_exact: true };

    fn strided(stride: Option<i64>, is_exact: bool) -> Self {
        match stride {
            Some(0) => Self::UNIFORM,
            Some(stride) if stride.unsigned_abs() <= MAX_STRIDE => Self::Strided { stride, is_exact },
            _ => Self::Varying,
        }
    }

    pub(super) fn stride(self) -> Option<i64> {
        match self {
            Self::Strided { stride, .. } => Some(stride),
            Self::Varying => None,
        }
    }

    pub(super) fn is_exact(self) -> bool {
        matches!(self, Self::Strided { is_exact: true, .. })
    }

    /// Of a register that may hold either.
    fn or(self, other: Self) -> Self {
        Self::strided(self.stride().filter(|_| self.stride() == other.stride()), self.is_exact() && other.is_exact())
    }
}

pub(super) fn shapes(code: &Code) -> Table<Reg, Shape> {
    let steps =
        || code.blocks.values().flat_map(|block| &block.steps).filter_map(|step| Some((step.to?, &step.action)));
    let (mut shapes, mut constants) = (code.kinds.side(Some(Shape::UNIFORM)), code.kinds.side(None));
    for (to, action) in steps() {
        let is_first = shapes[to].take().is_some();
        constants[to] = if let (true, &Action::Constant(bits)) = (is_first, action) { Some(bits as i64) } else { None };
    }
    // A loop's variable keeps the shape that it starts with, until a step is seen to change that.
    let mut has_changed = steps().any(|(_, action)| matches!(action, Action::Kernel(KernelAction::Id(..))));
    while std::mem::take(&mut has_changed) {
        for (to, action) in steps() {
            let operands: Option<walk::Few<Shape>> = walk::operands(action).iter().map(|&&reg| shapes[reg]).collect();
            let Some(operands) = operands else { continue };
            let shape = shape_of(action, &operands, &constants);
            let shape = Some(shapes[to].map_or(shape, |known| known.or(shape)));
            has_changed |= std::mem::replace(&mut shapes[to], shape) != shape;
        }
    }
    shapes.values().map(|shape| shape.unwrap_or(Shape::UNIFORM)).collect()
}

fn shape_of(action: &Action, operands: &[Shape], constants: &Table<Reg, Option<i64>>) -> Shape {
    match (action, operands) {
        (Action::Kernel(KernelAction::Id(..)), _) => Shape::Strided { stride: 1, is_exact: true },

        _ if operands.iter().all(|&shape| shape == Shape::UNIFORM) => Shape::UNIFORM,
        (Action::Move(_), &[shape]) => shape,
        (Action::Select { .. }, &[Shape::UNIFORM, then, otherwise]) => then.or(otherwise),
        (Action::Convert { from: Scalar::Int, to: Scalar::Long, .. }, &[shape]) if shape.is_exact() => shape,
        (Action::Convert { from: Scalar::Long, to: Scalar::Int, .. }, &[shape]) => {
            Shape::strided(shape.stride(), false)
        }
        (&Action::Binary { op, ty: ty @ (Scalar::Int | Scalar::Long), lhs, rhs, plain }, &[left, right]) => {
            let stride = left.stride().zip(right.stride()).and_then(|(a, b)| match op {
                BinaryOp::Add => Some(a + b),
                BinaryOp::Sub => Some(a - b),
                BinaryOp::Mul if b == 0 => a.checked_mul(constants[rhs]?),
                BinaryOp::Mul => b.checked_mul(constants[lhs]?),
                BinaryOp::Shl => a.checked_mul(1 << (constants[rhs]? & (8 * i64::from(ty.size()) - 1))),
                _ => None,
            });
            Shape::strided(stride, plain && op != BinaryOp::Shl && left.is_exact() && right.is_exact())
        }
        _ => Shape::Varying,
    }
}
