//! `--tune`: the fastest of the optimiser's plans for one launch on one device.

use crate::bench;
use crate::device::{Cache, Key};
use ir_core::exec::{Device, Launch};
use ir_core::ir::text;
use ir_core::optimize::{self, Level, Options};

/// Another plan must take less than this share of the cost model's time, or noise would choose.
const CLEAR_WIN: f64 = 0.98;

/// A launch that fails keeps the first plan, and fails again when it really runs.
pub fn best_plan(launch: &Launch, device: &mut dyn Device, options: &Options, cache: Option<&Cache>) -> u8 {
    if options.level == Level::Literal {
        return 0;
    }
    let setting = format!("{} {options:?} {:?}", env!("CARGO_PKG_VERSION"), launch.facts(device.limits()));
    let key = Key::of(["plan", &device.name(), &setting, &text::print(&launch.module, text::Locations::Hidden)]);
    if let Some(&[plan @ ..optimize::PLANS]) = cache.and_then(|cache| cache.get(key)).as_deref() {
        return plan;
    }
    let mut time = |plan| bench::median_ms(launch, device, &Options { plan, ..*options }).ok();
    let Some(first) = time(0) else { return 0 };
    let others = (1..optimize::PLANS).filter_map(|plan| Some((time(plan)?, plan)));
    let best = others.filter(|&(ms, _)| ms < first * CLEAR_WIN).min_by(|one, other| one.0.total_cmp(&other.0));
    let plan = best.map_or(0, |(_, plan)| plan);
    if let Some(cache) = cache {
        cache.put(key, &[plan]);
    }
    plan
}
