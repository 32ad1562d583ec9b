//! The definitions that come before the functions. Only those that the code names are printed.
//!
//! The helper functions are C text in `prelude/`, one definition to a paragraph, each after those that it calls.

use super::Target;
use crate::ir::Scalar;
use crate::safety::report;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use ecow::EcoString;
use hashbrown::HashSet;

/// Each file, and the only target that it serves, if it does not serve both.
const FILES: [(&str, Option<Target>); 5] = [
    (include_str!("prelude/cuda.h"), Some(Target::Cuda)),
    (include_str!("prelude/tensor.h"), Some(Target::Cuda)),
    (include_str!("prelude/opencl.h"), Some(Target::OpenCl)),
    (include_str!("prelude/quotients.h"), None),
    (include_str!("prelude/common.h"), None),
];

/// A definition that the printer makes up, such as a struct's.
pub(super) struct Definition {
    pub name: EcoString,
    pub text: String,
}

pub(super) struct Prelude {
    helpers: Vec<Helper>,
}

struct Helper {
    name: &'static str,
    text: &'static str,
    target: Option<Target>,
}

impl Prelude {
    pub(super) fn new() -> Self {
        let helpers = FILES.into_iter().flat_map(|(file, target)| {
            file.trim_end()
                .split("\n\n")
                .filter_map(move |text| Some(Helper { name: defined_name(text)?, text, target }))
        });
        Self { helpers: helpers.collect() }
    }

    /// The helpers' names on every target.
    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.helpers.iter().map(|helper| helper.name)
    }

    /// The text of the helpers, and then of the `generated` definitions, that `code` needs.
    pub(super) fn needed(&self, target: Target, generated: &[Definition], code: &str) -> Vec<String> {
        let helpers = self.helpers.iter().filter(|helper| helper.target.is_none_or(|only| only == target));
        let all = helpers
            .map(|helper| (helper.name, helper.text))
            .chain(generated.iter().map(|definition| (definition.name.as_str(), definition.text.as_str())));
        let mut named = HashSet::with_capacity(256);
        note_identifiers(code, &mut named);
        let mut needed = Vec::new();
        for (name, text) in all.rev() {
            if named.contains(name.as_bytes()) {
                note_identifiers(text, &mut named);
                needed.push(expand(target, text));
            }
        }
        needed.reverse();
        needed
    }
}

/// The word before the first `(` or `;` outside comments.
fn defined_name(text: &str) -> Option<&str> {
    let line = code_lines(text).next()?;
    let head = &line[..line.bytes().position(|byte| matches!(byte, b'(' | b';')).unwrap_or(line.len())];
    head.rsplit(|next: char| !is_in_word(next as u8)).find(|word| !word.is_empty())
}

fn note_identifiers<'a>(code: &'a str, named: &mut HashSet<&'a [u8]>) {
    for line in code_lines(code) {
        named.extend(line.trim_ascii().as_bytes().split(|&byte| !is_in_word(byte)).filter(|word| !word.is_empty()));
    }
}

fn code_lines(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter(|line| !line.starts_with("//"))
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Fills in the `$` words.
fn expand(target: Target, text: &str) -> String {
    let spelling = target.spelling();
    let words = [
        ("static", spelling.function),
        ("global ", spelling.spaces[0]),
        ("long", spelling.scalar(Scalar::Long)),
        ("ulong", spelling.unsigned(Scalar::Long)),
        ("uint", spelling.unsigned(Scalar::Int)),
        ("cold", if target == Target::Cuda { "__noinline__" } else { "__attribute__((noinline))" }),
        ("quad", if target == Target::Cuda { "make_float4" } else { "(float4)" }),
        ("f", spelling.float_suffix),
    ];
    let numbers = [
        ("ITEM", report::ITEM_WORD),
        ("INDEX", report::INDEX_WORD),
        ("LENGTH", report::LENGTH_WORD),
        ("CURSOR", report::CURSOR_WORD),
        ("HEADER", report::HEADER_WORDS),
        ("CAPACITY", report::CAPACITY_WORDS),
    ];
    let mut pieces = text.split('$');
    let mut expanded = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        if let Some((word, spelled)) = words.iter().find(|(word, _)| piece.starts_with(word)) {
            expanded.extend([spelled, &piece[word.len()..]]);
        } else if let Some((word, number)) = numbers.iter().find(|(word, _)| piece.starts_with(word)) {
            expanded.extend([&number.to_string(), &piece[word.len()..]]);
        }
    }
    expanded
}
