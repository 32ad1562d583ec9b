//! Standard output, gathered for a moment, so that a program which prints in a loop makes few system calls.

use std::io::{self, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Text waits no longer than this, and for no more than these bytes.
const DELAY: Duration = Duration::from_millis(2);
const BATCH_BYTES: usize = 32 << 10;

static PENDING: Mutex<Pending> = Mutex::new(Pending { text: String::new(), error: None });

/// Sends what a program has printed while that goes on computing.
static COURIER: LazyLock<JoinHandle<()>> = LazyLock::new(|| {
    thread::spawn(|| {
        loop {
            thread::park();
            thread::sleep(DELAY);
            send_pending();
        }
    })
});

struct Pending {
    text: String,
    /// Of a write that no caller has heard of yet.
    error: Option<io::Error>,
}

pub(super) fn write(text: &str) -> io::Result<()> {
    let mut pending = pending();
    if pending.text.is_empty() {
        COURIER.thread().unpark();
    }
    pending.text += text;
    if pending.text.len() >= BATCH_BYTES {
        pending.send();
    }
    pending.error.take().map_or(Ok(()), Err)
}

pub(super) fn flush() -> io::Result<()> {
    send_pending();
    pending().error.take().map_or(Ok(()), Err)
}

/// As `flush`, but an error is left for the next write.
pub(super) fn send_pending() {
    pending().send();
}

fn pending() -> MutexGuard<'static, Pending> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pending {
    fn send(&mut self) {
        let mut output = io::stdout().lock();
        if let Err(error) = output.write_all(self.text.as_bytes()).and_then(|()| output.flush()) {
            self.error = Some(error);
        }
        self.text.clear();
    }
}
