//! Each program prints what the JVM printed in every engine, and is clean under the sanitizer.

use super::{Engine, Ran, run};
use crate::harness::repository;
use std::fs;
use std::path::Path;

macro_rules! programs {
    ($($name:ident: $expected:literal, $arguments:expr;)*) => {$(
        #[test]
        #[allow(non_snake_case, reason = "a test has its Java class's name")]
        fn $name() {
            agrees_with_the_jvm(&repository($expected), &$arguments);
        }
    )*};
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

fn agrees_with_the_jvm(expected_file: &Path, arguments: &[&str]) {
    let expected = fs::read_to_string(expected_file).unwrap();
    let source = fs::read_to_string(expected_file.with_extension("java")).unwrap();
    for engine in [Engine::Interpreter, Engine::Sanitizer, Engine::Native(2000)] {
        let Ran { output, failure } = run(engine, &source, arguments);
        assert_eq!(failure, None, "{engine:?}");
        let differing = output.lines().zip(expected.lines()).find(|(actual, expected)| actual != expected);
        assert_eq!((differing, output.len()), (None, expected.len()), "{engine:?}");
    }
}
