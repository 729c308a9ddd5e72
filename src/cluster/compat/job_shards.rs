//! Recognising the shards of a job that an earlier release submitted.

use std::path::Path;

use crate::cluster::job::{Job, SHARDS_FOLDER};

impl Job {
    /// Returns whether `store` is a shard of a job that was submitted with store format 1. A match
    /// must then be played [as in that format](crate::play::MatchConfig::as_first_release), or the
    /// shards would not fit together.
    pub fn first_release_owns(store: &Path) -> bool {
        Job::owning(store).is_some_and(|job| job.format == 1)
    }

    /// Returns whether `store` is a shard of a job whose matches
    /// [count from their starts](crate::play::Counting::FromStart), as those of earlier releases do.
    pub fn owner_counts_from_start(store: &Path) -> bool {
        Job::owning(store).is_some_and(|job| !job.counts_move_numbers)
    }

    /// Returns the job of which `store` is a shard, if there is one.
    fn owning(store: &Path) -> Option<Job> {
        let shards_folder = store.parent().filter(|folder| folder.ends_with(SHARDS_FOLDER))?;
        Job::open(shards_folder.parent()?).ok()
    }
}
