//! A quick run of the differential tester in `tests/differential`. `docs/safety.md` says how to make a long one.

use crate::harness::{devices, isolate, skipped, succeed};
use crate::oclgrind::Oclgrind;
use native_runner::device::driver::cuda::nvrtc::Nvrtc;
use std::env;
use std::process::Command;

const DIFFERENTIAL: &str = env!("CARGO_BIN_EXE_differential");

/// Words from the remark of each transformation.
const TRANSFORMATIONS: &[&str] = &[
    "unrolled all",
    "registers: kept",
    "made once, before the loop",
    "stays in a register",
    "checked once, before the loop",
    "spread over threads",
    "taken as rows",
    "at the edges",
    "work-items in each of",
    "a block loads each element once",
    "a warp loads neighbouring",
    "a warp moves neighbouring",
    "shared among",
    "shuffles replace",
    "widen: ",
    "loaded N bytes",
    "stored N bytes",
    "computed N at a time",
    "a later store replaces",
    "prefetch: ",
    "bounded: ",
    "speculate: ",
];

/// The tester fails if any kernel disagrees.
fn tally(arguments: &[&str]) -> String {
    succeed(isolate(&mut Command::new(DIFFERENTIAL)).args(arguments))
}

fn count(tally: &str, what: &str) -> u32 {
    let lines = tally.lines().filter(|line| line.contains(what));
    lines.map(|line| line.split_whitespace().next().unwrap().parse::<u32>().unwrap()).sum()
}

fn agreeing(arguments: &[&str], what: &str) -> u32 {
    count(&tally(arguments), what)
}

#[test]
fn generated_kernels_agree_after_each_pass() {
    let any = tally(&["--count", "200", "--work", "10"]);
    assert_eq!(count(&any, "agree after each pass"), 200);
    let large = ["scan", "product", "transpose", "tree"]
        .map(|shape| tally(&["--count", "10", "--work", "12", "--shape", shape]));
    let all = any + &large.concat();
    let missed: Vec<_> = TRANSFORMATIONS.iter().filter(|words| count(&all, words) == 0).collect();
    assert!(missed.is_empty(), "no generated kernel reaches {missed:?}\n{all}");
}

#[test]
fn generated_kernels_agree_on_each_device() {
    for device in devices() {
        let arguments = ["--seed", "100", "--count", "30", "--work", "8", "--no-passes", "--device", device];
        assert_eq!(agreeing(&arguments, &format!("agree on {device}")), 30);
        let arguments = ["--shape", "operators", "--count", "12", "--no-passes", "--device", device];
        assert_eq!(agreeing(&arguments, &format!("agree on {device}")), 12);
    }
}

#[test]
fn generated_kernels_agree_and_are_clean_under_oclgrind() {
    let Some(simulator) = Oclgrind::find() else { return };
    let mut command = simulator.command(DIFFERENTIAL);
    command.args([
        "--seed",
        "400",
        "--count",
        "100",
        "--work",
        "8",
        "--threads",
        "1",
        "--no-passes",
        "--device",
        "opencl",
    ]);
    assert_eq!(count(&succeed(&mut command), "agree on opencl"), 100);
    assert_eq!(simulator.findings(), None);
}

#[test]
fn generated_kernels_compile_as_cuda() {
    if Nvrtc::find(None, None).is_err() {
        return skipped("compiling generated CUDA: NVRTC is missing");
    }
    assert_eq!(
        agreeing(&["--seed", "200", "--count", "20", "--work", "8", "--no-passes", "--nvrtc"], "compile with NVRTC"),
        20
    );
}

#[test]
fn generated_kernels_agree_on_a_jvm() {
    if env::var_os("JAVA_HOME").is_none() {
        return skipped("the comparison with a JVM: set JAVA_HOME to a JDK 25");
    }
    assert!(
        agreeing(&["--seed", "300", "--count", "20", "--work", "8", "--no-passes", "--jvm"], "agree on the JVM") >= 15
    );
}
