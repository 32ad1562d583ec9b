//! Runs a program, its tests or one kernel, and reports what happens as events: the playground's Run button.

mod protocol;
mod recorder;

pub use protocol::{BufferContents, KernelRun, RunEvent, RunRequest, Task, Times, Verdict};

use super::{Buffer, Launch, Options, SourceFile, input};
use crate::diagnostic::Diagnostic;
use crate::exec::{self, Backends, Device, DeviceError, Failure, Machine, Operand, Platform, Stream};
use crate::front::{HostEntry, Program};
use crate::ir::{FuncId, KernelId, Layout, LayoutId, Stage, Table};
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

/// The status with which a run ends early. Its cause has been reported.
type Exit = i32;

const PROGRAM_AT_FAULT: Exit = 1;
const WRONG_CALL: Exit = 2;

pub fn run(request: RunRequest, host: &dyn Host) {
    let RunRequest { files, task, float, literal, sanitize } = request;
    let options =
        Options { float: Some(float), literal: literal || sanitize, checked: Some(true), ..Options::default() };
    let program = Program::new(SourceFile::collect(files));
    let recorder = Recorder::new(host, options.for_optimizer(float), sanitize);
    let ended = match task {
        Task::Main { args } => run_host_code(program, Some(&args), recorder),
        Task::Tests => run_host_code(program, None, recorder),
        Task::Kernel { kernel, launch } => run_kernel(program, &launch, Options { kernel, ..options }, recorder),
    };
    host.report(&RunEvent::Exit { status: ended.err().unwrap_or(0) });
}

/// The events of a run that ends for a cause outside the program's source.
pub fn refusal(message: &str, status: i32) -> [RunEvent; 2] {
    [RunEvent::Error { text: format!("error: {message}") }, RunEvent::Exit { status }]
}

/// Runs `main` with `arguments`, or without them the tests.
fn run_host_code(mut program: Program, arguments: Option<&[String]>, mut recorder: Recorder) -> Result<(), Exit> {
    let (host, optimize) = (recorder.host, recorder.options);
    let entries = if arguments.is_some() { program.mains() } else { program.tests() };
    let translated = program.host_module(&entries);
    let sources = program.sources();
    show(&program.diagnostics(), sources, host)?;
    show(&objection(&entries, arguments.is_some()), sources, host)?;
    let translated = translated.map_err(|_| PROGRAM_AT_FAULT)?;

    let layouts = translated.module.layouts.clone();
    let options = exec::Options { optimize, heap_bytes: host.heap_bytes(), ..exec::Options::default() };
    let mut machine = Machine::new(translated.module, options, &mut recorder);
    let mut ended = Ok(());
    for (entry, function) in entries.iter().zip(translated.entries) {
        let ran = host.execute(&mut machine, function, arguments.unwrap_or_default());
        let verdict = Verdict::of(&ran);
        let is_test = arguments.is_none() && !matches!(ran, Err(Failure::Device(_) | Failure::OutputClosed));
        if is_test {
            host.report(&RunEvent::Test { name: entry.name.clone(), verdict });
        }
        let outcome = ran.map_err(|failure| fail(&failure, sources, host));
        if !is_test {
            ended = outcome;
            break;
        } else if verdict == Verdict::Failed {
            ended = Err(PROGRAM_AT_FAULT);
        }
    }
    let buffers = machine.buffers().unwrap_or_default();
    drop(machine);
    summarize(recorder, buffers.iter().map(|(name, buffer)| (name.as_str(), buffer)).collect(), &layouts);
    ended
}

/// Why these entries are nothing to run.
fn objection(entries: &[HostEntry], is_main: bool) -> Option<Diagnostic> {
    match entries {
        [] if is_main => Some(Diagnostic::error(Span::default(), "found no `main` method")),
        [] => Some(Diagnostic::error(Span::default(), "found no `@HatTest` method")),
        [first, second, ..] if is_main => Some(
            Diagnostic::error(second.span, "more than one class has a `main` method")
                .with_label(first.span, "the first"),
        ),
        _ => None,
    }
}

fn run_kernel(program: Program, request: &Launch, options: Options, mut recorder: Recorder) -> Result<(), Exit> {
    let (host, optimize) = (recorder.host, recorder.options);
    let options = Options { launch: Some(request.clone()), ..options };
    let (output, module) = input::read_java(program, &options, Stage::Gpu);
    let sources = &output.sources;
    show(&output.diagnostics, sources, host).map_err(|status| if output.wrong_call { WRONG_CALL } else { status })?;
    let module = module.ok_or(PROGRAM_AT_FAULT)?;
    let bound =
        request.bind(&module, KernelId(0)).map_err(|error| fail(&error.into(), sources, host).max(WRONG_CALL))?;

    let execute = || {
        let mut launch = bound.allocate(module, KernelId(0))?;
        let mut device = recorder.open_device(Backends::ANY)?;
        recorder.captured(launch.clone(), &mut *device);
        let printed = launch.run(&mut *device, &optimize)?;
        recorder.count_dispatch(&launch.module.kernels[launch.kernel].name);
        if recorder.write(Stream::Output, &printed) { Ok(launch) } else { Err(Failure::OutputClosed) }
    };
    let launch = { execute }().map_err(|failure| fail(&failure, sources, host))?;
    let buffers = bound.arguments.iter().zip(&launch.arguments).filter_map(|((name, _), operand)| match operand {
        Operand::Buffer(index) => Some((name.as_str(), &launch.buffers[*index])),
        _ => None,
    });
    summarize(recorder, buffers.collect(), &launch.module.layouts);
    Ok(())
}

fn summarize(recorder: Recorder, buffers: Vec<(&str, &exec::Buffer)>, layouts: &Table<LayoutId, Layout>) {
    let host = recorder.host;
    for kernel in recorder.kernels {
        host.report(&RunEvent::Kernel(kernel));
    }
    let newest = &buffers[buffers.len().saturating_sub(MAX_REPORTED_BUFFERS)..];
    let share = MAX_REPORTED_BUFFER_BYTES / newest.len().max(1);
    for (name, buffer) in newest {
        let array = Buffer::new(buffer.layout(), buffer.sizes().into()).elements(layouts, buffer.bytes());
        let base64 = BASE64_STANDARD.encode(&array.bytes[..array.bytes.len().min(share)]);
        host.report(&RunEvent::Buffer(BufferContents {
            name: (*name).into(),
            element: array.element,
            shape: array.shape,
            base64,
        }));
    }
}

/// Reports the errors among `diagnostics`. Warnings are for the compiler's callers to show.
fn show<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    sources: &Sources,
    host: &dyn Host,
) -> Result<(), Exit> {
    let mut outcome = Ok(());
    for error in diagnostics.into_iter().filter(|diagnostic| diagnostic.is_error()) {
        let mut text = error.render(sources);
        text.truncate(text.floor_char_boundary(MAX_REPORTED_OUTPUT_BYTES));
        host.report(&RunEvent::Error { text });
        outcome = Err(PROGRAM_AT_FAULT);
    }
    outcome
}

fn fail(failure: &Failure, sources: &Sources, host: &dyn Host) -> Exit {
    if *failure == Failure::OutputClosed {
        let message = format!("the program printed more than the limit of {} MiB", MAX_REPORTED_OUTPUT_BYTES >> 20);
        return fail(&Diagnostic::error(Span::default(), message).into(), sources, host);
    }
    _ = show(&failure.diagnostic(), sources, host);
    failure.status()
}
