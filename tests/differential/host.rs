//! Runs a generated program's `main`, to get each kernel's launch with its data, and the checksum that it prints.

use ir_core::diagnostic::Diagnostic;
use ir_core::exec::{self, Backends, Device, DeviceError, Interpreter, Launch, Machine, Platform, Stream};
use ir_core::front::Program;
use ir_core::ir::FloatMode;
use ir_core::optimize::{self, Level};
use ir_core::source::Sources;

/// Far more steps than any generated kernel takes.
const FUEL: u64 = 4_000_000_000;

pub(crate) const LITERAL: optimize::Options =
    optimize::Options { level: Level::Literal, checked: true, float: FloatMode::Exact, plan: 0 };

pub(crate) struct Dispatched {
    pub launch: Launch,
    /// Empty if the kernel faulted.
    pub checksum: String,
}

#[derive(Default)]
struct Recorder {
    dispatches: Vec<Dispatched>,
}

pub(crate) fn interpreter() -> Interpreter {
    Interpreter::new(|| 0).with_fuel(FUEL)
}

/// One dispatch for each of `seeds`, or what went wrong.
pub(crate) fn dispatches(java: &str, seeds: &[u64]) -> Result<Vec<Dispatched>, String> {
    let mut sources = Sources::default();
    sources.add("Generated.java", java);
    let mut program = Program::new(sources);
    let mains = program.mains();
    let translated = program.host_module(&mains);
    let render = |diagnostic: &Diagnostic| diagnostic.render(program.sources());
    if let Some(error) = program.diagnostics().iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(render(error));
    }
    let host = translated.map_err(|diagnostics| diagnostics.iter().map(render).collect::<String>())?;
    let mut recorder = Recorder::default();
    let mut machine =
        Machine::new(host.module, exec::Options { optimize: LITERAL, ..Default::default() }, &mut recorder);
    for seed in seeds {
        match machine.run(host.entries[0], &[seed.to_string()]) {
            Ok(()) | Err(exec::Failure::Fault(_)) => {}
            Err(failure) => return Err(failure.diagnostic().as_ref().map(render).unwrap_or_default()),
        }
    }
    drop(machine);
    Ok(recorder.dispatches)
}

impl Platform for Recorder {
    fn write(&mut self, _: Stream, text: &str) -> bool {
        if let Some(last) = self.dispatches.last_mut() {
            last.checksum += text.trim_end();
        }
        true
    }

    fn nano_time(&mut self) -> i64 {
        0
    }

    fn current_time_millis(&mut self) -> i64 {
        0
    }

    fn open_device(&mut self, _: Backends) -> Result<Box<dyn Device>, DeviceError> {
        Ok(Box::new(interpreter()))
    }

    fn captures(&mut self, _: &str) -> bool {
        true
    }

    fn captured(&mut self, launch: Launch, _: &mut dyn Device) {
        self.dispatches.push(Dispatched { launch, checksum: String::new() });
    }
}
