//! The moment by which an engine must answer.

use std::pin::Pin;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep};

use super::PauseMonitor;
use crate::engine::FaultKind;

/// A deadline that is postponed by any time for which our own process was paused.
#[derive(Debug)]
pub(super) struct Deadline {
    timer: Pin<Box<Sleep>>,
    set_at: Instant,
    timeout: Duration,
    pauses: PauseMonitor,
    /// The monitor's total of paused time at the moment when the deadline was set.
    paused_before: Duration,
}

impl Deadline {
    /// Returns a deadline that is `timeout` from now.
    pub(super) fn after(timeout: Duration) -> Deadline {
        let pauses = PauseMonitor::start();
        let paused_before = pauses.totals().time;
        Deadline {
            timer: Box::pin(sleep(timeout)),
            set_at: Instant::now(),
            timeout,
            pauses,
            paused_before,
        }
    }

    /// Sets the deadline to `timeout` from now.
    pub(super) fn reset(&mut self, timeout: Duration) {
        self.set_at = Instant::now();
        self.paused_before = self.pauses.time_paused(self.set_at.into_std());
        self.timeout = timeout;
        self.timer.as_mut().reset(self.set_at + timeout);
    }

    /// Returns how long our process has been paused since the deadline was set.
    pub(super) fn time_paused(&self) -> Duration {
        self.pauses.time_paused(std::time::Instant::now()) - self.paused_before
    }

    /// Fails if the deadline has passed.
    pub(super) fn check(&mut self) -> Result<(), FaultKind> {
        let now = Instant::now();
        if now < self.timer.deadline() {
            return Ok(());
        }
        let postponed = self.set_at + self.timeout + self.time_paused();
        if now >= postponed {
            return Err(FaultKind::Stalled(self.timeout));
        }
        self.timer.as_mut().reset(postponed);
        Ok(())
    }

    /// Waits until the deadline has passed, and returns the fault that reports it. This method is
    /// safe to cancel.
    pub(super) async fn passed(&mut self) -> FaultKind {
        loop {
            self.timer.as_mut().await;
            if let Err(kind) = self.check() {
                return kind;
            }
        }
    }
}
