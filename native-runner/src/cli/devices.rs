//! `milliner devices`.

use super::{Outcome, terminal};
use crate::device::{self, Listed, Missing};

pub(super) fn devices(json: bool) -> Outcome {
    let listing = device::list();
    if json {
        return terminal::print_json(&listing);
    }
    let row = |(index, Listed { id, name, platform, memory, .. }): (usize, Listed)| {
        let memory = memory.map(|bytes| format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30)));
        [id, name, platform, memory.unwrap_or_default(), if index == 0 { "(auto)" } else { "" }.into()]
    };
    let rows: Vec<_> = listing.devices.into_iter().enumerate().map(row).collect();
    let mut text = terminal::table(&rows, 3);
    for Missing { backend, reason, remedy } in listing.missing {
        text += &format!("\n{backend} is not available: {reason}\n");
        text.extend(remedy.map(|remedy| format!("  help: {remedy}\n")));
    }
    terminal::print(text)
}
