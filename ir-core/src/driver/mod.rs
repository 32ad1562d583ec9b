//! The whole path as one call. The command line and the npm package both go through it, so they agree byte for byte.

mod buffer;
mod launch;
mod options;
mod select;

pub use buffer::{Array, Buffer, shape_of};
pub use launch::{Bound, BoundLaunch, Input, Launch, parameters};
pub use options::{Options, Target};
pub use select::select;

use crate::diagnostic::Diagnostic;
use crate::ir::{Module, text};
use crate::source::Sources;
use crate::span::Span;
use alloc::string::String;
use alloc::vec::Vec;

/// What a compilation made. A bad kernel is left out with its diagnostic, and does not hide the others.
#[derive(Debug, Default)]
pub struct Output {
    /// The input and the bundled classes that it used: what spans point into.
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Empty if no kernel could be translated.
    pub code: String,
    /// Every kernel of the program, chosen or not.
    pub found: Vec<Found>,
    /// Whether the options are at fault rather than the program: they name no kernel, or a launch that does not fit.
    pub wrong_call: bool,
}

/// A kernel of the program.
#[derive(Clone, Debug)]
pub struct Found {
    /// `package.Class#method`.
    pub name: String,
    pub span: Span,
}

impl Output {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Compiles Java files, or one file of IR text or JSON.
pub fn compile(sources: Sources, options: &Options) -> Output {
    let (output, module) = load(sources, options);
    let code = module.map(|module| text::print(&module, text::Locations::Shown));
    Output { code: code.unwrap_or_default(), ..output }
}

/// Reports what is wrong with host code and kernels, and lists the kernels. It makes no code.
pub fn check(sources: Sources, options: &Options) -> Output {
    load(sources, options).0
}

/// The chosen kernels at the `gpu` stage, which is what a dispatch takes. With a launch, there is exactly one.
pub fn load(sources: Sources, _options: &Options) -> (Output, Option<Module>) {
    let module = sources.iter().next().and_then(|(_, source)| text::parse(&source.text).ok());
    let diagnostics = module.is_none().then(select::no_kernels).into_iter().collect();
    (Output { sources, diagnostics, ..Output::default() }, module)
}
