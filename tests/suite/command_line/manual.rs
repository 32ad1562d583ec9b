//! The commands in the manual run, and print what it says.
//!
//! In a `console` block, a line after `$ ` is a command, and the lines below it are its standard output. A line of
//! `...` there stands for any lines. The commands of a page run in order, in a folder that has a copy of `examples`
//! and `benchmarks`.

use super::Folder;
use crate::harness::{MILLINER, finish, isolate, repository, skipped};
use std::process::Command;
use std::{env, fs};

#[test]
fn console_blocks_are_true() {
    let pages = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([repository("README.md")]).filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut commands = 0;
    for page in pages.filter(|page| page.exists()) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        let folder = folder_with_examples();
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let step = step.replace("\\\n", "");
            let (line, expected) = step.split_once('\n').unwrap_or((&step, ""));
            let ran = finish(&mut shell(&folder, line));
            let is_true = ran.status == Some(0) && fits(&lines(expected), &lines(&ran.stdout));
            assert!(is_true, "{}: $ {line}\n{}{}", page.display(), ran.stdout, ran.stderr);
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn python_launches_emitted_code_from_the_manifest_alone() {
    let folder = folder_with_examples();
    if finish(&mut shell(&folder, "python3 -c 'import pyopencl; pyopencl.get_platforms()'")).status != Some(0) {
        assert!(env::var_os("CI").is_none(), "CI has PyOpenCL and PoCL");
        return skipped("the Python example: it needs PyOpenCL and an OpenCL platform");
    }
    for flags in ["", "--checked", "--global 1000 --arg a=zeros:1000 b=zeros:1000 sum=zeros:1000"] {
        let emit =
            format!("milliner emit examples/VectorAdd.java --target opencl -o add.cl --manifest add.json {flags}");
        let line = format!("{emit} && python3 examples/python/launch.py add.cl add.json");
        finish(&mut shell(&folder, &line)).prints("0.5 1.5 2.5 ... 999.5\n");
    }
}

fn folder_with_examples() -> Folder {
    let folder = Folder::new();
    finish(Command::new("cp").arg("-R").args(["examples", "benchmarks"].map(repository)).arg(folder.path(".")))
        .prints("");
    folder
}

fn shell(folder: &Folder, line: &str) -> Command {
    let mut command = Command::new("bash");
    let script = format!("milliner() {{ \"$MILLINER\" \"$@\"; }}; set -o pipefail; {line}");
    isolate(&mut command).current_dir(&folder.0).env("MILLINER", MILLINER).args(["-c", &script]);
    command
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().collect()
}

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && fits(rest, &actual[1..]),
    }
}
