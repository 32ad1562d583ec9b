//! Scalars as Java prints them. Host code and kernels both come here.

use super::Printed;
use crate::ir::{Const, Scalar};
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::Write;
use smallvec::{SmallVec, smallvec};

/// The greatest width or precision of a specifier.
const MAX_WIDTH: usize = 1 << 20;

/// `String.format`. A specifier that lacks an argument, or does not suit it, is left as it is.
pub(super) fn format(printed: &Printed) -> String {
    let (mut text, mut rest) = (String::new(), printed.format.as_str());
    let (mut next, mut last) = (0, 0);
    while let Some(start) = rest.find('%') {
        let length = rest[start + 1..].find(|c: char| c.is_ascii_alphabetic() || c == '%');
        let Some(end) = length.map(|length| start + length + 2) else { break };
        text += &rest[..start];
        let written = &rest[start..end];
        let formatted = Specifier::parse(written).and_then(|specifier| match specifier.conversion {
            'n' => Some("\n".into()),
            '%' => Some(specifier.pad("%".into())),
            _ => {
                match specifier.position {
                    Some(position) => last = position.checked_sub(1)?,
                    None if specifier.has('<') => {}
                    None => (last, next) = (next, next + 1),
                }
                specifier.apply(*printed.args.get(last)?)
            }
        });
        text += formatted.as_deref().unwrap_or(written);
        rest = &rest[end..];
    }
    text + rest
}

/// One scalar by one specifier, unless the two do not go together.
pub(super) fn format_scalar(specifier: &str, value: Const) -> Option<String> {
    Specifier::parse(specifier)?.apply(value)
}

/// `%[position$][flags][width][.precision]conversion`
struct Specifier<'a> {
    position: Option<usize>,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

impl<'a> Specifier<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let number = |digits: &str| digits.parse().ok().filter(|&number| number <= MAX_WIDTH);
        let conversion = text.chars().next_back()?;
        let inner = text.strip_prefix('%')?.strip_suffix(conversion)?;
        let (position, inner) = match inner.split_once('$') {
            Some((digits, inner)) => (Some(number(digits)?), inner),
            None => (None, inner),
        };
        let (inner, precision) = match inner.split_once('.') {
            Some((inner, digits)) => (inner, Some(number(digits)?)),
            None => (inner, None),
        };
        let digits = inner.trim_start_matches(['-', '#', '+', ' ', '0', ',', '(', '<']);
        let width = if digits.is_empty() { 0 } else { number(digits)? };
        Some(Self { position, flags: &inner[..inner.len() - digits.len()], width, precision, conversion })
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn apply(&self, value: Const) -> Option<String> {
        let ty = value.ty();
        let integer =
            value.as_integer().filter(|_| !matches!(ty, Scalar::Bool | Scalar::Char) && self.precision.is_none());
        let unsigned = value.bits() & u64::MAX >> (64 - 8 * ty.size());
        let prefix = |prefix| if self.has('#') { prefix } else { "" };
        let cut = |text: String| text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        let text = match self.conversion.to_ascii_lowercase() {
            's' => cut(to_string(value)),
            'b' => cut((ty != Scalar::Bool || value.bits() != 0).to_string()),
            'c' if ty.is_integer() && ty != Scalar::Long => character(value.bits()),
            'd' => self.signed(integer? < 0, &self.grouped(&integer?.unsigned_abs().to_string())),
            'x' if integer.is_some() => self.zero_padded(prefix("0x"), &format!("{unsigned:x}"), ""),
            'o' if integer.is_some() => self.zero_padded(prefix("0"), &format!("{unsigned:o}"), ""),
            'e' | 'f' | 'g' if ty.is_floating() => self.real(value.as_double()),
            _ => return None,
        };
        Some(self.pad(if self.conversion.is_ascii_uppercase() { text.to_uppercase() } else { text }))
    }

    fn real(&self, value: f64) -> String {
        if value.is_nan() {
            return "NaN".into();
        }
        if value.is_infinite() {
            let (before, after) = self.sign(value < 0.0);
            return format!("{before}Infinity{after}");
        }
        let (decimal, precision) = (Decimal::shortest(value.abs()), self.precision.unwrap_or(6));
        let magnitude = match self.conversion.to_ascii_lowercase() {
            'e' => self.scientific(decimal, precision),
            'f' => self.fixed(decimal, precision),
            _ => {
                let digits = precision.max(1) as i32;
                let rounded = decimal.rounded(digits);
                if (-3..=digits).contains(&rounded.point) {
                    let places = digits - rounded.point;
                    self.fixed(rounded, places as usize)
                } else {
                    self.scientific(rounded, digits as usize - 1)
                }
            }
        };
        self.signed(value.is_sign_negative(), &magnitude)
    }

    fn fixed(&self, decimal: Decimal, places: usize) -> String {
        let digits = decimal.point + places as i32;
        let (whole, fraction) = decimal.rounded(digits).split(places);
        let point = if places > 0 || self.has('#') { "." } else { "" };
        [&self.grouped(&whole), point, &fraction].concat()
    }

    fn scientific(&self, decimal: Decimal, places: usize) -> String {
        let rounded = decimal.rounded(places as i32 + 1);
        let exponent = rounded.point - 1;
        format!("{}e{exponent:+03}", self.fixed(Decimal { point: 1, ..rounded }, places))
    }

    fn grouped(&self, digits: &str) -> String {
        let mut text = String::with_capacity(digits.len());
        for (index, digit) in digits.char_indices() {
            if self.has(',') && index > 0 && (digits.len() - index).is_multiple_of(3) {
                text.push(',');
            }
            text.push(digit);
        }
        text
    }

    /// What goes before and after a magnitude.
    fn sign(&self, is_negative: bool) -> (&'static str, &'static str) {
        match is_negative {
            true if self.has('(') => ("(", ")"),
            true => ("-", ""),
            false if self.has('+') => ("+", ""),
            false if self.has(' ') => (" ", ""),
            false => ("", ""),
        }
    }

    fn signed(&self, is_negative: bool, magnitude: &str) -> String {
        let (before, after) = self.sign(is_negative);
        self.zero_padded(before, magnitude, after)
    }

    fn zero_padded(&self, before: &str, digits: &str, after: &str) -> String {
        let missing = self.width.saturating_sub(before.len() + digits.len() + after.len());
        [before, &"0".repeat(if self.has('0') { missing } else { 0 }), digits, after].concat()
    }

    fn pad(&self, text: String) -> String {
        let spaces = " ".repeat(self.width.saturating_sub(text.encode_utf16().count()));
        if self.has('-') { text + &spaces } else { spaces + &text }
    }
}

fn character(code: u64) -> String {
    char::from_u32(code as u32).unwrap_or('?').into()
}

/// `String.valueOf`.
fn to_string(value: Const) -> String {
    match value.ty() {
        Scalar::Bool => (value.bits() != 0).to_string(),
        Scalar::Char => character(value.bits()),
        ty if ty.is_integer() => (value.bits() as i64).to_string(),
        ty => {
            let real = value.as_double();
            let sign = if real.is_sign_negative() { "-" } else { "" };
            if !real.is_finite() {
                return if real.is_nan() { "NaN".into() } else { format!("{sign}Infinity") };
            }
            let magnitude = real.abs();
            let decimal =
                if ty == Scalar::Double { Decimal::shortest(magnitude) } else { Decimal::shortest(magnitude as f32) };
            let (point, exponent) = match decimal.point {
                point @ -2..=7 => (point, String::new()),
                point => (1, format!("E{}", point - 1)),
            };
            let places = (decimal.digits.len() as i32 - point).max(1);
            let (whole, fraction) = Decimal { point, ..decimal }.split(places as usize);
            [sign, &whole, ".", &fraction, &exponent].concat()
        }
    }
}

/// The number `0.digits` times ten to the power `point`.
struct Decimal {
    digits: SmallVec<[u8; 24]>,
    point: i32,
}

impl Decimal {
    /// The digits that Java prints: the fewest that read back, and the nearest two where one would do.
    fn shortest(magnitude: impl core::fmt::LowerExp) -> Self {
        let mut text = String::with_capacity(32);
        _ = write!(text, "{magnitude:e}");
        if !text.contains('.') {
            text = format!("{magnitude:.1e}");
        }
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        let digits = mantissa.trim_end_matches('0').bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
        Self { digits: digits.collect(), point: exponent.parse().unwrap_or(0) + 1 }
    }

    /// Keeps `count` digits. Java rounds these digits half up, and not the binary value.
    fn rounded(mut self, count: i32) -> Self {
        let carries = usize::try_from(count).is_ok_and(|count| self.digits.get(count) >= Some(&5));
        self.digits.truncate(count.max(0) as usize);
        if carries {
            self.digits.truncate(self.digits.iter().rposition(|&digit| digit < 9).map_or(0, |last| last + 1));
            match self.digits.last_mut() {
                Some(digit) => *digit += 1,
                None => (self.digits, self.point) = (smallvec![1], self.point + 1),
            }
        }
        self
    }

    /// The digits before the point, and `places` of those after it.
    fn split(&self, places: usize) -> (String, String) {
        let digit = |index: i32| {
            let digit = usize::try_from(index).ok().and_then(|index| self.digits.get(index));
            char::from(b'0' + digit.unwrap_or(&0))
        };
        let whole = if self.point > 0 { (0..self.point).map(digit).collect() } else { "0".into() };
        (whole, (self.point..self.point + places as i32).map(digit).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_print_as_on_the_jvm() {
        let cases: [(&str, Const, &str); 26] = [
            ("%s", 1e7f32.into(), "1.0E7"),
            ("%s", 9999999f32.into(), "9999999.0"),
            ("%s", 0.001.into(), "0.001"),
            ("%s", 0.00099.into(), "9.9E-4"),
            ("%s", (-0.0).into(), "-0.0"),
            ("%s", 100f32.into(), "100.0"),
            ("%s", f64::from_bits(1).into(), "4.9E-324"),
            ("%s", f32::from_bits(1).into(), "1.4E-45"),
            ("%.1f", 0.25.into(), "0.3"),
            ("%.2f", 1.005.into(), "1.01"),
            ("%.2f", 0.004.into(), "0.00"),
            ("%.2f", 0.005.into(), "0.01"),
            ("%.0f", 99.5.into(), "100"),
            ("%.10f", 0.1f32.into(), "0.1000000015"),
            ("%,12.1f", (-1234567.89).into(), "-1,234,567.9"),
            ("%(09.2f", (-3.5).into(), "(0003.50)"),
            ("%e", 0.0.into(), "0.000000e+00"),
            ("%.2E", 9.999e-100.into(), "1.00E-99"),
            ("%g", 0.0001.into(), "0.000100000"),
            ("%.3g", 999.9.into(), "1.00e+03"),
            ("%+6f", f64::INFINITY.into(), "+Infinity"),
            ("%-5d", 42.into(), "42   "),
            ("%,d", i64::MIN.into(), "-9,223,372,036,854,775,808"),
            ("%#010X", 255.into(), "0X000000FF"),
            ("%x", Const::integer(Scalar::Byte, -1), "ff"),
            ("%c", 0x3b1.into(), "α"),
        ];
        for (specifier, value, expected) in cases {
            assert_eq!(format_scalar(specifier, value).as_deref(), Some(expected), "{specifier} of {value}");
        }
        assert_eq!(format_scalar("%d", 1.5.into()), None);
        assert_eq!(format_scalar("%f", 1.into()), None);
    }

    #[test]
    fn arguments_are_taken_in_order_or_by_position() {
        let printed = Printed { format: "%d %<x %2$s %b 5%% %d%n%".into(), args: [26.into(), true.into()].into() };
        assert_eq!(format(&printed), "26 1a true true 5% %d\n%");
    }
}
