//! The IR as JSON.

use super::{Parsed, TextError, VERSION, check_version};
use crate::ir::Module;
use crate::limits;
use alloc::format;
use alloc::string::{String, ToString};
use serde::{Deserialize, Serialize};

/// The arrays and objects between one region and the next inside it, at most.
const LEVELS_PER_REGION: usize = 8;

#[derive(Serialize, Deserialize)]
struct Stored<M> {
    version: u32,
    module: M,
}

pub fn print_json(module: &Module) -> String {
    serde_json::to_string(&Stored { version: VERSION, module }).expect("a module has only string keys") + "\n"
}

/// Reads IR JSON. The module is not yet verified: its ids may point anywhere.
pub fn parse_json(text: &str) -> Parsed<Module> {
    let text = text.trim_start_matches('\u{feff}');
    if let Some(offset) = too_deep(text) {
        return Err(TextError { offset, message: format!("regions nest more than {} deep", limits::MAX_IR_NESTING) });
    }
    let version = stored::<serde::de::IgnoredAny>(text)?.version;
    check_version(version).map_err(|message| TextError { offset: 0, message })?;
    Ok(stored(text)?.module)
}

fn stored<'a, M: Deserialize<'a>>(text: &'a str) -> Parsed<Stored<M>> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    // The built-in limit would refuse loops nested twenty deep; `too_deep` stands in for it.
    deserializer.disable_recursion_limit();
    let stored = Stored::deserialize(&mut deserializer).and_then(|stored| deserializer.end().map(|()| stored));
    stored.map_err(|error| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        TextError { offset: text.floor_char_boundary(line_start + error.column()), message: error.to_string() }
    })
}

fn too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    text.bytes().position(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limits::MAX_IR_NESTING * LEVELS_PER_REGION
    })
}
