//! How far a shard has come, in a small file beside its store.
//!
//! No other node may open a store that is in use. Where locks are local to a node, SQLite would
//! take the live journal for a dead one and roll it back.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{env, fs, io};

use super::Store;

const REFRESH: Duration = Duration::from_millis(500);
/// Only a finished shard has done it all.
const NEARLY_ALL: f64 = 0.99;

/// Keeps the file up to date until it is dropped.
#[derive(Debug)]
pub(crate) struct ProgressFile(Option<(Sender<()>, JoinHandle<()>)>);

fn file_beside(store: &Path) -> PathBuf {
    store.with_extension("progress")
}

fn write(file: &Path, share: f64) -> io::Result<()> {
    let draft = file.with_extension("progress-new");
    fs::write(&draft, share.to_string())?;
    fs::rename(draft, file)
}

impl ProgressFile {
    /// Tells how much of its `work` is `done`. There is no file unless Slurm runs this process,
    /// since nobody would read it.
    pub(crate) fn keep(
        store: &Store,
        work: u64,
        done: impl Fn(&Store) -> Option<u64> + Send + 'static,
    ) -> ProgressFile {
        if env::var_os("SLURM_JOB_ID").is_none() || !store.path().is_file() {
            return ProgressFile(None);
        }
        let (store, (stop, stopped)) = (store.clone(), mpsc::channel());
        let thread = thread::spawn(move || {
            let (mut written, mut is_last) = (None, false);
            while !is_last {
                is_last = stopped.recv_timeout(REFRESH) != Err(RecvTimeoutError::Timeout);
                if let Some(done) = done(&store).filter(|&done| Some(done) != written) {
                    // The work matters more than the report of it, so a failure is passed over.
                    let share = ProgressFile::share(done, work);
                    written = write(&file_beside(store.path()), share).ok().map(|()| done);
                }
            }
        });
        ProgressFile(Some((stop, thread)))
    }

    /// The progress of an unfinished shard, from 0 to 1.
    pub(crate) fn share(done: u64, work: u64) -> f64 {
        (done as f64 / work.max(1) as f64).min(NEARLY_ALL)
    }

    /// What the shard with this store last told.
    pub(crate) fn read(store: &Path) -> Option<f64> {
        let share = fs::read_to_string(file_beside(store)).ok()?.parse().ok();
        share.filter(|share| (0.0..=1.0).contains(share))
    }
}

impl Drop for ProgressFile {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
