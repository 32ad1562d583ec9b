//! A recursive-descent parser with one function for each rule of Java's grammar.
//!
//! It never backtracks: `lookahead` settles each ambiguity by scanning tokens. A rule that fails reports why and
//! returns [`Failed`], and the enclosing list of statements or members resumes (`recovery`).

mod declarations;
mod expressions;
mod lookahead;
mod members;
mod primaries;
mod recovery;
mod statements;
mod switches;
mod types;

use crate::sort;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::ast::Ident;
use super::lexer::{Detail, Tokens};
use super::token::{Kind, Token};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_NESTING;
use crate::span::Span;

/// A rule did not match, and has said so.
pub(super) struct Failed;

type Parsed<T> = Result<T, Failed>;

pub(super) struct Parser<'a> {
    tokens: Tokens<'a>,
    position: usize,
    diagnostics: Vec<Diagnostic>,
    /// Where the last unexpected token was, so that it is reported once.
    last_error: Option<usize>,
    /// Whether a limit was passed, and the rest of the file given up.
    abandoned: bool,
    /// The depth of the node being parsed.
    depth: u32,
    /// The depth of the deepest node below it so far.
    deepest: u32,
    /// The `->` of the `case` being parsed, which starts no lambda.
    case_arrow: Option<usize>,
}

impl<'a> Parser<'a> {
    /// A parser of `text`, which starts at `origin`.
    pub(super) fn new(text: &'a str, origin: Span, detail: Detail) -> Self {
        let mut diagnostics = Vec::new();
        let tokens = Tokens::new(text, origin, detail, &mut diagnostics);
        Parser {
            tokens,
            position: 0,
            diagnostics,
            last_error: None,
            abandoned: false,
            depth: 0,
            deepest: 0,
            case_arrow: None,
        }
    }

    pub(super) fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        sort::by_key(&mut self.diagnostics, |diagnostic| diagnostic.span.start);
        self.diagnostics
    }

    fn token_at(&self, index: usize) -> Token {
        self.tokens.list[index.min(self.tokens.list.len() - 1)]
    }

    fn kind_at(&self, index: usize) -> Kind {
        self.token_at(index).kind
    }

    fn kind(&self) -> Kind {
        self.kind_at(self.position)
    }

    fn peek(&self, ahead: usize) -> Kind {
        self.kind_at(self.position + ahead)
    }

    fn at(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// Whether the token at `index` is the contextual keyword `word`.
    fn is_word(&self, index: usize, word: &str) -> bool {
        self.tokens.text(self.token_at(index)) == word
    }

    fn at_word(&self, word: &str) -> bool {
        self.is_word(self.position, word)
    }

    fn span(&self) -> Span {
        self.tokens.span(self.token_at(self.position))
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens.span(self.token_at(self.position.saturating_sub(1))))
    }

    fn skip(&mut self, count: usize) {
        self.position = (self.position + count).min(self.tokens.list.len() - 1);
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        self.skip(found.into());
        found
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        self.skip(found.into());
        found
    }

    fn expect(&mut self, kind: Kind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(&format!("`{}`", kind.spelling()))) }
    }

    fn identifier(&mut self) -> Parsed<Ident> {
        if self.at(Kind::Identifier) { Ok(self.take_name()) } else { Err(self.expected("a name")) }
    }

    /// Takes any token as a name.
    fn take_name(&mut self) -> Ident {
        let name = self.tokens.text(self.token_at(self.position)).into();
        let span = self.span();
        self.skip(1);
        Ident { name, span }
    }

    /// `item {separator item}`
    fn separated<T>(&mut self, separator: Kind, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `( [item {, item}] )`
    fn parenthesized_list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(Kind::OpenParen)?;
        let items = if self.at(Kind::CloseParen) { Vec::new() } else { self.separated(Kind::Comma, item)? };
        self.expect(Kind::CloseParen)?;
        Ok(items)
    }

    /// `{ [item {, item}] [,] }`
    fn braced_list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(Kind::OpenBrace)?;
        let mut items = Vec::new();
        while !self.at(Kind::CloseBrace) {
            if !(items.is_empty() && self.at(Kind::Comma) && self.peek(1) == Kind::CloseBrace) {
                items.push(self.nested(item)?);
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseBrace)?;
        Ok(items)
    }

    /// Parses a child of the current node. Every cycle among the rules passes through here.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outside = core::mem::replace(&mut self.deepest, self.depth);
        self.deepen()?;
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        self.deepest = self.deepest.max(outside);
        result
    }

    /// Accounts for a new parent above what has been parsed, as each link of `a.b().c()` is.
    fn deepen(&mut self) -> Parsed<()> {
        self.deepest += 1;
        if self.deepest > MAX_NESTING { Err(self.too_deep()) } else { Ok(()) }
    }
}
