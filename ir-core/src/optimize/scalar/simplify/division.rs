//! Division and remainder by constants, and the shifts and masks that amount to them.

use super::Simplifier;
use crate::analysis::{Affine, Interval};
use crate::ir::{BinaryOp, Loc, Value};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Quotient,
    Remainder,
}

impl Simplifier<'_> {
    /// Takes whole multiples of the divisor out of the dividend: `(256 * t + x) / 8` is `32 * t + x / 8`, and where
    /// `0 < y < 99`, `(y + 99) % 100` is `y - 1`.
    pub(super) fn divide(&mut self, loc: Loc, op: BinaryOp, lhs: Value, rhs: Value) -> Option<Value> {
        let ty = self.function.type_of(lhs).scalar()?;
        let (part, divisor) = self.as_floor_division(op, lhs, rhs, 8 * i64::from(ty.size()))?;
        let dividend = self.numbers.form(lhs);
        let (whole, rest) = dividend.split(divisor);
        let range = self.numbers.range_of(&rest);
        let settled = |range: Interval| range.corners(Interval::point(divisor), i128::div_euclid).single();
        let known_quotient = match settled(self.numbers.range(lhs)) {
            Some(quotient) => Some(Affine::constant(quotient)),
            None => settled(range).and_then(|carry| whole.plus(1, &Affine::constant(carry))),
        };
        if let Some(quotient) = known_quotient {
            let result = if part == Part::Quotient { quotient } else { dividend.plus(-divisor, &quotient)? };
            return Some(self.build(loc, |builder| result.build(builder, ty)));
        }
        let (op_for_part, operand) = match (part, divisor.count_ones()) {
            (Part::Quotient, 1) => (BinaryOp::Shr, divisor.trailing_zeros().into()),
            (Part::Remainder, 1) => (BinaryOp::And, divisor - 1),
            (Part::Quotient, _) => (BinaryOp::Div, divisor),
            (Part::Remainder, _) => (BinaryOp::Rem, divisor),
        };
        if whole.as_constant() == Some(0) || !range.within(Interval::new(0, Interval::of_type(ty).high)) {
            return (op_for_part != op)
                .then(|| self.build(loc, |builder| builder.binary_by(op_for_part, lhs, operand)));
        }
        Some(self.build(loc, |builder| {
            let rest = rest.build(builder, ty);
            let result = builder.binary_by(op_for_part, rest, operand);
            if part == Part::Remainder {
                return result;
            }
            let whole = whole.build(builder, ty);
            builder.binary(BinaryOp::Add, whole, result)
        }))
    }

    /// The op as a part of a division that rounds down, by a positive constant.
    fn as_floor_division(&self, op: BinaryOp, lhs: Value, rhs: Value, bits: i64) -> Option<(Part, i64)> {
        let constant = self.numbers.integer_value(rhs).filter(|constant| (0..1 << 60).contains(constant))?;
        let is_natural = || self.numbers.range(lhs).low >= 0;
        let power = (constant < bits - 4).then(|| 1 << constant);
        match op {
            BinaryOp::Div if constant > 0 && is_natural() => Some((Part::Quotient, constant)),
            BinaryOp::Rem if constant > 0 && is_natural() => Some((Part::Remainder, constant)),
            BinaryOp::Shr => Some((Part::Quotient, power?)),
            BinaryOp::UShr if is_natural() => Some((Part::Quotient, power?)),
            BinaryOp::And if (constant + 1).count_ones() == 1 => Some((Part::Remainder, constant + 1)),
            _ => None,
        }
    }
}
