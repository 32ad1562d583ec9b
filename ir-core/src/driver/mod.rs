//! The whole path as one call. The command line and the npm package both go through it, so they agree byte for byte.

mod buffer;
mod complete;
mod input;
mod launch;
mod memory;
mod options;
mod output;
mod pipeline;
pub mod run;
mod select;
mod signature;

pub use buffer::{Array, Buffer};
pub use complete::{Completion, CompletionKind, complete};
pub use input::{SourceFile, is_ir};
pub use launch::{Bound, BoundLaunch, Input, Launch};
pub use memory::{Allocation, KernelMemory, PlacedMember};
pub use options::{Options, Target};
pub use output::{Found, Output, Pass};
pub use run::Verdict;
pub use select::select;
pub use signature::{Signature, SignatureParameter};

use crate::front::Program;
use crate::ir::{Module, Stage};
use crate::source::Sources;

/// Compiles Java files, or one file of IR text or JSON.
pub fn compile(sources: Sources, options: &Options) -> Output {
    compile_with(input::read, sources, options)
}

/// [`compile`] for Java alone. A build that calls only this one leaves out the readers of stored IR, which are large.
pub fn compile_java(sources: Sources, options: &Options) -> Output {
    compile_with(input::read_only_java, sources, options)
}

fn compile_with(read: input::Reader, sources: Sources, options: &Options) -> Output {
    let stage = match options.last_stage() {
        Ok(stage) => stage,
        Err(error) => return Output { sources, diagnostics: [error].into(), wrong_call: true, ..Output::default() },
    };
    let (mut output, module) = read(sources, options, stage.min(Stage::Gpu));
    if let Some(module) = module {
        pipeline::finish(module, options, stage, &mut output);
    }
    output
}

/// Reports what is wrong with host code and kernels, and lists the kernels. It makes no code.
pub fn check(sources: Sources, options: &Options) -> Output {
    if input::is_ir(&sources) {
        return load(sources, options).0;
    }
    let mut program = Program::new(sources);
    let has_work = !(program.kernels().is_empty() && program.mains().is_empty() && program.tests().is_empty());
    let (mut output, _) = input::read_java(program, &Options { host_code: true, ..options.clone() }, Stage::Gpu);
    if has_work {
        output.diagnostics.retain(|diagnostic| *diagnostic != select::no_kernels());
    }
    output
}

/// The chosen kernels at the `gpu` stage, or at the later stage of IR input: what a dispatch takes. With a launch,
/// there is exactly one.
pub fn load(sources: Sources, options: &Options) -> (Output, Option<Module>) {
    input::read(sources, options, Stage::Gpu)
}
