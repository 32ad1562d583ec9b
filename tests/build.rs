//! Declares a test for each Java program that has a `.expected` file, so that `cargo test NAME` runs one.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Folders under the repository's root, and the arguments that their programs take.
const FOLDERS: [(&str, &[&str]); 2] = [("tests/programs", &[]), ("benchmarks/workloads", &["small"])];

fn main() {
    let mut list = String::from("programs! {\n");
    for (folder, arguments) in FOLDERS {
        println!("cargo::rerun-if-changed=../{folder}");
        for expected in expected_files(&Path::new("..").join(folder)) {
            let name = expected.file_stem().unwrap().display();
            let path = expected.strip_prefix("..").unwrap();
            writeln!(list, "    {name}: {path:?}, {arguments:?};").unwrap();
        }
    }
    list.push_str("}\n");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("programs.rs"), list).unwrap();
}

fn expected_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(expected_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "expected") {
            files.push(path);
        }
    }
    files.sort();
    files
}
