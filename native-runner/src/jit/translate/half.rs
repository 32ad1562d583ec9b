//! F16 and BF16 to and from `float`, for which Cranelift has no instructions.

use super::Translator;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};
use ir_core::exec::code::Reg;
use ir_core::ir::{BinaryOp, Scalar, eval};
use std::sync::LazyLock;

/// The bits of the `float` for each F16.
static FLOATS: LazyLock<Vec<u32>> =
    LazyLock::new(|| (0..=0xffff).map(|bits| eval::convert(Scalar::F16, Scalar::Float, bits) as u32).collect());

const INFINITY: i64 = 0x7f80_0000;
/// As `float` bits: the least normal F16, and the least number that rounds to infinity.
const LEAST_NORMAL: i64 = 0x3880_0000;
const TOO_LARGE: i64 = 0x477f_f000;

impl Translator<'_, '_> {
    /// A register's value, as a `float` if it is an F16 or a BF16.
    pub(super) fn widened(&mut self, reg: Reg) -> Value {
        match self.scalar(reg) {
            Scalar::F16 if self.is_vector() => {
                let bits = self.get(reg);
                self.float_of_half(bits)
            }
            Scalar::F16 => {
                let (table, index) = (self.word(FLOATS.as_ptr() as u64), self.get(reg));
                let index = self.ins().uextend(types::I64, index);
                let distance = self.shift_by(BinaryOp::Shl, index, 2);
                let address = self.ins().iadd(table, distance);
                self.load(Scalar::Float, address, 0)
            }
            Scalar::BF16 => {
                let bits = self.get(reg);
                let high = self.shift_by(BinaryOp::Shl, bits, 16);
                self.reinterpret(Scalar::Float, high)
            }
            _ => self.get(reg),
        }
    }

    /// Without a table, for vectors. Scaling up a subnormal F16's bits gives its value, as it does for the others.
    fn float_of_half(&mut self, bits: Value) -> Value {
        let high = self.shift_by(BinaryOp::Shl, bits, 16);
        let spread = self.shift_by(BinaryOp::Shr, high, 3);
        let small = self.masked(spread, 0x8fff_e000);
        let (small, scale) =
            (self.reinterpret(Scalar::Float, small), self.everywhere(Scalar::Float, (127 + 127 - 15) << 23));
        let scaled = self.ins().fmul(small, scale);
        let scaled = self.reinterpret(Scalar::Int, scaled);
        let exponent = self.masked(bits, 0x7c00);
        let is_special = self.compare_with(IntCC::Equal, exponent, 0x7c00);
        let special = self.masked(is_special, INFINITY);
        let result = self.ins().bor(scaled, special);
        self.reinterpret(Scalar::Float, result)
    }

    /// The inverse of `widened`, rounding to nearest with ties to even.
    pub(super) fn narrowed(&mut self, ty: Scalar, value: Value) -> Value {
        if !matches!(ty, Scalar::F16 | Scalar::BF16) {
            return value;
        }
        let bits = self.reinterpret(Scalar::Int, value);
        let magnitude = self.masked(bits, 0x7fff_ffff);
        let high = self.shift_by(BinaryOp::UShr, bits, 16);
        if ty == Scalar::BF16 {
            let is_nan = self.compare_with(IntCC::SignedGreaterThan, magnitude, INFINITY);
            let (quiet, rounded) = (self.with_bits(high, 0x40), self.rounded(bits, 16, 0));
            return self.select(Scalar::Int, is_nan, quiet, rounded);
        }
        let sign = self.masked(high, 0x8000);
        let magnitude = self.half_magnitude(magnitude);
        self.ins().bor(magnitude, sign)
    }

    fn half_magnitude(&mut self, magnitude: Value) -> Value {
        let above = self.plus(magnitude, -LEAST_NORMAL);
        let is_unusual = self.compare_with(IntCC::UnsignedGreaterThanOrEqual, above, TOO_LARGE - LEAST_NORMAL);
        let (ty, normal) = (self.viewed(Scalar::Int), self.rounded(magnitude, 13, (15 - 127) << 23));
        let result = self.builder.declare_var(ty);
        self.builder.def_var(result, normal);
        let is_any = if self.is_vector() { self.ins().vhigh_bits(types::I32, is_unusual) } else { is_unusual };
        let after = self.rarely(is_any);

        // Adding a half leaves a subnormal's bits, rounded by the hardware, at the bottom of the sum.
        let (real, half) =
            (self.reinterpret(Scalar::Float, magnitude), self.everywhere(Scalar::Float, 0.5f32.to_bits().into()));
        let sum = self.ins().fadd(real, half);
        let sum = self.reinterpret(Scalar::Int, sum);
        let subnormal = self.masked(sum, 0x7ff);
        let payload = self.shift_by(BinaryOp::UShr, magnitude, 13);
        let payload = self.masked(payload, 0x3ff);
        let (nan, infinity) = (self.with_bits(payload, 0x7e00), self.everywhere(Scalar::F16, 0x7c00));
        let is_nan = self.compare_with(IntCC::SignedGreaterThan, magnitude, INFINITY);
        let is_small = self.compare_with(IntCC::SignedLessThan, magnitude, LEAST_NORMAL);
        let large = self.select(Scalar::Int, is_nan, nan, infinity);
        let unusual = self.select(Scalar::Int, is_small, subnormal, large);
        let either = self.select(Scalar::Int, is_unusual, unusual, normal);
        self.builder.def_var(result, either);
        self.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
        self.builder.use_var(result)
    }

    fn with_bits(&mut self, value: Value, bits: i64) -> Value {
        let bits = self.like(value, bits);
        self.ins().bor(value, bits)
    }

    fn plus(&mut self, value: Value, constant: i64) -> Value {
        let constant = self.like(value, constant);
        self.ins().iadd(value, constant)
    }

    /// `bits + bias` without its low `dropped` bits.
    fn rounded(&mut self, bits: Value, dropped: u64, bias: i64) -> Value {
        let kept = self.shift_by(BinaryOp::UShr, bits, dropped);
        let odd = self.masked(kept, 1);
        let nearly = self.plus(bits, bias + (1 << (dropped - 1)) - 1);
        let sum = self.ins().iadd(nearly, odd);
        self.shift_by(BinaryOp::UShr, sum, dropped)
    }
}
