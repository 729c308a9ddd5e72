//! Progress on standard error: a bar on a terminal, and an occasional line in a log.

use std::time::{Duration, Instant};

use indicatif::{ProgressFinish, ProgressStyle};

use crate::evaluate::Progress;
use crate::text::grouped;

const LOG_EVERY: Duration = Duration::from_secs(60);

/// Disappears when it is dropped.
pub(super) struct ProgressBar {
    bar: indicatif::ProgressBar,
    logged: Instant,
}

impl ProgressBar {
    /// Counts `total` units of work, of which `done` need no doing.
    pub(super) fn new(label: &str, done: usize, total: usize) -> ProgressBar {
        // indicatif's colours honour NO_COLOR.
        let style = ProgressStyle::with_template(
            "{prefix} {bar:30.cyan/blue} {human_pos}/{human_len}, {eta} left {msg}",
        );
        let bar = indicatif::ProgressBar::new(total as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_prefix(label.to_owned())
            .with_position(done as u64)
            .with_finish(ProgressFinish::AndClear);
        bar.reset_eta();
        bar.tick();
        ProgressBar { bar, logged: Instant::now() }
    }

    /// `detail` is computed only if it will be seen.
    pub(super) fn advance(&mut self, done: usize, detail: impl FnOnce() -> String) {
        self.bar.set_position(done as u64);
        if !self.bar.is_hidden() {
            self.bar.set_message(detail());
        } else if self.logged.elapsed() > LOG_EVERY {
            self.logged = Instant::now();
            let (total, left) =
                (self.bar.length().unwrap_or_default(), crate::text::span(self.bar.eta()));
            note!(
                "{} {}/{}, {left} left {}",
                self.bar.prefix(),
                grouped(done),
                grouped(total),
                detail()
            );
        }
    }

    pub(super) fn note(&self, text: &str) {
        self.bar.suspend(|| note!("{text}"));
    }
}

/// Shows each batch of searches while it runs.
pub(super) fn for_searches() -> impl FnMut(Progress) + Send + 'static {
    let mut bar = None;
    move |Progress { limit, done, total }| {
        if done == total {
            bar = None;
        } else {
            bar.get_or_insert_with(|| {
                ProgressBar::new(&format!("Searching at {limit}"), done, total)
            })
            .advance(done, String::new);
        }
    }
}
