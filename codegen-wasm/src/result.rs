//! The result of `compile`: the driver's output, with each span as a [`Location`].

use super::positions::{Location, Locator, Offsets};
use ir_core::diagnostic::{self, Severity};
use ir_core::driver::{KernelMemory, Output, Pass, Signature};
use ir_core::emit::manifest::KernelManifest;
use ir_core::source::Sources;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CompileResult {
    /// Empty if no kernel could be translated. A bad kernel is left out, and does not hide the others.
    code: String,
    diagnostics: Vec<Diagnostic>,
    /// In the order of the code. A line of code has an entry for each Java line that it came from.
    source_map: Vec<Mapping>,
    /// How to launch each kernel of CUDA or OpenCL code.
    kernels: Vec<KernelManifest>,
    /// Every kernel of the program, chosen or not.
    found: Vec<Kernel>,
    remarks: Vec<Remark>,
    memory: Vec<KernelMemory>,
    /// Empty unless asked for.
    passes: Vec<Pass>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
struct Diagnostic {
    severity: Severity,
    message: String,
    location: Option<Location>,
    /// Other places that explain it.
    labels: Vec<Label>,
    notes: Vec<String>,
    help: Option<String>,
    /// As the command line prints it.
    rendered: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
struct Label {
    message: String,
    location: Option<Location>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
struct Mapping {
    /// The line of the code, from 1.
    line: u32,
    /// That line's range in the code, without its indentation.
    start: u32,
    end: u32,
    source: Location,
}

#[derive(Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
struct Kernel {
    /// `package.Class#method`.
    name: String,
    location: Option<Location>,
    /// Known once the kernel has reached the `gpu` stage.
    signature: Option<Signature>,
}

/// What a pass did, or why it declined.
#[derive(Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
struct Remark {
    pass: String,
    applied: bool,
    message: String,
    location: Option<Location>,
}

impl From<Output> for CompileResult {
    fn from(output: Output) -> Self {
        let Output { sources, diagnostics, code, source_map, kernels, found, remarks, memory, passes, .. } = output;
        let (locator, offsets) = (Locator::new(&sources), Offsets::new(&code));
        let source_map = source_map.mappings.iter().filter_map(|mapping| {
            let (start, end) = (offsets.units(mapping.start), offsets.units(mapping.end));
            Some(Mapping { line: mapping.line, start, end, source: locator.locate(mapping.source)? })
        });
        let found = found.into_iter().map(|kernel| Kernel {
            name: kernel.name,
            location: locator.locate(kernel.span),
            signature: kernel.signature,
        });
        let remarks = remarks.into_iter().map(|remark| Remark {
            pass: remark.pass.into(),
            applied: remark.applied,
            message: remark.message,
            location: locator.locate(remark.span),
        });
        Self {
            diagnostics: diagnostics.into_iter().map(|found| Diagnostic::new(found, &sources, &locator)).collect(),
            source_map: source_map.collect(),
            found: found.collect(),
            remarks: remarks.collect(),
            code,
            kernels,
            memory,
            passes,
        }
    }
}

impl Diagnostic {
    fn new(diagnostic: diagnostic::Diagnostic, sources: &Sources, locator: &Locator) -> Self {
        let rendered = diagnostic.render(sources);
        let diagnostic::Diagnostic { severity, message, span, labels, notes, help } = diagnostic;
        let labels =
            labels.into_iter().map(|label| Label { message: label.message, location: locator.locate(label.span) });
        Self { severity, message, location: locator.locate(span), labels: labels.collect(), notes, help, rendered }
    }
}
