//! Finds a simpler value for one expression.

use super::Simplifier;
use crate::analysis::Interval;
use crate::ir::{BinaryOp, CompareOp, Const, CoreOp, GpuOp, Inst, JavaOp, MathOp, Op, Scalar, Type, Value, eval};

impl Simplifier<'_> {
    pub(super) fn fold(&mut self, inst: &Inst, result: Value) -> Option<Value> {
        if matches!(inst.op, Op::Core(CoreOp::Constant { .. })) {
            return None;
        }
        if let Op::Gpu(GpuOp::Check { value, check, .. }) = inst.op {
            return (self.numbers.passes(value, check)
                || self.function.params.contains(&value) && self.is_pointer(value))
            .then_some(value);
        }
        let ty = self.function.type_of(result);
        if let Some(constant) =
            self.numbers.constant(result).or_else(|| evaluate(&inst.op, ty, &|value| self.numbers.constant(value)))
        {
            return Some(self.constant(inst.loc, constant));
        }
        match inst.op {
            Op::Java(JavaOp::Binary { op, lhs, rhs, .. }) => match ty.scalar()? {
                Scalar::Bool => self.logic(op, lhs, rhs),
                Scalar::Int | Scalar::Long => self.divide(inst.loc, op, lhs, rhs),
                Scalar::Float | Scalar::Double if op == BinaryOp::Div => {
                    let reciprocal = exact_reciprocal(self.numbers.constant(rhs)?)?;
                    Some(self.build(inst.loc, |builder| {
                        let reciprocal = builder.constant(reciprocal);
                        builder.binary(BinaryOp::Mul, lhs, reciprocal)
                    }))
                }
                _ => None,
            },
            Op::Java(JavaOp::Compare { op, lhs, rhs }) if self.is_pointer(lhs) => {
                let equal = self.same_reference(lhs, rhs)?;
                Some(self.constant(inst.loc, (equal == (op == CompareOp::Eq)).into()))
            }
            _ => self.existing_value(&inst.op, ty),
        }
    }

    fn is_pointer(&self, value: Value) -> bool {
        matches!(self.function.type_of(value), Type::Ptr { .. })
    }

    /// A parameter that is null has been replaced, so those that remain are buffers.
    fn same_reference(&self, lhs: Value, rhs: Value) -> Option<bool> {
        let is_null = |value| match self.reuse.definition(value) {
            Some(Op::Core(CoreOp::Null)) => Some(true),
            _ => self.numbers.address(value).map(|_| false),
        };
        let (left, right) = (is_null(lhs)?, is_null(rhs)?);
        (left || right).then_some(left == right)
    }

    fn logic(&self, op: BinaryOp, lhs: Value, rhs: Value) -> Option<Value> {
        let neutral = Some(i64::from(op == BinaryOp::And));
        [(lhs, rhs), (rhs, lhs)]
            .into_iter()
            .find(|&(side, _)| self.numbers.integer_value(side) == neutral)
            .map(|(_, other)| other)
    }

    /// An operand, or a part of one, that the op merely hands on.
    fn existing_value(&self, op: &Op, ty: Type) -> Option<Value> {
        let definition = |value: &Value| self.reuse.definition(*value);
        let same_type = |value: &Value| Some(*value).filter(|&value| self.function.type_of(value) == ty);
        match op {
            Op::Core(CoreOp::Select { then, otherwise, .. }) if then == otherwise => Some(*then),
            Op::Core(CoreOp::Select { test, then, otherwise }) => {
                Some(if self.numbers.integer_value(*test)? != 0 { *then } else { *otherwise })
            }
            Op::Java(JavaOp::Math { op: op @ (MathOp::Min | MathOp::Max), args }) if ty.is_integer() => {
                let difference = self.numbers.difference(args[0], args[1]);
                let first_is_less = difference.decide(CompareOp::Le).or(difference.decide(CompareOp::Lt))?;
                Some(args[usize::from(first_is_less != (*op == MathOp::Min))])
            }
            Op::Java(JavaOp::Math { op: MathOp::Abs, args }) if ty.is_integer() => {
                self.numbers.range(args[0]).within(Interval::satisfying(CompareOp::Ge)).then_some(args[0])
            }
            Op::Java(JavaOp::Bitcast { value }) => match definition(value)? {
                Op::Java(JavaOp::Bitcast { value: original }) => same_type(original),
                _ => None,
            },
            Op::Java(JavaOp::Convert { value }) => same_type(value),
            Op::Core(CoreOp::Element { tuple, index }) => match definition(tuple)? {
                Op::Core(CoreOp::Tuple { elements }) => elements.get(*index as usize).copied(),
                _ => None,
            },
            Op::Gpu(GpuOp::Lane { vector, lane }) => match definition(vector)? {
                Op::Gpu(GpuOp::Pack { lanes }) => lanes.get(usize::from(*lane)).copied(),
                _ => None,
            },
            Op::Gpu(GpuOp::Pack { lanes }) => {
                let Op::Gpu(GpuOp::Lane { vector, .. }) = definition(lanes.first()?)? else { return None };
                let in_place = |(value, lane)| definition(value) == Some(&GpuOp::Lane { vector: *vector, lane }.into());
                same_type(vector).filter(|_| lanes.iter().zip(0..).all(in_place))
            }
            Op::Gpu(GpuOp::Offset { base, index }) => (self.numbers.integer_value(*index) == Some(0)).then_some(*base),
            _ => None,
        }
    }
}

/// The reciprocal of a moderate power of two, by which multiplying is the same as dividing.
fn exact_reciprocal(divisor: Const) -> Option<Const> {
    let value = divisor.as_double();
    let is_power_of_two = value.to_bits() << 12 == 0 && (1e-30..1e30).contains(&value.abs());
    is_power_of_two.then(|| Const::from(1.0 / value).convert(divisor.ty()))
}

/// The value of an op on constants. Functions whose last bits are open are left to the device, which then agrees with
/// itself at every level of optimisation.
pub(crate) fn evaluate(op: &Op, ty: Type, constant: &dyn Fn(Value) -> Option<Const>) -> Option<Const> {
    let is_open = matches!(op, Op::Java(JavaOp::Math { op, .. }) if !ty.is_integer() && !op.is_exact());
    eval::fold(op, ty.scalar().filter(|_| !is_open)?, constant)
}
