//! Noticing the times when our process did not run, for which no engine is to blame: Ctrl-Z, a
//! suspended job, a sleeping laptop or an overloaded machine.
//!
//! A thread reads the clock many times a second, and a long gap between two readings is a pause.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// The thread sleeps this long between readings.
const TICK: Duration = Duration::from_millis(20);
/// A busy machine often wakes a thread this late, which does not count as a pause.
const USUAL_DELAY: Duration = Duration::from_millis(20);
/// A pause of this length is a stop. It changes the course of a timed game.
const MIN_STOP: Duration = Duration::from_secs(1);

/// A handle to the one thread that watches for pauses. The thread ends soon after the last handle
/// is dropped.
#[derive(Debug, Clone)]
pub(crate) struct PauseMonitor(Arc<SharedPauses>);

/// The pauses since the monitor's thread began.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PauseTotals {
    /// The total length of the pauses, as far as [`Instant`] has counted it.
    pub time: Duration,
    /// The number of pauses that lasted at least [`MIN_STOP`].
    pub stops: u64,
}

/// The tracker, and a copy of what is asked of it at every move. Reading the copy needs no lock,
/// for which the threads of a match would compete.
#[derive(Debug)]
struct SharedPauses {
    tracker: Mutex<PauseTracker>,
    origin: Instant,
    /// The nanoseconds from `origin` to the last reading.
    last_reading: AtomicU64,
    /// The total length of the pauses at that reading, in nanoseconds.
    time_paused: AtomicU64,
}

impl PauseMonitor {
    /// Returns a handle to the monitor, and starts its thread if none is running.
    pub(crate) fn start() -> PauseMonitor {
        static SHARED: Mutex<Weak<SharedPauses>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pauses) = shared.upgrade() {
            return PauseMonitor(pauses);
        }
        let tracker = PauseTracker::new();
        let pauses = Arc::new(SharedPauses {
            origin: tracker.last.monotonic,
            tracker: Mutex::new(tracker),
            last_reading: AtomicU64::new(0),
            time_paused: AtomicU64::new(0),
        });
        *shared = Arc::downgrade(&pauses);
        let for_thread = Arc::downgrade(&pauses);
        thread::spawn(move || read_clock_until_dropped(&for_thread));
        PauseMonitor(pauses)
    }

    /// Returns the pauses so far. This takes a reading too, because after a pause the caller may
    /// run before the monitor's thread does.
    pub(crate) fn totals(&self) -> PauseTotals {
        let shared = &self.0;
        let mut tracker = shared.tracker.lock().unwrap_or_else(PoisonError::into_inner);
        let now = ClockReading::now();
        let totals = tracker.record(now);
        shared.time_paused.store(totals.time.as_nanos() as u64, Ordering::Relaxed);
        let since_origin = now.monotonic - shared.origin;
        shared.last_reading.store(since_origin.as_nanos() as u64, Ordering::Release);
        totals
    }

    /// Returns the total length of the pauses up to `now`. It takes a reading only if the last one
    /// is so old that a pause may have come since.
    pub(crate) fn time_paused(&self, now: Instant) -> Duration {
        let shared = &self.0;
        let last_reading = Duration::from_nanos(shared.last_reading.load(Ordering::Acquire));
        if now - shared.origin > last_reading + TICK + USUAL_DELAY {
            return self.totals().time;
        }
        Duration::from_nanos(shared.time_paused.load(Ordering::Relaxed))
    }
}

fn read_clock_until_dropped(pauses: &Weak<SharedPauses>) {
    while let Some(pauses) = pauses.upgrade() {
        // This handle is dropped before the sleep, so that the thread does not keep itself alive.
        PauseMonitor(pauses).totals();
        thread::sleep(TICK);
    }
}

#[derive(Debug, Clone, Copy)]
struct ClockReading {
    monotonic: Instant,
    /// Only the time of day runs on while a machine sleeps.
    time_of_day: SystemTime,
}

impl ClockReading {
    fn now() -> ClockReading {
        ClockReading { monotonic: Instant::now(), time_of_day: SystemTime::now() }
    }
}

#[derive(Debug)]
struct PauseTracker {
    last: ClockReading,
    totals: PauseTotals,
}

impl PauseTracker {
    fn new() -> PauseTracker {
        PauseTracker { last: ClockReading::now(), totals: PauseTotals::default() }
    }

    /// Counts the gap since the last reading if it is a pause, and returns the new totals.
    fn record(&mut self, now: ClockReading) -> PauseTotals {
        let last = std::mem::replace(&mut self.last, now);
        let gap = now.monotonic - last.monotonic;
        let gap_with_sleep = now.time_of_day.duration_since(last.time_of_day).unwrap_or_default();
        if gap > TICK + USUAL_DELAY {
            self.totals.time += gap;
        }
        if gap.max(gap_with_sleep) >= MIN_STOP {
            self.totals.stops += 1;
        }
        self.totals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Moves both clocks on by some milliseconds. Returns the paused milliseconds and the stops.
    fn advance(tracker: &mut PauseTracker, monotonic: u64, time_of_day: u64) -> (u128, u64) {
        let totals = tracker.record(ClockReading {
            monotonic: tracker.last.monotonic + Duration::from_millis(monotonic),
            time_of_day: tracker.last.time_of_day + Duration::from_millis(time_of_day),
        });
        (totals.time.as_millis(), totals.stops)
    }

    #[test]
    fn gaps_are_added_up_and_a_sleeping_machine_is_a_stop() {
        let mut tracker = PauseTracker::new();
        assert_eq!(advance(&mut tracker, 25, 25), (0, 0));
        assert_eq!(advance(&mut tracker, 300, 300), (300, 0));
        assert_eq!(advance(&mut tracker, 4000, 4000), (4300, 1));
        assert_eq!(advance(&mut tracker, 20, 60_000), (4300, 2));
    }
}
