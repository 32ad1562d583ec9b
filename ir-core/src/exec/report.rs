//! What launches have printed, and their first fault.

use super::{Failure, Fault, Platform, Stream, text};
use crate::ir::Const;
use crate::limits::MAX_PRINTED_BYTES;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The first fault, and what was printed up to the end of the launch that had it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub printed: Vec<Printed>,
    /// How many more prints there were than the device has room for.
    pub dropped: u64,
    pub fault: Option<Fault>,
}

/// One run of a `gpu.print`.
#[derive(Clone, Debug, PartialEq)]
pub struct Printed {
    pub format: String,
    pub args: Vec<Const>,
}

impl Report {
    /// Writes what was printed, and then fails if there was a fault.
    pub(super) fn deliver(self, platform: &mut dyn Platform) -> Result<(), Failure> {
        let texts = [(Stream::Output, self.output()), (Stream::Error, self.warning().unwrap_or_default())];
        let is_open = texts.iter().all(|(stream, text)| text.is_empty() || platform.write(*stream, text));
        self.without_fault().and(if is_open { Ok(()) } else { Err(Failure::OutputClosed) })
    }

    pub(super) fn without_fault(mut self) -> Result<Self, Failure> {
        self.fault.take().map_or(Ok(self), |fault| Err(Failure::Fault(fault.into())))
    }

    pub(super) fn output(&self) -> String {
        self.printed.iter().map(text::format).collect()
    }

    fn warning(&self) -> Option<String> {
        let limit = MAX_PRINTED_BYTES >> 20;
        (self.dropped > 0)
            .then(|| format!("warning: a kernel printed more than {limit} MiB, and the rest is left out\n"))
    }
}
