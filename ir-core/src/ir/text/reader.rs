//! Reads the tokens of IR text.

use super::writer::is_name_char;
use super::{Parsed, TextError};
use crate::ir::Function;
use crate::ir::part::Part;
use alloc::format;
use alloc::string::String;

pub(crate) struct Reader<'t> {
    text: &'t str,
    /// What is left, from the next token on.
    rest: &'t str,
    /// The function being read, which collects the names and types of values.
    pub(super) function: Function,
    /// Values that may be named without a number.
    pub(super) params: &'t [&'t str],
    pub(super) depth: usize,
    /// How many more values and labels the text could define. It keeps a huge number from making a huge table.
    pub(super) room: usize,
}

impl<'t> Reader<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        let rest = text.trim_start_matches('\u{feff}');
        let mut reader =
            Self { text, rest, function: Function::default(), params: &[], depth: 0, room: 16 * text.len() };
        reader.advance(0);
        reader
    }

    /// Skips `length` bytes, then space and `//` comments.
    fn advance(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
        while self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
        }
    }

    pub(super) fn error(&self, message: String) -> TextError {
        TextError { offset: self.text.len() - self.rest.len(), message }
    }

    pub(crate) fn expected(&self, what: &str) -> TextError {
        match self.rest.split_whitespace().next() {
            Some(found) => self.error(format!("expected {what}, found `{}`", &found[..found.floor_char_boundary(40)])),
            None => self.error(format!("expected {what}, found the end of the text")),
        }
    }

    pub(super) fn end<T>(&self, outcome: T) -> Parsed<T> {
        if self.rest.is_empty() { Ok(outcome) } else { Err(self.expected("the end of the text")) }
    }

    pub(crate) fn peek_word(&self) -> &'t str {
        self.rest.split(|c| !is_name_char(c)).next().unwrap_or_default()
    }

    pub(super) fn at(&self, token: &str) -> bool {
        let ends_in_word = token.ends_with(|c: char| c.is_alphanumeric());
        self.rest.strip_prefix(token).is_some_and(|after| !(ends_in_word && after.starts_with(is_name_char)))
    }

    pub(crate) fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    pub(crate) fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// The part that follows `token`.
    pub(super) fn after<T: Part>(&mut self, token: &str) -> Parsed<T> {
        self.expect(token)?;
        T::read(self)
    }

    pub(crate) fn one_of(&mut self, words: &[&str]) -> Parsed<usize> {
        words
            .iter()
            .position(|word| self.eat(word))
            .ok_or_else(|| self.expected(&format!("one of {}", words.join(", "))))
    }

    /// A number or a word, as `parse` reads it.
    pub(crate) fn literal<T>(&mut self, what: &str, parse: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        let text = self.rest.split(|c| !is_name_char(c) && !"+-.".contains(c)).next().unwrap_or_default();
        let value = parse(text).ok_or_else(|| self.expected(what))?;
        self.advance(text.len());
        Ok(value)
    }

    pub(super) fn string(&mut self) -> Parsed<String> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let string = strings.next().and_then(Result::ok).ok_or_else(|| self.expected("a quoted string"))?;
        self.advance(strings.byte_offset());
        Ok(string)
    }

    /// The name and number of an id.
    pub(crate) fn id(&mut self, sigil: &str) -> Parsed<(Option<String>, u32)> {
        self.expect(sigil)?;
        let word = self.peek_word();
        if let Some(number) = self.params.iter().position(|param| *param == word) {
            self.advance(word.len());
            return Ok((None, number as u32));
        }
        let name = if word.starts_with(|c: char| c.is_ascii_digit()) {
            None
        } else if word.is_empty() {
            Some(self.string()?)
        } else {
            self.advance(word.len());
            Some(word.into())
        };
        if name.is_some() {
            self.expect(".")?;
        }
        Ok((name, u32::read(self)?))
    }
}
