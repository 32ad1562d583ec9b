//! The clocks that a Java program reads.

use std::sync::LazyLock;
use std::time::{Instant, SystemTime};

pub(crate) fn nano_time() -> i64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_nanos() as i64
}

pub(crate) fn current_time_millis() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as i64)
}
