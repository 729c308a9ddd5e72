//! What a job on Slurm is to do.

use serde::{Deserialize, Serialize};

use super::ClusterError;
use crate::shard::Shard;

/// What a job is to do. Its commands are arguments for the `fractal960` program.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JobSpec {
    /// The path of that program on every node.
    pub program: String,
    /// Where the commands run, so that their relative paths hold.
    pub directory: String,
    /// How many tasks share the work.
    pub shards: u32,
    /// Further options for sbatch.
    pub sbatch_options: Vec<String>,
    /// The command that each shard runs, without outputs.
    pub shard_command: Vec<String>,
    /// The command that is run on the merged store.
    pub final_command: Vec<String>,
    /// The merged store, unless it is the job's own.
    pub store: Option<String>,
}

impl JobSpec {
    /// Refuses what Slurm could not be asked for.
    ///
    /// # Errors
    ///
    /// If there are no shards or too many, or an option for sbatch is one that we set.
    pub fn check(&self) -> Result<(), ClusterError> {
        Shard::new(1, self.shards).ok_or(ClusterError::ShardCount)?;
        check_sbatch_options(&self.sbatch_options)
    }
}

pub(super) fn check_sbatch_options(options: &[String]) -> Result<(), ClusterError> {
    // With `--test-only` nothing would be submitted.
    let is_ours = |option: &&String| {
        ["-a", "--array", "--wrap", "--test-only"].iter().any(|ours| option.starts_with(ours))
    };
    options
        .iter()
        .find(is_ours)
        .map_or(Ok(()), |option| Err(ClusterError::ReservedOption(option.clone())))
}
