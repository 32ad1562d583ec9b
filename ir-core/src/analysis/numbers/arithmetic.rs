//! The facts of an integer op, from those of its operands.

use super::{Known, Numbers};
use crate::analysis::{Affine, Interval};
use crate::ir::{BinaryOp, Function, JavaOp, MathOp, Scalar, UnaryOp, Value};

impl Numbers<'_> {
    pub(super) fn integer(&self, function: &Function, op: &JavaOp, ty: Scalar) -> Known {
        let unknown = Known::of_type(ty.into());
        match *op {
            JavaOp::Binary { op, lhs, rhs, .. } => self.binary(op, lhs, rhs, ty),
            JavaOp::Unary { op, value, .. } => {
                let shift = -i64::from(op == UnaryOp::Not);
                let range = self.range(value).scaled(-1).plus(Interval::point(shift));
                self.exact(ty, Affine::constant(shift).minus(&self.form(value)), range)
            }
            JavaOp::Convert { value } if function.type_of(value).is_integer() => {
                self.exact(ty, Some(self.form(value)), self.range(value))
            }
            JavaOp::Math { op: op @ (MathOp::Min | MathOp::Max), ref args } => {
                let pick = if op == MathOp::Min { i128::min } else { i128::max };
                let range = self.range(args[0]).corners(self.range(args[1]), pick);
                Known { range, twos: self.twos(args[0]).min(self.twos(args[1])), ..unknown }
            }
            JavaOp::Math { op: MathOp::Abs, ref args } => {
                self.exact(ty, None, Interval::new(0, self.range(args[0]).magnitude()))
            }
            JavaOp::Math { op: MathOp::BitCount | MathOp::LeadingZeros | MathOp::TrailingZeros, .. } => {
                Known { range: Interval::new(0, 64), ..unknown }
            }
            _ => unknown,
        }
    }

    /// A result that is `form` and lies in `range`, unless that overflows its type.
    fn exact(&self, ty: Scalar, form: Option<Affine>, range: Interval) -> Known {
        let range = form.as_ref().map_or(range, |form| range.meet(self.range_of(form)));
        if range.within(Interval::of_type(ty)) {
            Known { range, form, is_plain: true, ..Known::default() }
        } else {
            Known::of_type(ty.into())
        }
    }

    fn binary(&self, op: BinaryOp, lhs: Value, rhs: Value, ty: Scalar) -> Known {
        let (left, right, whole) = (self.range(lhs), self.range(rhs), Interval::of_type(ty));
        let atom = |range: Interval, is_plain| Known { range: range.meet(whole), is_plain, ..Known::default() };
        let bits = i128::from(ty.size().max(4) * 8);
        let count_fits = right.within(Interval::below(bits));
        let count = if count_fits { right } else { Interval::below(bits) };
        let may_overflow = left.contains(whole.low) && right.contains(-1);
        match op {
            // Most sums in unrolled code are these, and their form has nothing to add to the range.
            BinaryOp::Add if right.single().is_some() && left.plus(right).within(whole) => {
                Known { form: self.form(lhs).plus(1, &self.form(rhs)), ..atom(left.plus(right), true) }
            }
            BinaryOp::Add => self.exact(ty, self.form(lhs).plus(1, &self.form(rhs)), left.plus(right)),
            BinaryOp::Sub => self.exact(ty, self.form(lhs).minus(&self.form(rhs)), left.plus(right.scaled(-1))),
            BinaryOp::Mul => {
                let by = |factor: Interval, value| self.form(value).scaled(factor.single()?);
                let product = self.exact(ty, by(right, lhs).or_else(|| by(left, rhs)), left.times(right));
                Known { twos: (self.twos(lhs) + self.twos(rhs)).min(31), ..product }
            }
            BinaryOp::Shl => {
                let factor = Interval::new(1i128 << count.low, 1i128 << count.high);
                let form = factor.single().and_then(|factor| self.form(lhs).scaled(factor));
                let shifted = self.exact(ty, form, left.times(factor));
                Known { is_plain: shifted.is_plain && count_fits && left.low >= 0, ..shifted }
            }
            BinaryOp::Shr => atom(left.corners(count, |value, count| value >> count), count_fits),
            BinaryOp::UShr if left.low >= 0 => atom(left.corners(count, |value, count| value >> count), count_fits),
            BinaryOp::UShr if count.low > 0 && ty.size() >= 4 => {
                atom(Interval::below(1i128 << (bits - count.low)), count_fits)
            }
            BinaryOp::UShr => atom(whole, count_fits),
            BinaryOp::Div | BinaryOp::Rem if right.contains(0) || may_overflow => atom(whole, !may_overflow),
            BinaryOp::Div => atom(left.corners(right, |dividend, divisor| dividend / divisor), true),
            BinaryOp::Rem => {
                let largest = right.magnitude() - 1;
                atom(Interval::new(left.low.clamp(-largest, 0), left.high.clamp(0, largest)), true)
            }
            BinaryOp::And => {
                let largest = [left, right].into_iter().filter(|side| side.low >= 0).map(|side| side.high).min();
                let range = largest.map_or(whole, |largest| Interval::new(0, largest));
                Known { twos: self.twos(lhs).max(self.twos(rhs)), ..atom(range, true) }
            }
            BinaryOp::Or | BinaryOp::Xor if left.low >= 0 && right.low >= 0 => {
                let largest = left.high.max(right.high) as u128;
                atom(Interval::below((largest + 1).next_power_of_two() as i128), true)
            }
            BinaryOp::Or | BinaryOp::Xor => atom(whole, true),
        }
    }
}
