//! The text of the files that a compilation reads.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Index;

use crate::span::{FileId, Span};

/// Every file of a compilation, numbered in the order added.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Source>,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// The path that messages show.
    pub name: String,
    pub text: Cow<'static, str>,
    /// Whether this is a library class that ships with Milliner.
    pub bundled: bool,
}

/// A place in a file. Both numbers start at 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Sources {
    /// Adds one of the user's files.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        self.push(Source { name: name.into(), text: Cow::Owned(text.into()), bundled: false })
    }

    pub fn add_bundled(&mut self, name: impl Into<String>, text: &'static str) -> FileId {
        self.push(Source { name: name.into(), text: Cow::Borrowed(text), bundled: true })
    }

    fn push(&mut self, source: Source) -> FileId {
        self.files.push(source);
        FileId(self.files.len() as u32 - 1)
    }

    /// `None` for a file that is not here, which IR read from text can name.
    pub fn get(&self, file: FileId) -> Option<&Source> {
        self.files.get(file.0 as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        (0..).map(FileId).zip(&self.files)
    }

    pub fn is_bundled(&self, file: FileId) -> bool {
        self.get(file).is_some_and(|source| source.bundled)
    }

    /// The text under a span.
    pub fn text(&self, span: Span) -> Option<&str> {
        self.get(span.file)?.text.get(span.start as usize..span.end as usize)
    }

    /// Where a span starts, or `None` if it stands for no source that is here.
    pub fn position(&self, span: Span) -> Option<Position> {
        let before = self.get(span.file)?.text.get(..span.start as usize).filter(|_| span.line > 0)?;
        let column = before[line_start(before)..].chars().count() as u32 + 1;
        Some(Position { line: span.line, column })
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.files[file.0 as usize]
    }
}

/// Where the last line of `text` starts. A byte order mark is no part of the first line.
pub(crate) fn line_start(text: &str) -> usize {
    match text.rfind(['\n', '\r']) {
        Some(newline) => newline + 1,
        None => text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len(),
    }
}

/// How many lines end inside `text`.
pub(crate) fn line_breaks(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
    (0..bytes.len()).filter(ends_line).count() as u32
}
