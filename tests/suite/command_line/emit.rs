//! `milliner emit` and `milliner check`.

use super::{Folder, IMPORTS, squares};
use crate::harness::{devices, finish};
use std::fs;

fn one_good_and_one_bad_kernel() -> Folder {
    let java = format!(
        "{IMPORTS} class K {{
        @Reflect static void good(S32Array out) {{ out.array(GIX(), 1); }}
        @Reflect static void bad(S32Array out) {{ out.array(GIX(), Missing.value()); }} }}"
    );
    Folder::new().with("K.java", java)
}

#[test]
fn code_goes_to_standard_output_or_a_file() {
    let folder = Folder::new().with("A.java", squares("A"));
    let cuda = folder.run("emit A.java").exits(0).stdout;
    assert!(cuda.contains("__global__") && cuda.contains("square"), "{cuda}");
    assert!(folder.run("emit A.java --target opencl").exits(0).stdout.contains("__kernel"));
    folder.run("emit A.java -o a.cu --manifest a.json").prints("");
    assert_eq!(fs::read_to_string(folder.path("a.cu")).unwrap(), cuda);
    assert!(fs::read_to_string(folder.path("a.json")).unwrap().contains("A#kernel"));
    folder.run("emit A.java -o absent/a.cu").fails(2).says(["cannot write `absent/a.cu`"]);
}

#[test]
fn ir_text_and_json_are_input_too() {
    let folder = Folder::new().with("A.java", squares("A"));
    for (target, file) in [("ir", "a.ir"), ("json", "a.json")] {
        folder.run(&format!("emit A.java --target {target} --stage gpu -o {file}")).prints("");
        folder.run(&format!("emit {file}")).prints(&folder.run("emit A.java").stdout);
        folder.run(&format!("launch {file} --global 8 --arg values=zeros:8 --device cpu")).prints("");
    }
}

#[test]
fn with_a_launch_emit_prints_what_would_run() {
    let folder = Folder::new().with("A.java", squares("A"));
    for device in devices().iter().filter(|device| *device != "cpu") {
        let flags = format!("A.java --global 100 --arg values=zeros:100 --device {device}");
        let ran = folder.run(&format!("launch {flags} --show-code")).prints("");
        folder.run(&format!("emit {flags}")).prints(&ran.stderr);
    }
}

#[test]
fn a_launch_that_could_not_run_is_not_printed() {
    Folder::new()
        .with("A.java", squares("A"))
        .run("emit A.java --global 2048 --local 2048")
        .fails(2)
        .says(["2048", "1024"]);
}

#[test]
fn explain_gives_the_optimisers_remarks() {
    let folder = Folder::new().with("A.java", squares("A"));
    let line = "emit A.java --global 16777216 --arg values=zeros:16777216";
    finish(folder.command(line).arg("--explain")).prints(&folder.run(line).stdout).says(["note: ", "A.java:2:"]);
}

#[test]
fn a_bad_kernel_does_not_hide_the_others() {
    let folder = one_good_and_one_bad_kernel();
    assert!(folder.run("emit K.java").exits(1).says(["K.java:3:", "Missing"]).stdout.contains("good"));
    assert!(folder.run("emit K.java --kernel good").exits(0).stdout.contains("good"));
    folder.run("emit K.java --kernel ugly").fails(2).says(["candidate: K#good"]);
}

#[test]
fn check_lists_kernels_and_diagnostics() {
    let folder = one_good_and_one_bad_kernel();
    assert!(folder.run("check K.java").exits(1).says(["K.java:3:"]).stdout.contains("K#good"));
    let report = folder.run("check K.java --format json").exits(1).json();
    assert_eq!(report["kernels"][0]["name"], "K#good");
    let diagnostic = &report["diagnostics"][0];
    assert_eq!(
        (&diagnostic["severity"], &diagnostic["file"], &diagnostic["line"]),
        (&"error".into(), &"K.java".into(), &3.into())
    );
}
