//! Pins the host's copy of a large buffer that keeps moving, so that the device reads and writes it directly.

use super::handles::Context;
use cudarc::driver::sys;
use std::cell::Cell;

/// Pinning is by pages, and the allocator gives a block this large pages of its own.
const LEAST_BYTES: usize = 64 << 20;
/// Pinning costs more than it saves on a buffer that goes to the device once and comes back once.
const STAGED_TRIPS: usize = 2;

pub(super) struct Mirror {
    context: Context,
    host: *mut [u8],
    state: Cell<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Pageable {
        moved: usize,
    },
    Pinned,
    /// The system would not pin it.
    Refused,
}

impl Mirror {
    /// # Safety
    /// `host` must stay allocated while the result lives.
    pub(super) unsafe fn of(context: Context, host: &mut [u8]) -> Option<Self> {
        (host.len() >= LEAST_BYTES).then_some(Self { context, host, state: Cell::new(State::Pageable { moved: 0 }) })
    }

    /// Notes a transfer from or to `bytes`, and says whether they are pinned. The context must be current.
    pub(super) fn pins(&self, bytes: &[u8]) -> bool {
        if bytes.as_ptr().addr().wrapping_sub(self.host.addr()) >= self.host.len() {
            return false;
        }
        self.state.update(|state| match state {
            State::Pageable { moved } if moved + bytes.len() <= STAGED_TRIPS * self.host.len() => {
                State::Pageable { moved: moved + bytes.len() }
            }
            State::Pageable { .. } => {
                // SAFETY: the memory outlives `self`, which unpins it.
                let pinned = unsafe { sys::cuMemHostRegister_v2(self.host.cast(), self.host.len(), 0) }.result();
                pinned.map_or(State::Refused, |()| State::Pinned)
            }
            settled => settled,
        });
        self.state.get() == State::Pinned
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        if self.state.get() == State::Pinned && self.context.enter().is_ok() {
            // SAFETY: it was pinned here, and every transfer that used it has been waited for.
            _ = unsafe { sys::cuMemHostUnregister(self.host.cast()) };
        }
    }
}
