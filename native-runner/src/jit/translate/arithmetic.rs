//! Java's arithmetic in machine instructions. What has none goes to the interpreter's own definition.

use super::{Translator, type_of};
use crate::jit::lanes::Shape;
use crate::jit::optimize::walk;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value, types};
use ir_core::exec::code::{Action, Reg};
use ir_core::ir::{BinaryOp, CompareOp, MathOp, Scalar, UnaryOp};

impl Translator<'_, '_> {
    /// An action that depends on registers alone, with a result of type `result`.
    pub(super) fn compute(&mut self, action: &Action, result: Scalar) -> Value {
        self.inline(action, result).unwrap_or_else(|| self.interpret(action, result))
    }

    /// `None` if the current view has no instructions for it.
    pub(super) fn inline(&mut self, action: &Action, result: Scalar) -> Option<Value> {
        Some(match *action {
            Action::Constant(bits) => self.constant(result, bits),
            Action::Move(value) => self.get(value),
            Action::Unary { op, ty, value, .. } => self.unary(op, ty, value),
            Action::Binary { op, ty, lhs, rhs, .. } if ty.is_floating() => self.real(op, ty, lhs, rhs)?,
            Action::Binary { op, ty, lhs, rhs, .. } => self.integer(op, ty, lhs, rhs)?,
            Action::Compare { op, ty, lhs, rhs } => {
                let ([lhs, rhs], (signed, real)) = ([lhs, rhs].map(|reg| self.widened(reg)), conditions(op));
                if ty.is_floating() { self.ins().fcmp(real, lhs, rhs) } else { self.ins().icmp(signed, lhs, rhs) }
            }
            Action::Below { index, length } if self.scalar(index) == self.scalar(length) => {
                let [index, length] = [index, length].map(|reg| self.get(reg));
                self.ins().icmp(IntCC::UnsignedLessThan, index, length)
            }
            Action::Below { index, length } if !self.is_vector() => {
                let [index, length] = [index, length].map(|reg| self.bits(reg));
                self.ins().icmp(IntCC::UnsignedLessThan, index, length)
            }
            Action::Math { op, ty: ty @ (Scalar::Int | Scalar::Long), args } => self.integer_math(op, ty, args)?,
            Action::Math { op, ty: Scalar::Float | Scalar::Double, args } => self.real_math(op, args)?,
            Action::Convert { from, to, value } if from == to => self.get(value),
            Action::Convert { from, to, value } if to != Scalar::Bool && from != Scalar::Bool => {
                self.convert(from, to, value)
            }
            Action::Convert { from: Scalar::Bool, to, value } if to.is_integer() => {
                let value = self.get(value);
                if self.is_vector() { self.ins().ineg(value) } else { self.ins().uextend(type_of(to), value) }
            }
            Action::Bitcast { to, value } if to != Scalar::Bool && to.size() == self.scalar(value).size() => {
                let value = self.get(value);
                let value = self.reinterpret(to, value);
                self.wrapped(to, value)
            }
            Action::Bitcast { to, value } if !self.is_vector() => {
                let bits = self.bits(value);
                self.of_bits(to, bits)
            }
            Action::Select { test, then, otherwise } => {
                let [test, then, otherwise] = [test, then, otherwise].map(|reg| self.get(reg));
                self.select(result, test, then, otherwise)
            }
            _ => return None,
        })
    }

    pub(super) fn select(&mut self, ty: Scalar, test: Value, then: Value, otherwise: Value) -> Value {
        if !self.is_vector() {
            return self.ins().select(test, then, otherwise);
        }
        let mask = self.reinterpret(ty, test);
        self.ins().bitselect(mask, then, otherwise)
    }

    /// An integer constant of the type of `value`, which may be a vector.
    pub(super) fn like(&mut self, value: Value, constant: i64) -> Value {
        let ty = self.builder.func.dfg.value_type(value);
        let scalar = self.ins().iconst(ty.lane_type(), (constant as u64 & u64::MAX >> (64 - ty.lane_bits())) as i64);
        if ty.is_vector() { self.ins().splat(ty, scalar) } else { scalar }
    }

    pub(super) fn masked(&mut self, value: Value, mask: i64) -> Value {
        let mask = self.like(value, mask);
        self.ins().band(value, mask)
    }

    pub(super) fn compare_with(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        let constant = self.like(value, constant);
        self.ins().icmp(condition, value, constant)
    }

    /// The count is one scalar, even for a vector.
    pub(super) fn shift(&mut self, op: BinaryOp, value: Value, count: Value) -> Value {
        match op {
            BinaryOp::Shl => self.ins().ishl(value, count),
            BinaryOp::Shr => self.ins().sshr(value, count),
            _ => self.ins().ushr(value, count),
        }
    }

    pub(super) fn shift_by(&mut self, op: BinaryOp, value: Value, count: u64) -> Value {
        let count = self.constant(Scalar::Int, count);
        self.shift(op, value, count)
    }

    fn interpret(&mut self, action: &Action, result: Scalar) -> Value {
        extern "C" fn evaluate(action: &Action, a: u64, b: u64, c: u64) -> u64 {
            action.evaluate(|Reg(position)| [a, b, c][position as usize]).unwrap_or_default()
        }
        let (mut positional, mut args) = (action.clone(), [self.word(0); 4]);
        for (position, reg) in (0..).zip(walk::operands_mut(&mut positional)) {
            args[position as usize + 1] = self.bits(std::mem::replace(reg, Reg(position)));
        }
        let address = self.constants.keep(positional);
        args[0] = self.word(address);
        let function = self.word(evaluate as *const () as u64);
        let bits = self.call_c(function, &args);
        self.of_bits(result, bits)
    }

    /// The scalar with the low bits of a word.
    fn of_bits(&mut self, ty: Scalar, bits: Value) -> Value {
        match ty {
            Scalar::Long => bits,
            Scalar::Double => self.reinterpret(Scalar::Double, bits),
            Scalar::Bool => {
                let byte = self.ins().ireduce(types::I8, bits);
                self.compare_with(IntCC::NotEqual, byte, 0)
            }
            _ => {
                let low = self.ins().ireduce(types::I32, bits);
                if ty == Scalar::Float { self.reinterpret(Scalar::Float, low) } else { self.wrapped(ty, low) }
            }
        }
    }

    /// Extends the low bits of an `i32` as a narrower type is held.
    pub(super) fn wrapped(&mut self, ty: Scalar, value: Value) -> Value {
        match ty {
            Scalar::Byte | Scalar::Short if self.is_vector() => {
                let spare = 32 - 8 * u64::from(ty.size());
                let high = self.shift_by(BinaryOp::Shl, value, spare);
                self.shift_by(BinaryOp::Shr, high, spare)
            }
            Scalar::Byte | Scalar::Short => {
                let low = self.ins().ireduce(if ty == Scalar::Byte { types::I8 } else { types::I16 }, value);
                self.ins().sextend(types::I32, low)
            }
            Scalar::Char | Scalar::F16 | Scalar::BF16 => self.masked(value, 0xffff),
            _ => value,
        }
    }

    fn unary(&mut self, op: UnaryOp, ty: Scalar, value: Reg) -> Value {
        let value = self.get(value);
        let result = match (op, ty) {
            (UnaryOp::Neg, Scalar::Float | Scalar::Double) => self.ins().fneg(value),
            (UnaryOp::Neg, Scalar::F16 | Scalar::BF16) => {
                let sign = self.like(value, 0x8000);
                self.ins().bxor(value, sign)
            }
            (UnaryOp::Neg, _) => self.ins().ineg(value),
            (UnaryOp::Not, Scalar::Bool) if !self.is_vector() => self.compare_with(IntCC::Equal, value, 0),
            (UnaryOp::Not, _) => self.ins().bnot(value),
        };
        self.wrapped(ty, result)
    }

    fn real(&mut self, op: BinaryOp, ty: Scalar, lhs: Reg, rhs: Reg) -> Option<Value> {
        let [a, b] = [lhs, rhs].map(|reg| self.widened(reg));
        let result = match op {
            BinaryOp::Add => self.ins().fadd(a, b),
            BinaryOp::Sub => self.ins().fsub(a, b),
            BinaryOp::Mul => self.ins().fmul(a, b),
            BinaryOp::Div => self.ins().fdiv(a, b),
            _ => return None,
        };
        Some(self.narrowed(ty, result))
    }

    fn integer(&mut self, op: BinaryOp, ty: Scalar, lhs: Reg, rhs: Reg) -> Option<Value> {
        let [a, b] = [lhs, rhs].map(|reg| self.get(reg));
        let result = match op {
            BinaryOp::Add => self.ins().iadd(a, b),
            BinaryOp::Sub => self.ins().isub(a, b),
            BinaryOp::Mul => self.ins().imul(a, b),
            BinaryOp::And => self.ins().band(a, b),
            BinaryOp::Or => self.ins().bor(a, b),
            BinaryOp::Xor => self.ins().bxor(a, b),
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::UShr if !self.is_vector() => self.shift(op, a, b),
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::UShr if self.shapes[rhs] == Shape::UNIFORM => {
                let count = self.part(rhs, 0);
                self.shift(op, a, count)
            }
            BinaryOp::Div | BinaryOp::Rem if self.is_vector() => {
                let divisor = self.known(rhs).filter(|divisor| divisor.is_power_of_two())?;
                let sign = self.shift_by(BinaryOp::Shr, a, 31);
                let bias = self.masked(sign, divisor as i64 - 1);
                let biased = self.ins().iadd(a, bias);
                if op == BinaryOp::Div {
                    self.shift_by(BinaryOp::Shr, biased, divisor.ilog2().into())
                } else {
                    let low = self.masked(biased, divisor as i64 - 1);
                    self.ins().isub(low, bias)
                }
            }
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::UShr => return None,
            BinaryOp::Div | BinaryOp::Rem => {
                let divide = |this: &mut Self, b| {
                    if op == BinaryOp::Div { this.ins().sdiv(a, b) } else { this.ins().srem(a, b) }
                };
                if self.known(rhs).is_some_and(|divisor| divisor.wrapping_add(1) > 1) {
                    divide(self, b)
                } else {
                    // The hardware traps on 0, and may on -1. For both, `a * b` is a right quotient.
                    let above = self.ins().iadd_imm_u(b, 1);
                    let is_special = self.compare_with(IntCC::UnsignedLessThanOrEqual, above, 1);
                    let one = self.constant(ty, 1);
                    let divisor = self.ins().select(is_special, one, b);
                    let (result, factor) = (divide(self, divisor), self.ins().select(is_special, b, one));
                    if op == BinaryOp::Div { self.ins().imul(result, factor) } else { result }
                }
            }
        };
        Some(self.wrapped(ty, result))
    }

    fn integer_math(&mut self, op: MathOp, ty: Scalar, args: [Reg; 3]) -> Option<Value> {
        let [a, b, _] = args.map(|reg| self.get(reg));
        let count = match op {
            MathOp::Abs => return Some(self.ins().iabs(a)),
            MathOp::Min => return Some(self.ins().smin(a, b)),
            MathOp::Max => return Some(self.ins().smax(a, b)),
            _ if self.is_vector() => return None,
            MathOp::ReverseBits => return Some(self.ins().bitrev(a)),
            MathOp::BitCount => self.ins().popcnt(a),
            MathOp::LeadingZeros => self.ins().clz(a),
            MathOp::TrailingZeros => self.ins().ctz(a),
            _ => return None,
        };
        Some(if ty == Scalar::Long { self.ins().ireduce(types::I32, count) } else { count })
    }

    fn real_math(&mut self, op: MathOp, args: [Reg; 3]) -> Option<Value> {
        let [a, b, c] = args.map(|reg| self.get(reg));
        Some(match op {
            MathOp::Abs => self.ins().fabs(a),
            MathOp::Min => self.ins().fmin(a, b),
            MathOp::Max => self.ins().fmax(a, b),
            MathOp::Sqrt => self.ins().sqrt(a),
            MathOp::Fma => self.ins().fma(a, b, c),
            MathOp::Floor => self.ins().floor(a),
            MathOp::Ceil => self.ins().ceil(a),
            MathOp::Rint => self.ins().nearest(a),
            MathOp::CopySign if !self.is_vector() => self.ins().fcopysign(a, b),
            _ => return None,
        })
    }

    fn convert(&mut self, from: Scalar, to: Scalar, value: Reg) -> Value {
        let (value, result) = (self.widened(value), self.viewed(to));
        let real = if to == Scalar::Double { result } else { self.viewed(Scalar::Float) };
        let converted = match (from.is_floating(), to.is_floating()) {
            (true, true) if from == Scalar::Double => self.ins().fdemote(real, value),
            (true, true) if to == Scalar::Double => self.ins().fpromote(real, value),
            (false, true) => self.ins().fcvt_from_sint(real, value),
            (true, false) => self.ins().fcvt_to_sint_sat(result, value),
            (false, false) if from == Scalar::Long => self.ins().ireduce(types::I32, value),
            (false, false) if to == Scalar::Long => self.ins().sextend(types::I64, value),
            _ => value,
        };
        if to.is_floating() { self.narrowed(to, converted) } else { self.wrapped(to, converted) }
    }
}

fn conditions(op: CompareOp) -> (IntCC, FloatCC) {
    match op {
        CompareOp::Eq => (IntCC::Equal, FloatCC::Equal),
        CompareOp::Ne => (IntCC::NotEqual, FloatCC::NotEqual),
        CompareOp::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
        CompareOp::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        CompareOp::Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        CompareOp::Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
    }
}
