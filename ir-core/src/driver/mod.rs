//! The whole path as one call. The command line and the npm package both go through it, so they agree byte for byte.

mod complete;
mod host_code;
mod input;
mod launch;
mod memory;
mod options;
mod output;
mod pipeline;
pub mod run;
mod select;
mod subset;
mod verdict;

pub use complete::{Completion, CompletionKind, complete};
pub use host_code::{HostCode, Refusal};
pub use input::SourceFile;
pub use launch::{Array, Bound, BoundLaunch, Buffer, Data, Input, Launch, Signature, SignatureParameter};
pub use memory::{Allocation, KernelMemory, PlacedMember};
pub use options::{Options, Target};
pub use output::{Found, Output, Pass};
pub use select::select;
pub use verdict::{TestResult, Verdict};

use crate::diagnostic::Diagnostic;
use crate::exec;
use crate::front::Program;
use crate::ir::{KernelId, Module, Stage};
use crate::source::Sources;
use crate::span::Span;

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

/// A kernel with its arguments, ready to run.
#[derive(Debug)]
pub struct Prepared {
    pub launch: exec::Launch,
    /// The same arguments, by name.
    pub bound: BoundLaunch,
}

/// The kernel that `options` pick, with the buffers of their launch made and filled.
pub fn prepare(sources: Sources, options: &Options) -> (Output, Option<Prepared>) {
    prepare_with(input::read, sources, options)
}

fn prepare_with(read: input::Reader, sources: Sources, options: &Options) -> (Output, Option<Prepared>) {
    let request = options.launch.clone().unwrap_or_default();
    let (mut output, module) = read(sources, &Options { launch: Some(request.clone()), ..options.clone() }, Stage::Gpu);
    let prepared = module.filter(|_| !output.has_errors()).and_then(|module| {
        let bound = request.bind(&module, KernelId(0)).map_err(|error| output.refuse(error)).ok()?;
        bound.runnable().map_err(|cause| output.refuse(Diagnostic::error(Span::default(), cause))).ok()?;
        let launch = bound.allocate(module, KernelId(0)).map_err(|error| output.report([error])).ok()?;
        Some(Prepared { launch, bound })
    });
    (output, prepared)
}
