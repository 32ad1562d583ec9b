//! Runs a program, its tests or one kernel, and reports what happens as events: the playground's Run button.

mod protocol;
mod recorder;

pub use protocol::{BufferContents, KernelRun, RunEvent, RunRequest, Task, Times};

use super::{Array, HostCode, Options, Prepared, Refusal, SourceFile, TestResult, Verdict, input, prepare_with};
use crate::diagnostic::Diagnostic;
use crate::exec::{self, Backends, Device, DeviceError, ExitStatus, Failure, Machine, Operand, Platform};
use crate::front::HostEntry;
use crate::ir::{FuncId, Layout, LayoutId, Table};
use crate::limits::{MAX_REPORTED_BUFFER_BYTES, MAX_REPORTED_BUFFERS, MAX_REPORTED_OUTPUT_BYTES};
use crate::optimize;
use crate::source::Sources;
use crate::span::Span;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use base64::prelude::{BASE64_STANDARD, Engine};
use recorder::Recorder;

/// Where a run takes place.
pub trait Host {
    fn report(&self, event: &RunEvent);

    fn nano_time(&self) -> i64;

    fn current_time_millis(&self) -> i64;

    /// The most that a program's objects and arrays may take.
    fn heap_bytes(&self) -> u64;

    /// The device that the user chose, which overrides a `Backend` predicate.
    fn open_device(&self) -> Result<Box<dyn Device>, DeviceError>;

    fn execute(&self, machine: &mut Machine, entry: FuncId, arguments: &[String]) -> Result<(), Failure> {
        machine.run(entry, arguments)
    }

    /// Times a dispatch beside its `-O0`, if the device's times mean anything.
    fn time(&self, _launch: &exec::Launch, _device: &mut dyn Device, _options: &optimize::Options) -> Option<Times> {
        None
    }
}

/// The cause of an early end has been reported.
type Outcome = Result<(), ExitStatus>;

/// What all tasks share.
#[derive(Clone, Copy)]
struct Setting<'a> {
    host: &'a dyn Host,
    optimize: optimize::Options,
    sanitize: bool,
}

/// Shows diagnostics as events.
#[derive(Clone, Copy)]
struct Messages<'a> {
    host: &'a dyn Host,
    sources: &'a Sources,
}

pub fn run(request: RunRequest, host: &dyn Host) {
    let RunRequest { files, task, float, literal, sanitize } = request;
    let options =
        Options { float: Some(float), literal: literal || sanitize, checked: Some(true), ..Options::default() };
    let (sources, setting) =
        (SourceFile::collect(files), Setting { host, optimize: options.for_optimizer(float), sanitize });
    let ended = match task {
        Task::Main { args } => run_host_code(sources, Some(&args), setting),
        Task::Tests => run_host_code(sources, None, setting),
        Task::Kernel { kernel, launch } => {
            run_kernel(sources, &Options { kernel, launch: Some(launch), ..options }, setting)
        }
    };
    host.report(&RunEvent::Exit { status: ended.err().map_or(0, |status| status.0) });
}

/// The events of a run that ends for a cause outside the program's source.
pub fn refusal(message: &str, ExitStatus(status): ExitStatus) -> [RunEvent; 2] {
    [RunEvent::Error { text: format!("error: {message}") }, RunEvent::Exit { status }]
}

/// Runs `main` with `arguments`, or without them the tests.
fn run_host_code(sources: Sources, arguments: Option<&[String]>, setting: Setting) -> Outcome {
    let host = setting.host;
    let code = HostCode::new(sources, usize::MAX);
    let mut code = code.map_err(|refusal| Messages { host, sources: &Sources::default() }.refuse(refusal))?;
    let entries = if arguments.is_some() { code.main(None).map(|main| [main].into()) } else { code.tests(&[]) };
    let translated = entries.and_then(|entries: Vec<_>| Ok((code.translate(&entries)?, entries)));
    let messages = Messages { host, sources: code.sources() };
    let ((program, warnings), entries) = translated.map_err(|refusal| messages.refuse(refusal))?;
    messages.show(&warnings);

    let (mut recorder, layouts) = (Recorder::new(setting, messages), program.module.layouts.clone());
    let options = exec::Options { optimize: setting.optimize, heap_bytes: host.heap_bytes(), tune: false };
    let mut machine = Machine::new(program.module, options, &mut recorder);
    let ended = match arguments {
        Some(arguments) => {
            host.execute(&mut machine, program.entries[0], arguments).map_err(|failure| messages.fail(&failure))
        }
        None => run_tests(&mut machine, &entries, &program.entries, messages),
    };
    let buffers = machine.buffers().unwrap_or_default();
    drop(machine);
    summarize(recorder, buffers.iter().map(|(name, buffer)| (name.as_str(), buffer)).collect(), &layouts);
    ended
}

fn run_tests(machine: &mut Machine, tests: &[HostEntry], functions: &[FuncId], messages: Messages) -> Outcome {
    let mut outcome = Ok(());
    for (test, &function) in tests.iter().zip(functions) {
        let result = TestResult::of(test, messages.host.execute(machine, function, &[]));
        let TestResult { verdict, reason, error } = result.map_err(|failure| messages.fail(&failure))?;
        messages.host.report(&RunEvent::Test { name: test.name.clone(), verdict, reason });
        messages.show(&error);
        if verdict == Verdict::Failed {
            outcome = Err(ExitStatus::PROGRAM);
        }
    }
    outcome
}

fn run_kernel(sources: Sources, options: &Options, setting: Setting) -> Outcome {
    let (output, prepared) = prepare_with(input::read_only_java, sources, options);
    let messages = Messages { host: setting.host, sources: &output.sources };
    messages.show(&output.diagnostics);
    output.status()?;
    let Prepared { mut launch, bound } = prepared.ok_or(ExitStatus::PROGRAM)?;

    let mut recorder = Recorder::new(setting, messages);
    let ran = recorder.open_device(Backends::ANY).map_err(Failure::from).and_then(|mut device| {
        recorder.note(&launch, &mut *device, 1);
        launch.run_printing(&mut *device, &setting.optimize, &mut recorder)
    });
    ran.map_err(|failure| messages.fail(&failure))?;
    let buffers = bound.arguments.iter().zip(&launch.arguments).filter_map(|((name, _), operand)| match operand {
        Operand::Buffer(index) => Some((name.as_str(), &launch.buffers[*index])),
        _ => None,
    });
    summarize(recorder, buffers.collect(), &launch.module.layouts);
    Ok(())
}

fn summarize(recorder: Recorder, buffers: Vec<(&str, &exec::Buffer)>, layouts: &Table<LayoutId, Layout>) {
    let host = recorder.setting.host;
    for kernel in recorder.kernels {
        host.report(&RunEvent::Kernel(kernel));
    }
    let newest = &buffers[buffers.len().saturating_sub(MAX_REPORTED_BUFFERS)..];
    let share = MAX_REPORTED_BUFFER_BYTES / newest.len().max(1);
    for (name, buffer) in newest {
        let Array { element, shape, bytes } = Array::of(buffer, layouts);
        let base64 = BASE64_STANDARD.encode(&bytes[..bytes.len().min(share)]);
        host.report(&RunEvent::Buffer(BufferContents { name: (*name).into(), element, shape, base64 }));
    }
}

impl Messages<'_> {
    fn show<'a>(self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        for diagnostic in diagnostics {
            let mut text = diagnostic.render(self.sources);
            text.truncate(text.floor_char_boundary(MAX_REPORTED_OUTPUT_BYTES));
            self.host.report(&if diagnostic.is_error() {
                RunEvent::Error { text }
            } else {
                RunEvent::Warning { text }
            });
        }
    }

    fn refuse(self, refusal: Refusal) -> ExitStatus {
        self.show(&refusal.diagnostics);
        refusal.status
    }

    fn fail(self, failure: &Failure) -> ExitStatus {
        if *failure == Failure::OutputClosed {
            let message = format!("the program printed more than the limit of {} MiB", MAX_REPORTED_OUTPUT_BYTES >> 20);
            return self.fail(&Diagnostic::error(Span::default(), message).into());
        }
        self.show(&failure.diagnostic());
        failure.status()
    }
}
