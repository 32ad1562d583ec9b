//! `cargo xtask test`: every lint and test.

use crate::{tools, web};
use anyhow::Result;
use xshell::{Shell, cmd};

pub(crate) fn all(shell: &Shell) -> Result<()> {
    lint(shell)?;
    tools::provide_python_packages(shell)?;
    lint_python(shell)?;
    cmd!(shell, "cargo test --workspace --locked --no-fail-fast").run()?;
    web::test(shell)
}

pub(crate) fn lint(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets --locked -- -D warnings").run()?;
    cmd!(shell, "cargo check --package no-std-check --features alone --locked").run()?;
    cmd!(shell, "cargo doc --no-deps --lib --locked").env("RUSTDOCFLAGS", "-D warnings").run()?;
    Ok(())
}

fn lint_python(shell: &Shell) -> Result<()> {
    let (folders, cache) = (["benchmarks", "examples"], tools::folder(shell).join("mypy"));
    cmd!(shell, "python3 -m ruff check --no-cache {folders...}").run()?;
    cmd!(
        shell,
        "python3 -m mypy --strict --ignore-missing-imports --explicit-package-bases --cache-dir {cache} {folders...}"
    )
    .run()?;
    Ok(())
}
