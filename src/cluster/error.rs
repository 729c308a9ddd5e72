//! Why a job cannot go on.

use std::io;
use std::path::PathBuf;

/// Why a job on Slurm cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClusterError {
    /// This folder holds a job already.
    #[error("{} already holds a job", .0.display())]
    Occupied(PathBuf),
    /// This file is not the record of a job, for this reason.
    #[error("cannot read {}: {}", .0.display(), .1)]
    NoJob(PathBuf, String),
    /// The job's folder cannot be written.
    #[error(transparent)]
    Write(#[from] io::Error),
    /// This option for sbatch would replace the array or its script.
    #[error("fractal960 makes the array and its script itself; remove {0}")]
    ReservedOption(String),
    /// The number of shards is out of range.
    #[error("a job has from 1 to {} shards", crate::shard::Shard::MOST)]
    ShardCount,
    /// This command of Slurm's cannot be run.
    #[error("cannot run {0}: {1}; this needs a machine from which Slurm jobs are submitted")]
    NoSlurm(&'static str, io::Error),
    /// This command of Slurm's failed, and said this.
    #[error("{0} failed: {1}")]
    Slurm(&'static str, String),
}
