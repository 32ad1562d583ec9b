//! Embeds `library/`: a sorted table of each class's qualified name and source.
//!
//! The source is condensed to one member a line, with no comments. A method that has code is marked by a tab at the
//! start of its line and another before its name, so that `syntax::parse_outline` can pass over it.

#[path = "src/syntax/token.rs"]
#[expect(dead_code, reason = "only the kinds of tokens matter here")]
mod token;

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use logos::Logos;
use token::Kind;
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=library");
    let mut classes = Vec::new();
    for entry in WalkDir::new("library") {
        let path = entry?.into_path();
        let name = path.strip_prefix("library")?.to_string_lossy().replace(['/', '\\'], ".");
        if let Some(name) = name.strip_suffix(".java").filter(|_| path.is_file()) {
            classes.push((name.to_owned(), condense(&fs::read_to_string(&path)?)));
        }
    }
    classes.sort();
    let mut table = String::from("&[\n");
    for (name, text) in classes {
        writeln!(table, "Bundled {{ name: {name:?}, text: {text:?} }},")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), table + "]")?;
    Ok(())
}

struct Word<'a> {
    kind: Kind,
    text: &'a str,
    follows_gap: bool,
}

fn condense(java: &str) -> String {
    let words = words(java);
    let (mut rest, mut text) = (&words[..], String::new());
    while !rest.is_empty() {
        let (length, name) = next_member(rest);
        text.extend(name.map(|_| '\t'));
        for (position, word) in rest[..length].iter().enumerate() {
            if Some(position) == name {
                text.push('\t');
            } else if word.follows_gap && position > 0 {
                text.push(' ');
            }
            text += word.text;
        }
        text.push('\n');
        rest = &rest[length..];
    }
    text
}

fn words(java: &str) -> Vec<Word<'_>> {
    let (mut words, mut end) = (Vec::new(), 0);
    for (kind, range) in Kind::lexer(java).spanned() {
        let kind = kind.unwrap_or(Kind::Invalid);
        if !matches!(kind, Kind::Comment | Kind::LineBreak) {
            words.push(Word { kind, text: &java[range.clone()], follows_gap: range.start > end });
            end = range.end;
        }
    }
    words
}

/// The length of the member that `words` start with, and the place of its name if it is a method that has code.
/// The head of a class or an interface counts as a member, and so does its closing brace.
fn next_member(words: &[Word]) -> (usize, Option<usize>) {
    let (mut depth, mut name) = (0, None);
    let (mut opens_class, mut is_field, mut may_be_method, mut is_native) = (false, false, true, false);
    for (position, word) in words.iter().enumerate() {
        match (word.kind, depth) {
            (Kind::OpenBrace, 0) if opens_class => return (position + 1, None),
            (Kind::Semicolon, 0) => return (position + 1, name.filter(|_| is_native)),
            (Kind::CloseBrace, 0 | 1) if !is_field => return (position + 1, name.filter(|_| may_be_method)),
            (Kind::OpenParen, 0) if position > 1 && words[position - 2].kind != Kind::At || position == 1 => {
                name = name.or(Some(position - 1));
            }
            (Kind::Class | Kind::Interface, 0) => opens_class = !is_field,
            (Kind::Assign, 0) => is_field = true,
            (Kind::Native, 0) => is_native = true,
            (Kind::Enum, 0) => may_be_method = false,
            (Kind::Identifier, 0) if word.text == "record" => may_be_method = false,
            _ => {}
        }
        depth += i32::from(matches!(word.kind, Kind::OpenParen | Kind::OpenBrace));
        depth -= i32::from(matches!(word.kind, Kind::CloseParen | Kind::CloseBrace));
    }
    (words.len(), None)
}
