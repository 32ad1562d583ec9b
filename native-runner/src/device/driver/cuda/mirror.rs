//! Pins the host's copy of a large buffer that keeps moving, so that the device reads and writes it directly.

use super::handles::{Context, Pin};
use std::cell::{Cell, OnceCell};

/// Pinning is by pages, and the allocator gives a block this large pages of its own.
const LEAST_BYTES: usize = 64 << 20;
/// Pinning and unpinning cost about what they would have saved on this many transfers.
const STAGED_TRIPS: usize = 8;

pub(super) struct Mirror {
    context: Context,
    host: *mut [u8],
    moved: Cell<usize>,
    pin: OnceCell<Option<Pin>>,
}

impl Mirror {
    /// # Safety
    /// `host` must stay allocated while the result lives.
    pub(super) unsafe fn of(context: Context, host: &mut [u8]) -> Option<Self> {
        (host.len() >= LEAST_BYTES).then_some(Self { context, host, moved: Cell::new(0), pin: OnceCell::new() })
    }

    /// Notes a transfer from or to `bytes`, and says whether they are pinned.
    pub(super) fn pins(&self, bytes: &[u8]) -> bool {
        if bytes.as_ptr().addr().wrapping_sub(self.host.addr()) >= self.host.len() {
            return false;
        }
        self.moved.update(|moved| moved.saturating_add(bytes.len()));
        // SAFETY: the memory outlives `self`, and every transfer that uses it is waited for.
        let pin = || unsafe { Pin::new(self.context, self.host) };
        self.moved.get() > STAGED_TRIPS * self.host.len() && self.pin.get_or_init(pin).is_some()
    }
}
