//! Any text gives an error or a module, and a valid module reads back from its own JSON.
#![no_main]

use ir_core::ir::text;
use ir_core::verify::verify;

libfuzzer_sys::fuzz_target!(|stored: &str| {
    let Ok(module) = text::parse_json(stored) else { return };
    if verify(&module).is_ok() {
        let printed = text::print_json(&module);
        assert_eq!(text::print_json(&text::parse_json(&printed).unwrap()), printed);
    }
});
