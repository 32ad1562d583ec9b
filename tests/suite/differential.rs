//! A quick run of the differential tester in `tests/differential`. `docs/safety.md` says how to make a long one.

use crate::harness::{devices, isolate, skipped, succeed};
use native_runner::device::driver::cuda::nvrtc::Nvrtc;
use std::env;
use std::process::Command;

/// The tester fails if any kernel disagrees. This returns how many of its tally's `what` there were.
fn agreeing(arguments: &[&str], what: &str) -> u32 {
    let tally = succeed(isolate(&mut Command::new(env!("CARGO_BIN_EXE_differential"))).args(arguments));
    tally.lines().find_map(|line| line.strip_suffix(what)).map_or(0, |count| count.trim().parse().unwrap())
}

#[test]
fn generated_kernels_agree_after_each_pass() {
    assert_eq!(agreeing(&["--count", "60"], "agree after each pass"), 60);
}

#[test]
fn generated_kernels_agree_on_each_device() {
    for device in devices() {
        let arguments = ["--seed", "100", "--count", "30", "--no-passes", "--device", device];
        assert_eq!(agreeing(&arguments, &format!("agree on {device}")), 30);
    }
}

#[test]
fn generated_kernels_compile_as_cuda() {
    if Nvrtc::find(None, None).is_err() {
        return skipped("compiling generated CUDA: NVRTC is missing");
    }
    assert_eq!(agreeing(&["--seed", "200", "--count", "20", "--no-passes", "--nvrtc"], "compile with NVRTC"), 20);
}

#[test]
fn generated_kernels_agree_on_a_jvm() {
    if env::var_os("JAVA_HOME").is_none() {
        return skipped("the comparison with a JVM: set JAVA_HOME to a JDK 25");
    }
    assert!(agreeing(&["--seed", "300", "--count", "20", "--no-passes", "--jvm"], "agree on the JVM") >= 15);
}
