//! Paths, and source files however they were saved.

use super::{Folder, IMPORTS, squares};
use crate::harness::finish;
use std::fs::File;

#[test]
fn a_file_works_however_it_was_saved() {
    let plain = squares("Größe").replace("square", "面積") + "\n// ∑ naïve\n";
    let forms = [
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace("    ", "\t"),
    ];
    for text in forms {
        let folder = Folder::new().with("my files/Größe.java", text);
        finish(folder.command("run --device cpu").arg("my files/Größe.java")).prints("49\n");
    }
}

#[test]
fn an_error_has_the_same_place_under_any_line_ending() {
    for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let text = mark.to_owned() + &squares("A").replace("* GIX()", "* missing").replace('\n', newline);
        Folder::new().with("A.java", text).run("emit A.java").fails(1).says(["A.java:2:95", "* missing;"]);
    }
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new().with("text", squares("A"));
    finish(folder.command("run - --device cpu").stdin(File::open(folder.path("text")).unwrap())).prints("49\n");
}

#[test]
fn a_lone_file_finds_its_siblings_from_any_folder() {
    let folder = Folder::new()
        .with(
            "src/app/Main.java",
            "package app; import maths.Squares; class Main { void main() { Squares.main(null); } }",
        )
        .with("src/app/Broken.java", "this is not Java")
        .with("src/maths/Squares.java", format!("package maths; {}", squares("Squares")));
    folder.run("run src/app/Main.java --device cpu").prints("49\n");
    finish(folder.command("run Main.java --device cpu").current_dir(folder.path("src/app"))).prints("49\n");
}

#[test]
fn several_mains_need_a_choice() {
    let folder = Folder::new().with("A.java", squares("A")).with("B.java", squares("B")).with("build/B.java", "stale");
    folder.run("run . --device cpu").fails(2).says(["--main", "candidate: A", "candidate: B"]);
    folder.run("run . --device cpu --main C").fails(2).says(["`C`", "candidate: A"]);
    folder.run("run . --device cpu --main B").prints("49\n");
}

#[test]
fn finding_nothing_to_do_is_an_error() {
    let folder = Folder::new().with("Idle.java", format!("{IMPORTS} class Idle {{}}")).with("empty/notes.txt", "");
    for (command, missing) in [("run", "main"), ("bench", "main"), ("test", "@HatTest"), ("emit", "kernel")] {
        folder.run(&format!("{command} Idle.java")).fails(1).says([missing]);
    }
    folder.run("check empty").fails(2).says(["no Java file in `empty`"]);
    folder.run("check Absent.java").fails(2).says(["cannot read `Absent.java`"]);
}

#[test]
fn a_broken_file_stops_only_what_needs_it() {
    let test = "import hat.test.annotation.HatTest; class T { @HatTest void works() {} }";
    let launch = "launch . --device cpu --kernel A#kernel --global 8 --arg values=zeros:8";
    for (broken, place) in [(&b"class Draft { int x = ; "[..], "Draft.java:1:"), (b"// caf\xe9", "Draft.java:1: ")] {
        let folder = Folder::new().with("A.java", squares("A")).with("T.java", test).with("Draft.java", broken);
        folder.run("run . --device cpu").prints("49\n").says(["warning", place, "left out"]);
        for line in [launch, "emit . --kernel kernel", "test . --filter works", "bench . --device cpu"] {
            folder.run(line).exits(0).says(["warning", place]);
        }
        folder.run("check .").exits(1).says(["error", place]);
    }
}

#[test]
fn a_broken_file_is_an_error_where_it_is_used_or_may_hide_something() {
    let folder = Folder::new()
        .with("A.java", "class A { void main() { IO.println(B.f()); } }")
        .with("B.java", "class B { static int f() { return 1 +; } }")
        .with("T.java", "import hat.test.annotation.HatTest; class T { @HatTest void works() {} }")
        .with("U.java", "klass U { @HatTest void hidden() {} }");
    folder.run("run .").fails(1).says(["error", "B.java:1:"]);
    folder.run("run . --main U").fails(1).says(["U.java:1:", "no class `U`"]);
    folder.run("test .").fails(1).says(["U.java:1:"]);
}

#[test]
fn a_broken_file_is_needed_even_for_a_constant() {
    let folder = Folder::new()
        .with("A.java", squares("A").replace("* GIX()", "* B.N"))
        .with("B.java", "class B { static final int N = C.N; }")
        .with("C.java", "class C { static final int N = 1 2; }");
    for line in ["run A.java", "launch . --global 8 --arg values=zeros:8"] {
        folder.run(&format!("{line} --device cpu")).fails(1).says(["error", "C.java:1:"]);
    }
}
