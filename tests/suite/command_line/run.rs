//! `milliner run`, and what all commands share.

use super::{Folder, program, squares};
use crate::harness::{devices, finish};
use std::io::Read;
use std::process::Stdio;

#[test]
fn standard_output_has_only_the_programs_output() {
    let folder = Folder::new().with("A.java", squares("A"));
    folder.run("run A.java").prints("49\n").says(["running on"]);
    for device in devices() {
        let command = format!("run A.java --device {device}");
        assert_eq!(folder.run(&command).prints("49\n").stderr, "");
        finish(folder.command(&command).env("HAT", "INFO,SHOW_CODE")).prints("49\n").says([device, "square"]);
        folder.run(&format!("{command} --show-code --profile")).prints("49\n").says([
            "square",
            "translate",
            "A#kernel",
        ]);
    }
}

#[test]
fn arguments_and_the_exit_status_pass_through() {
    let java = "void main(String[] args) { System.out.print(args[0] + args[1]); System.exit(7); }";
    let ran = Folder::new().with("A.java", java).run("run A.java -- --device -x");
    assert_eq!(ran.exits(7).stdout, "--device-x");
}

#[test]
fn the_options_of_hats_examples_are_read_and_printed() {
    let main = "void main(String[] args) { new hat.examples.common.ParseArgs(args).parseWithDefaults(64, 10).printOptions(); }";
    let ran = Folder::new().with("A.java", main).run("run A.java -- --size=8 --check");
    let printed = ran.exits(0).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(printed, "Options: Size : 8 Iterations : 10 Verbose : false Skip Sequential: false Check Result : true");
}

#[test]
fn a_kernel_reads_a_final_primitive_that_only_the_host_can_compute() {
    // Nothing but the dispatch initialises `Fill`.
    let java = r#"
        static class Fill {
            static final float GAIN = Float.parseFloat("1.5");
            static final byte BIAS = Byte.parseByte("-3");
            @Reflect static void fill(F32Array values) { values.array(GIX(), GAIN * GIX() + BIAS + SIZE); }
        }
        static final int SIZE = Integer.getInteger("size", 3);
        void main() {
            var accelerator = new Accelerator(MethodHandles.lookup());
            var values = F32Array.create(accelerator, SIZE);
            accelerator.compute(context -> context.dispatchKernel(NDRange.of1D(SIZE), () -> Fill.fill(values)));
            IO.print(Arrays.toString(values.arrayView()));
        }"#;
    let folder = Folder::new().with("A.java", java);
    assert_eq!(folder.run("run --device cpu A.java").exits(0).stdout, "[0.0, 1.5, 3.0]");
    assert!(folder.run("emit A.java").exits(1).stderr.contains("`run` and `test` take it from the host"));
}

#[test]
fn an_uncaught_exception_is_the_programs_fault() {
    let java = "void main() {\n  throw new IllegalStateException(\"no\");\n}";
    Folder::new().with("A.java", java).run("run A.java").fails(1).says(["IllegalStateException: no", "A.java:2:"]);
}

#[test]
fn a_wrong_call_has_status_2() {
    let folder = Folder::new().with("A.java", squares("A"));
    for flags in ["--device tpu", "--device cuda:x", "--float sloppy", "--sanitize --device opencl", "--frobnicate"] {
        folder.run(&format!("run A.java {flags}")).fails(2).says(["error"]);
    }
}

#[test]
fn the_sanitizer_finds_a_race() {
    let folder = Folder::new().with("A.java", program("A", "NDRange.of1D(8)", "values.array(0, GIX());"));
    folder.run("run A.java --sanitize").fails(1).says(["data race", "A.java:2:"]);
}

#[test]
fn colour_is_for_terminals() {
    let folder = Folder::new().with("A.java", "class A {");
    let is_coloured = |variables: &[&str]| {
        let mut command = folder.command("check A.java");
        finish(command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")))).stderr.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new().with("A.java", "void main() { while (true) System.out.println(1); }");
    let mut child = folder.command("run A.java").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}

#[test]
fn help_has_examples_and_shells_have_completions() {
    for command in ["", "emit", "check", "run", "test", "launch", "bench"] {
        assert!(Folder::new().run(&format!("{command} --help")).exits(0).stdout.contains("Examples:"), "{command}");
    }
    for shell in ["bash", "zsh", "fish"] {
        assert!(Folder::new().run(&format!("completions {shell}")).exits(0).stdout.contains("show-code"), "{shell}");
    }
}

#[test]
fn output_arrives_while_the_program_goes_on_and_in_order_with_errors() {
    let java = "void main() { IO.print(1); System.err.print(2); IO.print(3); while (true) {} }";
    let folder = Folder::new().with("A.java", java);
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut child = folder.command("run A.java").stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let mut printed = [0; 3];
    let read = reader.read_exact(&mut printed);
    child.kill().and_then(|()| child.wait()).and(read).unwrap();
    assert_eq!(&printed, b"123");
}
