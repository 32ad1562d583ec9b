//! The `milliner` command, as a user and a script meet it.

mod bench;
mod devices;
mod emit;
mod input;
mod launch;
mod manual;
mod run;
mod test;
mod traffic;

use crate::harness::{Finished, finish, milliner};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const IMPORTS: &str = "import hat.*; import hat.buffer.*; import hat.backend.Backend; import jdk.incubator.code.Reflect; \
    import java.lang.invoke.MethodHandles; import static hat.KernelContext.*;";

/// An empty folder to write files and run commands in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn command(&self, line: &str) -> Command {
        let mut command = milliner(line.split_whitespace());
        command.current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Finished {
        finish(&mut self.command(line))
    }
}

/// A class whose `main` runs `kernel`, which is on line 2, over `range` with `values` = 0, 1, .. 7, and prints the last.
fn program(class: &str, range: &str, kernel: &str) -> String {
    format!(
        "{IMPORTS} public class {class} {{
            @Reflect static void kernel(S32Array values) {{ {kernel} }}
            @Reflect static void compute(ComputeContext cc, S32Array values) {{
                cc.dispatchKernel({range}, () -> kernel(values));
            }}
            public static void main(String[] args) {{
                var accelerator = new Accelerator(MethodHandles.lookup(), Backend.FIRST);
                var values = S32Array.createFrom(accelerator, new int[] {{0, 1, 2, 3, 4, 5, 6, 7}});
                accelerator.compute((@Reflect Accelerator.Compute) cc -> compute(cc, values));
                System.out.println(values.array(7));
            }}
        }}"
    )
}

/// A program that prints 49.
fn squares(class: &str) -> String {
    program(class, "NDRange.of1D(8)", "int square = values.array(GIX()) * GIX(); values.array(GIX(), square);")
}

impl Finished {
    #[track_caller]
    fn prints(self, expected: &str) -> Self {
        assert_eq!((self.status, self.stdout.as_str()), (Some(0), expected), "{}", self.stderr);
        self
    }

    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Exits with `status`, and prints no result.
    #[track_caller]
    fn fails(self, status: i32) -> Self {
        assert_eq!((self.status, self.stdout.as_str()), (Some(status), ""), "{}", self.stderr);
        self
    }

    /// Has each of `parts` on standard error.
    #[track_caller]
    fn says<const N: usize>(self, parts: [&str; N]) -> Self {
        for part in parts {
            assert!(self.stderr.contains(part), "no `{part}` in:\n{}", self.stderr);
        }
        self
    }

    #[track_caller]
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
