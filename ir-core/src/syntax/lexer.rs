//! Text to tokens, with their lines and their matching brackets.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use logos::Logos;

use super::token::{Kind, Token};
use super::unicode::Decoded;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_SYNTAX_ERRORS;
use crate::span::Span;

pub(super) struct Tokens<'a> {
    /// Ends with [`Kind::End`].
    pub(super) list: Vec<Token>,
    decoded: Decoded<'a>,
    /// Where in its file the text starts.
    origin: Span,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, mut origin: Span, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let unmarked = text.strip_prefix('\u{feff}').unwrap_or(text);
        origin.start += (text.len() - unmarked.len()) as u32;
        let mut tokens = Tokens { list: Vec::new(), decoded: Decoded::new(unmarked), origin };
        let mut list = Vec::with_capacity(text.len() / 4);
        let mut lines = Lines { text: unmarked.as_bytes(), offset: 0, line: origin.line };
        let mut lexer = Kind::lexer(&tokens.decoded.text);
        let is_ascii = tokens.decoded.text.is_ascii();
        while let Some(result) = lexer.next() {
            let kind = match result {
                Ok(Kind::Comment) => continue,
                Ok(Kind::Identifier) if !is_ascii && illegal_letter(lexer.slice()).is_some() => Kind::Invalid,
                Ok(kind) => kind,
                Err(()) => Kind::Invalid,
            };
            let (start, end) = (lexer.span().start as u32, lexer.span().end as u32);
            let line = lines.advance_to(tokens.decoded.original_offset(start));
            if !matches!(kind, Kind::TextBlock | Kind::Invalid) {
                lines.offset = tokens.decoded.original_offset(end) as usize;
            }
            let token = Token { kind, line, start, end, closer: 0 };
            if kind == Kind::Invalid && diagnostics.len() < MAX_SYNTAX_ERRORS {
                diagnostics.push(tokens.explain_invalid(token));
            }
            list.push(token);
        }
        let (line, end) = list.last().map_or((origin.line, 0), |last| (last.line, last.end));
        list.push(Token { kind: Kind::End, line, start: end, end, closer: 0 });
        match_brackets(&mut list);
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

struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl Lines<'_> {
    fn advance_to(&mut self, offset: u32) -> u32 {
        for index in self.offset..offset as usize {
            let byte = self.text[index];
            self.line += u32::from(byte == b'\n' || byte == b'\r' && self.text.get(index + 1) != Some(&b'\n'));
        }
        self.offset = offset as usize;
        self.line
    }
}

/// Lets the parser look past a bracketed stretch in one step. A brace gives up on the parentheses left open inside it.
fn match_brackets(tokens: &mut [Token]) {
    let (mut parentheses, mut braces) = (Vec::new(), Vec::new());
    for index in 0..tokens.len() {
        let opener = match tokens[index].kind {
            Kind::OpenParen => {
                parentheses.push(index);
                None
            }
            Kind::OpenBrace => {
                braces.push(index);
                None
            }
            Kind::CloseParen => parentheses.pop_if(|open| braces.last().is_none_or(|brace| brace < open)),
            Kind::CloseBrace => braces.pop().inspect(|brace| {
                parentheses.truncate(parentheses.partition_point(|open| open < brace));
            }),
            _ => None,
        };
        if let Some(opener) = opener {
            tokens[opener].closer = index as u32;
        }
    }
}
