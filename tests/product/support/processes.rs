//! Waits for child processes, and sends them signals.

use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use super::send_signal;

/// How long a test waits for an event. It is generous, because the machine may be busy.
pub(super) const TIMEOUT: Duration = Duration::from_secs(120);

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Waits until `has_happened` returns true. After [`TIMEOUT`] it panics, and names the `event`.
#[track_caller]
pub fn wait_until(event: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT;
    while !has_happened() {
        assert!(Instant::now() < deadline, "timed out while waiting until {event}");
        thread::sleep(POLL_INTERVAL);
    }
}

/// Sends a signal to a child, and returns its exit status, or `None` if a signal killed it.
#[track_caller]
pub fn signal_and_wait(mut child: Child, signal: &str) -> Option<i32> {
    send_signal(&child, signal);
    let status = child.wait().unwrap().code();
    #[cfg(windows)]
    let status = status.filter(|&code| code != super::system::KILLED);
    status
}
