//! A program's host code: choosing where it starts, and translating from there.

use super::arguments::Source;
use super::{Exit, Outcome, terminal};
use ir_core::diagnostic::Diagnostic;
use ir_core::driver;
use ir_core::front::{HostEntry, HostProgram, Program};
use ir_core::source::Sources;
use ir_core::span::Span;

pub(super) struct Host {
    program: Program,
    /// The files that the paths named come first. Their siblings' entry points are not on offer.
    named_files: usize,
}

impl Host {
    pub(super) fn read(source: &Source) -> Outcome<Self> {
        let input = source.read()?;
        if driver::is_ir(&input.sources) {
            return Err(terminal::error(Exit::WRONG_CALL, "IR has no host code: give Java, or the flags of `launch`"));
        }
        let program = Program::new(input.sources);
        // A file that does not parse could hide an entry point.
        let diagnostics = program.diagnostics();
        terminal::show(&diagnostics, program.sources());
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Exit::PROGRAM);
        }
        Ok(Self { program, named_files: input.named })
    }

    pub(super) fn sources(&self) -> &Sources {
        self.program.sources()
    }

    /// The `main` methods that `class` selects, or all. There is at least one.
    pub(super) fn mains(&mut self, class: Option<&str>) -> Outcome<Vec<HostEntry>> {
        let mains = self.program.mains();
        let mains = self.offered(mains, "found no `main` method")?;
        match class {
            Some(class) if mains.iter().any(|main| class_of(main) == class) => {
                Ok(mains.into_iter().filter(|main| class_of(main) == class).collect())
            }
            Some(class) => self.matching(&mains, &format!("no class `{class}` has a `main` method"), |main| {
                ends_with_parts(class_of(main), class)
            }),
            None => Ok(mains),
        }
    }

    pub(super) fn main(&mut self, class: Option<&str>) -> Outcome<HostEntry> {
        let mut mains = self.mains(class)?;
        match mains.len() {
            1 => Ok(mains.remove(0)),
            _ => Err(self.refuse("more than one class has a `main` method: choose one with --main", &mains)),
        }
    }

    /// The tests that any of `filters` selects, or all. Each filter must select some.
    pub(super) fn tests(&mut self, filters: &[String]) -> Outcome<Vec<HostEntry>> {
        let tests = self.program.tests();
        let mut tests = self.offered(tests, "found no `@HatTest` method")?;
        for filter in filters {
            self.matching(&tests, &format!("no test matches `{filter}`"), |test| selects(filter, &test.name))?;
        }
        tests.retain(|test| filters.is_empty() || filters.iter().any(|filter| selects(filter, &test.name)));
        Ok(tests)
    }

    pub(super) fn translate(&mut self, entries: &[HostEntry]) -> Outcome<HostProgram> {
        self.program.host_module(entries).map_err(|errors| {
            terminal::show(&errors, self.sources());
            Exit::PROGRAM
        })
    }

    fn offered(&self, mut entries: Vec<HostEntry>, if_none: &str) -> Outcome<Vec<HostEntry>> {
        entries.retain(|entry| (entry.span.file.0 as usize) < self.named_files);
        if entries.is_empty() { Err(terminal::error(Exit::PROGRAM, if_none)) } else { Ok(entries) }
    }

    fn matching(
        &self,
        all: &[HostEntry],
        if_none: &str,
        is_wanted: impl Fn(&HostEntry) -> bool,
    ) -> Outcome<Vec<HostEntry>> {
        let wanted: Vec<HostEntry> = all.iter().filter(|entry| is_wanted(entry)).cloned().collect();
        if wanted.is_empty() { Err(self.refuse(if_none, all)) } else { Ok(wanted) }
    }

    fn refuse(&self, message: &str, candidates: &[HostEntry]) -> Exit {
        let error = Diagnostic::error(Span::default(), message);
        let error = candidates.iter().fold(error, |error, entry| error.with_note(format!("candidate: {}", entry.name)));
        terminal::show([&error], self.sources());
        Exit::WRONG_CALL
    }
}

fn class_of(entry: &HostEntry) -> &str {
    entry.name.split('#').next().unwrap_or_default()
}

/// Whether `Class#method`, or either half alone, selects the test `name`.
fn selects(filter: &str, name: &str) -> bool {
    let (class, method) = name.split_once('#').unwrap_or((name, ""));
    match filter.split_once('#') {
        Some((wanted_class, wanted)) => {
            wanted == method && (wanted_class.is_empty() || ends_with_parts(class, wanted_class))
        }
        None => filter == method || ends_with_parts(class, filter),
    }
}

fn ends_with_parts(class: &str, end: &str) -> bool {
    let dotted = |name: &str| format!(".{}", name.replace('$', "."));
    dotted(class).ends_with(&dotted(end))
}
