//! C statements as a tree, and their layout as indented lines with a source map.

use super::{Mapping, SourceMap};
use crate::span::Span;
use alloc::string::String;
use alloc::vec::Vec;
use ecow::EcoString;
use smallvec::SmallVec;

/// The Java behind a piece of C: one span for each line.
#[derive(Debug, Default)]
pub(super) struct Origin(SmallVec<[Span; 2]>);

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub text: EcoString,
    pub origin: Origin,
}

#[derive(Debug)]
pub(super) enum Statement {
    /// An expression, without its semicolon, so that it can also stand in a `for`.
    Expression(Line),
    /// `return`, `break`, `continue` or `goto`, which may share the line of its `if`.
    Jump(Line),
    /// Anything else, as it is printed.
    Line(Line),
    /// `head { body } tail`.
    Braces {
        head: Line,
        body: Vec<Statement>,
        tail: Option<Line>,
    },
    If {
        test: Line,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
}

/// Code as it is written, with its source map.
#[derive(Default)]
pub(super) struct Page {
    pub text: String,
    pub source_map: SourceMap,
    lines: u32,
}

impl Origin {
    pub(super) fn of(span: Span) -> Self {
        let mut origin = Self::default();
        origin.add(span);
        origin
    }

    pub(super) fn extend(&mut self, other: &Origin) {
        other.0.iter().for_each(|&span| self.add(span));
    }

    fn add(&mut self, span: Span) {
        match self.0.iter_mut().find(|known| (known.file, known.line) == (span.file, span.line)) {
            Some(known) => (known.start, known.end) = (known.start.min(span.start), known.end.max(span.end)),
            None if span.line > 0 => self.0.push(span),
            None => {}
        }
    }
}

impl Clone for Origin {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Line {
    pub(super) fn bare(text: impl Into<EcoString>) -> Self {
        Self { text: text.into(), origin: Origin::default() }
    }
}

impl Statement {
    pub(super) fn braces(head: Line, body: Vec<Statement>) -> Self {
        Self::Braces { head, body, tail: None }
    }
}

impl Page {
    /// Text of any number of lines that stands for no Java.
    pub(super) fn write(&mut self, text: &str) {
        text.split('\n').for_each(|line| self.line(0, &[line], &Origin::default()));
    }

    pub(super) fn append(&mut self, other: Page) {
        let (lines, bytes) = (self.lines, self.text.len() as u32);
        self.source_map.mappings.extend(other.source_map.mappings.into_iter().map(|mapping| Mapping {
            line: mapping.line + lines,
            start: mapping.start + bytes,
            end: mapping.end + bytes,
            ..mapping
        }));
        self.text += &other.text;
        self.lines += other.lines;
    }

    pub(super) fn statements(&mut self, depth: usize, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Expression(line) => self.around(depth, "", line, ";"),
                Statement::Jump(line) | Statement::Line(line) => self.around(depth, "", line, ""),
                Statement::Braces { head, body, tail } => {
                    self.around(depth, "", head, if head.text.is_empty() { "{" } else { " {" });
                    self.statements(depth + 1, body);
                    match tail {
                        Some(tail) => self.around(depth, "} ", tail, ""),
                        None => self.line(depth, &["}"], &Origin::default()),
                    }
                }
                Statement::If { test, then, otherwise } => self.choice(depth, test, then, otherwise),
            }
        }
    }

    fn choice(&mut self, depth: usize, test: &Line, then: &[Statement], mut rest: &[Statement]) {
        if let ([Statement::Jump(jump)], []) = (then, rest) {
            let mut origin = test.origin.clone();
            origin.extend(&jump.origin);
            return self.line(depth, &["if (", &test.text, ") ", &jump.text], &origin);
        }
        self.around(depth, "if (", test, ") {");
        self.statements(depth + 1, then);
        while let [Statement::If { test, then, otherwise }] = rest {
            self.around(depth, "} else if (", test, ") {");
            self.statements(depth + 1, then);
            rest = otherwise;
        }
        if !rest.is_empty() {
            self.line(depth, &["} else {"], &Origin::default());
            self.statements(depth + 1, rest);
        }
        self.line(depth, &["}"], &Origin::default());
    }

    fn around(&mut self, depth: usize, before: &str, line: &Line, after: &str) {
        self.line(depth, &[before, &line.text, after], &line.origin);
    }

    fn line(&mut self, depth: usize, parts: &[&str], origin: &Origin) {
        self.lines += 1;
        self.text.extend(core::iter::repeat_n("    ", depth));
        let start = self.text.len() as u32;
        self.text.extend(parts.iter().copied());
        let (line, end) = (self.lines, self.text.len() as u32);
        self.source_map.mappings.extend(origin.0.iter().map(|&source| Mapping { line, start, end, source }));
        self.text.push('\n');
    }
}
