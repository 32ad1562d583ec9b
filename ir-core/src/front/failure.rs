//! Why a piece of code has no meaning.

use alloc::boxed::Box;
use alloc::string::String;

use crate::diagnostic::Diagnostic;
use crate::span::Span;

pub(crate) type Checked<T> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    pub diagnostic: Box<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
    /// Not Java.
    Invalid,
    /// Perhaps Java, but it needs a class or a method that is not here. That matters only if it is to run.
    Unsupported,
    /// A consequence of an error that has been reported.
    Reported,
}

impl Failure {
    pub(crate) fn unsupported(diagnostic: Diagnostic) -> Failure {
        Failure { kind: FailureKind::Unsupported, diagnostic: Box::new(diagnostic) }
    }

    pub(crate) fn reported(span: Span) -> Failure {
        let diagnostic = Diagnostic::error(span, "this depends on earlier code that could not be compiled");
        Failure { kind: FailureKind::Reported, diagnostic: Box::new(diagnostic) }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure { kind: FailureKind::Invalid, diagnostic: Box::new(diagnostic) }
    }
}

pub(crate) fn invalid<T>(span: Span, message: impl Into<String>) -> Checked<T> {
    Err(Diagnostic::error(span, message).into())
}
