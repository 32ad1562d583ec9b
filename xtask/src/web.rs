//! The npm package, the playground, and their tests.

use crate::tools;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const TARGET: &str = "wasm32-unknown-unknown";
const PACKAGE: &str = "codegen-wasm/npm";
pub(crate) const SITE: &str = "web/dist";
const MODULES: [&str; 2] = ["compiler", "runner"];

/// Builds everything, and serves the playground with this machine's devices.
pub(crate) fn play(shell: &Shell, arguments: &[&str]) -> Result<()> {
    build(shell)?;
    Ok(cmd!(shell, "cargo run --release --locked --bin milliner -- serve --open {arguments...}").run()?)
}

/// Builds the npm package and the site. A binary that is built afterwards holds the site.
pub(crate) fn build(shell: &Shell) -> Result<()> {
    build_package(shell)?;
    Ok(cmd!(shell, "npx vite build web --logLevel warn").run()?)
}

/// Writes the built package's tarball into `folder`.
pub(crate) fn pack(shell: &Shell, folder: &Path) -> Result<()> {
    shell.create_dir(folder)?;
    Ok(cmd!(shell, "npm pack --silent --workspace {PACKAGE} --pack-destination {folder}").ignore_stdout().run()?)
}

/// Lints and tests the npm package and the playground.
pub(crate) fn test(shell: &Shell) -> Result<()> {
    build(shell)?;
    cmd!(shell, "cargo clippy --package codegen-wasm --all-features --locked -- -D warnings").run()?;
    cmd!(shell, "npx tsc").run()?;
    cmd!(shell, "npx biome ci --error-on-warnings").run()?;
    cmd!(shell, "cargo build --workspace --locked --bin milliner").run()?;
    let binary = tools::target_folder(shell).join("debug/milliner");
    Ok(cmd!(shell, "npx playwright test --config tests/web").env("MILLINER", binary).run()?)
}

/// Times the compiler in Node, and keystrokes in the playground.
pub(crate) fn benchmark(shell: &Shell) -> Result<()> {
    build(shell)?;
    Ok(cmd!(shell, "npx playwright test --config benchmarks/web").run()?)
}

fn build_package(shell: &Shell) -> Result<()> {
    install_node_packages(shell)?;
    cmd!(shell, "cargo build --locked --package codegen-wasm --features modules --target {TARGET} --profile wasm")
        .envs(wasm_compiler(shell)?.map(|path| ("RUSTC", path)))
        .run()?;
    let built = tools::target_folder(shell).join(TARGET).join("wasm");
    let modules = MODULES.map(|module| built.join(format!("{module}.wasm")));
    let (bound, schemas) = (Path::new(PACKAGE).join("wasm"), built.join("schemas.json"));
    cmd!(shell, "cargo run --locked --package codegen-wasm --features bindings --bin bindings")
        .args([&schemas, &bound])
        .args(modules)
        .run()?;
    cmd!(shell, "node {PACKAGE}/generate-types.mjs {schemas}").run()?;
    cmd!(shell, "npx tsc --project {PACKAGE}").run()?;
    Ok(shell.copy_file("LICENSE", PACKAGE)?)
}

fn install_node_packages(shell: &Shell) -> Result<()> {
    let receipt = "node_modules/.installed-lock.json";
    if shell.read_file(receipt).ok() != Some(shell.read_file("package-lock.json")?) {
        cmd!(shell, "npm ci --no-audit --no-fund")
            .run()
            .context("the playground needs Node.js 20.19 or later, with npm")?;
        shell.copy_file("package-lock.json", receipt)?;
    }
    Ok(())
}

/// A `rustc` that can build for WebAssembly, if the usual one cannot and rustup cannot teach it.
fn wasm_compiler(shell: &Shell) -> Result<Option<PathBuf>> {
    let fetched = tools::folder(shell).join("rust");
    let rustc = fetched.join("bin/rustc");
    if shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?) {
        return Ok(None);
    }
    if !rustc.exists() {
        if cmd!(shell, "rustup target add {TARGET}").run().is_ok() {
            return Ok(None);
        }
        cmd!(shell, "micromamba create --yes --quiet --prefix {fetched} --channel conda-forge rust=1.96.0 rust-std-{TARGET}=1.96.0")
            .run()
            .with_context(|| format!("Rust has no {TARGET} target, and neither rustup nor micromamba could fetch it"))?;
    }
    Ok(Some(rustc))
}
