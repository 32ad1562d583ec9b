//! The world around a program that the command runs: its streams, clocks and device.

use super::arguments::Execution;
use super::profile::{Profile, Stage};
use super::watched::Watched;
use super::{Outcome, terminal};
use crate::device::{Cache, Choice, Opened};
use crate::{clock, tune};
use ir_core::driver::HostCode;
use ir_core::exec::{
    self, Backends, Device, DeviceError, Event, ExitStatus, Failure, Interpreter, Launch, Platform, Stream,
};
use ir_core::front::{HostEntry, HostProgram};
use ir_core::optimize;
use ir_core::source::Sources;
use std::thread::{self, JoinHandle};
use std::time::Instant;
use std::{env, fs};

pub(super) struct Session {
    settings: Execution,
    /// Whether to name even a device that the user chose.
    names_device: bool,
    /// A driver takes longer to start than the compiler to run, so the two go side by side.
    starting: Option<JoinHandle<Result<Opened, DeviceError>>>,
    started: Option<Result<Opened, DeviceError>>,
    /// What the spans of warnings point into.
    sources: Sources,
    /// Why standard output takes no more.
    closed: Option<ExitStatus>,
    profile: Profile,
}

impl Session {
    pub(super) fn start(settings: &Execution) -> Outcome<Self> {
        if settings.sanitize && !matches!(settings.device, Choice::Auto | Choice::Cpu) {
            return Err(terminal::error(
                ExitStatus::WRONG_CALL,
                format!("--sanitize runs on cpu, not on {}", settings.device),
            ));
        }
        let hat = env::var("HAT").unwrap_or_default();
        let hat_has = |flag| hat.split(',').any(|word| word.trim() == flag);
        let device = if settings.sanitize { Choice::Cpu } else { settings.device };
        let mut settings = Execution { device, ..settings.clone() };
        settings.show_code |= hat_has("SHOW_CODE");
        if settings.sanitize {
            // The optimiser may remove the very access that is at fault.
            settings.translation.level = Some(optimize::Level::Literal);
        }
        Ok(Self {
            settings,
            names_device: hat_has("INFO"),
            starting: Some(thread::spawn(move || device.open(Backends::ANY))),
            started: None,
            sources: Sources::default(),
            closed: None,
            profile: Profile::new(),
        })
    }

    pub(super) fn options(&self) -> exec::Options {
        let optimize = self.settings.translation.options();
        exec::Options { optimize, tune: self.settings.translation.tune, ..exec::Options::default() }
    }

    pub(super) fn translate(&mut self, code: &mut HostCode, entries: &[HostEntry]) -> Outcome<HostProgram> {
        let (program, warnings) =
            code.translate(entries).map_err(|refusal| terminal::refuse(refusal, code.sources()))?;
        terminal::show(&warnings, code.sources());
        self.translated(code.sources());
        Ok(program)
    }

    /// Marks the end of the front end's work.
    pub(super) fn translated(&mut self, sources: &Sources) {
        self.sources = sources.clone();
        self.profile.add(Stage::Translate, self.profile.elapsed(), 0);
    }

    /// The options for a launch with no host code. IR keeps its float mode unless the flags give one.
    pub(super) fn options_for(&self, launch: &Launch, device: &mut dyn Device) -> optimize::Options {
        let translation = &self.settings.translation;
        let float = translation.float.unwrap_or(launch.module.float);
        let options = optimize::Options { float, ..translation.options() };
        let plan = translation.tune.then(|| tune::best_plan(launch, device, &options, Cache::of_user().as_ref()));
        optimize::Options { plan: plan.unwrap_or_default(), ..options }
    }

    /// Runs one kernel with no host code, and prints what it printed.
    pub(super) fn launch(&mut self, launch: &mut Launch) -> Result<(), Failure> {
        let mut device = self.open_device(Backends::ANY)?;
        let options = self.options_for(launch, &mut *device);
        launch.run_printing(&mut *device, &options, self)
    }

    /// Reports how the run ended.
    pub(super) fn finish(mut self, ran: Result<(), Failure>) -> Outcome {
        self.closed = self.closed.or_else(|| terminal::print("").err());
        let ran = self.check_device().map_err(Failure::from).and(ran);
        let outcome = ran.map_err(|failure| terminal::fail(&failure, &self.sources));
        if self.settings.profile {
            terminal::tell(self.profile.report());
        }
        self.closed.map_or(outcome, Err)
    }

    /// A device that was asked for and cannot be used is an error, even if the program never dispatches.
    pub(super) fn check_device(&mut self) -> Result<(), DeviceError> {
        if self.settings.device != Choice::Auto {
            self.await_start();
        }
        match &self.started {
            Some(Err(error)) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    fn await_start(&mut self) {
        if let Some(starting) = self.starting.take() {
            let waiting = Instant::now();
            self.started = Some(starting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            self.profile.add(Stage::AwaitDriver, waiting.elapsed(), 0);
        }
    }

    fn open(&mut self, accepted: Backends) -> Result<Opened, DeviceError> {
        let choice = self.settings.device;
        self.await_start();
        let started = self.started.take().transpose()?;
        let fits = |opened: &Opened| choice != Choice::Auto || opened.choice().is_among(accepted);
        started.filter(fits).map_or_else(|| choice.open(accepted), Ok)
    }
}

impl Platform for Session {
    fn write(&mut self, stream: Stream, text: &str) -> bool {
        if self.check_device().is_err() {
            return false;
        }
        match stream {
            // Unchecked code may crash the process, and what it has printed shows where.
            Stream::Output if self.settings.translation.unchecked => self.closed = terminal::print(text).err(),
            Stream::Output => self.closed = terminal::print_soon(text).err(),
            Stream::Error => terminal::tell(text),
        }
        self.closed.is_none()
    }

    fn nano_time(&mut self) -> i64 {
        clock::nano_time()
    }

    fn current_time_millis(&mut self) -> i64 {
        clock::current_time_millis()
    }

    fn open_device(&mut self, accepted: Backends) -> Result<Box<dyn Device>, DeviceError> {
        let mut opened = self.open(accepted)?;
        let choice = opened.choice();
        if let Some(error) = opened.passed_over.take() {
            terminal::note(error);
        }
        let device = match self.settings.sanitize {
            true => Box::new(Interpreter::new(clock::nano_time).sanitizing(true)),
            false => opened.into_device(),
        };
        if !choice.is_among(accepted) {
            terminal::note(format!("running on {}, which overrides the program's `Backend` predicate", device.name()));
        } else if self.names_device || self.settings.device == Choice::Auto {
            terminal::note(format!("running on {}", device.name()));
        }
        let profile = self.settings.profile.then(|| self.profile.clone());
        Ok(Watched::wrap(device, choice, self.settings.show_code, profile))
    }

    fn environment(&mut self, name: &str) -> Option<String> {
        env::var(name).ok()
    }

    fn write_file(&mut self, path: &str, text: &str) -> Result<(), String> {
        fs::write(path, text).map_err(|cause| cause.to_string())
    }

    fn observe(&mut self, event: Event) {
        match event {
            Event::Warning(warning) => terminal::show([warning], &self.sources),
            Event::Optimized { time } => self.profile.add(Stage::Optimize, time, 0),
            Event::Launched { .. } => {}
        }
    }

    fn choose_plan(&mut self, launch: &Launch, device: &mut dyn Device) -> u8 {
        self.options_for(launch, device).plan
    }
}

impl Drop for Session {
    /// The process must not exit under a driver that is still starting.
    fn drop(&mut self) {
        self.await_start();
    }
}
