//! `exp` and `log` of a `float` as plain arithmetic, which a bundle can do in lockstep. Both are within 1.5 ulp.

use ir_core::exec::code::{Action, Assembler, Code, Kind, Reg};
use ir_core::ir::{BinaryOp, BlockId, CompareOp, MathOp, Scalar};
use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};
use std::f64::consts::LN_2;

const FLOAT: Kind = Kind::Scalar(Scalar::Float);
/// ln 2 in two parts. The first is so short that its product with any exponent is exact.
const LN_2_HIGH: f32 = 22713.0 / 32768.0;
const LN_2_LOW: f32 = (LN_2 - LN_2_HIGH as f64) as f32;
const FRACTION_BITS: i64 = 23;
const BIAS: i64 = 127;

pub(super) fn expand(code: Code) -> Code {
    let mut math = Math(Assembler { code, block: BlockId(0), site: Default::default() });
    for block in math.0.code.blocks.ids() {
        for mut step in std::mem::take(&mut math.0.code.blocks[block].steps) {
            (math.0.block, math.0.site) = (block, step.site);
            if let Action::Math { op, ty: Scalar::Float, args: [x, ..] } = step.action {
                match op {
                    MathOp::Exp | MathOp::NativeExp => step.action = Action::Move(math.exp(x)),
                    MathOp::Log => step.action = Action::Move(math.log(x)),
                    _ => {}
                }
            }
            math.0.step(step.to, step.action);
        }
    }
    math.0.code
}

struct Math(Assembler);

impl Math {
    /// With x = n ln 2 + r, it is 2ⁿ times the series of eʳ.
    fn exp(&mut self, x: Reg) -> Reg {
        // Adding this leaves the nearest integer in the low bits of the sum.
        const ROUNDER: f32 = (3 << 22) as f32;
        let x = [(CompareOp::Gt, 89.0), (CompareOp::Lt, -104.0)]
            .into_iter()
            .fold(x, |it, (op, end)| self.unless(x, op, end, end, it));
        let scaled = self.by(BinaryOp::Mul, x, LOG2_E);
        let sum = self.by(BinaryOp::Add, scaled, ROUNDER);
        let n = self.by(BinaryOp::Sub, sum, ROUNDER);
        let r = [-LN_2_HIGH, -LN_2_LOW].into_iter().fold(x, |rest, part| self.add_product(rest, n, part));
        let series = self.polynomial(r, &[2.0, 6.0, 24.0, 120.0, 720.0, 5040.0].map(f32::recip));
        let square = self.0.binary(BinaryOp::Mul, r, r);
        let tail = self.0.binary(BinaryOp::Mul, square, series);
        let tail = self.0.binary(BinaryOp::Add, r, tail);
        let near = self.by(BinaryOp::Add, tail, 1.0);

        // Two factors reach the subnormals and infinity, which one could not.
        let bits = self.cast(sum, Scalar::Int);
        let exponents = self.0.binary_by(BinaryOp::Add, bits, 2 * BIAS - i64::from(ROUNDER.to_bits()));
        let half = self.0.binary_by(BinaryOp::Shr, exponents, 1);
        [half, self.0.binary(BinaryOp::Sub, exponents, half)].into_iter().fold(near, |product, exponent| {
            let bits = self.0.binary_by(BinaryOp::Shl, exponent, FRACTION_BITS);
            let factor = self.cast(bits, Scalar::Float);
            self.0.binary(BinaryOp::Mul, product, factor)
        })
    }

    /// With x = 2ⁿ (1 + f) and s = f / (2 + f), it is n ln 2 + 2 atanh s, and 2 s = f - s f.
    fn log(&mut self, x: Reg) -> Reg {
        let enlarged = self.by(BinaryOp::Mul, x, (1 << FRACTION_BITS) as f32);
        let is_subnormal = self.test(x, CompareOp::Lt, f32::MIN_POSITIVE);
        let normal = self.select(is_subnormal, enlarged, x);
        let bits = self.cast(normal, Scalar::Int);
        let above = self.0.binary_by(BinaryOp::Sub, bits, FRAC_1_SQRT_2.to_bits().into());
        let exponent = self.0.binary_by(BinaryOp::Shr, above, FRACTION_BITS);
        let n = self.0.convert(exponent, Scalar::Float);
        let lowered = self.by(BinaryOp::Sub, n, FRACTION_BITS as f32);
        let n = self.select(is_subnormal, lowered, n);
        let exponent = self.0.binary_by(BinaryOp::Shl, exponent, FRACTION_BITS);
        let bits = self.0.binary(BinaryOp::Sub, bits, exponent);
        let mantissa = self.cast(bits, Scalar::Float);

        let (f, divisor) = (self.by(BinaryOp::Sub, mantissa, 1.0), self.by(BinaryOp::Add, mantissa, 1.0));
        let s = self.0.binary(BinaryOp::Div, f, divisor);
        let square = self.0.binary(BinaryOp::Mul, s, s);
        let series = self.polynomial(square, &[3.0, 5.0, 7.0, 9.0].map(|odd| 2.0 / odd));
        let tail = self.0.binary(BinaryOp::Mul, square, series);
        let tail = self.0.binary(BinaryOp::Sub, tail, f);
        let tail = self.0.binary(BinaryOp::Mul, s, tail);
        let tail = self.add_product(tail, n, LN_2_LOW);
        let sum = self.0.binary(BinaryOp::Add, f, tail);
        let sum = self.add_product(sum, n, LN_2_HIGH);

        let is_finite = self.test(x, CompareOp::Lt, f32::INFINITY);
        let result = self.select(is_finite, sum, x);
        let result = self.unless(x, CompareOp::Lt, 0.0, f32::NAN, result);
        self.unless(x, CompareOp::Eq, 0.0, f32::NEG_INFINITY, result)
    }

    /// `coefficients` start with the constant one.
    fn polynomial(&mut self, x: Reg, coefficients: &[f32]) -> Reg {
        let first = self.constant(coefficients[0]);
        if coefficients.len() == 1 {
            return first;
        }
        let rest = self.polynomial(x, &coefficients[1..]);
        let product = self.0.binary(BinaryOp::Mul, x, rest);
        self.0.binary(BinaryOp::Add, first, product)
    }

    fn add_product(&mut self, sum: Reg, x: Reg, factor: f32) -> Reg {
        let product = self.by(BinaryOp::Mul, x, factor);
        self.0.binary(BinaryOp::Add, sum, product)
    }

    /// `x op bound ? special : usual`
    fn unless(&mut self, x: Reg, op: CompareOp, bound: f32, special: f32, usual: Reg) -> Reg {
        let (test, special) = (self.test(x, op, bound), self.constant(special));
        self.select(test, special, usual)
    }

    fn select(&mut self, test: Reg, then: Reg, otherwise: Reg) -> Reg {
        self.0.value(FLOAT, Action::Select { test, then, otherwise })
    }

    fn test(&mut self, x: Reg, op: CompareOp, bound: f32) -> Reg {
        let bound = self.constant(bound);
        self.0.compare(op, x, bound)
    }

    fn by(&mut self, op: BinaryOp, x: Reg, constant: f32) -> Reg {
        let constant = self.constant(constant);
        self.0.binary(op, x, constant)
    }

    fn cast(&mut self, value: Reg, to: Scalar) -> Reg {
        self.0.value(Kind::Scalar(to), Action::Bitcast { to, value })
    }

    fn constant(&mut self, value: f32) -> Reg {
        self.0.constant(FLOAT, value.to_bits().into())
    }
}
