//! Any text gives a tree, and diagnostics that can be shown.
#![no_main]

use ir_core::source::Sources;
use ir_core::syntax::{mentions, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut sources = Sources::default();
    let file = sources.add("Main.java", text);
    let (_, diagnostics) = parse(&sources, file);
    for diagnostic in &diagnostics {
        assert!(sources.text(diagnostic.span).is_some(), "{diagnostic:?} is outside the file");
    }
    diagnostics.iter().take(2).for_each(|diagnostic| drop(diagnostic.render(&sources)));
    mentions(text);
});
