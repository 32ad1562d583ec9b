//! Java text to syntax tree.

pub mod ast;
mod lexer;
mod literal;
mod mentions;
mod parser;
mod token;
mod unicode;

pub use mentions::{Mentions, mentions};

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::diagnostic::Diagnostic;
use crate::limits::MAX_SOURCE_BYTES;
use crate::source::Sources;
use crate::span::{FileId, Span};
use lexer::Detail;
use parser::Parser;

/// Parses a file. There is always a tree: a statement that does not parse becomes [`ast::StmtKind::Error`], and a
/// member that does not parse is left out.
pub fn parse(sources: &Sources, file: FileId) -> (ast::CompilationUnit, Vec<Diagnostic>) {
    parse_file(sources, file, Detail::Full)
}

/// Parses a bundled file, but leaves each method that has code as [`ast::Member::Unread`].
pub(crate) fn parse_outline(sources: &Sources, file: FileId) -> (ast::CompilationUnit, Vec<Diagnostic>) {
    parse_file(sources, file, Detail::Outline)
}

/// Parses a method that an outline of `class` left unread. A test finds the library free of errors.
pub(crate) fn parse_unread(sources: &Sources, class: &ast::Ident, span: Span) -> Option<Rc<ast::MethodDecl>> {
    Parser::new(sources.text(span)?, span, Detail::Full).lone_method(class)
}

fn parse_file(sources: &Sources, file: FileId, detail: Detail) -> (ast::CompilationUnit, Vec<Diagnostic>) {
    let source = &sources[file];
    let start = Span { file, line: 1, start: 0, end: 0 };
    let too_large = source.text.len() > MAX_SOURCE_BYTES;
    let mut parser = Parser::new(if too_large { "" } else { &source.text }, start, detail);
    if too_large {
        let message = format!("`{}` is larger than the limit of {} MiB", source.name, MAX_SOURCE_BYTES >> 20);
        parser.report(Diagnostic::error(Span { line: 0, ..start }, message));
    }
    let unit = parser.compilation_unit(&implicit_class_name(&source.name));
    (unit, parser.into_diagnostics())
}

/// `Scale` for `kernels/Scale.java`, and `Main` where the file's name is no identifier.
fn implicit_class_name(path: &str) -> ast::Name {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = file.strip_suffix(".java").unwrap_or(file);
    if lexer::is_identifier(stem) { stem.into() } else { "Main".into() }
}
