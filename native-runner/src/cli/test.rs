//! `milliner test`.

use super::arguments::Test;
use super::host::Host;
use super::session::Session;
use super::{Exit, Outcome, terminal};
use crate::jit;
use ir_core::diagnostic::Diagnostic;
use ir_core::driver::Verdict;
use ir_core::exec::{Failure, Machine};
use ir_core::front::HostEntry;
use ir_core::source::Sources;

pub(super) fn test(arguments: &Test) -> Outcome {
    let mut session = Session::start(&arguments.execution)?;
    let mut host = Host::read(&arguments.source)?;
    let tests = host.tests(&arguments.filter)?;
    let program = host.translate(&tests)?;
    session.translated(host.sources());
    session.check_device().map_err(|error| terminal::error(Exit::DEVICE, error))?;

    let mut machine = Machine::new(program.module, session.options(), &mut session);
    let mut verdicts = Vec::new();
    let ran = tests.iter().zip(program.entries).try_for_each(|(test, entry)| {
        terminal::progress(format!("[{}/{}] {}", verdicts.len() + 1, tests.len(), test.name));
        verdicts.push(report(test, jit::run(&mut machine, entry, &[]), host.sources())?);
        Ok(())
    });
    drop(machine);
    let finished = session.finish(ran).and_then(|()| terminal::print(summary(&tests, &verdicts)));
    match finished {
        Ok(()) | Err(Exit::OUTPUT_CLOSED) if verdicts.contains(&Verdict::Failed) => Err(Exit::PROGRAM),
        finished => finished,
    }
}

/// Prints a test's line, and why it failed. An error ends the whole run.
fn report(test: &HostEntry, ran: Result<(), Failure>, sources: &Sources) -> Result<Verdict, Failure> {
    let verdict = Verdict::of(&ran);
    let cause = match ran {
        Ok(()) => None,
        Err(failure @ (Failure::Device(_) | Failure::OutputClosed)) => return Err(failure),
        Err(Failure::Exit(status)) => {
            Some(Diagnostic::error(test.span, format!("the test called `System.exit({status})`")))
        }
        Err(failure) => failure.diagnostic(),
    };
    let (failure, expected) = if verdict == Verdict::Failed { (cause, None) } else { (None, cause) };
    let reason = expected.and_then(|cause| Some(format!(": {}", cause.message.lines().next()?.split_once(": ")?.1)));
    let line = format!("{} ... {}{}\n", test.name, word(verdict), reason.unwrap_or_default());
    terminal::print(line).map_err(|Exit(status)| Failure::Exit(status))?;
    terminal::show(&failure, sources);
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
