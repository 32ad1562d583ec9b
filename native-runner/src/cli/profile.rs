//! `--profile`: where the time of a run went.

use super::terminal;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Its clones add to the same totals.
#[derive(Clone)]
pub(super) struct Profile {
    start: Instant,
    totals: Rc<RefCell<BTreeMap<Stage, Total>>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Translate,
    AwaitDriver,
    Optimize,
    Compile,
    Allocate,
    Upload,
    Kernel(String),
    Download,
}

#[derive(Clone, Copy, Default)]
struct Total {
    count: u64,
    time: Duration,
    bytes: u64,
}

impl Profile {
    pub(super) fn new() -> Self {
        Self { start: Instant::now(), totals: Rc::default() }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub(super) fn add(&self, stage: Stage, time: Duration, bytes: u64) {
        let mut totals = self.totals.borrow_mut();
        let total = totals.entry(stage).or_default();
        *total = Total { count: total.count + 1, time: total.time + time, bytes: total.bytes.saturating_add(bytes) };
    }

    pub(super) fn report(&self) -> String {
        let (totals, whole) = (self.totals.borrow(), self.elapsed());
        let rest = whole.saturating_sub(totals.values().map(|total| total.time).sum());
        let sums = [("host code and the rest", rest), ("total", whole)];
        let mut rows = vec![["profile", "times", "ms", "share", "GB/s"].map(String::from)];
        rows.extend(totals.iter().map(|(stage, total)| total.row(stage.name(), whole)));
        rows.extend(sums.map(|(name, time)| Total { time, ..Total::default() }.row(name, whole)));
        terminal::table(&rows, 1)
    }
}

impl Stage {
    fn name(&self) -> &str {
        match self {
            Self::Translate => "translate",
            Self::AwaitDriver => "wait for the driver",
            Self::Optimize => "optimise",
            Self::Compile => "device compile",
            Self::Allocate => "allocate",
            Self::Upload => "upload",
            Self::Kernel(name) => name,
            Self::Download => "download",
        }
    }
}

impl Total {
    fn row(self, name: &str, whole: Duration) -> [String; 5] {
        let seconds = self.time.as_secs_f64();
        let count = (self.count > 0).then(|| self.count.to_string());
        let speed = (self.bytes > 0 && seconds > 0.0).then(|| format!("{:.1}", self.bytes as f64 / seconds / 1e9));
        let share = format!("{:.0}%", 100.0 * self.time.div_duration_f64(whole));
        [name.into(), count.unwrap_or_default(), format!("{:.3}", seconds * 1e3), share, speed.unwrap_or_default()]
    }
}
