//! The repository's tasks. Each runs in the repository's root, and fetches the tools that it needs into `.tools`.

mod dist;
mod test;
mod tools;
mod web;

use anyhow::{Result, bail};
use std::env;
use std::path::Path;
use xshell::Shell;

const USAGE: &str = "\
usage: cargo xtask TASK

  play [FLAGS]   build everything and start the playground; the flags are those of `milliner serve`
  test           run every lint and test
  lint           run the Rust lints alone
  test-web       lint and test the npm package and the playground alone
  bench-web      time the compiler in Node and in the playground
  site           build the npm package, and the static site in web/dist
  dist           write the release archive, the site and the npm tarball to target/dist";

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository"));
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test"] => test::all(&shell),
        ["lint"] => test::lint(&shell),
        ["play", ref arguments @ ..] => web::play(&shell, arguments),
        ["site"] => web::build(&shell),
        ["test-web"] => web::test(&shell),
        ["bench-web"] => web::benchmark(&shell),
        ["dist"] => dist::dist(&shell),
        _ => bail!("{USAGE}"),
    }
}
