//! What a compilation made.

use super::{KernelMemory, Signature};
use crate::diagnostic::Diagnostic;
use crate::emit::SourceMap;
use crate::emit::manifest::KernelManifest;
use crate::exec::ExitStatus;
use crate::optimize::Remark;
use crate::source::Sources;
use crate::span::Span;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashSet;
use serde::Serialize;

/// A bad kernel is left out with its diagnostic, and does not hide the others.
#[derive(Debug, Default)]
pub struct Output {
    /// The input and the bundled classes that it used: what spans point into.
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the options are at fault rather than the program: they name no kernel, or a launch that does not fit.
    pub wrong_call: bool,
    /// Empty if no kernel could be translated.
    pub code: String,
    pub source_map: SourceMap,
    /// How to launch each kernel of CUDA or OpenCL code.
    pub kernels: Vec<KernelManifest>,
    /// Every kernel of the program, chosen or not.
    pub found: Vec<Found>,
    pub remarks: Vec<Remark>,
    pub memory: Vec<KernelMemory>,
    pub passes: Vec<Pass>,
}

/// A kernel of the program.
#[derive(Clone, Debug)]
pub struct Found {
    /// `package.Class#method`.
    pub name: String,
    pub span: Span,
    /// Known once the kernel has reached the `gpu` stage.
    pub signature: Option<Signature>,
}

/// The IR text after a pass. The first is the optimiser's input.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pass {
    pub name: &'static str,
    pub code: String,
}

impl Output {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The command line's status, unless all went well.
    pub fn status(&self) -> Result<(), ExitStatus> {
        match self {
            Self { wrong_call: true, .. } => Err(ExitStatus::WRONG_CALL),
            _ if self.has_errors() => Err(ExitStatus::PROGRAM),
            _ => Ok(()),
        }
    }

    /// Two kernels that call one bad method give its diagnostic once.
    pub(super) fn report(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        let mut known: HashSet<Diagnostic> = self.diagnostics.iter().cloned().collect();
        self.diagnostics.extend(diagnostics.into_iter().filter(|diagnostic| known.insert(diagnostic.clone())));
        // What is unsupported is a warning until a kernel needs it.
        let errors: HashSet<Span> = known.iter().filter(|known| known.is_error()).map(|error| error.span).collect();
        self.diagnostics.retain(|diagnostic| diagnostic.is_error() || !errors.contains(&diagnostic.span));
    }

    /// Blames the options, unless errors in the program may be what hides a kernel.
    pub(super) fn refuse(&mut self, error: Diagnostic) {
        self.wrong_call = !self.has_errors();
        self.diagnostics.push(error);
    }

    /// What `attempt` makes of all of `items`, or else of those on which it succeeds alone.
    pub(super) fn sift<Item: Clone, Made>(
        &mut self,
        items: &[Item],
        mut attempt: impl FnMut(&[Item]) -> Result<Made, Vec<Diagnostic>>,
    ) -> Option<Made> {
        let mut errors = match attempt(items) {
            Ok(made) => return Some(made),
            Err(errors) => errors,
        };
        let mut try_on = |items: &[Item]| attempt(items).map_err(|more| errors.extend(more)).ok();
        let good: Vec<Item> =
            items.chunks(1).filter(|one| items.len() > 1 && try_on(one).is_some()).flatten().cloned().collect();
        let made = if good.is_empty() { None } else { try_on(&good) };
        self.report(errors);
        made
    }
}
