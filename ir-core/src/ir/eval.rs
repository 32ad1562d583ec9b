//! The one definition of each arithmetic op's value, on the bits of a [`Const`].
//!
//! Constant expressions, folding and the interpreter all come here.

use super::{BinaryOp, CompareOp, Const, CoreOp, JavaOp, MathOp, Op, Scalar, UnaryOp, Value};

/// The value of a scalar op whose result has the type `ty`, if `known` gives all of its operands.
pub fn fold(op: &Op, ty: Scalar, known: &dyn Fn(Value) -> Option<Const>) -> Option<Const> {
    let bits = match *op {
        Op::Core(CoreOp::Constant { value }) => value.bits(),
        Op::Java(JavaOp::Unary { op, value, .. }) => unary(op, ty, known(value)?.bits()),
        Op::Java(JavaOp::Binary { op, lhs, rhs, .. }) => binary(op, ty, known(lhs)?.bits(), known(rhs)?.bits())?,
        Op::Java(JavaOp::Compare { op, lhs, rhs }) => {
            let (lhs, rhs) = (known(lhs)?, known(rhs)?);
            compare(op, lhs.ty(), lhs.bits(), rhs.bits()).into()
        }
        Op::Java(JavaOp::Math { op, ref args }) => {
            let mut operands = [0; 3];
            for (operand, &arg) in operands.iter_mut().zip(args) {
                *operand = known(arg)?.bits();
            }
            math(op, known(*args.first()?)?.ty(), operands)
        }
        Op::Java(JavaOp::Convert { value }) => known(value)?.convert(ty).bits(),
        Op::Java(JavaOp::Bitcast { value }) => known(value)?.bits(),
        _ => return None,
    };
    Some(Const::from_bits(ty, bits))
}

/// The low bits of `bits`, extended as a value of type `ty` is held.
#[inline]
pub fn canonical(ty: Scalar, bits: u64) -> u64 {
    match ty {
        Scalar::Bool => u64::from(bits as u8 != 0),
        Scalar::Byte => bits as i8 as u64,
        Scalar::Short => bits as i16 as u64,
        Scalar::Int => bits as i32 as u64,
        Scalar::Char | Scalar::F16 | Scalar::BF16 => u64::from(bits as u16),
        Scalar::Float => u64::from(bits as u32),
        Scalar::Long | Scalar::Double => bits,
    }
}

#[inline]
pub fn unary(op: UnaryOp, ty: Scalar, value: u64) -> u64 {
    match op {
        UnaryOp::Neg if ty.is_floating() => value ^ sign_bit(ty),
        UnaryOp::Neg => canonical(ty, value.wrapping_neg()),
        UnaryOp::Not if ty == Scalar::Bool => value ^ 1,
        UnaryOp::Not => canonical(ty, !value),
    }
}

/// `None` for an integer division by zero, and for a bitwise op on floats.
#[inline]
pub fn binary(op: BinaryOp, ty: Scalar, lhs: u64, rhs: u64) -> Option<u64> {
    macro_rules! arithmetic {
        ($a:expr, $b:expr, $remainder:path) => {
            match op {
                BinaryOp::Add => $a + $b,
                BinaryOp::Sub => $a - $b,
                BinaryOp::Mul => $a * $b,
                BinaryOp::Div => $a / $b,
                BinaryOp::Rem => $remainder($a, $b),
                _ => return None,
            }
        };
    }
    match ty {
        Scalar::Double => Some(arithmetic!(f64::from_bits(lhs), f64::from_bits(rhs), libm::fmod).to_bits()),
        _ if ty.is_floating() => Some(from_float(ty, arithmetic!(to_float(ty, lhs), to_float(ty, rhs), libm::fmodf))),
        _ => integer_binary(op, ty, lhs as i64, rhs as i64).map(|result| canonical(ty, result as u64)),
    }
}

#[inline]
fn integer_binary(op: BinaryOp, ty: Scalar, a: i64, b: i64) -> Option<i64> {
    let count = b as u32 & if ty == Scalar::Long { 63 } else { 31 };
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div | BinaryOp::Rem if b == 0 => return None,
        BinaryOp::Div => a.wrapping_div(b),
        BinaryOp::Rem => a.wrapping_rem(b),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << count,
        BinaryOp::Shr => a >> count,
        BinaryOp::UShr if ty == Scalar::Long => (a as u64 >> count) as i64,
        BinaryOp::UShr => i64::from(a as u32 >> count),
    })
}

#[inline]
pub fn compare(op: CompareOp, ty: Scalar, lhs: u64, rhs: u64) -> bool {
    #[inline]
    fn ordered<T: PartialOrd>(op: CompareOp, a: T, b: T) -> bool {
        match op {
            CompareOp::Eq => a == b,
            CompareOp::Ne => a != b,
            CompareOp::Lt => a < b,
            CompareOp::Le => a <= b,
            CompareOp::Gt => a > b,
            CompareOp::Ge => a >= b,
        }
    }
    if ty.is_floating() {
        ordered(op, to_double(ty, lhs), to_double(ty, rhs))
    } else {
        ordered(op, lhs as i64, rhs as i64)
    }
}

/// Java's cast. A float saturates to `int` or `long`, and reaches the narrower integers through `int`.
#[inline]
pub fn convert(from: Scalar, to: Scalar, value: u64) -> u64 {
    match (from.is_floating(), to) {
        _ if from == to => value,
        (true, Scalar::Long) => to_double(from, value) as i64 as u64,
        (true, _) if !to.is_floating() => canonical(to, to_double(from, value) as i32 as u64),
        (true, _) => from_double(to, to_double(from, value)),
        (false, Scalar::Double) => (value as i64 as f64).to_bits(),
        (false, _) if to.is_floating() => from_float(to, value as i64 as f32),
        (false, _) => canonical(to, value),
    }
}

/// `ty` is the type of the operands. Those that the function does not take are ignored.
#[inline]
pub fn math(op: MathOp, ty: Scalar, [a, b, c]: [u64; 3]) -> u64 {
    if !ty.is_floating() {
        return integer_math(op, ty, a as i64, b as i64) as u64;
    }
    let (x, y, z) = (to_double(ty, a), to_double(ty, b), to_double(ty, c));
    let result = match op {
        MathOp::Abs => return a & !sign_bit(ty),
        MathOp::CopySign => return a & !sign_bit(ty) | b & sign_bit(ty),
        MathOp::Min | MathOp::Max if x.is_nan() => return a,
        MathOp::Min | MathOp::Max if y.is_nan() => return b,
        MathOp::Min => return if x.total_cmp(&y).is_le() { a } else { b },
        MathOp::Max => return if x.total_cmp(&y).is_ge() { a } else { b },
        MathOp::Fma if ty == Scalar::Double => libm::fma(x, y, z),
        MathOp::Fma => libm::fmaf(x as f32, y as f32, z as f32).into(),
        MathOp::Sqrt => libm::sqrt(x),
        MathOp::Floor => libm::floor(x),
        MathOp::Ceil => libm::ceil(x),
        MathOp::Rint => libm::rint(x),
        MathOp::Exp | MathOp::NativeExp => libm::exp(x),
        MathOp::Expm1 => libm::expm1(x),
        MathOp::Log => libm::log(x),
        MathOp::Log10 => libm::log10(x),
        MathOp::Log1p => libm::log1p(x),
        // C gives 1 for these, and Java NaN.
        MathOp::Pow if y.is_nan() || x.abs() == 1.0 && y.is_infinite() => f64::NAN,
        MathOp::Pow => libm::pow(x, y),
        MathOp::Cbrt => libm::cbrt(x),
        MathOp::Hypot => libm::hypot(x, y),
        MathOp::Sin | MathOp::NativeSin => libm::sin(x),
        MathOp::Cos | MathOp::NativeCos => libm::cos(x),
        MathOp::Tan | MathOp::NativeTan => libm::tan(x),
        MathOp::Asin => libm::asin(x),
        MathOp::Acos => libm::acos(x),
        MathOp::Atan => libm::atan(x),
        MathOp::Atan2 => libm::atan2(x, y),
        MathOp::Sinh => libm::sinh(x),
        MathOp::Cosh => libm::cosh(x),
        MathOp::Tanh => libm::tanh(x),
        MathOp::BitCount | MathOp::LeadingZeros | MathOp::TrailingZeros | MathOp::ReverseBits => x,
    };
    from_double(ty, result)
}

/// The verifier keeps the functions of real numbers away from integers.
#[inline]
fn integer_math(op: MathOp, ty: Scalar, a: i64, b: i64) -> i64 {
    let width = 8 * ty.size();
    let unsigned = a as u64 & u64::MAX >> (64 - width);
    match op {
        MathOp::Abs => canonical(ty, a.wrapping_abs() as u64) as i64,
        MathOp::Min => a.min(b),
        MathOp::Max => a.max(b),
        MathOp::BitCount => unsigned.count_ones().into(),
        MathOp::LeadingZeros => (unsigned.leading_zeros() - (64 - width)).into(),
        MathOp::TrailingZeros => unsigned.trailing_zeros().min(width).into(),
        MathOp::ReverseBits => unsigned.reverse_bits() as i64 >> (64 - width),
        _ => a,
    }
}

#[inline]
fn sign_bit(ty: Scalar) -> u64 {
    1 << (8 * ty.size() - 1)
}

#[inline]
fn to_float(ty: Scalar, bits: u64) -> f32 {
    match ty {
        Scalar::F16 => half::f16::from_bits(bits as u16).to_f32(),
        Scalar::BF16 => f32::from_bits((bits as u32) << 16),
        _ => f32::from_bits(bits as u32),
    }
}

#[inline]
fn from_float(ty: Scalar, value: f32) -> u64 {
    match ty {
        Scalar::F16 => half::f16::from_f32(value).to_bits().into(),
        Scalar::BF16 => half::bf16::from_f32(value).to_bits().into(),
        _ => value.to_bits().into(),
    }
}

#[inline]
fn to_double(ty: Scalar, bits: u64) -> f64 {
    if ty == Scalar::Double { f64::from_bits(bits) } else { to_float(ty, bits).into() }
}

#[inline]
fn from_double(ty: Scalar, value: f64) -> u64 {
    if ty == Scalar::Double { value.to_bits() } else { from_float(ty, value as f32) }
}
