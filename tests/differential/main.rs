//! Differential testing: generated kernels must compute the same at every stage, on every device, and on a JVM.

mod case;
mod compare;
mod generate;
mod host;
mod jvm;
mod shrink;
mod trial;

use case::Case;
use clap::Parser;
use compare::{Judges, Tally};
use native_runner::device::Choice;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};
use trial::Finding;

/// The kernels in one Java program.
const BATCH: u64 = 20;
const STACK_BYTES: usize = 64 << 20;

/// Runs generated kernels in the interpreter before and after each pass, and compares them bit for bit.
#[derive(Parser)]
struct Settings {
    /// The first seed. A seed always gives the same kernel and the same options.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many seeds to try.
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// Only kernels of this shape.
    #[arg(long, value_parser = generate::shape_names().collect::<Vec<_>>())]
    shape: Option<String>,
    /// Makes each loop nest run about 2^BITS iterations. Most seeds choose few, and some passes need many.
    #[arg(long, value_name = "BITS", value_parser = clap::value_parser!(u32).range(4..=20))]
    work: Option<u32>,
    /// Also runs each kernel on this device, such as `opencl:0` or `cuda`.
    #[arg(long)]
    device: Vec<Choice>,
    /// Also compiles each kernel with NVRTC, which needs no GPU.
    #[arg(long)]
    nvrtc: bool,
    /// Also runs the kernels that do not fault on the JDK 25 in JAVA_HOME.
    #[arg(long)]
    jvm: bool,
    /// Leaves out the comparison after each pass.
    #[arg(long)]
    no_passes: bool,
    /// Shrinks each kernel that disagrees, and saves it in this folder as a Java program.
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Starts no more kernels after this long.
    #[arg(long)]
    seconds: Option<u64>,
    #[arg(long, default_value_t = thread::available_parallelism().map_or(1, usize::from))]
    threads: usize,
    /// Prints the Java instead of running it.
    #[arg(long)]
    print: bool,
}

fn main() -> ExitCode {
    let settings = &Settings::parse();
    if settings.print {
        print!("{}", case::program(&cases(settings, 0..settings.count)));
        return ExitCode::SUCCESS;
    }
    let (next, total, start) = (&AtomicU64::new(0), &Mutex::new(Tally::default()), Instant::now());
    let is_late = move || settings.seconds.is_some_and(|seconds| start.elapsed() > Duration::from_secs(seconds));
    let work = move || {
        let mut judges = Judges::open(settings);
        while let first = next.fetch_add(BATCH, Ordering::Relaxed)
            && first < settings.count
            && !is_late()
        {
            run_batch(settings, &mut judges, &cases(settings, first..settings.count.min(first + BATCH)), total);
        }
    };
    thread::scope(|scope| {
        for _ in 0..settings.threads {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).expect("cannot start a thread");
        }
    });
    let total = total.lock().unwrap();
    total.iter().for_each(|(what, count)| println!("{count:>8} {what}"));
    if total.contains_key(compare::DISAGREE) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn cases(settings: &Settings, numbers: std::ops::Range<u64>) -> Vec<Case> {
    numbers.map(|number| generate::generate(settings.seed + number, settings.shape.as_deref(), settings.work)).collect()
}

fn run_batch(settings: &Settings, judges: &mut Judges, cases: &[Case], total: &Mutex<Tally>) {
    let mut tally = Tally::default();
    for (case, Finding { judge, detail }) in judges.judge(cases, &mut tally) {
        println!("seed {} ({}) disagrees at {judge}: {detail}", case.seed, case.shape);
        *tally.entry(compare::DISAGREE.into()).or_default() += 1;
        if let Some(folder) = &settings.save {
            let small = shrink::shrink(case, &mut |smaller| {
                judges
                    .judge(std::slice::from_ref(smaller), &mut Tally::default())
                    .iter()
                    .any(|(_, found)| found.judge == judge)
            });
            let folder = folder.join(case.seed.to_string());
            print!("saved in {}:\n{}", folder.display(), case::indented(&small.lines(), 1));
            let saved = fs::create_dir_all(&folder)
                .and_then(|()| fs::write(folder.join("Generated.java"), case::program(&[small])));
            saved.expect("cannot save the program");
        }
    }
    let mut total = total.lock().unwrap();
    tally.into_iter().for_each(|(what, count)| *total.entry(what).or_default() += count);
}
