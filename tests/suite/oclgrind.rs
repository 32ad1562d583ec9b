//! Oclgrind simulates an OpenCL GPU, so code that is mapped for one runs here too, watched for races and stray accesses.

use crate::harness::{MILLINER, finish, isolate, skipped};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use tempfile::NamedTempFile;

/// Where Debian puts the library that stands in for OpenCL.
const RUNTIME: &str = "/usr/lib/oclgrind/liboclgrind-rt.so";

pub(crate) struct Oclgrind {
    log: NamedTempFile,
}

impl Oclgrind {
    pub(crate) fn find() -> Option<Self> {
        static IS_INSTALLED: LazyLock<bool> = LazyLock::new(|| {
            let is_installed = Path::new(RUNTIME).exists();
            if !is_installed {
                skipped("the tests under Oclgrind: it is not installed");
            }
            is_installed
        });
        IS_INSTALLED.then(|| Self { log: NamedTempFile::new().unwrap() })
    }

    /// Its one OpenCL device is the simulator, which cannot run all that LLVM's optimiser makes.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new("oclgrind");
        isolate(&mut command).env("OPENCL_DYLIB_PATH", RUNTIME);
        command.args(["--data-races", "--build-options", "-cl-opt-disable", "--log"]).arg(self.log.path()).arg(program);
        command
    }

    /// Oclgrind's exit status does not show them.
    pub(crate) fn findings(&self) -> Option<String> {
        Some(fs::read_to_string(self.log.path()).unwrap()).filter(|log| !log.is_empty())
    }
}

#[test]
fn a_race_is_found() {
    let Some(simulator) = Oclgrind::find() else { return };
    let mut kernel = tempfile::Builder::new().suffix(".java").tempfile().unwrap();
    kernel.write_all(b"@Reflect static void race(S32Array data) { data.array(0, GIX()); }").unwrap();
    let mut command = simulator.command(MILLINER);
    command.args(["launch", "-O0", "--device", "opencl", "--global", "8", "--arg", "data=zeros:8"]).arg(kernel.path());
    let finished = finish(&mut command);
    assert!(simulator.findings().is_some_and(|log| log.contains("data race")), "{finished:?}");
}
