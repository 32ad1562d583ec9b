//! Lays out the tokens of IR text.

use super::{Locations, Mark};
use crate::ir::{Function, Item, Module};
use crate::span::Span;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub(crate) struct Writer<'m> {
    module: &'m Module,
    /// The function being written, which has the names and types of values.
    pub(super) function: Option<&'m Function>,
    pub(super) locations: Locations,
    pub(super) depth: usize,
    text: String,
    /// The number of the line being written, and the Java that it stands for.
    line: (u32, Span),
    pub(super) marks: Vec<Mark>,
}

impl<'m> Writer<'m> {
    pub(super) fn new(module: &'m Module, locations: Locations) -> Self {
        Self {
            module,
            function: None,
            locations,
            depth: 0,
            text: String::new(),
            line: (1, Span::default()),
            marks: Vec::new(),
        }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }

    pub(super) fn line(&mut self) {
        let (line, source) = self.line;
        if source.line > 0 {
            let written = self.text.rsplit('\n').next().unwrap_or_default().trim_start();
            let end = self.text.len() as u32;
            self.marks.push(Mark { line, start: end - written.len() as u32, end, source });
        }
        self.line = (line + 1, Span::default());
        self.text.push('\n');
    }

    pub(super) fn stands_for(&mut self, source: Span) {
        self.line.1 = source;
    }

    pub(crate) fn token(&mut self, token: &str) {
        if self.text.is_empty() || self.text.ends_with('\n') {
            self.text.extend(core::iter::repeat_n("  ", self.depth));
        } else if !token.is_empty() && !self.text.ends_with(['(', '.']) && !token.starts_with([',', ')', ':']) {
            self.text.push(' ');
        }
        self.text.push_str(token);
    }

    pub(crate) fn id(&mut self, sigil: &str, item: Item, number: u32) {
        match self.name_of(item) {
            None => self.token(&format!("{sigil}{number}")),
            Some(name) if is_plain_name(name) => self.token(&format!("{sigil}{name}.{number}")),
            Some(name) => self.token(&format!("{sigil}{}.{number}", quoted(name))),
        }
    }

    fn name_of(&self, item: Item) -> Option<&'m str> {
        let module = self.module;
        match item {
            Item::Value(value) => self.function?.values.get(value)?.name.as_deref(),
            Item::Var(var) => self.function?.vars.get(var)?.name.as_deref(),
            Item::Label(label) => self.function?.labels.get(label)?.as_deref(),
            Item::FuncId(function) => Some(&module.functions.get(function)?.name),
            Item::ClassId(class) => module.classes.get(class)?.name.rsplit('.').next(),
            Item::GlobalId(global) => Some(&module.globals.get(global)?.name),
            Item::SelectorId(selector) => Some(&module.selectors.get(selector)?.name),
            Item::LayoutId(layout) => Some(&module.layouts.get(layout)?.name),
            _ => None,
        }
    }
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_name_char)
}

/// Strings are quoted as in JSON.
pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("a string is always JSON")
}
