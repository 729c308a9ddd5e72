//! Waiting while another program holds a store's lock.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

/// Another process holds the lock for moments, or for a minute while it merges.
const PATIENCE: Duration = Duration::from_secs(300);
const NAP: Duration = Duration::from_millis(10);
/// A wait this long is told of.
const LONG_WAIT: Duration = Duration::from_secs(2);

static LISTENER: RwLock<fn(Duration)> = RwLock::new(|_| {});

/// Has `listener` called whenever any store of this process has waited two seconds for another
/// program's lock. It is given the time after which the wait will fail.
pub fn on_lock_wait(listener: fn(Duration)) {
    *LISTENER.write().unwrap_or_else(PoisonError::into_inner) = listener;
}

/// SQLite calls this with the number of earlier calls in the same wait, and tries again if it is
/// true.
pub(super) fn wait(naps: i32) -> bool {
    let waited = NAP * naps.unsigned_abs();
    if waited == LONG_WAIT {
        LISTENER.read().unwrap_or_else(PoisonError::into_inner)(PATIENCE);
    }
    std::thread::sleep(NAP);
    waited < PATIENCE
}
