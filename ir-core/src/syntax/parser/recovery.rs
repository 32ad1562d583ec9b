//! Reporting syntax errors, and finding a place to carry on.

use alloc::format;
use alloc::string::String;

use super::{Failed, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_NESTING, MAX_SYNTAX_ERRORS};
use crate::span::Span;
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub(in crate::syntax) fn report(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() >= MAX_SYNTAX_ERRORS {
            self.abandon(Diagnostic::error(self.span(), "too many syntax errors; the rest of the file was not read"));
        } else if !self.abandoned {
            self.diagnostics.push(diagnostic);
        }
    }

    pub(super) fn error(&mut self, span: Span, message: &str) -> Failed {
        self.report(Diagnostic::error(span, message));
        Failed
    }

    pub(super) fn too_deep(&mut self) -> Failed {
        let message = format!("code is nested or chained more than {MAX_NESTING} levels deep");
        self.abandon(Diagnostic::error(self.span(), message).with_help("move a part into a variable or a method"));
        Failed
    }

    fn abandon(&mut self, reason: Diagnostic) {
        if !self.abandoned {
            self.diagnostics.push(reason);
        }
        self.abandoned = true;
        self.skip(self.tokens.list.len());
    }

    pub(super) fn expected(&mut self, what: &str) -> Failed {
        // What is missing at the end of a line is reported there, and not on the next line.
        let previous = self.tokens.span(self.token_at(self.position.saturating_sub(1)));
        let is_missing = what.starts_with('`') && self.starts_line();
        let span = if is_missing { Span { start: previous.end, ..previous } } else { self.span() };
        self.report_here(Diagnostic::error(span, format!("expected {what}, found {}", self.describe())));
        Failed
    }

    /// Reports the current token, unless that has been done.
    fn report_here(&mut self, diagnostic: Diagnostic) {
        let after_invalid = self.at(Kind::End) && self.kind_at(self.position.saturating_sub(1)) == Kind::Invalid;
        if self.last_error.replace(self.position) != Some(self.position) && !self.at(Kind::Invalid) && !after_invalid {
            self.report(diagnostic);
        }
    }

    fn describe(&self) -> String {
        match self.kind() {
            Kind::End => "the end of the file".into(),
            Kind::StringLiteral | Kind::TextBlock => "a string".into(),
            _ => format!("`{:.60}`", self.tokens.text(self.token_at(self.position))),
        }
    }

    fn starts_line(&self) -> bool {
        let previous = self.token_at(self.position.saturating_sub(1));
        self.token_at(self.position).line > previous.line && previous.kind != Kind::TextBlock
    }

    /// A `;` that is missing at the end of a line or block is reported, and then taken as read.
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        match self.expect(Kind::Semicolon) {
            Err(Failed) if self.starts_line() || self.at(Kind::CloseBrace) => Ok(()),
            result => result,
        }
    }

    /// Takes the `}` of the brace at `open`, or reports that there is none.
    pub(super) fn close_brace(&mut self, open: Span) {
        if !self.eat(Kind::CloseBrace) {
            let error = Diagnostic::error(self.span(), format!("expected `}}`, found {}", self.describe()));
            self.report_here(error.with_label(open, "this brace is not closed"));
        }
    }

    /// Skips the rest of the statement or member that starts at token `start` and failed at the current one.
    pub(super) fn recover(&mut self, start: usize) {
        let mut open_braces = (start..self.position).fold(0usize, |open, index| match self.kind_at(index) {
            Kind::OpenBrace => open + 1,
            Kind::CloseBrace => open.saturating_sub(1),
            _ => open,
        });
        // The semicolons in the head of a `for` or `try` end nothing.
        let has_head = matches!(self.kind_at(start), Kind::For | Kind::Try);
        let head_end = if has_head { self.token_at(start + 1).closer as usize } else { 0 };
        self.skip((self.position == start).into());
        while !self.at(Kind::End) {
            let kind = self.kind();
            if open_braces == 0 && (kind == Kind::CloseBrace || self.starts_line() && starts_afresh(kind)) {
                return;
            }
            self.skip(1);
            match kind {
                Kind::OpenBrace => open_braces += 1,
                Kind::CloseBrace => open_braces -= 1,
                Kind::Semicolon if self.position > head_end => {}
                _ => continue,
            }
            if open_braces == 0 && !continues_statement(self.kind()) {
                return;
            }
        }
    }
}

fn starts_afresh(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, If | For | While | Do | Return | Try | Public | Private | Protected | Static | Void | Class | Import)
}

fn continues_statement(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Else | Catch | Finally | CloseParen | Comma | Dot | Semicolon)
}
