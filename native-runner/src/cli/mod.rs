//! The `milliner` command. Standard output carries only the result, and all else goes to standard error.

mod arguments;
mod bench;
mod check;
mod devices;
mod emit;
mod inputs;
mod launch;
mod output;
mod profile;
mod run;
mod serve;
mod session;
mod terminal;
mod test;
mod watched;

use crate::jit;
use arguments::{Arguments, Command};
use clap::CommandFactory;
use ir_core::exec::ExitStatus;
use std::process::ExitCode;
use std::thread;

/// A command that ends early has said why.
type Outcome<T = ()> = Result<T, ExitStatus>;

pub fn main() -> ExitCode {
    let Arguments { command } = Arguments::read();
    let worker = thread::Builder::new().name("milliner".into()).stack_size(jit::STACK_BYTES);
    let outcome = match worker.spawn(|| execute(command)) {
        Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(terminal::error(ExitStatus::DEVICE, format!("cannot start a thread: {error}"))),
    };
    outcome.map_or_else(|ExitStatus(status)| ExitCode::from(status as u8), |()| ExitCode::SUCCESS)
}

fn execute(command: Command) -> Outcome {
    match command {
        Command::Emit(arguments) => emit::emit(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Test(arguments) => test::test(&arguments),
        Command::Launch(arguments) => launch::launch(&arguments),
        Command::Bench(arguments) => bench::bench(&arguments),
        Command::Devices { json } => devices::devices(json),
        Command::Serve(options) => serve::serve(&options),
        Command::ServeWorker => serve::worker(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "milliner", &mut script);
            terminal::print(String::from_utf8_lossy(&script))
        }
    }
}
