//! `milliner test`.

use super::arguments::Test;
use super::inputs::Need;
use super::session::Session;
use super::{Outcome, terminal};
use crate::jit;

use ir_core::driver::{TestResult, Verdict};
use ir_core::exec::{ExitStatus, Failure, Machine};
use ir_core::front::HostEntry;
use ir_core::source::Sources;

pub(super) fn test(arguments: &Test) -> Outcome {
    let mut session = Session::start(&arguments.execution)?;
    let mut code = arguments.source.host_code(if arguments.filter.is_empty() { Need::All } else { Need::Some })?;
    let tests = code.tests(&arguments.filter).map_err(|refusal| terminal::refuse(refusal, code.sources()))?;
    let program = session.translate(&mut code, &tests)?;
    session.check_device().map_err(|error| terminal::error(ExitStatus::DEVICE, error))?;

    let mut machine = Machine::new(program.module, session.options(), &mut session);
    let mut verdicts = Vec::new();
    let ran = tests.iter().zip(program.entries).try_for_each(|(test, entry)| {
        terminal::progress(format!("[{}/{}] {}", verdicts.len() + 1, tests.len(), test.name));
        verdicts.push(report(test, jit::run(&mut machine, entry, &[]), code.sources())?);
        Ok(())
    });
    drop(machine);
    let finished = session.finish(ran).and_then(|()| terminal::print(summary(&tests, &verdicts)));
    match finished {
        Ok(()) | Err(ExitStatus::OUTPUT_CLOSED) if verdicts.contains(&Verdict::Failed) => Err(ExitStatus::PROGRAM),
        finished => finished,
    }
}

/// Prints a test's line, and why it failed. An error ends the whole run.
fn report(test: &HostEntry, ran: Result<(), Failure>, sources: &Sources) -> Result<Verdict, Failure> {
    let TestResult { verdict, reason, error } = TestResult::of(test, ran)?;
    let reason = reason.map(|reason| format!(": {reason}"));
    let line = format!("{} ... {}{}\n", test.name, word(verdict), reason.unwrap_or_default());
    terminal::print(line).map_err(|ExitStatus(status)| Failure::Exit(status))?;
    terminal::show(&error, sources);
    Ok(verdict)
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "FAILED",
        Verdict::Unsupported => "unsupported",
        Verdict::PrecisionError => "precision error",
    }
}

fn summary(tests: &[HostEntry], verdicts: &[Verdict]) -> String {
    let with = |wanted| tests.iter().zip(verdicts).filter(move |(_, verdict)| **verdict == wanted);
    let failures: String = with(Verdict::Failed).map(|(test, _)| format!("failed: {}\n", test.name)).collect();
    let [passed, failed, unsupported, imprecise] =
        [Verdict::Passed, Verdict::Failed, Verdict::Unsupported, Verdict::PrecisionError]
            .map(|wanted| with(wanted).count());
    let imprecise = terminal::counted(imprecise, "precision error");
    format!("\n{failures}{passed} passed, {failed} failed, {unsupported} unsupported, {imprecise}\n")
}
