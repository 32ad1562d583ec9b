//! The verifier judges any module, and what it accepts gives code or diagnostics in every later stage.
#![no_main]

use ir_core::driver::{Options, compile};
use ir_core::ir::text;
use ir_core::source::Sources;

libfuzzer_sys::fuzz_target!(|stored: &str| {
    if text::is_ir(stored) {
        let mut sources = Sources::default();
        sources.add("kernel.ir", stored);
        let output = compile(sources, &Options::default());
        assert!(output.has_errors() || !output.code.is_empty());
    }
});
