//! Spreading a job over shards, and running those on Slurm.

mod gaps;
mod job;
mod scripts;
mod slurm;

pub(crate) use gaps::gaps;
pub(crate) use job::{Job, Order, State, Status};

use itertools::Itertools;

/// Why a cluster job cannot go on. The text says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct ClusterError(String);

/// Rising numbers as Slurm writes them: `1-3,7`.
pub(crate) fn ranges(numbers: impl IntoIterator<Item = u32>) -> String {
    let runs = numbers
        .into_iter()
        .map(|number| (number, number))
        .coalesce(|a, b| if a.1 + 1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) });
    runs.map(|(first, last)| if first == last { first.to_string() } else { format!("{first}-{last}") })
        .join(",")
}
