//! The child's side of a run: it reads one job from standard input, and writes events to standard output.

use super::{Limits, Order};
use crate::device::{Choice, Opened};
use crate::{bench, clock, jit};
use ir_core::driver::run::{self, Host, RunEvent, Times};
use ir_core::exec::{Backends, Device, DeviceError, ExitStatus, Failure, Launch, Machine};
use ir_core::ir::FuncId;
use ir_core::optimize::{Level, Options};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::time::Duration;
use std::{process, thread};

const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) order: Order,
    pub(super) limits: Limits,
}

struct Worker {
    device: Choice,
    limits: Limits,
}

/// Does the job on standard input. The thread needs [`jit::STACK_BYTES`] of stack.
pub(crate) fn worker() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let Job { order: Order { device, run }, limits } = serde_json::from_str(&line)?;
    // The server holds the pipe open, so its end means that the server is gone, and with it the time limit.
    thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1);
    });
    thread::spawn(move || watch_memory(limits));
    match device.parse() {
        Ok(device @ (Choice::Cuda(_) | Choice::OpenCl(_))) if run.sanitize => {
            give_up(&format!("the sanitizer runs on cpu, not on {device}"), ExitStatus::WRONG_CALL)
        }
        Ok(device) => run::run(run, &Worker { device, limits }),
        Err(expected) => give_up(&format!("`{device}` is no device: {expected}"), ExitStatus::WRONG_CALL),
    }
    Ok(())
}

/// Watches resident memory. A limit on address space will not do, since GPU drivers reserve terabytes of it.
fn watch_memory(limits: Limits) {
    while memory_stats::memory_stats().is_none_or(|used| used.physical_mem as u64 <= limits.bytes()) {
        thread::sleep(MEMORY_CHECK_INTERVAL);
    }
    give_up(
        &format!("the run took more memory than the limit of {} MiB (--memory-limit)", limits.mebibytes),
        ExitStatus::PROGRAM,
    );
}

fn give_up(cause: &str, status: ExitStatus) -> ! {
    let _last_to_write = io::stdout().lock();
    run::refusal(cause, status).iter().for_each(send);
    process::exit(status.0)
}

fn send(event: &RunEvent) {
    if io::stdout().write_all((event.to_json() + "\n").as_bytes()).is_err() {
        process::exit(1);
    }
}

impl Limits {
    fn bytes(self) -> u64 {
        u64::from(self.mebibytes) << 20
    }
}

impl Host for Worker {
    fn report(&self, event: &RunEvent) {
        send(event);
    }

    fn nano_time(&self) -> i64 {
        clock::nano_time()
    }

    fn current_time_millis(&self) -> i64 {
        clock::current_time_millis()
    }

    fn heap_bytes(&self) -> u64 {
        self.limits.bytes()
    }

    fn open_device(&self) -> Result<Box<dyn Device>, DeviceError> {
        self.device.open(Backends::ANY).map(Opened::into_device)
    }

    fn execute(&self, machine: &mut Machine, entry: FuncId, arguments: &[String]) -> Result<(), Failure> {
        jit::run(machine, entry, arguments)
    }

    /// Unlike `milliner bench`, it keeps the checks at `-O0` too. A fault is left for the real dispatch to report.
    fn time(&self, launch: &Launch, device: &mut dyn Device, options: &Options) -> Option<Times> {
        let mut median = |level| bench::median_ms(launch, device, &Options { level, ..*options }).ok();
        Some(Times { optimized_ms: median(Level::Full)?, literal_ms: median(Level::Literal)? })
    }
}
