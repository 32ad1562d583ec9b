//! Any text gives an error or a module, and a valid module reads back from its own text.
#![no_main]

use ir_core::ir::text::{self, Locations};
use ir_core::verify::verify;

libfuzzer_sys::fuzz_target!(|stored: &str| {
    let Ok(mut module) = text::parse(stored) else { return };
    if verify(&module).is_ok() {
        module.compact();
        let printed = text::print(&module, Locations::Shown);
        assert_eq!(text::print(&text::parse(&printed).unwrap(), Locations::Shown), printed);
    }
});
