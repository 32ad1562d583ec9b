//! Embeds `library/`: a sorted table of each class's qualified name and source.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=library");
    let mut classes = Vec::new();
    for entry in WalkDir::new("library") {
        let path = entry?.path().strip_prefix("library")?.to_string_lossy().replace('\\', "/");
        if let Some(stem) = path.strip_suffix(".java") {
            classes.push((stem.replace('/', "."), path));
        }
    }
    classes.sort();
    let mut table = String::from("&[\n");
    for (name, path) in classes {
        let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/library/{path}\"))");
        writeln!(table, "Bundled {{ name: {name:?}, text: {text} }},")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), table + "]")?;
    Ok(())
}
