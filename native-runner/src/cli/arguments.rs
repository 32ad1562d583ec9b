//! The commands and their flags. The comments here are the text of `--help`.

use crate::device::Choice;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use ir_core::driver::Target;
use ir_core::ir::{FloatMode, Stage};
use ir_core::optimize::{self, Level};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

/// Runs Java written for HAT on CUDA, OpenCL or the CPU, with no JDK, and shows the code that it becomes.
#[derive(Parser)]
#[command(
    name = "milliner",
    bin_name = "milliner",
    version,
    after_help = "\
Examples:
  milliner run VectorAdd.java                    run main on the best device
  milliner emit VectorAdd.java --target opencl   show the kernels as OpenCL C
  milliner test src/test/java                    run the @HatTest methods

Exit status: 0; 1 when the program is at fault; 2 for a wrong call; 3 when the device or driver is."
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Print kernels as CUDA C, OpenCL C or IR
    #[command(after_help = "\
Examples:
  milliner emit VectorAdd.java                   general CUDA for every kernel
  milliner emit src --kernel Blur#apply --target opencl -o blur.cl --manifest blur.json
  milliner emit VectorAdd.java --target ir --stage gpu
  milliner emit VectorAdd.java --global 4096 --arg a=zeros:4096 --explain
                                                 what a launch would run, and why")]
    Emit(Emit),
    /// Report errors and list the kernels
    #[command(after_help = "Examples:\n  milliner check src\n  milliner check VectorAdd.java --format json")]
    Check(Check),
    /// Run a program's main method
    #[command(after_help = "\
Examples:
  milliner run VectorAdd.java
  milliner run src --main Life --device cuda:1 --profile -- --size=4096
  milliner run Reduce.java --sanitize            find races and reads of unwritten memory")]
    Run(Run),
    /// Run the @HatTest methods
    #[command(after_help = "Examples:\n  milliner test src/test/java\n  milliner test . --filter TestArrays#testSaxpy")]
    Test(Test),
    /// Run one kernel with no host code
    #[command(after_help = "\
Examples:
  milliner launch VectorAdd.java --kernel add --global 1024 \\
      --arg a=a.npy --arg b=random:1024 --arg c=zeros:1024 --out c=sum.npy")]
    Launch(Launch),
    /// Time each kernel beside its line-for-line translation
    #[command(after_help = "\
Examples:
  milliner bench MatMul.java -- 2048             each kernel that main dispatches
  milliner bench workloads --json                each main in a folder
  milliner bench Blur.java --global 4096,4096 --arg in=random:4096x4096 --arg out=zeros:4096x4096")]
    Bench(Bench),
    /// List the devices, and say why others are missing
    Devices {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Serve the playground, and run its programs on this machine's devices
    #[command(after_help = "Examples:\n  milliner serve --open\n  milliner serve --port 9000 --time-limit 600")]
    Serve(crate::serve::Options),
    /// One run for `serve`
    #[command(hide = true)]
    ServeWorker,
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  source <(milliner completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct Emit {
    #[command(flatten)]
    pub source: Source,
    /// The language to print. Without it: IR for a stage, else what the device runs
    #[arg(long, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    /// Where IR stops [default: optimized]
    #[arg(long, value_parser = one_of(STAGES))]
    pub stage: Option<Stage>,
    /// Write the code to a file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write the kernels' manifest, as JSON
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,
    /// Say what the optimiser did, and why it declined the rest
    #[arg(long)]
    pub explain: bool,
    /// Keep the checks in general code. Code for a launch has them already
    #[arg(long, conflicts_with = "unchecked")]
    pub checked: bool,
    /// The device to tune a launch for [default: an H100]
    #[arg(long, value_name = DEVICES)]
    pub device: Option<Choice>,
    #[command(flatten)]
    pub translation: Translation,
    #[command(flatten)]
    pub dispatch: Dispatch,
}

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    pub source: Source,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub(super) struct Run {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub main: Main,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Args)]
pub(super) struct Test {
    #[command(flatten)]
    pub source: Source,
    /// Run only these tests: a class, a method, or both
    #[arg(long, value_name = "Class#method")]
    pub filter: Vec<String>,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Args)]
pub(super) struct Launch {
    #[command(flatten)]
    pub source: Source,
    /// Save a buffer after the launch
    #[arg(long = "out", value_name = "NAME=FILE.npy", value_parser = assignment)]
    pub outputs: Vec<(String, String)>,
    #[command(flatten)]
    pub execution: Execution,
    #[command(flatten)]
    pub dispatch: Dispatch,
}

#[derive(Args)]
pub(super) struct Bench {
    #[command(flatten)]
    pub source: Source,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub main: Main,
    /// auto takes a CUDA GPU, else an OpenCL GPU, else cpu
    #[arg(long, value_name = DEVICES, default_value = "auto")]
    pub device: Choice,
    #[command(flatten)]
    pub translation: Translation,
    #[command(flatten)]
    pub dispatch: Dispatch,
}

#[derive(Args)]
pub(super) struct Source {
    /// Java files, folders, or - for standard input. emit and launch also read IR
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub(super) struct Main {
    /// The class to run, if several have a main method
    #[arg(long = "main", value_name = "CLASS")]
    pub class: Option<String>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<String>,
}

#[derive(Args, Clone, Default)]
pub(super) struct Execution {
    /// auto takes a CUDA GPU, else an OpenCL GPU, else cpu
    #[arg(long, value_name = DEVICES, default_value = "auto")]
    pub device: Choice,
    /// Print each kernel's code as it is compiled, as HAT=SHOW_CODE does
    #[arg(long)]
    pub show_code: bool,
    /// Find data races and reads of unwritten memory, on cpu
    #[arg(long, conflicts_with = "unchecked")]
    pub sanitize: bool,
    /// Say where the time went
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    pub translation: Translation,
}

#[derive(Args, Clone, Default)]
pub(super) struct Translation {
    /// exact: the JVM's bits. default: a*b+c may fuse. fast: reordering and approximations too
    #[arg(long, value_parser = one_of(FLOAT_MODES))]
    pub float: Option<FloatMode>,
    /// Leave out the checks of indices, divisors and barriers
    #[arg(long)]
    pub unchecked: bool,
    /// -O0 is the line-for-line translation
    #[arg(short = 'O', value_name = "LEVEL", value_parser = one_of(LEVELS))]
    pub level: Option<Level>,
    /// Time the optimiser's other plans on the device, and remember the best
    #[arg(long)]
    pub tune: bool,
}

#[derive(Args)]
#[command(next_help_heading = "One kernel and its launch")]
pub(super) struct Dispatch {
    /// [package.]Class#method, or any unambiguous end of that
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// The number of work-items along each axis
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',')]
    pub global: Vec<u32>,
    /// The size of a group
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', requires = "global")]
    pub local: Vec<u32>,
    /// The elements that each work-item stands for
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', requires = "global")]
    pub tile: Vec<u32>,
    /// The axes along which a whole warp works on each tile, such as true,false
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', requires = "global", hide_possible_values = true,
        value_parser = clap::builder::BoolishValueParser::new())]
    pub warp: Vec<bool>,
    /// An argument: a number, FILE.npy, zeros:SHAPE, random:SHAPE, or another buffer's name
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = assignment)]
    pub values: Vec<(String, String)>,
}

impl Arguments {
    /// Parses the process's arguments. One `--arg` or `--out` may have several assignments, and a path may follow them.
    pub(super) fn read() -> Self {
        let mut words = env::args_os();
        let (mut spelled_out, mut flag) = (Vec::<OsString>::new(), None);
        for word in words.by_ref() {
            let text = word.to_string_lossy();
            let is_assignment = text.contains('=') && !text.starts_with('-');
            flag = ["--arg", "--out"].into_iter().find(|name| *name == text).or(flag.filter(|_| is_assignment));
            spelled_out.extend(
                flag.filter(|name| is_assignment && spelled_out.last().is_some_and(|last| last != name))
                    .map(Into::into),
            );
            spelled_out.push(word.clone());
            if text == "--" {
                break;
            }
        }
        Self::parse_from(spelled_out.into_iter().chain(words))
    }
}

impl Translation {
    pub(super) fn options(&self) -> optimize::Options {
        optimize::Options {
            level: self.level.unwrap_or(Level::Full),
            checked: !self.unchecked,
            float: self.float.unwrap_or_default(),
            ..optimize::Options::default()
        }
    }
}

const DEVICES: &str = "auto|cuda[:N]|opencl[:N]|cpu";

type Names<T> = &'static [(&'static str, T)];

const TARGETS: Names<Target> =
    &[("cuda", Target::Cuda), ("opencl", Target::OpenCl), ("ir", Target::Ir), ("json", Target::Json)];
const STAGES: Names<Stage> =
    &[("java", Stage::Java), ("gpu", Stage::Gpu), ("optimized", Stage::Optimized), ("flat", Stage::Flat)];
const FLOAT_MODES: Names<FloatMode> =
    &[("exact", FloatMode::Exact), ("default", FloatMode::Default), ("fast", FloatMode::Fast)];
const LEVELS: Names<Level> = &[("0", Level::Literal), ("1", Level::Full)];

fn one_of<T: Copy + Send + Sync>(names: Names<T>) -> impl TypedValueParser<Value = T> {
    let value = |word: String| names.iter().find(|(name, _)| *name == word).expect("clap has checked the word").1;
    PossibleValuesParser::new(names.iter().map(|(name, _)| name)).map(value)
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}

#[test]
fn the_definition_is_consistent() {
    <Arguments as clap::CommandFactory>::command().debug_assert();
}
