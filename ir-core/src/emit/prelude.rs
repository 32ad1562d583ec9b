//! The definitions that come before the functions. Only those that the code names are printed.
//!
//! The helper functions are C text in `prelude/`, one definition to a paragraph, each after those that it calls.

use super::Target;
use crate::ir::Scalar;
use crate::safety::report;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use hashbrown::HashSet;

const CUDA: &str = include_str!("prelude/cuda.h");
const TENSOR: &str = include_str!("prelude/tensor.h");
const QUOTIENTS: &str = include_str!("prelude/quotients.h");
const OPENCL: &str = include_str!("prelude/opencl.h");
const COMMON: &str = include_str!("prelude/common.h");

pub(super) struct Definition {
    pub name: String,
    pub text: String,
}

/// The helpers' names on every target.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    [CUDA, TENSOR, QUOTIENTS, OPENCL, COMMON].into_iter().flat_map(paragraphs).map(|(name, _)| name)
}

/// The text of the helpers, and then of the `types`, that `code` needs.
pub(super) fn needed(target: Target, types: &[Definition], code: &str) -> Vec<String> {
    let own: &[_] = match target {
        Target::Cuda => &[CUDA, TENSOR, QUOTIENTS, COMMON],
        Target::OpenCl => &[OPENCL, QUOTIENTS, COMMON],
    };
    let mut all: Vec<(&str, &str)> = own.iter().copied().flat_map(paragraphs).collect();
    all.extend(types.iter().map(|ty| (ty.name.as_str(), ty.text.as_str())));
    let mut named: HashSet<&str> = identifiers(code).collect();
    let mut needed = Vec::new();
    for (name, text) in all.into_iter().rev() {
        if named.contains(name) {
            named.extend(identifiers(text));
            needed.push(expand(target, text));
        }
    }
    needed.reverse();
    needed
}

/// Each definition, and its name: the word before the first `(` or `;` outside comments.
fn paragraphs(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    file.trim_end().split("\n\n").filter_map(|text| {
        let head = text.lines().find(|line| !line.starts_with("//"))?.split(['(', ';']).next()?;
        Some((identifiers(head).last()?, text))
    })
}

fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.starts_with("//"));
    lines
        .flat_map(|line| line.split(|next: char| !next.is_ascii_alphanumeric() && next != '_'))
        .filter(|word| !word.is_empty())
}

/// Fills in the `$` words.
fn expand(target: Target, text: &str) -> String {
    let spelling = target.spelling();
    let words = [
        ("$static", spelling.function),
        ("$global ", spelling.spaces[0]),
        ("$long", spelling.scalar(Scalar::Long)),
        ("$ulong", spelling.unsigned(Scalar::Long)),
        ("$uint", spelling.unsigned(Scalar::Int)),
        ("$cold", if target == Target::Cuda { "__noinline__" } else { "__attribute__((noinline))" }),
        ("$quad", if target == Target::Cuda { "make_float4" } else { "(float4)" }),
        ("$f", spelling.float_suffix),
    ];
    let numbers = [
        ("$ITEM", report::ITEM_WORD),
        ("$INDEX", report::INDEX_WORD),
        ("$LENGTH", report::LENGTH_WORD),
        ("$CURSOR", report::CURSOR_WORD),
        ("$HEADER", report::HEADER_WORDS),
        ("$CAPACITY", report::CAPACITY_WORDS),
    ];
    let text = words.into_iter().fold(String::from(text), |text, (word, spelled)| text.replace(word, spelled));
    numbers.into_iter().fold(text, |text, (word, number)| text.replace(word, &number.to_string()))
}
