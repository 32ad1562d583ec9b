//! Each kind of program gets the plan that makes it fast, and NVRTC accepts the result.

use super::{launch, sources};
use crate::harness::{repository, skipped};
use ir_core::driver::{self, Options, Output};
use ir_core::ir::{DeviceLimits, FloatMode};
use native_runner::device::driver::cuda::nvrtc::Nvrtc;
use std::fs;

const MATRICES: &str = "a=zeros:2048x2048 b=zeros:2048x2048 c=zeros:2048x2048";
const SQUARE: &str = "global=2048,2048 local=64,64";

fn compile(kernel: &str, description: &str, architecture: u32, float: FloatMode) -> Output {
    let options = Options {
        kernel: Some(kernel.into()),
        launch: Some(launch(description)),
        device: Some(DeviceLimits { cuda_arch: Some(architecture), ..DeviceLimits::CUDA_GPU }),
        float: Some(float),
        ..Options::default()
    };
    let output =
        driver::compile(sources(&fs::read_to_string(repository("benchmarks/tensor/Kernels.java")).unwrap()), &options);
    assert!(!output.has_errors(), "{kernel}: {:?}", output.diagnostics);
    match Nvrtc::find(None, None) {
        Ok(nvrtc) => drop(nvrtc.compile(&output.code, architecture, &output.kernels[0].compiler_options).unwrap()),
        Err(_) => skipped("compiling tile kernels: NVRTC is missing"),
    }
    output
}

#[track_caller]
fn assert_says(output: &Output, wanted: &[&str]) {
    let said: Vec<_> = output.remarks.iter().map(|remark| remark.message.as_str()).collect();
    assert!(wanted.iter().all(|wanted| said.iter().any(|remark| remark.contains(wanted))), "{said:#?}");
}

#[test]
fn loops_of_half_products_merge_and_run_on_wgmma() {
    for (kernel, range, merged) in [
        ("biased", &*format!("{SQUARE} bias=zeros:1x2048"), "merged 2x4"),
        ("linear", "global=2048,2048 local=32,128", "merged 4x2"),
        ("batched", "global=1024,2048,2 local=64,64,1", "merged"),
        ("gated", &*format!("{SQUARE} gate=zeros:2048x2048"), "merged 2x2"),
        ("banded", "global=1024 local=1", "a grid of 32x32"),
        ("guarded", "global=2048,2048 local=128,4 warps n=2048", "merged 8x16"),
    ] {
        let output = compile(kernel, &format!("{range} {MATRICES}"), 90, FloatMode::Default);
        assert_says(&output, &[merged, "merged", "wgmma"]);
    }
}

#[test]
fn mma_sync_serves_other_cards_and_rows_that_the_copy_engine_cannot_read() {
    let odd = "a=zeros:2048x2047 b=zeros:2047x2048 c=zeros:2048x2048";
    for (matrices, architecture) in [(MATRICES, 80), (odd, 90)] {
        let output = compile("product", &format!("{SQUARE} {matrices}"), architecture, FloatMode::Default);
        assert_says(&output, &["mma.sync on F16", "is fetched while"]);
    }
    let output = compile("product", &format!("{SQUARE} {MATRICES}"), 75, FloatMode::Default);
    assert_says(&output, &["no tensor cores"]);
}

#[test]
fn warps_that_take_two_tiles_merge_with_gaps() {
    let output =
        compile("paired", &format!("global=1024,2048 local=128,4 warps n=2048 {MATRICES}"), 90, FloatMode::Default);
    assert_says(&output, &["merged 4x8", "mma.sync on F16"]);
}

#[test]
fn floats_use_tensor_cores_only_when_fast() {
    let code = |float| compile("floats", &format!("{SQUARE} {MATRICES}"), 90, float).code;
    assert!(code(FloatMode::Fast).contains("tf32") && !code(FloatMode::Default).contains("tf32"));
}

#[test]
fn narrow_tiles_merge_into_wide_rows() {
    let matrices = "values=zeros:2048x2048 result=zeros:2048x2048";
    let output =
        compile("transpose", &format!("global=2048,2048 local=16,16 side=16 {matrices}"), 90, FloatMode::Default);
    assert_says(&output, &["merged 4x4"]);
    assert!(output.code.contains("*(const float4 *)&values") && output.code.contains("*(float4 *)&result"));
}
