//! What the tests share: the repository's files, the `milliner` command, and the devices of this machine.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, io};

pub(crate) const MILLINER: &str = env!("CARGO_BIN_EXE_milliner-under-test");

/// A path under the repository's root.
pub(crate) fn repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// The command, set to run in the repository's root and to leave the user's cache alone.
pub(crate) fn milliner(arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(MILLINER);
    isolate(&mut command).args(arguments);
    command
}

pub(crate) fn isolate(command: &mut Command) -> &mut Command {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernel-cache");
    command.current_dir(repository("")).env("MILLINER_CACHE", cache).env_remove("HAT").env_remove("CLICOLOR_FORCE")
}

/// What a command did.
#[derive(Debug)]
pub(crate) struct Finished {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub(crate) fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Finished { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// The standard output of a command that must succeed.
#[track_caller]
pub(crate) fn succeed(command: &mut Command) -> String {
    let Finished { status, stdout, stderr } = finish(command);
    assert_eq!(status, Some(0), "{command:?}\n{stdout}{stderr}");
    stdout
}

/// The values of `--device` to test: those that `DEVICES` lists, or else every device present.
pub(crate) fn devices() -> &'static [String] {
    static DEVICES: LazyLock<Vec<String>> = LazyLock::new(|| match env::var("DEVICES") {
        Ok(list) => list.split(',').map(String::from).collect(),
        Err(_) => present_devices(),
    });
    &DEVICES
}

fn present_devices() -> Vec<String> {
    let listing: serde_json::Value = serde_json::from_str(&succeed(&mut milliner(["devices", "--json"]))).unwrap();
    let text = |entry: &serde_json::Value, key: &str| entry[key].as_str().unwrap().to_owned();
    for missing in listing["missing"].as_array().unwrap() {
        skipped(&format!("the tests on {}: {}", text(missing, "backend"), text(missing, "reason")));
    }
    listing["devices"].as_array().unwrap().iter().map(|device| text(device, "id")).collect()
}

/// Says what this machine cannot test. It writes past the test runner's capture, so that it is always seen.
pub(crate) fn skipped(what: &str) {
    io::stderr().write_all(format!("SKIPPED {what}\n").as_bytes()).unwrap();
}
