//! Which shards of a job are missing.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::ranges;
use crate::store::ShardNote;

/// A line for each job among `notes` that lacks a finished shard. `held` are the notes of shards
/// that were merged earlier.
pub(crate) fn gaps(notes: &[ShardNote], held: &[ShardNote]) -> Vec<String> {
    let describe = |job: &ShardNote| {
        let finished: BTreeSet<u32> = notes
            .iter()
            .chain(held)
            .filter(|note| note.job == job.job && note.finished)
            .map(|note| note.shard.number)
            .collect();
        let missing = (1..=job.shard.count).filter(|number| !finished.contains(number)).collect_vec();
        let shards = if missing.len() == 1 { "shard" } else { "shards" };
        (!missing.is_empty()).then(|| {
            format!(
                "{}: {shards} {} of {} missing or unfinished",
                job.description,
                ranges(missing),
                job.shard.count
            )
        })
    };
    notes.iter().unique_by(|note| &note.job).filter_map(describe).collect()
}
