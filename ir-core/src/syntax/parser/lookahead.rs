//! Scans that tell Java's look-alike constructs apart. Each takes a token's index and returns the index after a match.

use super::Parser;
use super::types::primitive;
use crate::limits::MAX_NESTING;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// `Type name`, with any annotations or `final` before it.
    pub(super) fn at_variable(&self) -> bool {
        let start = self.after_annotations(self.position);
        self.kind_at(start) == Kind::Final
            || self.after_type(start).is_some_and(|end| self.kind_at(end) == Kind::Identifier)
    }

    /// `Type name` or `Type (`, in a `case`.
    pub(super) fn at_pattern(&self) -> bool {
        self.at_variable() || self.after_type(self.position).is_some_and(|end| self.kind_at(end) == Kind::OpenParen)
    }

    /// `name ->` or `( ... ) ->`
    pub(super) fn at_lambda(&self) -> bool {
        let arrow = match self.kind() {
            Kind::Identifier => Some(self.position + 1),
            Kind::OpenParen => self.after_brackets(self.position),
            _ => None,
        };
        arrow != self.case_arrow && arrow.is_some_and(|arrow| self.kind_at(arrow) == Kind::Arrow)
    }

    /// `( Type {& Type} )` before an operand. `(a) - b` subtracts, while `(int) - b` casts.
    pub(super) fn at_cast(&self) -> bool {
        use Kind::*;
        let mut end = self.after_type(self.position + 1);
        while let Some(ampersand) = end.filter(|&end| self.kind_at(end) == Ampersand) {
            end = self.after_type(ampersand + 1);
        }
        let Some(close) = end.filter(|&end| self.kind_at(end) == CloseParen) else { return false };
        let next = self.kind_at(close + 1);
        primitive(self.kind_at(close - 1)).is_some()
            || primitive(next).is_some()
            || matches!(next, Identifier | OpenParen | Bang | Tilde | This | Super | New | Switch | Void)
            || matches!(next, Number | CharLiteral | StringLiteral | TextBlock | True | False | Null)
    }

    /// A generic or array type before `::` or `.class`, where a plain name would have been an expression.
    pub(super) fn at_type_operand(&self) -> bool {
        self.after_type(self.position).is_some_and(|end| {
            matches!(self.kind_at(end - 1), Kind::Greater | Kind::CloseBracket)
                && matches!(self.kind_at(end), Kind::ColonColon | Kind::Dot)
        })
    }

    /// The keyword of a class, interface, enum, record or annotation.
    pub(super) fn is_type_declaration(&self, index: usize) -> bool {
        match self.kind_at(index) {
            Kind::Class | Kind::Interface | Kind::Enum => true,
            Kind::At => self.kind_at(index + 1) == Kind::Interface,
            _ => {
                self.is_word(index, "record")
                    && self.kind_at(index + 1) == Kind::Identifier
                    && matches!(self.kind_at(index + 2), Kind::OpenParen | Kind::Less)
            }
        }
    }

    /// What can only start a member, and so shows that the block before it was not closed.
    pub(super) fn at_member(&self) -> bool {
        let start = self.after_annotations(self.position);
        match self.kind_at(start) {
            Kind::Public | Kind::Protected | Kind::Private | Kind::Static => true,
            Kind::Void => self.kind_at(start + 1) == Kind::Identifier,
            _ => false,
        }
    }

    /// The `->` that ends the labels of the `case` here, if an arrow ends them.
    pub(super) fn find_case_arrow(&self) -> Option<usize> {
        let mut index = self.position;
        loop {
            index = match self.kind_at(index) {
                Kind::Arrow => return Some(index),
                Kind::OpenParen | Kind::OpenBrace => self.after_brackets(index)?,
                Kind::Semicolon | Kind::CloseBrace | Kind::Case | Kind::End => return None,
                _ => index + 1,
            };
        }
    }

    /// Whether the token at `index` follows the one before it with no gap.
    pub(super) fn is_joined(&self, index: usize, kind: Kind) -> bool {
        self.kind_at(index) == kind && self.token_at(index).start == self.token_at(index - 1).end
    }

    pub(super) fn after_brackets(&self, open: usize) -> Option<usize> {
        let closer = self.token_at(open).closer as usize;
        (closer > 0).then_some(closer + 1)
    }

    pub(super) fn after_annotations(&self, mut index: usize) -> usize {
        while self.kind_at(index) == Kind::At && self.kind_at(index + 1) == Kind::Identifier {
            index += 2;
            while self.kind_at(index) == Kind::Dot && self.kind_at(index + 1) == Kind::Identifier {
                index += 2;
            }
            if self.kind_at(index) == Kind::OpenParen {
                index = self.after_brackets(index).unwrap_or(index);
            }
        }
        index
    }

    /// `[]`, with any annotations before it.
    pub(super) fn after_dimension(&self, index: usize) -> Option<usize> {
        let open = self.after_annotations(index);
        (self.kind_at(open) == Kind::OpenBracket && self.kind_at(open + 1) == Kind::CloseBracket).then_some(open + 2)
    }

    fn after_type(&self, start: usize) -> Option<usize> {
        let start = self.after_annotations(start);
        let mut end = if primitive(self.kind_at(start)).is_some() { start + 1 } else { self.after_named_type(start)? };
        while let Some(next) = self.after_dimension(end) {
            end = next;
        }
        Some(end)
    }

    fn after_named_type(&self, mut name: usize) -> Option<usize> {
        let mut end = None;
        while self.kind_at(name) == Kind::Identifier {
            let next =
                if self.kind_at(name + 1) == Kind::Less { self.after_type_arguments(name + 1)? } else { name + 1 };
            end = Some(next);
            if self.kind_at(next) != Kind::Dot {
                break;
            }
            name = self.after_annotations(next + 1);
        }
        end
    }

    fn after_type_arguments(&self, mut index: usize) -> Option<usize> {
        use Kind::*;
        let mut open = 0;
        loop {
            index = self.after_annotations(index);
            match self.kind_at(index) {
                Less if open < MAX_NESTING => open += 1,
                Greater if open == 1 => return Some(index + 1),
                Greater => open -= 1,
                OpenBracket if self.kind_at(index + 1) == CloseBracket => index += 1,
                Question if matches!(self.kind_at(index + 1), Extends | Super | Comma | Greater) => {}
                Identifier | Dot | Comma | Extends | Super => {}
                kind => _ = primitive(kind)?,
            }
            index += 1;
        }
    }
}
