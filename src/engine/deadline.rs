//! The moment by which an engine must answer. It moves back by any time that we were paused.

use std::pin::Pin;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep};

use super::{FaultKind, Pauses};

#[derive(Debug)]
pub(super) struct Deadline {
    timer: Pin<Box<Sleep>>,
    set_at: Instant,
    patience: Duration,
    pauses: Pauses,
    paused_before: Duration,
}

impl Deadline {
    pub(super) fn after(patience: Duration) -> Deadline {
        let pauses = Pauses::watch();
        let paused_before = pauses.so_far().time;
        Deadline {
            timer: Box::pin(sleep(patience)),
            set_at: Instant::now(),
            patience,
            pauses,
            paused_before,
        }
    }

    pub(super) fn reset(&mut self, patience: Duration) {
        self.paused_before = self.pauses.so_far().time;
        (self.set_at, self.patience) = (Instant::now(), patience);
        self.timer.as_mut().reset(self.set_at + patience);
    }

    /// How long we have been paused since it was set.
    pub(super) fn paused(&self) -> Duration {
        self.pauses.so_far().time - self.paused_before
    }

    /// Fails if it has passed.
    pub(super) fn check(&mut self) -> Result<(), FaultKind> {
        let now = Instant::now();
        if now >= self.timer.deadline() {
            let moved = self.set_at + self.patience + self.paused();
            if now >= moved {
                return Err(FaultKind::Stalled(self.patience));
            }
            self.timer.as_mut().reset(moved);
        }
        Ok(())
    }

    /// Waits until it has passed. Cancelling this loses nothing.
    pub(super) async fn passed(&mut self) -> FaultKind {
        loop {
            self.timer.as_mut().await;
            if let Err(fault) = self.check() {
                return fault;
            }
        }
    }
}
