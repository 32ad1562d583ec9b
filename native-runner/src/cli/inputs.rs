//! Reads the files that a command's arguments name.

use super::arguments::{Dispatch, Source};
use super::{Outcome, terminal};
use crate::input::{self, Input};
use crate::npy;
use ir_core::diagnostic::Diagnostic;
use ir_core::driver::{self, HostCode};
use ir_core::exec::ExitStatus;
use ir_core::source::Sources;
use ir_core::span::Span;
use std::path::Path;
use std::sync::Arc;

/// Which of a folder's files a command needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    All,
    /// Those that one entry point uses, so that a file which is not Java text can be left out.
    Some,
}

impl Source {
    pub(super) fn read(&self, need: Need) -> Outcome<Input> {
        let refuse = |error: &input::Error| {
            terminal::error(if error.is_in_text() { ExitStatus::PROGRAM } else { ExitStatus::WRONG_CALL }, error)
        };
        let input = Input::read(&self.paths).map_err(|error| refuse(&error))?;
        for error in &input.left_out {
            if need == Need::All || input.named == 0 {
                return Err(refuse(error));
            }
            let warning = Diagnostic::warning(Span::default(), error.to_string()).with_note("this file is left out");
            terminal::show([&warning], &Sources::default());
        }
        Ok(input)
    }

    pub(super) fn host_code(&self, need: Need) -> Outcome<HostCode> {
        let input = self.read(need)?;
        HostCode::new(input.sources, input.named).map_err(|refusal| terminal::refuse(refusal, &Sources::default()))
    }
}

impl Dispatch {
    pub(super) fn is_given(&self) -> bool {
        !self.global.is_empty() || !self.values.is_empty()
    }

    /// The launch that the flags describe, if any.
    pub(super) fn read(&self) -> Outcome<Option<driver::Launch>> {
        let argument = |(name, value): &(String, String)| Ok((name.clone(), read_value(value)?));
        let arguments = self.values.iter().map(argument).collect::<Outcome<_>>()?;
        let [global, local, tile] = [&self.global, &self.local, &self.tile].map(Clone::clone);
        Ok(self.is_given().then(|| driver::Launch { global, local, tile, warp: self.warp.clone(), arguments }))
    }
}

fn read_value(value: &str) -> Outcome<driver::Input> {
    let path = Path::new(value);
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy")) {
        return Ok(driver::Input::Text(value.into()));
    }
    let unreadable = |cause| terminal::error(ExitStatus::WRONG_CALL, format!("cannot read `{value}`: {cause}"));
    Ok(driver::Input::Data(Arc::new(npy::File::open(path).map_err(unreadable)?)))
}
