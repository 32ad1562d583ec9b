//! Prints one kernel as general OpenCL, and then as CUDA for one launch.

use ir_core::driver::{self, Input, Launch, Options, Target};
use ir_core::source::Sources;
use std::process::ExitCode;

const JAVA: &str = "
    import hat.buffer.F32Array;
    import jdk.incubator.code.Reflect;
    import static hat.KernelContext.GIX;

    class Scale {
        @Reflect
        static void scale(F32Array values, float factor) {
            values.array(GIX(), factor * values.array(GIX()));
        }
    }";

fn main() -> ExitCode {
    let general = Options { target: Target::OpenCl, ..Options::default() };
    let arguments = vec![("values".into(), Input::Text("zeros:4096".into()))];
    let launch = Launch { global: vec![4096], arguments, ..Launch::default() };
    for options in [general, Options { launch: Some(launch), ..Options::default() }] {
        let mut sources = Sources::default();
        sources.add("Scale.java", JAVA);
        let output = driver::compile(sources, &options);
        for diagnostic in &output.diagnostics {
            eprintln!("{}", diagnostic.render(&output.sources));
        }
        if output.has_errors() {
            return ExitCode::FAILURE;
        }
        println!("{}", output.code);
    }
    ExitCode::SUCCESS
}
