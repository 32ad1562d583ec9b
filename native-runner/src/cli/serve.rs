//! `milliner serve`.

use super::{Outcome, terminal};
use crate::serve::{self, Options, Server};
use ir_core::exec::ExitStatus;

pub(super) fn serve(options: &Options) -> Outcome {
    let server = Server::bind(options).map_err(|cause| {
        terminal::error(
            ExitStatus::WRONG_CALL,
            format!("cannot listen on port {}: {cause}; choose another with --port", options.port),
        )
    })?;
    terminal::note(Server::missing_page().unwrap_or("the playground is at this address until Ctrl+C"));
    terminal::print(server.address() + "\n")?;
    if options.open
        && let Err(cause) = open::that_detached(server.address())
    {
        terminal::note(format!("cannot open a browser: {cause}"));
    }
    server.run().map_err(|cause| terminal::error(ExitStatus::DEVICE, format!("the server stopped: {cause}")))
}

pub(super) fn worker() -> Outcome {
    serve::worker().map_err(|cause| terminal::error(ExitStatus::WRONG_CALL, format!("cannot read the job: {cause}")))
}
