//! From the core's byte offsets to JavaScript's UTF-16 ones.

use ir_core::source::Sources;
use ir_core::span::Span;
use serde::Serialize;

/// A range in one of the given files. Offsets and columns count UTF-16 code units, as JavaScript's strings do.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
pub(super) struct Location {
    file: String,
    /// From 1.
    line: u32,
    /// From 1.
    column: u32,
    start: u32,
    end: u32,
}

/// Converts the offsets of one text, each in logarithmic time.
pub(super) struct Offsets {
    /// The end of each character outside ASCII, and by how much bytes exceed code units from there on.
    excess: Vec<(u32, u32)>,
    line_starts: Vec<u32>,
}

impl Offsets {
    pub(super) fn new(text: &str) -> Self {
        let (mut excess, mut total) = (Vec::new(), 0);
        let mut line_starts = vec![if text.starts_with('\u{feff}') { 3 } else { 0 }];
        for (start, character) in text.char_indices() {
            let end = (start + character.len_utf8()) as u32;
            if !character.is_ascii() {
                total += (character.len_utf8() - character.len_utf16()) as u32;
                excess.push((end, total));
            } else if matches!(character, '\n' | '\r') {
                line_starts.push(end);
            }
        }
        Self { excess, line_starts }
    }

    pub(super) fn units(&self, byte: u32) -> u32 {
        let passed = &self.excess[..self.excess.partition_point(|&(end, _)| end <= byte)];
        byte - passed.last().map_or(0, |&(_, excess)| excess)
    }

    fn column(&self, byte: u32) -> u32 {
        let passed = &self.line_starts[..self.line_starts.partition_point(|&start| start <= byte)];
        self.units(byte) - self.units(passed.last().copied().unwrap_or(byte)) + 1
    }
}

/// The user's files, by id.
pub(super) struct Locator<'a>(Vec<Option<(&'a str, Offsets)>>);

impl<'a> Locator<'a> {
    pub(super) fn new(sources: &'a Sources) -> Self {
        let files = sources.iter().map(|(_, file)| (!file.bundled).then(|| (&*file.name, Offsets::new(&file.text))));
        Self(files.collect())
    }

    /// `None` for a span in a bundled class, or in none.
    pub(super) fn locate(&self, span: Span) -> Option<Location> {
        let (name, offsets) = self.0.get(span.file.0 as usize)?.as_ref().filter(|_| span.line > 0)?;
        let (start, end) = (offsets.units(span.start), offsets.units(span.end));
        Some(Location { file: (*name).into(), line: span.line, column: offsets.column(span.start), start, end })
    }
}

#[cfg(test)]
mod tests {
    use super::Offsets;

    #[test]
    fn offsets_and_columns_count_utf16_units() {
        let text = "é = \"日本\";\r\n/* 🎩 */ x";
        let offsets = Offsets::new(text);
        for (byte, _) in text.char_indices() {
            assert_eq!(offsets.units(byte as u32) as usize, text[..byte].encode_utf16().count());
        }
        assert_eq!(offsets.column(text.len() as u32 - 1), 10);
        assert_eq!(Offsets::new("\u{feff}a").column(3), 1);
    }
}
