//! A program's host code: choosing where it starts, and translating from there.

use super::input::{excuse_unused_files, is_ir};
use super::select::{bad_choice, ends_with_parts};
use crate::diagnostic::Diagnostic;
use crate::exec::ExitStatus;
use crate::front::{HostEntry, HostProgram, Program};
use crate::source::Sources;
use crate::span::{FileId, Span};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub struct HostCode {
    program: Program,
    named_files: usize,
    /// What the parser said, until a translation gives it out.
    parsing: Vec<Diagnostic>,
}

/// Why there is nothing to run.
#[derive(Debug)]
pub struct Refusal {
    pub diagnostics: Vec<Diagnostic>,
    pub status: ExitStatus,
}

impl HostCode {
    /// Only the first `named_files` offer entry points. The rest are the siblings that they use.
    pub fn new(sources: Sources, named_files: usize) -> Result<Self, Refusal> {
        if is_ir(&sources) {
            let error = Diagnostic::error(Span::default(), "IR has no host code: give Java, or a launch");
            return Err(Refusal { diagnostics: [error].into(), status: ExitStatus::WRONG_CALL });
        }
        let program = Program::new(sources);
        Ok(Self { parsing: program.diagnostics(), program, named_files })
    }

    pub fn sources(&self) -> &Sources {
        self.program.sources()
    }

    /// The `main` methods that `class` selects, or all. There is at least one.
    pub fn mains(&mut self, class: Option<&str>) -> Result<Vec<HostEntry>, Refusal> {
        let mains = self.program.mains();
        let mains = self.offered(mains, "found no `main` method")?;
        let Some(class) = class else { return Ok(mains) };
        let is_exact = mains.iter().any(|main| halves(main).0 == class);
        self.matching(&mains, format!("no class `{class}` has a `main` method"), &|main| {
            if is_exact { halves(main).0 == class } else { ends_with_parts(halves(main).0, class) }
        })
    }

    pub fn main(&mut self, class: Option<&str>) -> Result<HostEntry, Refusal> {
        let mut mains = self.mains(class)?;
        if mains.len() == 1 {
            return Ok(mains.remove(0));
        }
        let error = among("more than one class has a `main` method".into(), &mains);
        let error = error.with_help("the command line chooses one with --main");
        Err(Refusal { diagnostics: [error].into(), status: ExitStatus::WRONG_CALL })
    }

    /// The tests that any of `filters` selects, or all. Each filter must select some.
    pub fn tests(&mut self, filters: &[String]) -> Result<Vec<HostEntry>, Refusal> {
        let tests = self.program.tests();
        let mut tests = self.offered(tests, "found no `@HatTest` method")?;
        if filters.is_empty() {
            // A run that leaves out some tests must not pass.
            let holds_tests = |file| self.is_named(file) && self.sources()[file].text.contains("HatTest");
            return self.syntax_errors(&holds_tests).map_or(Ok(tests), Err);
        }
        for filter in filters {
            self.matching(&tests, format!("no test matches `{filter}`"), &|test| selects(filter, test))?;
        }
        tests.retain(|test| filters.iter().any(|filter| selects(filter, test)));
        Ok(tests)
    }

    /// The program, with warnings to show before it runs.
    pub fn translate(&mut self, entries: &[HostEntry]) -> Result<(HostProgram, Vec<Diagnostic>), Refusal> {
        let refusal = |diagnostics| Refusal { diagnostics, status: ExitStatus::PROGRAM };
        let program = self.program.host_module(entries).map_err(refusal)?;
        let mut warnings = core::mem::take(&mut self.parsing);
        excuse_unused_files(&mut warnings, &program.module);
        Ok((program, warnings))
    }

    fn is_named(&self, file: FileId) -> bool {
        (file.0 as usize) < self.named_files
    }

    fn offered(&self, mut entries: Vec<HostEntry>, if_none: &str) -> Result<Vec<HostEntry>, Refusal> {
        entries.retain(|entry| self.is_named(entry.span.file));
        if entries.is_empty() {
            return Err(self.not_found(Diagnostic::error(Span::default(), if_none), ExitStatus::PROGRAM));
        }
        Ok(entries)
    }

    fn matching(
        &self,
        all: &[HostEntry],
        if_none: String,
        is_wanted: &dyn Fn(&HostEntry) -> bool,
    ) -> Result<Vec<HostEntry>, Refusal> {
        let wanted: Vec<HostEntry> = all.iter().filter(|entry| is_wanted(entry)).cloned().collect();
        if wanted.is_empty() { Err(self.not_found(among(if_none, all), ExitStatus::WRONG_CALL)) } else { Ok(wanted) }
    }

    /// A file that does not parse may be what hides an entry point.
    fn not_found(&self, error: Diagnostic, status: ExitStatus) -> Refusal {
        let mut refusal = self.syntax_errors(&|_| true).unwrap_or(Refusal { diagnostics: Vec::new(), status });
        refusal.diagnostics.push(error);
        refusal
    }

    fn syntax_errors(&self, matters: &dyn Fn(FileId) -> bool) -> Option<Refusal> {
        let errors = self.parsing.iter().filter(|found| found.is_error() && matters(found.span.file));
        let diagnostics: Vec<Diagnostic> = errors.cloned().collect();
        (!diagnostics.is_empty()).then_some(Refusal { diagnostics, status: ExitStatus::PROGRAM })
    }
}

fn among(message: String, candidates: &[HostEntry]) -> Diagnostic {
    bad_choice(message, &mut candidates.iter().map(|entry| entry.name.as_str()))
}

/// The class and the method.
fn halves(entry: &HostEntry) -> (&str, &str) {
    entry.name.split_once('#').unwrap_or((&entry.name, ""))
}

/// `filter` is `Class#method`, or either half alone.
fn selects(filter: &str, test: &HostEntry) -> bool {
    ends_with_parts(&test.name, filter) || ends_with_parts(halves(test).0, filter)
}
