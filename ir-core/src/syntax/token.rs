//! Java's tokens.

use logos::{Lexer, Logos};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) line: u32,
    /// Byte offsets in the text whose Unicode escapes have been decoded.
    pub(super) start: u32,
    pub(super) end: u32,
    /// For an opening parenthesis or brace, the index of the token that closes it; 0 if none does.
    pub(super) closer: u32,
}

/// Declares [`Kind`], so that each keyword and operator is spelled once, for the lexer and for messages.
macro_rules! kinds {
    ($($name:ident $text:literal,)*) => {
        /// Contextual keywords are identifiers. A `>` always stands alone, since it may close type arguments; the
        /// parser joins `>>`, `>=` and their kin.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
        #[logos(skip r"[ \t\x0C\x1A]+")]
        pub(super) enum Kind {
            $(#[token($text)] $name,)*
            #[regex(r"[A-Za-z_$\u{80}-\u{10FFFF}][A-Za-z0-9_$\u{80}-\u{10FFFF}]*", priority = 1)]
            Identifier,
            /// Anything that starts like a number: its value is checked when it is read.
            #[regex(r"\.?[0-9]", number)]
            Number,
            #[token("'", |lexer| quoted(lexer, b'\''))]
            CharLiteral,
            #[token("\"", |lexer| quoted(lexer, b'"'))]
            StringLiteral,
            #[token("\"\"\"", text_block)]
            TextBlock,
            #[token("//", line_comment)]
            #[token("/*", block_comment)]
            Comment,
            #[regex(r"(\r\n?|\n) *")]
            LineBreak,
            /// A whole method of the library, in an outline.
            Unread,
            /// Text that the lexer has reported.
            Invalid,
            End,
        }

        impl Kind {
            /// How a keyword or operator is written.
            pub(super) fn spelling(self) -> &'static str {
                match self {
                    $(Kind::$name => $text,)*
                    _ => "",
                }
            }
        }
    };
}

kinds! {
    Abstract "abstract", Assert "assert", Boolean "boolean", Break "break", Byte "byte", Case "case", Catch "catch",
    Char "char", Class "class", Const "const", Continue "continue", Default "default", Do "do", Double "double",
    Else "else", Enum "enum", Extends "extends", False "false", Final "final", Finally "finally", Float "float",
    For "for", Goto "goto", If "if", Implements "implements", Import "import", Instanceof "instanceof", Int "int",
    Interface "interface", Long "long", Native "native", New "new", Null "null", Package "package", Private "private",
    Protected "protected", Public "public", Return "return", Short "short", Static "static", Strictfp "strictfp",
    Super "super", Switch "switch", Synchronized "synchronized", This "this", Throw "throw", Throws "throws",
    Transient "transient", True "true", Try "try", Void "void", Volatile "volatile", While "while",

    OpenParen "(", CloseParen ")", OpenBrace "{", CloseBrace "}", OpenBracket "[", CloseBracket "]", Semicolon ";",
    Comma ",", Dot ".", Ellipsis "...", At "@", ColonColon "::", Assign "=", Greater ">", Less "<", Bang "!",
    Tilde "~", Question "?", Colon ":", Arrow "->", Equal "==", LessEqual "<=", NotEqual "!=", AndAnd "&&", OrOr "||",
    PlusPlus "++", MinusMinus "--", Plus "+", Minus "-", Star "*", Slash "/", Ampersand "&", Bar "|", Caret "^",
    Percent "%", ShiftLeft "<<", PlusAssign "+=", MinusAssign "-=", StarAssign "*=", SlashAssign "/=",
    AmpersandAssign "&=", BarAssign "|=", CaretAssign "^=", PercentAssign "%=", ShiftLeftAssign "<<=",
}

fn number(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder().as_bytes();
    let hexadecimal = lexer.slice() == "0" && matches!(rest.first(), Some(b'x' | b'X'));
    let exponent = if hexadecimal { b'p' } else { b'e' };
    let mut previous = 0u8;
    let length = rest.iter().take_while(|&&byte| {
        let is_sign = matches!(byte, b'+' | b'-') && previous.to_ascii_lowercase() == exponent;
        previous = byte;
        is_sign || byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
    });
    lexer.bump(length.count());
}

/// Takes the rest of a one-line literal; false if the line ends first.
fn quoted(lexer: &mut Lexer<Kind>, quote: u8) -> bool {
    let rest = lexer.remainder().as_bytes();
    let mut escaped = false;
    let end = rest.iter().position(|&byte| {
        let ends = matches!(byte, b'\n' | b'\r') || byte == quote && !escaped;
        escaped = byte == b'\\' && !escaped;
        ends
    });
    let closed = end.is_some_and(|end| rest[end] == quote);
    lexer.bump(end.unwrap_or(rest.len()) + usize::from(closed));
    closed
}

fn text_block(lexer: &mut Lexer<Kind>) -> bool {
    let mut escaped = false;
    let end = lexer.remainder().as_bytes().windows(3).position(|next| {
        let ends = next == b"\"\"\"" && !escaped;
        escaped = next[0] == b'\\' && !escaped;
        ends
    });
    take_through(lexer, end.map(|end| end + 3))
}

fn line_comment(lexer: &mut Lexer<Kind>) {
    let end = lexer.remainder().bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
    take_through(lexer, end);
}

fn block_comment(lexer: &mut Lexer<Kind>) -> bool {
    let end = lexer.remainder().as_bytes().windows(2).position(|next| next == b"*/");
    take_through(lexer, end.map(|end| end + 2))
}

/// Takes `length` bytes, or with `None` all that is left.
fn take_through(lexer: &mut Lexer<Kind>, length: Option<usize>) -> bool {
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    length.is_some()
}
