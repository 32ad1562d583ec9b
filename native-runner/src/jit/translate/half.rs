//! F16 and BF16 to and from `float`, for which Cranelift has no instructions.

use super::Translator;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};
use ir_core::exec::code::Reg;
use ir_core::ir::{Scalar, eval};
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
            Scalar::F16 => {
                let (table, index) = (self.word(FLOATS.as_ptr() as u64), self.get(reg));
                let index = self.ins().uextend(types::I64, index);
                let distance = self.ins().ishl_imm_u(index, 2);
                let address = self.ins().iadd(table, distance);
                self.load(Scalar::Float, address, 0)
            }
            Scalar::BF16 => {
                let bits = self.get(reg);
                let high = self.ins().ishl_imm_u(bits, 16);
                self.reinterpret(types::F32, high)
            }
            _ => self.get(reg),
        }
    }

    /// The inverse, rounding to nearest with ties to even.
    pub(super) fn narrowed(&mut self, ty: Scalar, value: Value) -> Value {
        if !matches!(ty, Scalar::F16 | Scalar::BF16) {
            return value;
        }
        let bits = self.reinterpret(types::I32, value);
        let magnitude = self.ins().band_imm_u(bits, 0x7fff_ffff);
        let high = self.ins().ushr_imm_u(bits, 16);
        if ty == Scalar::BF16 {
            let is_nan = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, magnitude, INFINITY);
            let (quiet, rounded) = (self.ins().bor_imm_u(high, 0x40), self.rounded(bits, 16, 0));
            return self.ins().select(is_nan, quiet, rounded);
        }
        let sign = self.ins().band_imm_u(high, 0x8000);
        let magnitude = self.half_magnitude(magnitude);
        self.ins().bor(magnitude, sign)
    }

    fn half_magnitude(&mut self, magnitude: Value) -> Value {
        let above = self.ins().iadd_imm_s(magnitude, -LEAST_NORMAL);
        let is_unusual = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, above, TOO_LARGE - LEAST_NORMAL);
        let (result, normal) = (self.builder.declare_var(types::I32), self.rounded(magnitude, 13, (15 - 127) << 23));
        self.builder.def_var(result, normal);
        let after = self.rarely(is_unusual);

        // Adding a half leaves a subnormal's bits, rounded by the hardware, at the bottom of the sum.
        let (real, half) = (self.reinterpret(types::F32, magnitude), self.ins().f32const(0.5));
        let sum = self.ins().fadd(real, half);
        let sum = self.reinterpret(types::I32, sum);
        let subnormal = self.ins().band_imm_u(sum, 0x7ff);
        let payload = self.ins().ushr_imm_u(magnitude, 13);
        let payload = self.ins().band_imm_u(payload, 0x3ff);
        let (nan, infinity) = (self.ins().bor_imm_u(payload, 0x7e00), self.constant(Scalar::F16, 0x7c00));
        let is_nan = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, magnitude, INFINITY);
        let is_small = self.ins().icmp_imm_u(IntCC::UnsignedLessThan, magnitude, LEAST_NORMAL);
        let large = self.ins().select(is_nan, nan, infinity);
        let unusual = self.ins().select(is_small, subnormal, large);
        self.builder.def_var(result, unusual);
        self.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
        self.builder.use_var(result)
    }

    /// `bits + bias` without its low `dropped` bits.
    fn rounded(&mut self, bits: Value, dropped: i64, bias: i64) -> Value {
        let kept = self.ins().ushr_imm_u(bits, dropped);
        let odd = self.ins().band_imm_u(kept, 1);
        let nearly = self.ins().iadd_imm_s(bits, bias + (1 << (dropped - 1)) - 1);
        let sum = self.ins().iadd(nearly, odd);
        self.ins().ushr_imm_u(sum, dropped)
    }
}
