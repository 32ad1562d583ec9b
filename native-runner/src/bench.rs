//! Times one dispatch beside its line-for-line translation, and checks that the two agree.

use crate::device::Cache;
use ir_core::driver::Array;
use ir_core::exec::{Buffer, Device, Failure, Launch};
use ir_core::ir::{Const, FloatMode, Module, Op, Scalar};
use ir_core::optimize::{Level, Options};
use serde::Serialize;
use std::fs::File;
use std::time::{Duration, Instant};

/// A kernel is repeated until it has run this often and this long, ...
const ENOUGH_RUNS: usize = 15;
const ENOUGH_MS: f64 = 5.0;
/// ... or until one of these, which bound the wait for very fast and very slow kernels.
const MOST_RUNS: usize = 200;
const PATIENCE: Duration = Duration::from_millis(600);
/// What a first run costs extra does not show in a kernel this slow, so that one run will do.
const SLOW_MS: f64 = 2000.0;

#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    pub kernel: String,
    pub device: String,
    /// With `-O0 --unchecked`.
    pub literal_ms: f64,
    pub optimized_ms: f64,
    pub speedup: f64,
    /// Whether both gave the same results under `--float exact`.
    pub agree: bool,
}

pub fn measure(launch: &Launch, device: &mut dyn Device, options: &Options) -> Result<Measurement, Failure> {
    let literal = Options { level: Level::Literal, checked: false, ..*options };
    // The optimised kernel goes first, so that a fault is reported before unchecked code meets it.
    let optimized_ms = median_ms(launch, device, options)?;
    let literal_ms = median_ms(launch, device, &literal)?;
    let mut exact =
        |options: &Options| launch.results(device, &Options { float: FloatMode::Exact, ..*options }, take_turn);
    let agree = agree(launch, &exact(options)?, &exact(&literal)?);
    let kernel = launch.module.kernels[launch.kernel].name.clone();
    let speedup = if optimized_ms > 0.0 { literal_ms / optimized_ms } else { 1.0 };
    Ok(Measurement { kernel, device: device.name(), literal_ms, optimized_ms, speedup, agree })
}

pub(crate) fn median_ms(launch: &Launch, device: &mut dyn Device, options: &Options) -> Result<f64, Failure> {
    let (mut warm, mut _turn) = (None, None);
    let mut enough = |times: &[f64]| match times {
        [] => {
            _turn = take_turn();
            false
        }
        [first] => {
            warm = Some(Instant::now());
            *first > SLOW_MS
        }
        [_, times @ ..] => {
            let is_settled = times.len() >= ENOUGH_RUNS && times.iter().sum::<f64>() >= ENOUGH_MS;
            is_settled || times.len() >= MOST_RUNS || warm.is_some_and(|warm| warm.elapsed() > PATIENCE)
        }
    };
    let mut times = launch.time(device, options, &mut enough)?;
    let warm_up = usize::from(times.len() > 1);
    Ok(median(&mut times[warm_up..]))
}

/// A GPU slices its time among processes, so another one's kernel would count towards this one's.
fn take_turn() -> Option<File> {
    Cache::of_user()?.take_turn()
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times.get(times.len().saturating_sub(1) / 2).map_or(0.0, |low| low.midpoint(times[times.len() / 2]))
}

/// A buffer that a run gives no result for is as `launch` has it.
fn agree(launch: &Launch, one: &[Option<Buffer>], other: &[Option<Buffer>]) -> bool {
    let (layouts, order_is_open) = (&launch.module.layouts, has_tile_ops(&launch.module));
    let mut written =
        launch.buffers.iter().zip(one.iter().zip(other)).filter(|(_, (one, other))| one.is_some() || other.is_some());
    written.all(|(before, (one, other))| {
        let [one, other] = [one, other].map(|result| result.as_ref().unwrap_or(before));
        one.bytes() == other.bytes() || are_close(&Array::of(one, layouts), &Array::of(other, layouts), order_is_open)
    })
}

fn has_tile_ops(module: &Module) -> bool {
    let mut bodies = module.functions.iter().filter_map(|(_, function)| function.region());
    bodies.any(|body| body.any(&mut |inst| matches!(inst.op, Op::Tile(_))))
}

/// Whether two arrays differ only where the contract leaves results open: in NaN payloads and, if `order_is_open`, by
/// rounding. A sum's error follows its terms and not its result, so rounding is measured against the typical element.
fn are_close(one: &Array<&[u8]>, other: &Array<&[u8]>, order_is_open: bool) -> bool {
    let rounding = match one.element {
        Scalar::Double => 1e-12,
        Scalar::Float => 1e-4,
        Scalar::F16 => 2e-3,
        Scalar::BF16 => 2e-2,
        _ => return false,
    };
    let finite = || values(one).filter(|value| value.is_finite());
    let typical = finite().map(f64::abs).sum::<f64>() / finite().count().max(1) as f64;
    let is_close = |(one, other): (f64, f64)| {
        let is_rounding = order_is_open && one.is_finite() && (one - other).abs() <= rounding * one.abs().max(typical);
        one.to_bits() == other.to_bits() || one.is_nan() && other.is_nan() || is_rounding
    };
    // If the elements are the same, what differs is another member of the buffer.
    one.bytes != other.bytes && values(one).zip(values(other)).all(is_close)
}

fn values(array: &Array<&[u8]>) -> impl Iterator<Item = f64> {
    let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let elements = array.bytes.chunks_exact(array.element.size() as usize);
    elements.map(move |bytes| Const::from_bits(array.element, bits(bytes)).as_double())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn close(one: [f32; 2], other: [f32; 2], order_is_open: bool) -> bool {
        let bytes = [one, other].map(|values| values.map(f32::to_le_bytes));
        let [one, other] =
            bytes.each_ref().map(|bytes| Array { element: Scalar::Float, shape: vec![2], bytes: bytes.as_flattened() });
        are_close(&one, &other, order_is_open)
    }

    #[test]
    fn only_what_the_contract_leaves_open_may_differ() {
        assert!(close([f32::NAN, 1.0], [-f32::NAN, 1.0], false));
        assert!(!close([0.0, 1.0], [-0.0, 1.0], false));
        assert!(!close([100.0, 1.0], [100.0, 1.0001], false));
        assert!(close([100.0, 1.0], [100.0, 1.0001], true));
        assert!(!close([100.0, 1.0], [100.0, 1.1], true));
        assert!(!close([f32::INFINITY, 1.0], [5.0, 1.0], true));
    }

    #[test]
    fn the_median_ignores_outliers() {
        assert_eq!(median(&mut [9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(&mut [9.0, 1.0, 2.0, 3.0]), 2.5);
    }
}
