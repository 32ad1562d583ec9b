//! `cargo xtask dist`: the release archive, the static site and the npm tarball, in `target/dist`.

use crate::{tools, web};
use anyhow::Result;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::Path;
use xshell::{Shell, cmd};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What goes into the archive beside the binary.
const COMPANIONS: [&str; 5] = ["LICENSE", "README.md", "CHANGELOG.md", "docs", "examples"];

pub(crate) fn dist(shell: &Shell) -> Result<()> {
    let folder = tools::target_folder(shell).join("dist");
    shell.remove_path(&folder)?;
    // The site comes first, because the binary holds it.
    web::build(shell)?;
    web::pack(shell, &folder)?;
    copy(shell, Path::new(web::SITE), &folder.join("site"))?;
    archive(shell, &folder)?;
    for path in shell.read_dir(&folder)? {
        println!("{}", path.display());
    }
    Ok(())
}

fn archive(shell: &Shell, folder: &Path) -> Result<()> {
    cmd!(shell, "cargo build --release --locked --bin milliner").run()?;
    let name = format!("milliner-{VERSION}-{ARCH}-{OS}");
    let contents = shell.create_dir(folder.join(&name))?;
    shell.copy_file(tools::target_folder(shell).join(format!("release/milliner{EXE_SUFFIX}")), &contents)?;
    for file in cmd!(shell, "git ls-files -- {COMPANIONS...}").read()?.lines() {
        copy(shell, Path::new(file), &contents.join(file))?;
    }
    cmd!(shell, "tar -czf {folder}/{name}.tar.gz -C {folder} {name}").run()?;
    Ok(shell.remove_path(contents)?)
}

/// Copies a file or a folder.
fn copy(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    let from = shell.current_dir().join(from);
    if from.is_dir() {
        let mut entries = shell.read_dir(&from)?.into_iter();
        return entries.try_for_each(|entry| copy(shell, &entry, &to.join(entry.strip_prefix(&from)?)));
    }
    shell.create_dir(to.parent().unwrap_or(to))?;
    Ok(shell.copy_file(from, to)?)
}
