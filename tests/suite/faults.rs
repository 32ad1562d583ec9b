//! A kernel's fault ends the run with its Java line, on every device, and never hangs it.

use crate::harness::{Finished, devices, finish, milliner, repository};
use std::fs;

const PROGRAM: &str = "tests/faults/Faults.java";

macro_rules! faults {
    ($($name:ident: $($words:literal),+;)*) => {$(
        #[test]
        fn $name() {
            is_reported(stringify!($name), &[$($words),+]);
        }
    )*};
}

faults! {
    past: "index 128 out of bounds for length 128", "work-item (127, 0, 0)";
    negative: "index -1 out of bounds for length 128", "work-item (0, 0, 0)";
    wide: "index 4294967366 out of bounds for length 128", "work-item (70, 0, 0)";
    empty: "index 0 out of bounds for length 0", "work-item (3, 0, 0)";
    local: "index 64 out of bounds for length 64", "work-item (100, 0, 0)";
    own: "index -7 out of bounds for length 64", "work-item (5, 0, 0)";
    vector: "index 7 out of bounds for length 7", "work-item (9, 0, 0)";
    quotient: "division by zero", "work-item (77, 0, 0)";
    calls: "division by zero", "work-item (2, 0, 0)", "`modulo` is called from here", "`wrapped` is called from here";
    part: "only part of a group reaches a barrier", "work-item (65, 0, 0)";
    uneven: "only part of a group reaches a barrier", "work-item (8, 0, 0)";
    apart: "only part of a group reaches a barrier";
    waiting: "index 128 out of bounds for length 128", "work-item (64, 0, 0)";
    unwritten: "division by zero", "work-item (12, 0, 0)";
}

#[test]
fn a_barrier_that_only_the_data_makes_uniform_is_no_fault() {
    for (how, Finished { status, stdout, stderr }) in runs("agreed") {
        assert_eq!((status, stdout.as_str()), (Some(0), "done 63 1\n"), "{how}\n{stderr}");
    }
}

#[test]
fn printing_stops_at_its_cap_and_says_so() {
    // A record takes 16 bytes, and 8 for its one value.
    let fitting = ir_core::limits::MAX_PRINTED_BYTES / 24;
    for device in devices() {
        let Finished { status, stdout, stderr } =
            finish(&mut milliner(["run", PROGRAM, "--device", device, "--", "chatty"]));
        assert_eq!((status, stdout.lines().count()), (Some(0), fitting + 1), "{device}\n{stderr}");
        assert!(stderr.contains("printed more than 4 MiB"), "{device}\n{stderr}");
    }
}

fn is_reported(name: &str, words: &[&str]) {
    let source = fs::read_to_string(repository(PROGRAM)).unwrap();
    let line = 1 + source.lines().position(|line| line.ends_with(&format!("// {name}"))).unwrap();
    for (how, Finished { status, stdout, stderr }) in runs(name) {
        assert_eq!((status, stdout.as_str()), (Some(1), ""), "{how}\n{stderr}");
        for expected in words.iter().copied().chain([format!("Faults.java:{line}:").as_str()]) {
            assert!(stderr.contains(expected), "{how} does not say `{expected}`:\n{stderr}");
        }
    }
}

fn runs(name: &str) -> impl Iterator<Item = (String, Finished)> {
    devices().iter().flat_map(move |device| {
        [Some("-O0"), None].map(|level| {
            let mut command = milliner(["run", PROGRAM, "--device", device]);
            (format!("{device} {}", level.unwrap_or_default()), finish(command.args(level).args(["--", name])))
        })
    })
}
