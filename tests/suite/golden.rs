//! The C for the inputs in `tests/golden` is as recorded there, and real compilers accept it.

use crate::harness::{devices, milliner, repository, skipped, succeed};
use expect_test::expect_file;
use ir_core::driver::{self, Options, Output};
use ir_core::emit::manifest::{AccessMode, Grid, Role};
use ir_core::source::Sources;
use native_runner::device::driver::Driver;
use native_runner::device::driver::cuda::nvrtc::Nvrtc;
use native_runner::device::driver::opencl::OpenCl;
use std::fs;

/// Each input, and the options that it is emitted with.
const INPUTS: &[(&str, &[&str])] = &[
    ("Statements.java", &[]),
    ("Arithmetic.java", &["--float", "exact"]),
    ("Memory.java", &[]),
    ("Checked.java", &["--checked"]),
    ("Vectors.ir", &[]),
];

/// The oldest architecture that NVRTC 13 has, and those at which the helper functions change.
const ARCHITECTURES: [u32; 3] = [75, 80, 90];

fn recorded(target: &str, extension: &str) -> Vec<String> {
    let emit = |&(name, options): &(&str, &[&str])| {
        let input = repository("tests/golden").join(name);
        let code = succeed(milliner(["emit", "--target", target]).args(options).arg(&input));
        expect_file![input.with_extension(extension)].assert_eq(&code);
        code
    };
    INPUTS.iter().map(emit).collect()
}

#[test]
fn cuda() {
    let codes = recorded("cuda", "cu");
    let Ok(nvrtc) = Nvrtc::find(None, None) else { return skipped("compiling the golden CUDA: NVRTC is missing") };
    for (code, architecture) in codes.iter().flat_map(|code| ARCHITECTURES.map(|architecture| (code, architecture))) {
        let warnings_are_errors = ["--diag-error=68,177,550".into()];
        nvrtc.compile(code, architecture, &warnings_are_errors).unwrap_or_else(|error| panic!("{error}\n{code}"));
    }
}

#[test]
fn opencl() {
    let codes = recorded("opencl", "cl");
    for number in devices().iter().filter_map(|device| device.strip_prefix("opencl:")) {
        let device = OpenCl::open(number.parse().unwrap()).unwrap();
        for code in &codes {
            // A device that is a CPU compiles only on loading.
            let head = code.lines().find(|line| line.starts_with("__kernel")).unwrap();
            let symbol = head.split_once("void ").unwrap().1.split('(').next().unwrap();
            let options = ["-cl-std=CL1.2".into()];
            let loaded = device.compile(code, &options).and_then(|binary| device.load(&binary, &options, symbol, 0));
            loaded.unwrap_or_else(|error| panic!("{error}\n{code}"));
        }
    }
}

fn compile(java: &str) -> Output {
    let mut sources = Sources::default();
    sources.add("Input.java", java);
    let output = driver::compile(sources, &Options::default());
    assert!(!output.has_errors(), "{:?}", output.diagnostics);
    output
}

#[test]
fn the_source_map_joins_each_statement_to_its_java() {
    let java = fs::read_to_string(repository("tests/golden/Statements.java")).unwrap();
    let Output { code, source_map, .. } = compile(&java);
    let java_line = |start: &str| {
        let mapping =
            source_map.mappings.iter().find(|mapping| code[mapping.start as usize..].starts_with(start)).unwrap();
        assert_eq!(
            code.lines().nth(mapping.line as usize - 1).unwrap().trim(),
            &code[mapping.start as usize..mapping.end as usize]
        );
        java.lines().nth(mapping.source.line as usize - 1).unwrap().trim()
    };
    assert_eq!(java_line("sum += "), "sum += a.array(row * n + k) * b.array(k * n + column);");
    assert_eq!(java_line("for (int k"), "for (int k = 0; k < n; k++) {");
    assert_eq!(java_line("} else if"), "} else if (x < 0) {");
}

#[test]
fn an_f16_variable_can_be_assigned_to_itself() {
    let Output { code, .. } = compile(
        "@Reflect static void same(F16Array in, F32Array out) {
             F16 half = in.array(GIX());
             out.array(0, 1f);
             half = half;
             out.array(1, F16.f16ToFloat(half));
         }",
    );
    assert!(code.contains("out->array[1] = f16_to_float("), "{code}");
}

#[test]
fn code_for_hopper_hides_negation_from_ptxas() {
    let input = repository("tests/golden/Arithmetic.java");
    let code = succeed(milliner(["emit", "--kernel", "least", "--global", "64", "--arg", "data=zeros:66"]).arg(input));
    assert_eq!(code.matches("int_neg(").count(), 4, "{code}");
}

#[test]
fn a_binary_search_is_checked_only_if_it_can_pass_the_end() {
    let is_checked = |test: &str| {
        let java = format!(
            "@Reflect static void find(S32Array sorted, S32Array found) {{
                 int low = 0, high = sorted.length();
                 while ({test}) {{
                     int middle = (low + high) >>> 1;
                     if (sorted.array(middle) < GIX()) low = middle + 1; else high = middle;
                 }}
                 found.array(GIX(), low);
             }}"
        );
        let file = tempfile::Builder::new().suffix(".java").tempfile().unwrap();
        fs::write(&file, java).unwrap();
        let launch = ["--global", "64", "--arg", "sorted=zeros:1000", "found=zeros:64"];
        succeed(milliner(["emit"]).arg(file.path()).args(launch)).contains("report_fault")
    };
    assert!(!is_checked("low < high") && is_checked("low <= high"));
}

#[test]
fn the_manifest_takes_access_from_the_code() {
    let output = compile(
        "@Reflect static void put(S32Array to, int value) { to.array(GIX(), value); }
         @Reflect static void kernel(@WO S32Array in, @RW S32Array out, S32Array both, S32Array sized) {
             put(GIX() > 3 ? out : both, in.array(0) + both.array(GIX()) + sized.length());
         }",
    );
    let kernel = &output.kernels[0];
    let access = |role: &Role| if let Role::Buffer { access, .. } = role { Some(*access) } else { None };
    let accesses: Vec<_> = kernel.parameters.iter().filter_map(|parameter| access(&parameter.role)).collect();
    assert_eq!(accesses, [AccessMode::Read, AccessMode::Write, AccessMode::ReadWrite, AccessMode::None]);
    assert_eq!((kernel.symbol.as_str(), &kernel.grid), ("kernel_", &Grid::Range { rounds_up: false }));
    assert!(matches!(kernel.parameters.last().unwrap().role, Role::GlobalSize { .. }));
    assert_eq!(kernel.layouts[0].members.iter().map(|member| member.offset).collect::<Vec<_>>(), [Some(0), Some(4)]);
}
