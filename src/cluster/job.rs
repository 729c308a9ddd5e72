//! A job's folder, and the record in it of what is to be done and what was submitted.
//!
//! | In the folder | Content |
//! |---|---|
//! | `job.json` | The serialised [`Job`] |
//! | `shard.sh`, `merge.sh` | The batch scripts |
//! | `shards/N.db` | The store of shard N |
//! | `logs` | The logs of each shard, of the merge and of Slurm |
//! | `all.db` | The merged store, unless the job names another |
//! | `output.txt` | The output of the final command |
//! | `done` | An empty file that appears once the final command has succeeded |

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::compat::job_cluster;
use super::error::ClusterError;
use super::slurm::Cluster;
use super::spec::JobSpec;
use crate::formats::Output;
use crate::shard::Shard;
use crate::text::{decode, excerpt, read_small_file};

pub(super) const JOB_FILE: &str = "job.json";
pub(super) const SHARDS_FOLDER: &str = "shards";
/// The format of the `job.json` of a new job.
const CURRENT_FORMAT: u32 = 2;

/// A job that was submitted to Slurm, as the `job.json` in its folder records it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    /// The absolute path of the job's folder.
    #[serde(skip)]
    pub(super) folder: PathBuf,
    pub(super) format: u32,
    #[serde(rename = "order")]
    pub(super) spec: JobSpec,
    /// Slurm's id for each job array, with the shard that the array's task 0 stands for.
    pub(super) arrays: Vec<(u64, u32)>,
    /// Slurm's id for the job that merges the shards.
    pub(super) merge: Option<u64>,
    #[serde(default)]
    pub(super) cluster: Cluster,
    /// When shards were last submitted, in seconds since 1970, and the share of the work that was
    /// done by then.
    pub(super) submitted: (i64, f64),
    /// Whether adjudication goes by the move numbers of FENs. Jobs of earlier releases lack this.
    #[serde(default)]
    pub(super) counts_move_numbers: bool,
}

impl Job {
    /// Returns a job of which nothing has been submitted yet.
    pub(super) fn unsubmitted(folder: PathBuf, spec: JobSpec) -> Job {
        Job {
            folder,
            format: CURRENT_FORMAT,
            spec,
            arrays: Vec::new(),
            merge: None,
            cluster: Cluster::Unrecorded,
            submitted: (0, 0.0),
            counts_move_numbers: true,
        }
    }

    /// Opens the job in `folder`.
    ///
    /// # Errors
    ///
    /// Fails if the folder holds no job that can be read.
    pub fn open(folder: &Path) -> Result<Job, ClusterError> {
        let path = folder.join(JOB_FILE);
        let no_job = |cause: String| ClusterError::NoJob(path.clone(), cause);
        let text = read_small_file(&path).map_err(|error| no_job(error.to_string()))?;
        let mut job: Job =
            serde_json::from_str(&text).map_err(|error| no_job(error.to_string()))?;
        if job.format > CURRENT_FORMAT {
            return Err(no_job("the job was written by a newer version of fractal960".into()));
        }
        if job.spec.shards > Shard::MOST {
            return Err(no_job("the job has too many shards".into()));
        }
        job_cluster::infer_if_unrecorded(&mut job.cluster, &job.spec);
        job.folder = std::path::absolute(folder)?;
        Ok(job)
    }

    pub(super) fn save(&self) -> Result<(), ClusterError> {
        self.write_file(JOB_FILE, &format!("{:#}\n", serde_json::json!(self)))
    }

    pub(super) fn write_file(&self, name: &str, text: &str) -> Result<(), ClusterError> {
        Output::File(self.folder.join(name)).write(|out| out.write_all(text.as_bytes()))?;
        Ok(())
    }

    /// Returns the last line in the log of a task. `task` is the number of a shard, or `merge`.
    pub fn last_words(&self, task: &str) -> String {
        let bytes = fs::read(self.folder.join(format!("logs/{task}.log"))).unwrap_or_default();
        let log = decode(&bytes);
        let last_line = log.lines().rfind(|line| !line.trim().is_empty());
        excerpt(last_line.unwrap_or("it never ran; see logs/slurm.log"))
    }
}
