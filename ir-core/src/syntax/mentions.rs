//! The classes that a file may need from other files, judging by its words alone.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::lexer::{Detail, Tokens};
use super::token::{Kind, Token};
use crate::limits::MAX_SOURCE_BYTES;
use crate::span::Span;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mentions {
    /// Empty for the unnamed package.
    pub package: String,
    /// The qualified name of each top-level class that a name in the file could stand for. Most do not exist.
    pub classes: BTreeSet<String>,
}

pub fn mentions(text: &str) -> Mentions {
    let text = if text.len() > MAX_SOURCE_BYTES { "" } else { text };
    let tokens = Tokens::new(text, Span::default(), Detail::Full, &mut Vec::new());
    let mut mentions = Mentions::default();
    // Simple names that may come from a package, the packages, and the names that are settled in the file itself.
    let (mut simple, mut packages, mut settled) = (BTreeSet::new(), Vec::new(), BTreeSet::new());
    let mut before = "";
    for run in tokens.list.chunk_by(continues_name) {
        let words = run.iter().filter(|token| token.kind != Kind::Dot).map(|&token| tokens.text(token));
        let words: Vec<&str> = words.collect();
        match (before, words.as_slice()) {
            _ if run[0].kind != Kind::Identifier => {}
            ("package", _) => mentions.package = words.join("."),
            ("class" | "interface" | "enum" | "record", &[name]) => _ = settled.insert(name),
            ("import", [package @ .., "*"]) => packages.push(package.join(".")),
            ("import", &[.., name]) => _ = settled.insert(name),
            _ => _ = simple.insert(words[0]),
        }
        mentions.classes.extend((2..=words.len().min(LONGEST_NAME)).map(|length| words[..length].join(".")));
        before = tokens.text(run[0]);
    }
    packages.push(mentions.package.clone());
    for name in simple.difference(&settled) {
        let qualify =
            |package: &String| if package.is_empty() { String::from(*name) } else { format!("{package}.{name}") };
        mentions.classes.extend(packages.iter().map(qualify));
    }
    mentions
}

/// The parts of a qualified name, so that a long chain of fields costs linear time.
const LONGEST_NAME: usize = 16;

fn continues_name(one: &Token, next: &Token) -> bool {
    matches!((one.kind, next.kind), (Kind::Identifier, Kind::Dot) | (Kind::Dot, Kind::Identifier | Kind::Star))
}

#[cfg(test)]
mod tests {
    use super::mentions;

    #[test]
    fn names_are_qualified_as_java_would_look_them_up() {
        let found = mentions(
            "package app.main; import app.maths.Vector; import app.io.*; import static app.Limits.MAX;
             class Main { record Point() {} Vector v = Reader.read(app.deep.Table.ROWS, \"Quoted\"); /* Noted */ Point p; }",
        );
        assert_eq!(found.package, "app.main");
        for class in ["app.maths.Vector", "app.io.Reader", "app.main.Reader", "app.Limits", "app.deep.Table"] {
            assert!(found.classes.contains(class), "{class}");
        }
        for class in ["app.main.Vector", "app.main.Point", "app.main.Main", "app.main.Quoted", "app.main.Noted"] {
            assert!(!found.classes.contains(class), "{class}");
        }
    }
}
