//! Each program prints what the JVM printed, on every device, with and without the optimiser.

use crate::harness::{Finished, MILLINER, devices, finish, milliner, repository};
use crate::oclgrind::Oclgrind;
use std::fs;
use std::path::{Path, PathBuf};

macro_rules! programs {
    ($($name:ident: $expected:literal, $arguments:expr;)*) => {$(
        #[test]
        #[allow(non_snake_case, reason = "a test has its Java class's name")]
        fn $name() {
            prints_what_the_jvm_did(Path::new($expected), &$arguments);
        }
    )*};
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

fn prints_what_the_jvm_did(expected_file: &Path, arguments: &[&str]) {
    let expected = fs::read_to_string(repository(expected_file)).unwrap();
    let mut failures = String::new();
    for device in devices() {
        for level in [Some("-O0"), None] {
            let mut command = milliner(["run", "--float", "exact", "--device", device]);
            command.args(level).arg(source_of(expected_file)).arg("--").args(arguments);
            if let Some(failure) = failure(&finish(&mut command), &expected) {
                failures += &format!("\n--device {device} {}: {failure}\n", level.unwrap_or_default());
            }
        }
    }
    // The workloads, which take their size as an argument, are too long for a simulator.
    if let Some(simulator) = Oclgrind::find().filter(|_| arguments.is_empty()) {
        let mut command = simulator.command(MILLINER);
        command.args(["run", "--float", "exact", "--device", "opencl"]);
        let finished = finish(command.arg(source_of(expected_file)).arg("--").args(arguments));
        if let Some(failure) = simulator.findings().or_else(|| failure(&finished, &expected)) {
            failures += &format!("\nOclgrind: {failure}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// `Name.java`, or the folder `Name` for a program of several files.
fn source_of(expected_file: &Path) -> PathBuf {
    let folder = expected_file.with_extension("");
    if repository(&folder).is_dir() { folder } else { expected_file.with_extension("java") }
}

fn failure(Finished { status, stdout, stderr }: &Finished, expected: &str) -> Option<String> {
    if *status != Some(0) {
        return Some(format!("exit status {status:?}\n{stderr}"));
    }
    (stdout != expected).then(|| {
        let same = stdout.lines().zip(expected.lines()).take_while(|(actual, expected)| actual == expected).count();
        let line = |text: &str| text.lines().nth(same).unwrap_or("<the end>").to_owned();
        format!("line {} differs\nexpected: {}\n  actual: {}", same + 1, line(expected), line(stdout))
    })
}
