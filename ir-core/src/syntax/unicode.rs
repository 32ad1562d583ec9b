//! Unicode escapes, which Java decodes before it looks for tokens.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

/// Text with its escapes decoded, and the way back to offsets in the original.
pub(super) struct Decoded<'a> {
    pub(super) text: Cow<'a, str>,
    /// Where each decoded escape ends: here, and in the original.
    ends: Vec<(u32, u32)>,
}

impl<'a> Decoded<'a> {
    /// A malformed escape or a lone surrogate, which no `str` can hold, is left for the literal that it is in.
    pub(super) fn new(original: &'a str) -> Self {
        let (mut text, mut ends) = (String::new(), Vec::new());
        let (mut copied, mut next) = (0, 0);
        while let Some(distance) = original[next..].find('\\') {
            let backslash = next + distance;
            if let Some((character, rest)) = escaped_character(&original[backslash..]) {
                text.push_str(&original[copied..backslash]);
                text.push(character);
                copied = original.len() - rest.len();
                next = copied;
                ends.push((text.len() as u32, copied as u32));
            } else {
                next = backslash + 1 + usize::from(original[backslash + 1..].starts_with('\\'));
            }
        }
        let text = if ends.is_empty() { Cow::Borrowed(original) } else { Cow::Owned(text + &original[copied..]) };
        Decoded { text, ends }
    }

    pub(super) fn original_offset(&self, offset: u32) -> u32 {
        match self.ends[..self.ends.partition_point(|&(end, _)| end <= offset)].last() {
            Some((end, original_end)) => original_end + (offset - end),
            None => offset,
        }
    }
}

fn escaped_character(text: &str) -> Option<(char, &str)> {
    let (first, rest) = escaped_unit(text)?;
    if let Some(character) = char::from_u32(first.into()) {
        return Some((character, rest));
    }
    let (second, rest) = escaped_unit(rest)?;
    Some((char::decode_utf16([first, second]).next()?.ok()?, rest))
}

/// The `\uXXXX` that `text` starts with, and what follows it.
pub(super) fn escaped_unit(text: &str) -> Option<(u16, &str)> {
    let (digits, rest) = text.strip_prefix("\\u")?.trim_start_matches('u').split_at_checked(4)?;
    let unit = u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    Some((unit, rest))
}
