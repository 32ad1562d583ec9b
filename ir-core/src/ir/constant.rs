//! Scalar constants, held as bits so that equal constants compare equal, NaN and negative zero included.

use super::part::Part;
use super::text::{Parsed, Reader, Writer};
use super::{Scalar, eval};
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;
use serde::{Deserialize, Serialize};

/// A scalar value. Integers are sign-extended to 64 bits (`char` and `boolean` zero-extended); floats are their raw bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")] // JSON numbers lose bits in JavaScript.
pub struct Const {
    ty: Scalar,
    bits: u64,
}

impl Const {
    /// The constant with the low bits of `bits`.
    pub fn from_bits(ty: Scalar, bits: u64) -> Self {
        Self { ty, bits: eval::canonical(ty, bits) }
    }

    pub fn zero(ty: Scalar) -> Self {
        Self { ty, bits: 0 }
    }

    /// An integer of type `ty`, wrapped to fit.
    pub fn integer(ty: Scalar, value: i64) -> Self {
        Self::from_bits(ty, value as u64)
    }

    pub fn ty(self) -> Scalar {
        self.ty
    }

    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The value of an integer or boolean.
    pub fn as_integer(self) -> Option<i64> {
        (!self.ty.is_floating()).then_some(self.bits as i64)
    }

    pub fn as_double(self) -> f64 {
        f64::from_bits(self.convert(Scalar::Double).bits)
    }

    /// Java's cast.
    pub fn convert(self, to: Scalar) -> Self {
        Self { ty: to, bits: eval::convert(self.ty, to, self.bits) }
    }

    fn parse(ty: Scalar, text: &str) -> Option<Self> {
        if let Some(digits) = text.strip_prefix("0x") {
            return Some(Self::from_bits(ty, u64::from_str_radix(digits, 16).ok()?));
        }
        match ty {
            Scalar::Bool => text.parse::<bool>().ok().map(Self::from),
            Scalar::Double => text.parse::<f64>().ok().map(Self::from),
            Scalar::Float | Scalar::F16 | Scalar::BF16 => Some(Self::from(text.parse::<f32>().ok()?).convert(ty)),
            _ => text.parse().ok().map(|value| Self::integer(ty, value)),
        }
    }
}

macro_rules! constant_from {
    ($($rust:ty => $scalar:ident, $bits:expr;)*) => {$(
        impl From<$rust> for Const {
            fn from(value: $rust) -> Self {
                Self::from_bits(Scalar::$scalar, $bits(value) as u64)
            }
        }
    )*};
}

constant_from! {
    bool => Bool, u8::from;
    i32 => Int, i64::from;
    i64 => Long, i64::cast_unsigned;
    f32 => Float, f32::to_bits;
    f64 => Double, f64::to_bits;
}

impl fmt::Display for Const {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ", self.ty)?;
        match self.ty {
            Scalar::Bool => write!(formatter, "{}", self.bits != 0),
            ty if ty.is_integer() => write!(formatter, "{}", self.bits as i64),
            _ if self.as_double().is_nan() => write!(formatter, "{:#x}", self.bits),
            Scalar::Double => write!(formatter, "{:?}", self.as_double()),
            _ => write!(formatter, "{:?}", self.as_double() as f32),
        }
    }
}

impl From<Const> for String {
    fn from(constant: Const) -> String {
        constant.to_string()
    }
}

impl TryFrom<String> for Const {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parsed = text.split_once(' ').and_then(|(ty, value)| Self::parse(Scalar::from_word(ty)?, value));
        parsed.ok_or_else(|| format!("`{text}` is not a constant such as `float 1.5`"))
    }
}

impl Part for Const {
    fn write(&self, writer: &mut Writer) {
        writer.token(&self.to_string());
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        let ty = Scalar::read(reader)?;
        reader.literal(ty.word(), |text| Self::parse(ty, text))
    }
}
