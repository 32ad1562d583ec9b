//! Exceptions and failures on their way out, and the calls that they pass.

use super::Machine;
use super::classes::superclasses;
use crate::exec::code::SiteId;
use crate::exec::{Failure, Frame, Uncaught};
use crate::ir::Hook;
use crate::limits::MAX_TRACE_DEPTH;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The value of a call or a service, or 0 if it has none.
pub type Outcome = Result<u64, Unwinding>;

/// Calls are ending early. The machine knows why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unwinding;

pub(super) enum Pending {
    Exception(u64),
    /// Nothing catches this.
    Failure(Failure, Trace),
}

/// One site for each call that has been left, the innermost first.
pub(super) type Trace = Vec<SiteId>;

impl Machine<'_> {
    /// An exception that is thrown again keeps the place where it began.
    pub fn throw(&mut self, exception: u64, site: SiteId) {
        self.traces.entry(exception).or_insert_with(|| [site].into());
        self.pending = Some(Pending::Exception(exception));
    }

    /// Notes that the call or service at `site` has ended early.
    pub fn passed(&mut self, site: SiteId) {
        let trace = match &mut self.pending {
            Some(Pending::Exception(exception)) => self.traces.entry(*exception).or_default(),
            Some(Pending::Failure(_, trace)) => trace,
            None => return,
        };
        if trace.len() < MAX_TRACE_DEPTH {
            trace.push(site);
        }
    }

    /// Stops the unwinding, if an exception is the cause.
    pub fn catch(&mut self) -> Option<u64> {
        let Some(Pending::Exception(exception)) = self.pending else { return None };
        self.pending = None;
        Some(exception)
    }

    pub fn fail(&mut self, failure: Failure) -> Unwinding {
        self.pending = Some(Pending::Failure(failure, Trace::new()));
        Unwinding
    }

    pub fn refuse(&mut self, message: String) -> Unwinding {
        self.fail(Failure::refused(message))
    }

    pub fn unreachable(&mut self) -> Unwinding {
        self.refuse("reached code that cannot be reached".into())
    }

    pub fn out_of_memory(&mut self) -> Unwinding {
        self.refuse(format!("out of memory: objects and arrays may take {} MiB", self.program.heap.capacity() >> 20))
    }

    /// Why the outermost call has ended early.
    pub(super) fn failure(&mut self) -> Failure {
        match self.pending.take() {
            Some(Pending::Exception(exception)) => self.uncaught(exception),
            Some(Pending::Failure(Failure::Refused(diagnostic), trace)) => {
                Frame::locate(&self.frames(&trace), *diagnostic).into()
            }
            Some(Pending::Failure(failure, _)) => failure,
            None => Failure::refused("the run ended for no reason".into()),
        }
    }

    fn uncaught(&mut self, exception: u64) -> Failure {
        let module = self.program.module.clone();
        let lineage = superclasses(&module, self.program.heap.class_of(exception));
        let classes: Vec<String> = lineage.map(|class| module.classes[class].name.clone()).collect();
        let trace = self.frames(self.traces.get(&exception).map_or(&[], |trace| trace));
        let description = match self.call_hook(Hook::Describe, &[exception]) {
            Ok(text) if text != 0 => self.text(text),
            _ => classes.first().cloned().unwrap_or_default(),
        };
        self.pending = None;
        Failure::Uncaught(Box::new(Uncaught { classes, description, trace }))
    }

    fn frames(&self, trace: &[SiteId]) -> Vec<Frame> {
        self.program.sites.trace(&self.program.module, trace)
    }

    /// The lines of `printStackTrace`, for the user's own methods.
    pub(super) fn stack_trace(&self, exception: u64) -> String {
        let module = &self.program.module;
        let places = self.program.sites.places(module, self.traces.get(&exception).map_or(&[], |trace| trace));
        let lines = places.filter_map(|(function, loc)| {
            let source = module.source(loc.span.file).filter(|source| !source.is_library && loc.span.line > 0)?;
            let (function, file) = (&module.functions[function], source.name.rsplit(['/', '\\']).next()?);
            Some(format!("\tat {}.{}({file}:{})\n", function.owner, function.name, loc.span.line))
        });
        lines.collect()
    }
}
