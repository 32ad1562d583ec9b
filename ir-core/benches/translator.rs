//! Times Java to CUDA for a kernel of 200 lines, and for ten times that source: `cargo bench --bench translator`.
//!
//! Each run starts from text, and reads the bundled classes afresh, as a keystroke in the playground does.

use ir_core::driver::{Options, compile};
use ir_core::source::Sources;
use std::process::ExitCode;
use std::time::Instant;

const JAVA: &str = include_str!("../../benchmarks/translator/Denoise.java");
const ROUNDS: usize = 51;
const GOAL_MS: f64 = 1.0;
const GOAL_GROWTH: f64 = 12.0;

fn main() -> ExitCode {
    let inputs = [vec![JAVA.to_owned()], vec![with_body_repeated(10)], renamed_copies(10)];
    // The inputs take turns, so that a busy machine slows them alike.
    let rounds: Vec<[f64; 3]> = (0..ROUNDS).map(|_| inputs.each_ref().map(|files| milliseconds(files))).collect();
    let [usual, longer, more] = [0, 1, 2].map(|input| Times::of(rounds.iter().map(|round| round[input]).collect()));
    println!("{:<24}{:>10}{:>11}{:>8}", "", "least ms", "median ms", "growth");
    for (name, times) in [("200 lines", &usual), ("2,000 lines", &longer), ("10 files of 200 lines", &more)] {
        println!("{name:<24}{:>10.3}{:>11.3}{:>8.1}", times.least, times.median, times.median / usual.median);
    }
    let meets_goals = usual.median <= GOAL_MS && longer.median.max(more.median) <= GOAL_GROWTH * usual.median;
    println!("{GOAL_MS} ms, and growth of {GOAL_GROWTH}: {}", if meets_goals { "met" } else { "missed" });
    if meets_goals { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

struct Times {
    least: f64,
    median: f64,
}

impl Times {
    fn of(mut all: Vec<f64>) -> Times {
        all.sort_by(f64::total_cmp);
        Times { least: all[0], median: all[all.len() / 2] }
    }
}

fn milliseconds(files: &[String]) -> f64 {
    let start = Instant::now();
    let mut sources = Sources::default();
    for (number, text) in files.iter().enumerate() {
        sources.add(format!("Denoise{number}.java"), text.as_str());
    }
    let output = compile(sources, &Options::default());
    assert!(output.diagnostics.is_empty() && output.kernels.len() == files.len(), "{:?}", output.diagnostics);
    drop(output);
    start.elapsed().as_secs_f64() * 1e3
}

fn with_body_repeated(count: usize) -> String {
    let (before, rest) = JAVA.split_once("// The body starts.").unwrap();
    let (body, after) = rest.split_once("// The body ends.").unwrap();
    format!("{before}{}{after}", format!("{{{body}}}").repeat(count))
}

fn renamed_copies(count: usize) -> Vec<String> {
    (0..count).map(|number| JAVA.replace("class Denoise", &format!("class Denoise{number}"))).collect()
}
