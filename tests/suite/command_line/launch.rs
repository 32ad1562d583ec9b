//! `milliner launch`.

use super::{Folder, IMPORTS, squares};
use crate::harness::devices;
use ir_core::driver::Array;
use ir_core::ir::{Const, Scalar};
use native_runner::npy;
use std::fs;

fn array(element: Scalar, values: [i32; 6]) -> Array {
    let bytes = |value| Const::from(value).convert(element).bits().to_le_bytes()[..element.size() as usize].to_vec();
    Array { element, shape: vec![2, 3], bytes: values.into_iter().flat_map(bytes).collect() }
}

fn file(array: &Array) -> Vec<u8> {
    let mut bytes = Vec::new();
    npy::write(array, &mut bytes).unwrap();
    bytes
}

/// A kernel that reverses a buffer of `java` elements.
fn reverser(java: &str) -> String {
    let kernel = |buffer: &str, copy: &str| {
        format!("@Reflect static void reverse({buffer} from, {buffer} to) {{ int i = GIX(), j = 5 - i; {copy} }}")
    };
    let members = match java {
        "F16" | "BF16" => kernel(&format!("{java}Array"), "to.array(i).value(from.array(j).value());"),
        _ => format!(
            "interface Row extends optkl.ifacemapper.Buffer {{ int length(); {java} array(long i); void array(long i, {java} v);
                optkl.ifacemapper.Schema<Row> schema = optkl.ifacemapper.Schema.of(Row.class, it -> it.arrayLen(\"length\").array(\"array\")); }}
            {}",
            kernel("Row", "to.array(i, from.array(j));")
        ),
    };
    format!("{IMPORTS} class K {{ {members} }}")
}

#[test]
fn npy_files_of_every_element_type_go_in_and_out() {
    use Scalar::*;
    for element in [Byte, Short, Char, Int, Long, Float, Double, F16, BF16] {
        let java = if matches!(element, F16 | BF16) { element.word().to_uppercase() } else { element.word().into() };
        let folder =
            Folder::new().with("K.java", reverser(&java)).with("in.npy", file(&array(element, [1, 2, 3, 4, 5, -6])));
        // A file knows nothing of devices, so one type is enough for those that take long to compile.
        for device in devices().iter().filter(|device| *device == "cpu" || element == F16) {
            let flags = "--kernel reverse --global 6 --arg from=in.npy --arg to=zeros:2x3 --out to=out.npy";
            folder.run(&format!("launch K.java {flags} --device {device}")).prints("");
            let expected = file(&array(element, [-6, 5, 4, 3, 2, 1]));
            assert_eq!(fs::read(folder.path("out.npy")).unwrap(), expected, "{java} on {device}");
        }
    }
}

#[test]
fn a_launch_that_does_not_fit_its_kernel_is_a_wrong_call() {
    let folder = Folder::new()
        .with("A.java", squares("A"))
        .with("floats.npy", file(&array(Scalar::Float, [0; 6])))
        .with("text.npy", "1,2,3");
    for (flags, cause) in [
        ("--global 8", "no value for `values`"),
        ("--arg values=zeros:8", "no global size"),
        ("--global 8 --arg value=zeros:8", "no parameter `value`"),
        ("--global 6 --arg values=floats.npy", "holds int elements"),
        ("--global 6 --arg values=text.npy", "not a .npy file"),
        ("--global 6 --arg values=absent.npy", "cannot read `absent.npy`"),
        ("--global 8 --arg values=zeros:8 --out other=o.npy", "--out other"),
    ] {
        folder.run(&format!("launch A.java --device cpu {flags}")).fails(2).says([cause]);
    }
}

#[test]
fn assignments_may_share_a_flag_and_come_before_the_path() {
    let folder = Folder::new().with("K.java", reverser("int"));
    folder
        .run("launch --device cpu --global 6 --arg from=random:6 to=zeros:6 --out to=a.npy from=b.npy K.java")
        .prints("");
    assert!(folder.path("a.npy").exists() && folder.path("b.npy").exists());
}

#[test]
fn stored_ir_runs_as_its_java_does_and_only_the_launch_that_it_is_for() {
    let folder =
        Folder::new().with("K.java", reverser("int")).with("in.npy", file(&array(Scalar::Int, [1, 2, 3, 4, 5, 6])));
    let launch = "--global 6 --arg from=in.npy to=zeros:2x3";
    for made in ["--stage java", "--stage optimized", &format!("--target json {launch}")] {
        folder.run(&format!("emit K.java {made} -o k.ir")).prints("");
        for device in devices() {
            folder.run(&format!("launch k.ir {launch} --out to=out.npy --device {device}")).prints("");
            let expected = file(&array(Scalar::Int, [6, 5, 4, 3, 2, 1]));
            assert_eq!(fs::read(folder.path("out.npy")).unwrap(), expected, "{made} on {device}");
        }
    }
    folder.run("launch k.ir --global 6 --arg from=in.npy to=zeros:5").fails(1).says(["another launch"]);
    folder.run("run k.ir").fails(2).says(["no host code"]);
}

#[test]
fn a_fault_leaves_no_output_file() {
    let folder = Folder::new().with("A.java", squares("A"));
    for device in devices() {
        let line = format!("launch A.java --global 9 --arg values=zeros:8 --out values=o.npy --device {device}");
        folder.run(&line).fails(1).says(["index 8 out of bounds for length 8", "A.java:2:"]);
        assert!(!folder.path("o.npy").exists());
    }
}

#[test]
fn what_a_kernel_printed_before_its_fault_is_shown() {
    let kernel = "@Reflect static void k(S32Array values) { System.out.println(7); values.array(GIX() + 1, 0); }";
    let folder = Folder::new().with("K.java", format!("{IMPORTS} class K {{ {kernel} }}"));
    let ran = folder.run("launch K.java --device cpu --global 1 --arg values=zeros:1").exits(1);
    assert_eq!(ran.says(["out of bounds"]).stdout, "7\n");
}
