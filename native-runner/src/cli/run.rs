//! `milliner run`.

use super::Outcome;
use super::arguments::Run;
use super::host::Host;
use super::session::Session;
use crate::jit;
use ir_core::exec::Machine;

pub(super) fn run(arguments: &Run) -> Outcome {
    let mut session = Session::start(&arguments.execution)?;
    let mut host = Host::read(&arguments.source)?;
    let main = host.main(arguments.main.class.as_deref())?;
    let program = host.translate(&[main])?;
    session.translated(host.sources());
    let mut machine = Machine::new(program.module, session.options(), &mut session);
    let ran = jit::run(&mut machine, program.entries[0], &arguments.main.arguments);
    drop(machine);
    session.finish(ran)
}
