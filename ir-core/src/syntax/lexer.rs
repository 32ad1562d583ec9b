//! Text to tokens, with their lines and their matching brackets.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use logos::Logos;

use super::token::{Kind, Token};
use super::unicode::Decoded;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_SYNTAX_ERRORS;
use crate::source::line_breaks;
use crate::span::Span;

pub(super) struct Tokens<'a> {
    /// Ends with [`Kind::End`].
    pub(super) list: Vec<Token>,
    decoded: Decoded<'a>,
    /// Where in its file the text starts.
    origin: Span,
}

/// How much of a text is made into tokens.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Full,
    /// A line that starts with a tab is one token.
    Outline,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, mut origin: Span, detail: Detail, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let unmarked = text.strip_prefix('\u{feff}').unwrap_or(text);
        origin.start += (text.len() - unmarked.len()) as u32;
        let mut tokens = Tokens { list: Vec::new(), decoded: Decoded::new(unmarked), origin };
        let (mut list, mut brackets) = (Vec::<Token>::with_capacity(text.len() / 3), Brackets::default());
        let mut lexer = Kind::lexer(&tokens.decoded.text);
        let (is_ascii, mut line) = (tokens.decoded.text.is_ascii(), origin.line);
        let original = |offset: u32| tokens.decoded.original_offset(offset) as usize;
        while let Some(result) = lexer.next() {
            let kind = match result {
                Ok(Kind::Identifier) if !is_ascii && illegal_letter(lexer.slice()).is_some() => Kind::Invalid,
                result => result.unwrap_or(Kind::Invalid),
            };
            let (start, end) = (lexer.span().start as u32, lexer.span().end as u32);
            let token = Token { kind, line, start, end, closer: 0 };
            match kind {
                Kind::LineBreak => {
                    // One that an escape stands for starts no line in an editor.
                    line += u32::from(unmarked.as_bytes()[original(start)] != b'\\');
                    if detail == Detail::Outline && lexer.remainder().starts_with('\t') {
                        lexer.bump(lexer.remainder().find('\n').unwrap_or_default());
                        list.push(Token {
                            kind: Kind::Unread,
                            line,
                            start: end,
                            end: lexer.span().end as u32,
                            closer: 0,
                        });
                    }
                }
                Kind::Comment | Kind::TextBlock | Kind::Invalid => {
                    if kind == Kind::Invalid && diagnostics.len() < MAX_SYNTAX_ERRORS {
                        diagnostics.push(tokens.explain_invalid(token));
                    }
                    list.extend((kind != Kind::Comment).then_some(token));
                    line += line_breaks(&unmarked[original(start)..original(end)]);
                }
                _ => {
                    if let Some(opener) = brackets.opener_of(kind, list.len()) {
                        list[opener].closer = list.len() as u32;
                    }
                    list.push(token);
                }
            }
        }
        let (line, end) = list.last().map_or((origin.line, 0), |last| (last.line, last.end));
        list.push(Token { kind: Kind::End, line, start: end, end, closer: 0 });
        tokens.list = list;
        tokens
    }

    pub(super) fn text(&self, token: Token) -> &str {
        &self.decoded.text[token.start as usize..token.end as usize]
    }

    pub(super) fn span(&self, token: Token) -> Span {
        let offset = |offset| self.origin.start + self.decoded.original_offset(offset);
        Span { file: self.origin.file, line: token.line, start: offset(token.start), end: offset(token.end) }
    }

    fn explain_invalid(&self, token: Token) -> Diagnostic {
        let text = self.text(token);
        let openers = [("/*", "comment"), ("\"\"\"", "text block"), ("\"", "string"), ("'", "character literal")];
        let (end, message): (u32, String) = match openers.iter().find(|(opener, _)| text.starts_with(opener)) {
            Some((opener, what)) => (token.start + opener.len() as u32, format!("this {what} is never closed")),
            None => {
                let character = illegal_letter(text).or(text.chars().next()).unwrap_or_default();
                (token.end, format!("illegal character `{}` (U+{:04X})", character.escape_default(), character as u32))
            }
        };
        Diagnostic::error(self.span(Token { end, ..token }), message)
    }
}

pub(super) fn is_identifier(text: &str) -> bool {
    let mut lexer = Kind::lexer(text);
    lexer.next() == Some(Ok(Kind::Identifier)) && lexer.slice() == text && illegal_letter(text).is_none()
}

/// Letters and marks of every script pass. What is refused is the spaces, quotes, dashes and symbols that come with
/// text pasted from a page, which spares us Unicode's tables.
fn illegal_letter(identifier: &str) -> Option<char> {
    if identifier.is_ascii() {
        return None;
    }
    identifier.chars().find(|character| match character {
        '¢'..='¥' | 'ª' | 'µ' | 'º' | '‿' | '⁀' | '⁔' => false,
        '\u{80}'..='¿' | '×' | '÷' | '\u{2000}'..='\u{200b}' | '\u{200e}'..='\u{206f}' => true,
        '\u{2190}'..='\u{2bff}' | '\u{3000}'..='\u{3004}' | '\u{3008}'..='\u{3020}' | '\u{feff}' | '\u{fffd}' => true,
        '\u{ff01}'..='\u{ff03}' | '\u{ff05}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff20}' | '\u{1f000}'..='\u{1faff}' => true,
        _ => false,
    })
}

/// The brackets that are open. Matching them lets the parser look past a bracketed stretch in one step.
#[derive(Default)]
struct Brackets {
    parentheses: Vec<usize>,
    braces: Vec<usize>,
}

impl Brackets {
    /// Takes the token at `index`, and gives the one that it closes. A brace gives up on the parentheses inside it.
    fn opener_of(&mut self, kind: Kind, index: usize) -> Option<usize> {
        let Brackets { parentheses, braces } = self;
        match kind {
            Kind::OpenParen => parentheses.push(index),
            Kind::OpenBrace => braces.push(index),
            Kind::CloseParen => return parentheses.pop_if(|open| braces.last().is_none_or(|brace| brace < open)),
            Kind::CloseBrace => {
                let brace = braces.pop()?;
                parentheses.truncate(parentheses.partition_point(|&open| open < brace));
                return Some(brace);
            }
            _ => {}
        }
        None
    }
}
