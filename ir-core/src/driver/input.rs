//! From Java or stored IR to a module that holds the chosen kernels.

use super::select::{no_kernels, select};
use super::subset::with_kernels;
use super::{Found, Options, Output, Signature};
use crate::diagnostic::{Diagnostic, Severity};
use crate::front::Program;
use crate::ir::{KernelId, Module, Stage, text};
use crate::lower;
use crate::source::Sources;
use crate::span::{FileId, Span};
use crate::verify::verify;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

/// A file as JSON carries it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SourceFile {
    /// The path that messages show.
    pub name: String,
    pub text: String,
}

impl SourceFile {
    pub fn collect(files: Vec<SourceFile>) -> Sources {
        let mut sources = Sources::default();
        for file in files {
            sources.add(file.name, file.text);
        }
        sources
    }
}

/// The module is at the given stage, which is `java` or `gpu`, unless the input is IR of a later one.
pub(super) type Reader = fn(Sources, &Options, Stage) -> (Output, Option<Module>);

pub(super) fn read(sources: Sources, options: &Options, stage: Stage) -> (Output, Option<Module>) {
    if is_ir(&sources) { read_ir(sources, options, stage) } else { read_java(Program::new(sources), options, stage) }
}

pub(super) fn read_only_java(sources: Sources, options: &Options, stage: Stage) -> (Output, Option<Module>) {
    if !is_ir(&sources) {
        return read_java(Program::new(sources), options, stage);
    }
    let error =
        Diagnostic::error(Span::default(), "expected Java, not stored IR").with_help("`milliner emit` reads IR");
    (Output { sources, diagnostics: [error].into(), wrong_call: true, ..Output::default() }, None)
}

/// Whether any of the files is IR text or JSON.
pub(super) fn is_ir(sources: &Sources) -> bool {
    sources.iter().any(|(_, source)| text::is_ir(&source.text) || is_json(&source.text))
}

fn is_json(text: &str) -> bool {
    let members = text.trim_start_matches('\u{feff}').trim_start().strip_prefix('{');
    members.is_some_and(|members| members.trim_start().starts_with('"'))
}

pub(super) fn read_java(mut program: Program, options: &Options, stage: Stage) -> (Output, Option<Module>) {
    let kernels = program.kernels();
    let found = kernels.iter().map(|kernel| Found { name: kernel.name.clone(), span: kernel.span, signature: None });
    let mut output = Output { found: found.collect(), ..Output::default() };
    if options.host_code {
        program.check();
    }
    output.report(program.diagnostics());
    let module = choose(options, &mut output).and_then(|chosen| {
        let chosen: Vec<_> = chosen.into_iter().map(|index| kernels[index].clone()).collect();
        output.sift(&chosen, |kernels| program.kernel_module(kernels))
    });
    output.report(program.diagnostics());
    if let Some(module) = module.as_ref().filter(|_| options.picks_one_kernel() && !options.host_code) {
        excuse_unused_files(&mut output.diagnostics, module);
    }
    output.sources = program.into_sources();
    let module = module.and_then(|module| advance(module, lower::trusted_kernels, options, stage, &mut output));
    (output, module)
}

/// A file that `module` does not use cannot stop it from running. Its first error stays, as a warning.
pub(super) fn excuse_unused_files(diagnostics: &mut Vec<Diagnostic>, module: &Module) {
    let mut excused = HashSet::new();
    diagnostics.retain_mut(|diagnostic| {
        if !diagnostic.is_error() || diagnostic.span.line == 0 || module.source(diagnostic.span.file).is_some() {
            return true;
        }
        diagnostic.severity = Severity::Warning;
        diagnostic.notes.push("this file has errors, and is left out".into());
        excused.insert(diagnostic.span.file)
    });
}

fn read_ir(sources: Sources, options: &Options, stage: Stage) -> (Output, Option<Module>) {
    let module = match parse_ir(&sources) {
        Ok(module) => module,
        Err(error) => return (Output { sources, diagnostics: [error].into(), ..Output::default() }, None),
    };
    // From here on, spans point into Java that is not at hand.
    let mut output = Output::default();
    if let Err(error) = verify(&module) {
        output.report([error]);
        return (output, None);
    }
    let span = |function| module.functions[function].span;
    let found = module.kernels.values().map(|kernel| Found {
        name: kernel.name.clone(),
        span: span(kernel.function),
        signature: None,
    });
    output.found = found.collect();
    let Some(chosen) = choose(options, &mut output) else { return (output, None) };
    let module = with_kernels(&module, &chosen.into_iter().map(|index| KernelId(index as u32)).collect::<Vec<_>>());
    let module = advance(module, lower::kernels, options, stage, &mut output);
    (output, module)
}

fn parse_ir(sources: &Sources) -> Result<Module, Diagnostic> {
    if sources.iter().count() > 1 {
        return Err(Diagnostic::error(Span::default(), "a file of IR must be the only input"));
    }
    let file = FileId(0);
    let stored: &str = &sources[file].text;
    let parsed = if is_json(stored) { text::parse_json(stored) } else { text::parse(stored) };
    parsed.map_err(|error| {
        let start = stored.floor_char_boundary(error.offset);
        let line = stored[..start].matches('\n').count() as u32 + 1;
        Diagnostic::error(Span { file, line, start: start as u32, end: start as u32 }, error.message)
    })
}

/// The positions in `output.found` of the kernels to translate.
fn choose(options: &Options, output: &mut Output) -> Option<Vec<usize>> {
    let names: Vec<&str> = output.found.iter().map(|kernel| kernel.name.as_str()).collect();
    if names.is_empty() {
        output.report((!output.has_errors()).then(no_kernels));
        return None;
    }
    if !options.picks_one_kernel() {
        return Some((0..names.len()).collect());
    }
    select(&names, options.kernel.as_deref()).map(|index| [index].into()).map_err(|error| output.refuse(error)).ok()
}

type Lowerer = fn(&Module, &[KernelId]) -> (Module, Vec<Diagnostic>);

fn advance(mut module: Module, lower: Lowerer, options: &Options, stage: Stage, output: &mut Output) -> Option<Module> {
    if let Some(float) = options.float.filter(|&float| float != module.float) {
        if module.stage > Stage::Gpu {
            let message = format!("this IR is already optimized for `{}` floats, not `{float}`", module.float);
            output.refuse(Diagnostic::error(Span::default(), message));
            return None;
        }
        module.float = float;
    }
    if module.stage < stage {
        let (lowered, diagnostics) = lower(&module, &module.kernels.ids().collect::<Vec<_>>());
        output.report(diagnostics);
        module = lowered;
    }
    for kernel in module.kernels.values().filter(|_| module.stage > Stage::Java) {
        if let Some(found) = output.found.iter_mut().find(|found| found.name == kernel.name) {
            found.signature = Some(Signature::of(&module, kernel));
        }
    }
    (!module.kernels.is_empty()).then_some(module)
}
