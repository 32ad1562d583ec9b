//! The module that compiles.

use codegen_wasm::{CompileOptions, CompileResult};
use ir_core::diagnostic::Diagnostic;
use ir_core::driver::{self, Output, SourceFile};
use ir_core::span::Span;
use wasm_bindgen::prelude::wasm_bindgen;

fn main() {}

/// Takes a list of [`SourceFile`]s and [`CompileOptions`], and gives a [`CompileResult`].
#[wasm_bindgen]
pub fn compile(files: &str, options: &str) -> String {
    let request = || Ok::<_, serde_json::Error>((serde_json::from_str(files)?, serde_json::from_str(options)?));
    match request() {
        Ok((files, options)) => {
            let options = CompileOptions::into(options);
            to_json(&CompileResult::from(driver::compile_java(SourceFile::collect(files), &options)))
        }
        Err(error) => {
            let message = error.to_string();
            failure(&format!("bad options: {}", message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause)))
        }
    }
}

/// A [`CompileResult`] that holds only this error.
#[wasm_bindgen]
pub fn failure(message: &str) -> String {
    let diagnostics = vec![Diagnostic::error(Span::default(), message)];
    to_json(&CompileResult::from(Output { diagnostics, ..Output::default() }))
}

/// Gives a list of [`driver::Completion`]s for the word with which `before` ends.
#[wasm_bindgen]
pub fn complete(before: &str, after: &str) -> String {
    to_json(&driver::complete(&[before, after].concat(), before.len()))
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have only string keys")
}
