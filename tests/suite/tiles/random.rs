//! Random kernels give the same bits on a team of threads as on one. `TILE_SEEDS=100..400` tries others.

use super::generate::{Case, Scale};
use super::sources;
use crate::harness::devices;
use ir_core::driver;
use ir_core::exec::{Device, Interpreter};
use ir_core::ir::{DeviceLimits, FloatMode, KernelId};
use ir_core::optimize::{Level, Options};
use ir_core::verify::verify;
use native_runner::device::{self, Choice};
use std::ops::Range;

const SMALL: Scale = Scale { extent_bits: 4, blocks: 3 };
const LARGE: Scale = Scale { extent_bits: 7, blocks: 18 };

/// With one compute unit, a small range merges as a large one does.
const WITH_SHUFFLES: DeviceLimits = DeviceLimits { compute_units: 1, has_shuffles: true, ..DeviceLimits::OPENCL_GPU };
/// Tiles pass through its local memory in several rounds.
const CRAMPED: DeviceLimits = DeviceLimits { local_memory: 768, max_group_size: 32, ..DeviceLimits::OPENCL_GPU };

const FULL: Options = Options { level: Level::Full, checked: true, float: FloatMode::Default, plan: 0 };
const LITERAL: Options = Options { level: Level::Literal, ..FULL };

type Trial = (String, Box<dyn Device>, Options);

#[test]
fn teams_of_threads_have_no_races_and_agree_with_one_thread() {
    let posing = |(limits, options): (DeviceLimits, Options)| -> Trial {
        (format!("{limits:?}"), Box::new(Interpreter::new(|| 0).with_limits(limits).sanitizing(true)), options)
    };
    agree(0..12, SMALL, &mut [(WITH_SHUFFLES, FULL), (CRAMPED, FULL), (CRAMPED, LITERAL)].map(posing));
}

#[test]
fn devices_agree() {
    agree(100..104, SMALL, &mut on_devices(&[FULL]));
}

#[test]
#[ignore = "is for a GPU"]
fn devices_agree_on_large_grids() {
    agree(200..240, LARGE, &mut on_devices(&[FULL, LITERAL]));
}

fn on_devices(options: &[Options]) -> Vec<Trial> {
    let open = |name: &String| device::open(name.parse().unwrap()).unwrap();
    devices().iter().flat_map(|name| options.iter().map(|&options| (name.clone(), open(name), options))).collect()
}

fn agree(usual_seeds: Range<u64>, scale: Scale, trials: &mut [Trial]) {
    let seeds = std::env::var("TILE_SEEDS").map_or(usual_seeds, |range| {
        let (start, end) = range.split_once("..").unwrap();
        start.parse().unwrap()..end.parse().unwrap()
    });
    let mut reference = device::open(Choice::Cpu).unwrap();
    for seed in seeds {
        let Case { java, launch } = Case::generate(seed, scale);
        let (output, module) = driver::load(sources(&java), &driver::Options::default());
        let module = module.unwrap_or_else(|| panic!("{java}\n{:#?}", output.diagnostics));
        let bound = launch.bind(&module, KernelId(0)).unwrap();
        let results = |name: &str, device: &mut dyn Device, options: &Options| {
            let context = format!("seed {seed} on {name} at {:?}, range {:?}\n{java}", options.level, launch.global);
            let mut run = bound.allocate(module.clone(), KernelId(0)).unwrap();
            let mut optimized = module.clone();
            optimized.kernels[KernelId(0)].facts = Some(run.facts(device.limits()));
            ir_core::optimize::optimize(&mut optimized, options, &mut |_, _| {}).expect(&context);
            verify(&optimized).expect(&context);
            run.run(device, options).expect(&context);
            (["out", "narrow"].map(|name| bound.elements(&run, name).map(|array| array.bytes.to_vec())), context)
        };
        let (expected, _) = results("cpu", &mut *reference, &LITERAL);
        for (name, device, options) in trials.iter_mut() {
            let (actual, context) = results(name, &mut **device, options);
            assert!(actual == expected, "the results differ: {context}");
        }
    }
}
