//! The ways in which a run ends early, and how each reads.

use super::DeviceError;
use crate::diagnostic::Diagnostic;
use crate::ir::{FuncId, Loc, Module, Space};
use crate::span::Span;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// `System.exit`, with any status.
    Exit(i32),
    Uncaught(Box<Uncaught>),
    Fault(Box<Fault>),
    /// The program reached something unsupported, or passed a limit.
    Refused(Box<Diagnostic>),
    Device(DeviceError),
    /// The platform takes no more output.
    OutputClosed,
}

/// The status of a command or a run that ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExitStatus(pub i32);

impl ExitStatus {
    /// Nothing reads the output any more.
    pub const OUTPUT_CLOSED: Self = Self(0);
    pub const PROGRAM: Self = Self(1);
    pub const WRONG_CALL: Self = Self(2);
    pub const DEVICE: Self = Self(3);
}

/// An exception that nothing caught.
#[derive(Clone, Debug, PartialEq)]
pub struct Uncaught {
    /// The binary names of its class and of that class's superclasses.
    pub classes: Vec<String>,
    /// Its `toString`, then a line for each cause.
    pub description: String,
    pub trace: Vec<Frame>,
}

/// What one work-item did wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// `package.Class#method`.
    pub kernel: String,
    pub kind: FaultKind,
    /// The work-item's global ids.
    pub item: [u32; 3],
    pub trace: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FaultKind {
    Index {
        index: i64,
        length: i64,
    },
    DivisionByZero,
    NullReference,
    /// Only part of a group reached a barrier.
    DivergentBarrier,
    /// Found by the sanitizer: nothing orders this access and `other`, and one of them writes.
    Race {
        space: Space,
        writes: bool,
        other_writes: bool,
        other_item: [u32; 3],
        other: Span,
    },
    /// Found by the sanitizer.
    Unwritten {
        space: Space,
    },
    /// Found by the interpreter: an access that no check guards left its memory.
    Stray,
    /// Found by the interpreter: something that the compiler claimed to have proved is false.
    BrokenPromise(&'static str),
    /// The interpreter was given a limit on steps, and reached it.
    OutOfFuel,
}

/// A place in a method. A trace lists them from the innermost call outwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub method: String,
    pub span: Span,
    pub is_library: bool,
}

/// The calls that a diagnostic marks. A runaway recursion has thousands.
const SHOWN_CALLS: usize = 8;

impl Frame {
    /// The frames of `loc` in `function`: one, and one more for each inlined call.
    pub fn trace(module: &Module, function: FuncId, loc: Loc) -> Vec<Frame> {
        let calls = || module.call_chain(loc);
        let methods = calls().map(|call| &call.callee).chain([&module.functions[function].name]);
        let spans = [loc.span].into_iter().chain(calls().map(|call| call.at.span));
        let is_library = |span: Span| module.source(span.file).is_some_and(|source| source.is_library);
        let frame =
            |(method, span): (&String, Span)| Frame { method: method.clone(), span, is_library: is_library(span) };
        methods.zip(spans).map(frame).collect()
    }

    /// Points `diagnostic` at the innermost of the user's lines, and marks the calls that led there.
    pub(super) fn locate(trace: &[Frame], mut diagnostic: Diagnostic) -> Diagnostic {
        let mut frames = trace.iter().filter(|frame| !frame.is_library && frame.span.line > 0);
        let Some(mut callee) = frames.next() else { return diagnostic };
        if diagnostic.span.line == 0 {
            diagnostic.span = callee.span;
        } else if diagnostic.span != callee.span {
            diagnostic = diagnostic.with_label(callee.span, "reached from here");
        }
        let mut shown = 0;
        for caller in frames {
            // What surrounds a lambda adds nothing to the line in it.
            let (outer, inner) = (caller.span, callee.span);
            if outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end {
                continue;
            }
            let is_marked = diagnostic.labels.iter().any(|label| label.span == caller.span);
            if shown < SHOWN_CALLS && caller.span != diagnostic.span && !is_marked {
                diagnostic = diagnostic.with_label(caller.span, format!("`{}` is called from here", callee.method));
                shown += 1;
            }
            callee = caller;
        }
        diagnostic
    }
}

impl Failure {
    /// An error that the machine places at the line that was running.
    pub fn refused(message: String) -> Self {
        Diagnostic::error(Span::default(), message).into()
    }

    pub fn status(&self) -> ExitStatus {
        match self {
            Self::Exit(status) => ExitStatus(*status),
            Self::OutputClosed => ExitStatus::OUTPUT_CLOSED,
            Self::Uncaught(_) | Self::Fault(_) | Self::Refused(_) => ExitStatus::PROGRAM,
            Self::Device(_) => ExitStatus::DEVICE,
        }
    }

    /// What to tell the user, if anything.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        match self {
            Self::Exit(_) | Self::OutputClosed => None,
            Self::Uncaught(uncaught) => Some(uncaught.diagnostic()),
            Self::Fault(fault) => Some(fault.diagnostic()),
            Self::Refused(diagnostic) => Some(Diagnostic::clone(diagnostic)),
            Self::Device(error) => Some(Diagnostic::error(Span::default(), error.to_string())),
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(diagnostic.into())
    }
}

impl From<DeviceError> for Failure {
    fn from(error: DeviceError) -> Self {
        Self::Device(error)
    }
}

impl Uncaught {
    pub fn diagnostic(&self) -> Diagnostic {
        let message = format!("uncaught {}", self.description.trim_end());
        Frame::locate(&self.trace, Diagnostic::error(Span::default(), message))
    }
}

impl Fault {
    pub fn diagnostic(&self) -> Diagnostic {
        let message = format!("{} in kernel `{}`", self.kind.summary(), self.kernel);
        let diagnostic = Frame::locate(&self.trace, Diagnostic::error(Span::default(), message));
        let (span, item) = (diagnostic.span, work_item(self.item));
        let verb = |writes| if writes { "writes" } else { "reads" };
        match self.kind {
            FaultKind::Race { writes, other_writes, other_item, other, .. } => {
                let this = format!("{item} {} here", verb(writes));
                let that = format!("{} {} the same place", work_item(other_item), verb(other_writes));
                let labelled = if other == span {
                    diagnostic.with_label(span, format!("{this}, and {that}"))
                } else {
                    diagnostic.with_label(span, this).with_label(other, that)
                };
                labelled.with_help("only a barrier orders the work-items of a group, and nothing orders two groups")
            }
            FaultKind::DivergentBarrier => diagnostic
                .with_label(span, format!("{item} waits here"))
                .with_help("every work-item of a group must reach the same barrier: move it out of the condition"),
            FaultKind::Unwritten { .. } => diagnostic
                .with_label(span, format!("in {item}"))
                .with_help("local and private memory do not start as zeros: write each element before it is read"),
            FaultKind::BrokenPromise(_) => {
                diagnostic.with_label(span, format!("in {item}")).with_note("this is a fault in Milliner")
            }
            _ => diagnostic.with_label(span, format!("in {item}")),
        }
    }
}

impl FaultKind {
    fn summary(&self) -> String {
        match self {
            Self::Index { index, length } => format!("index {index} out of bounds for length {length}"),
            Self::DivisionByZero => "division by zero".into(),
            Self::NullReference => "use of a null reference".into(),
            Self::DivergentBarrier => "only part of a group reaches a barrier".into(),
            Self::Race { space, .. } => format!("data race in {space} memory"),
            Self::Unwritten { space } => format!("read of unwritten {space} memory"),
            Self::Stray => "unchecked access outside its memory".into(),
            Self::BrokenPromise(promise) => format!("false proof that {promise}"),
            Self::OutOfFuel => "too many steps".into(),
        }
    }
}

fn work_item([x, y, z]: [u32; 3]) -> String {
    format!("work-item ({x}, {y}, {z})")
}
