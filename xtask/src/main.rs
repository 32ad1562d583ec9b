//! The repository's tasks. Each runs in the repository's root, and fetches the tools that it needs into `.tools`.

mod test;
mod tools;

use anyhow::{Result, bail};
use std::env;
use std::path::Path;
use xshell::Shell;

const USAGE: &str = "\
usage: cargo xtask TASK

  test    run every lint and test
  lint    run the Rust lints alone";

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository"));
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test"] => test::all(&shell),
        ["lint"] => test::lint(&shell),
        _ => bail!("{USAGE}"),
    }
}
