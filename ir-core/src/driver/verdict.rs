//! What the end of a `@HatTest` method means.

use crate::diagnostic::Diagnostic;
use crate::exec::Failure;
use crate::front::HostEntry;
use alloc::format;
use alloc::string::String;
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct TestResult {
    pub verdict: Verdict,
    /// What a test that is unsupported or imprecise says of itself.
    pub reason: Option<String>,
    /// Why it failed.
    pub error: Option<Diagnostic>,
}

/// HAT's four outcomes of a test. Only `failed` fails the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    Unsupported,
    #[serde(rename = "precision error")]
    PrecisionError,
}

impl TestResult {
    /// A failure that is not the test's own comes back, and ends the whole run.
    pub fn of(test: &HostEntry, ran: Result<(), Failure>) -> Result<Self, Failure> {
        let failed = |error| Self { verdict: Verdict::Failed, reason: None, error };
        Ok(match ran {
            Ok(()) => Self { verdict: Verdict::Passed, reason: None, error: None },
            Err(failure @ (Failure::Device(_) | Failure::OutputClosed)) => return Err(failure),
            Err(Failure::Exit(status)) => {
                failed(Some(Diagnostic::error(test.span, format!("the test called `System.exit({status})`"))))
            }
            Err(failure) => Self::expected(&failure).unwrap_or_else(|| failed(failure.diagnostic())),
        })
    }

    fn expected(failure: &Failure) -> Option<Self> {
        let Failure::Uncaught(thrown) = failure else { return None };
        let verdict = thrown.classes.iter().find_map(|class| match class.strip_prefix("hat.test.exceptions.")? {
            "HATExpectedFailureException" => Some(Verdict::Unsupported),
            "HATExpectedPrecisionError" => Some(Verdict::PrecisionError),
            _ => None,
        })?;
        let reason = thrown.description.lines().next().and_then(|line| Some(line.split_once(": ")?.1.into()));
        Some(Self { verdict, reason, error: None })
    }
}
