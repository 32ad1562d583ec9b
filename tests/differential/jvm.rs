//! Runs a generated program on a real JVM, over the plain-Java stand-in for HAT in `tests/oracle`.

use std::fs;
use std::process::Command;

const ORACLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/oracle/run");

/// The line that the program prints for each of `seeds`.
pub(crate) fn checksums(java: &str, seeds: &[u64]) -> Result<Vec<String>, String> {
    let run = || {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("Generated.java");
        fs::write(&file, java)?;
        Command::new(ORACLE).arg(file).args(seeds.iter().map(u64::to_string)).output()
    };
    let output = run().map_err(|error| format!("cannot run {ORACLE}: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect())
}
