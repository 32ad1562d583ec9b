//! `milliner bench`.

use super::arguments::{Bench, Execution};
use super::inputs::Need;
use super::session::Session;
use super::{Outcome, launch, terminal};
use crate::bench::{self, Measurement};
use crate::jit;
use ir_core::driver::{self, Prepared};
use ir_core::exec::{Backends, Device, DeviceError, Event, ExitStatus, Failure, Launch, Machine, Platform, Stream};

use ir_core::source::Sources;
use ir_core::span::Span;
use serde::Serialize;

#[derive(Serialize)]
struct Row {
    file: String,
    #[serde(flatten)]
    measurement: Measurement,
}

pub(super) fn bench(arguments: &Bench) -> Outcome {
    let translation = arguments.translation.clone();
    let mut session = Session::start(&Execution { device: arguments.device, translation, ..Execution::default() })?;
    let mut rows = Vec::new();
    let measured = match arguments.dispatch.is_given() {
        true => measure_launch(arguments, &mut session, &mut rows),
        false => measure_programs(arguments, &mut session, &mut rows),
    };
    if rows.is_empty() {
        measured?;
        return Err(match &arguments.dispatch.kernel {
            Some(name) => {
                terminal::error(ExitStatus::WRONG_CALL, format!("`main` dispatches no kernel named `{name}`"))
            }
            None => terminal::error(ExitStatus::PROGRAM, "`main` dispatches no kernel"),
        });
    }
    let printed = if arguments.json { terminal::print_json(&rows) } else { terminal::print(table(&rows)) };
    measured.and(printed)
}

fn measure_launch(arguments: &Bench, session: &mut Session, rows: &mut Vec<Row>) -> Outcome {
    let (Prepared { launch, .. }, sources) =
        launch::prepare(&arguments.source, &arguments.dispatch, &arguments.translation)?;
    let device = session.open_device(Backends::ANY).map_err(Failure::from);
    let measurement = device.and_then(|mut device| measure(&launch, &mut *device, session));
    let measurement = measurement.map_err(|failure| terminal::fail(&failure, &sources))?;
    rows.push(Row { file: file_name(kernel_span(&launch), &sources), measurement });
    Ok(())
}

/// Runs each `main`. One that fails does not keep the others from their turn.
fn measure_programs(arguments: &Bench, session: &mut Session, rows: &mut Vec<Row>) -> Outcome {
    let mut code = arguments.source.host_code(Need::Some)?;
    let mains = code.mains(arguments.main.class.as_deref());
    let mut outcome = Ok(());
    for main in mains.map_err(|refusal| terminal::refuse(refusal, code.sources()))? {
        terminal::progress(&main.name);
        let file = file_name(main.span, code.sources());
        let measured = session.translate(&mut code, &[main]).and_then(|program| {
            session.check_device().map_err(|error| terminal::error(ExitStatus::DEVICE, error))?;
            let options = session.options();
            let wanted = arguments.dispatch.kernel.as_deref();
            let mut timer = Timer { session, wanted, measured: Vec::new() };
            let mut machine = Machine::new(program.module, options, &mut timer);
            let ran = jit::run(&mut machine, program.entries[0], &arguments.main.arguments);
            drop(machine);
            let mut ran = ran.or_else(|failure| if failure == Failure::Exit(0) { Ok(()) } else { Err(failure) });
            for (_, measurement) in timer.measured {
                match measurement {
                    Ok(measurement) => rows.push(Row { file: file.clone(), measurement }),
                    Err(failure) => ran = Err(failure),
                }
            }
            ran.map_err(|failure| terminal::fail(&failure, code.sources()))
        });
        if measured == Err(ExitStatus::DEVICE) {
            return measured;
        }
        outcome = outcome.and(measured);
    }
    outcome
}

fn measure(launch: &Launch, device: &mut dyn Device, session: &Session) -> Result<Measurement, Failure> {
    terminal::progress(format!("timing {}", launch.module.kernels[launch.kernel].name));
    let options = session.options_for(launch, device);
    bench::measure(launch, device, &options)
}

/// A platform that times the first dispatch of each kernel, and drops the program's standard output.
struct Timer<'a> {
    session: &'a mut Session,
    wanted: Option<&'a str>,
    measured: Vec<(String, Result<Measurement, Failure>)>,
}

impl Platform for Timer<'_> {
    fn write(&mut self, stream: Stream, text: &str) -> bool {
        stream == Stream::Output || self.session.write(stream, text)
    }

    fn nano_time(&mut self) -> i64 {
        self.session.nano_time()
    }

    fn current_time_millis(&mut self) -> i64 {
        self.session.current_time_millis()
    }

    fn open_device(&mut self, accepted: Backends) -> Result<Box<dyn Device>, DeviceError> {
        self.session.open_device(accepted)
    }

    fn environment(&mut self, name: &str) -> Option<String> {
        self.session.environment(name)
    }

    fn write_file(&mut self, path: &str, text: &str) -> Result<(), String> {
        self.session.write_file(path, text)
    }

    fn observe(&mut self, event: Event) {
        self.session.observe(event);
    }

    fn captures(&mut self, kernel: &str) -> bool {
        self.measured.iter().all(|(name, _)| name != kernel) && driver::select(&[kernel], self.wanted).is_ok()
    }

    fn captured(&mut self, launch: Launch, device: &mut dyn Device) {
        let name = launch.module.kernels[launch.kernel].name.clone();
        self.measured.push((name, measure(&launch, device, self.session)));
    }
}

fn kernel_span(Launch { module, kernel, .. }: &Launch) -> Span {
    module.functions[module.kernels[*kernel].function].span
}

fn file_name(span: Span, sources: &Sources) -> String {
    let source = sources.get(span.file).or_else(|| sources.iter().next().map(|(_, source)| source));
    source.map(|source| source.name.clone()).unwrap_or_default()
}

fn table(rows: &[Row]) -> String {
    let mut lines = vec![["kernel", "device", "literal ms", "optimized ms", "speedup", "agree"].map(String::from)];
    for Row { measurement: Measurement { kernel, device, literal_ms, optimized_ms, speedup, agree }, .. } in rows {
        let [literal, optimized] = [literal_ms, optimized_ms].map(|ms| format!("{ms:.4}"));
        let agree = if *agree { "yes" } else { "NO" };
        lines.push([kernel.clone(), device.clone(), literal, optimized, format!("{speedup:.2}"), agree.into()]);
    }
    if rows.len() > 1 {
        let mean = (rows.iter().map(|row| row.measurement.speedup.ln()).sum::<f64>() / rows.len() as f64).exp();
        lines.push(["geometric mean", "", "", "", &format!("{mean:.2}"), ""].map(String::from));
    }
    terminal::table(&lines, 2)
}
