//! `milliner run`.

use super::arguments::Run;
use super::inputs::Need;
use super::session::Session;
use super::{Outcome, terminal};
use crate::jit;
use ir_core::exec::Machine;

pub(super) fn run(arguments: &Run) -> Outcome {
    let mut session = Session::start(&arguments.execution)?;
    let mut code = arguments.source.host_code(Need::Some)?;
    let main =
        code.main(arguments.main.class.as_deref()).map_err(|refusal| terminal::refuse(refusal, code.sources()))?;
    let program = session.translate(&mut code, &[main])?;

    let mut machine = Machine::new(program.module, session.options(), &mut session);
    let ran = jit::run(&mut machine, program.entries[0], &arguments.main.arguments);
    drop(machine);
    session.finish(ran)
}
