//! The values of numbers, characters, strings and text blocks.

use alloc::string::String;
use alloc::vec::Vec;

use super::ast::Literal;
use super::unicode::escaped_unit;

type Result<T> = core::result::Result<T, &'static str>;

const MALFORMED: &str = "malformed number";

/// `negated` admits 2147483648 and its `long` counterpart, which are legal only after a minus.
pub(super) fn number(text: &str, negated: bool) -> Result<Literal> {
    let mut text = text.to_ascii_lowercase();
    let hexadecimal = text.starts_with("0x");
    if text.contains('_') {
        let is_digit = |byte: u8| byte == b'_' || char::from(byte).is_digit(if hexadecimal { 16 } else { 10 });
        let misplaced = |pair: &[u8]| pair.contains(&b'_') && !(is_digit(pair[0]) && is_digit(pair[1]));
        if text.ends_with('_') || text.as_bytes().windows(2).any(misplaced) {
            return Err("an underscore must stand between digits");
        }
        text.retain(|character| character != '_');
    }
    match text.split_at_checked(2) {
        Some(("0x", digits)) if digits.contains(['.', 'p']) => float(digits, true),
        Some(("0x", digits)) => integer(digits, 16, negated),
        Some(("0b", digits)) => integer(digits, 2, negated),
        _ if text.contains(['.', 'e', 'f', 'd']) => float(&text, false),
        _ => integer(&text, if text.starts_with('0') { 8 } else { 10 }, negated),
    }
}

fn integer(text: &str, radix: u32, negated: bool) -> Result<Literal> {
    let (digits, is_long) = text.strip_suffix('l').map_or((text, false), |digits| (digits, true));
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(MALFORMED);
    }
    let all_bits = if is_long { u64::MAX } else { u32::MAX.into() };
    let largest = if radix == 10 { all_bits / 2 + u64::from(negated) } else { all_bits };
    match u64::from_str_radix(digits, radix) {
        Ok(value) if value <= largest && is_long => Ok(Literal::Long(value as i64)),
        Ok(value) if value <= largest => Ok(Literal::Int(value as i32)),
        _ if is_long => Err("this number is too large for a `long`"),
        _ => Err("this number is too large for an `int`; a `long` ends in `L`"),
    }
}

fn float(text: &str, hexadecimal: bool) -> Result<Literal> {
    let is_single = text.ends_with('f');
    let text = text.strip_suffix(['f', 'd']).unwrap_or(text);
    let value = match (hexadecimal, is_single) {
        (true, true) => hexadecimal_float(text, f32::MANTISSA_DIGITS, f32::MIN_EXP).map(|value| value as f32 as f64),
        (true, false) => hexadecimal_float(text, f64::MANTISSA_DIGITS, f64::MIN_EXP),
        (false, true) => text.parse::<f32>().ok().map(f64::from),
        (false, false) => text.parse().ok(),
    };
    let value = value.ok_or(MALFORMED)?;
    let mut significand = text.chars().take_while(|&character| character != if hexadecimal { 'p' } else { 'e' });
    if value.is_infinite() {
        Err("this number is too large for its floating-point type")
    } else if value == 0.0 && significand.any(|digit| !matches!(digit, '0' | '.')) {
        Err("this number is too small for its floating-point type")
    } else {
        Ok(if is_single { Literal::Float(value as f32) } else { Literal::Double(value) })
    }
}

/// Rounds `1.8p3` and its like once, ties to even, to a format with `precision` bits.
fn hexadecimal_float(text: &str, precision: u32, min_exponent: i32) -> Option<f64> {
    let (significand, exponent) = text.split_once('p')?;
    let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut bits = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if bits >> 64 == 0 {
            bits = bits << 4 | digit;
        } else {
            // Far below the last place, a digit only breaks a tie.
            bits |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let top = exponent + i64::from(u128::BITS - bits.leading_zeros());
    let last_place = top.max(min_exponent.into()) - i64::from(precision);
    let dropped = (last_place - exponent).clamp(0, 127);
    if dropped > 0 {
        bits = (bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
    }
    Some(libm::scalbn(bits as u64 as f64, (exponent + dropped).clamp(-5000, 5000) as i32))
}

pub(super) fn character(text: &str) -> Result<Literal> {
    match unescape(&text[1..text.len() - 1])?[..] {
        [unit] => Ok(Literal::Char(unit)),
        _ => Err("a character literal holds exactly one UTF-16 unit"),
    }
}

pub(super) fn string(text: &str) -> Result<Literal> {
    Ok(Literal::String(unescape(&text[1..text.len() - 1])?.into()))
}

pub(super) fn text_block(text: &str) -> Result<Literal> {
    let content = text[3..text.len() - 3].replace("\r\n", "\n").replace('\r', "\n");
    let content = content.trim_start_matches([' ', '\t', '\x0c']).strip_prefix('\n');
    let lines: Vec<&str> = content.ok_or("a text block starts on the line after its quotes")?.split('\n').collect();
    let is_blank =
        |character: char| character.is_whitespace() && !matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}');
    let indent_of = |line: &str| line.chars().take_while(|&character| is_blank(character)).count();
    // The closing quotes count towards the indent even on a line of their own.
    let significant = lines.iter().filter(|line| !line.chars().all(is_blank)).chain(lines.last());
    let indent = significant.map(|line| indent_of(line)).min().unwrap_or(0);
    let mut stripped = String::new();
    for line in lines {
        stripped.extend(line.trim_end_matches(is_blank).chars().skip(indent).chain(['\n']));
    }
    stripped.pop();
    Ok(Literal::String(unescape(&stripped)?.into()))
}

fn unescape(mut text: &str) -> Result<Vec<u16>> {
    let mut units = Vec::with_capacity(text.len());
    while let Some(backslash) = text.find('\\') {
        units.extend(text[..backslash].encode_utf16());
        let (unit, rest) = escape(&text[backslash..]).ok_or("illegal escape sequence")?;
        units.extend(unit);
        text = rest;
    }
    units.extend(text.encode_utf16());
    Ok(units)
}

/// The escape that `text` starts with, and what follows. An escaped line break stands for nothing.
fn escape(text: &str) -> Option<(Option<u16>, &str)> {
    let byte = match *text.as_bytes().get(1)? {
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'f' => 12,
        b'r' => b'\r',
        b's' => b' ',
        byte @ (b'"' | b'\'' | b'\\') => byte,
        b'\n' => return Some((None, &text[2..])),
        b'u' => return escaped_unit(text).map(|(unit, rest)| (Some(unit), rest)),
        first @ b'0'..=b'7' => {
            let digits = text[1..].bytes().take(if first <= b'3' { 3 } else { 2 });
            let end = 1 + digits.take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            return Some((u16::from_str_radix(&text[1..end], 8).ok(), &text[end..]));
        }
        _ => return None,
    };
    Some((Some(byte.into()), &text[2..]))
}
