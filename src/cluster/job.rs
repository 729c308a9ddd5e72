//! A job's folder: what is to be done, what was submitted, and how far each shard has come.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::slurm::{Cluster, Queued};
use super::spec::check_sbatch_options;
use super::{ClusterError, JobSpec, ranges};
use crate::formats::Output;
use crate::store::{ProgressFile, Store};

const RECORD: &str = "job.json";
const FORMAT: u32 = 2;

/// A job that was submitted to Slurm, as the `job.json` in its folder records it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    #[serde(skip)]
    folder: PathBuf,
    format: u32,
    #[serde(rename = "order")]
    spec: JobSpec,
    /// Each array's id, and the shard that its task 0 stands for.
    arrays: Vec<(u64, u32)>,
    merge: Option<u64>,
    #[serde(default)]
    cluster: Cluster,
    /// When shards were last submitted, in seconds since 1970, and the share that was done by then.
    submitted: (i64, f64),
}

/// Where a shard or the merge stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// Its work is done.
    Finished,
    /// A node is at work on it.
    Running,
    /// It is in the queue.
    Waiting,
    /// It is unfinished, and not in the queue.
    Failed,
}

/// How far a job has come.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Each shard, in order.
    pub shards: Vec<ShardStatus>,
    /// The step that merges them and writes the output.
    pub merge: State,
    /// From 0 to 1.
    pub progress: f64,
    /// An estimate, while shards run.
    pub seconds_left: Option<u64>,
}

/// How far one shard has come.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ShardStatus {
    /// Its number, from 1.
    pub shard: u32,
    /// Where it stands.
    pub state: State,
    /// From 0 to 1.
    pub progress: f64,
    /// The end of a failed shard's log.
    pub last_words: Option<String>,
}

impl Job {
    /// Writes the job's folder, which must hold no other job, and submits it.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written, or Slurm refuses the job.
    pub fn submit(folder: &Path, spec: JobSpec) -> Result<Job, ClusterError> {
        spec.check()?;
        if folder.join(RECORD).exists() {
            return Err(ClusterError::Occupied(folder.to_owned()));
        }
        let folder = &std::path::absolute(folder)?;
        for inner in ["shards", "logs"] {
            fs::create_dir_all(folder.join(inner)).map_err(|error| {
                io::Error::new(error.kind(), format!("cannot create {}: {error}", folder.display()))
            })?;
        }
        let mut job = Job {
            folder: folder.to_owned(),
            format: FORMAT,
            spec,
            arrays: Vec::new(),
            merge: None,
            cluster: Cluster::Unrecorded,
            submitted: (0, 0.0),
        };
        let name = folder.to_string_lossy();
        job.write("shard.sh", &job.spec.shard_script(&name))?;
        job.write("merge.sh", &job.spec.merge_script(&name))?;
        job.enqueue(&(1..=job.spec.shards).collect_vec(), 0.0, Vec::new())?;
        Ok(job)
    }

    /// The job in this folder.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn open(folder: &Path) -> Result<Job, ClusterError> {
        let path = folder.join(RECORD);
        let no_job = |why: &dyn ToString| ClusterError::NoJob(path.clone(), why.to_string());
        let text = crate::text::read_small_file(&path).map_err(|error| no_job(&error))?;
        match serde_json::from_str::<Job>(&text).map_err(|error| no_job(&error))? {
            job if job.format > FORMAT => Err(no_job(&"it comes from a newer release")),
            job if job.spec.shards > crate::shard::Shard::MOST => {
                Err(no_job(&"it has too many shards"))
            }
            mut job => {
                if job.cluster == Cluster::Unrecorded {
                    job.cluster = Cluster::asked_for(&job.spec.sbatch_options);
                }
                Ok(Job { folder: std::path::absolute(folder)?, ..job })
            }
        }
    }

    /// Whether this store is a shard of a job that release 0.1.0 submitted. A match must then be
    /// played [as it did](crate::play::MatchConfig::as_first_release), or the shards would not fit
    /// together.
    pub fn first_release_owns(store: &Path) -> bool {
        let shards = store.parent().filter(|folder| folder.ends_with("shards"));
        shards
            .and_then(Path::parent)
            .is_some_and(|folder| Job::open(folder).is_ok_and(|job| job.format == 1))
    }

    fn write(&self, name: &str, text: &str) -> Result<(), ClusterError> {
        Ok(Output::File(self.folder.join(name)).write(|out| out.write_all(text.as_bytes()))?)
    }

    /// Submits a script. Ours come after the user's options, so that they win.
    fn sbatch(
        &mut self,
        ours: Option<String>,
        script: &str,
        argument: Option<u32>,
    ) -> Result<u64, ClusterError> {
        // Slurm expands % in the name of its log, unless the name holds a backslash, which it then
        // drops.
        let log = self.folder.join("logs/slurm.log").to_string_lossy().into_owned();
        let log =
            if log.contains('\\') { log.replace('\\', "\\\\") } else { log.replace('%', "%%") };
        let args = [format!("--output={log}")]
            .into_iter()
            .chain(self.spec.sbatch_options.iter().cloned())
            .chain(ours);
        let script = [self.folder.join(script).to_string_lossy().into()]
            .into_iter()
            .chain(argument.map(|first| first.to_string()));
        self.cluster.sbatch(args.collect(), script.collect())
    }

    /// Submits `shards`, and a merge that waits for them and for the arrays in `awaited`.
    fn enqueue(
        &mut self,
        shards: &[u32],
        progress: f64,
        mut awaited: Vec<u64>,
    ) -> Result<(), ClusterError> {
        let size = match self.cluster {
            Cluster::Unrecorded => Cluster::asked_for(&self.spec.sbatch_options).array_size(),
            _ => self.cluster.array_size(),
        };
        self.submitted = (jiff::Timestamp::now().as_second(), progress);
        for (first, members) in &shards.iter().chunk_by(|&shard| (shard - 1) / size * size + 1) {
            let array = self.sbatch(
                Some(format!("--array={}", ranges(members.map(|shard| shard - first)))),
                "shard.sh",
                Some(first),
            )?;
            self.arrays.push((array, first));
            awaited.push(array);
            // Saved at each step, so that `resume` can go on if Slurm refuses the next.
            self.save()?;
        }
        let dependency = (!awaited.is_empty())
            .then(|| format!("--dependency=afterany:{}", awaited.iter().format(":")));
        self.merge = Some(self.sbatch(dependency, "merge.sh", None)?);
        self.save()
    }

    fn save(&self) -> Result<(), ClusterError> {
        self.write(RECORD, &format!("{:#}\n", serde_json::json!(self)))
    }

    /// Submits the shards that are neither finished nor queued, and gives their numbers; `None` if
    /// there was nothing to submit. `more_options` for sbatch hold from now on.
    ///
    /// # Errors
    ///
    /// If Slurm cannot be asked, or refuses.
    pub fn resume(&mut self, more_options: &[String]) -> Result<Option<Vec<u32>>, ClusterError> {
        check_sbatch_options(more_options)?;
        let queue = self.queue()?;
        let status = self.status_given(&queue);
        let unfinished = status
            .shards
            .iter()
            .filter(|shard| shard.state == State::Failed)
            .map(|shard| shard.shard)
            .collect_vec();
        if status.merge == State::Finished
            || (unfinished.is_empty() && status.merge != State::Failed)
        {
            return Ok(None);
        }
        if let Some(merge) = self.merge.filter(|_| status.merge != State::Failed) {
            self.cluster.cancel(merge)?;
        }
        self.spec.sbatch_options.extend_from_slice(more_options);
        let active = self
            .arrays
            .iter()
            .map(|&(array, _)| array)
            .filter(|&array| queue.iter().any(|queued| queued.job == array))
            .collect();
        self.enqueue(&unfinished, status.progress, active)?;
        Ok(Some(unfinished))
    }

    /// How far it has come.
    ///
    /// # Errors
    ///
    /// If Slurm cannot be asked.
    pub fn status(&self) -> Result<Status, ClusterError> {
        // The queue is read first: a shard that has left it by then has written all that it will.
        Ok(self.status_given(&self.queue()?))
    }

    /// The job may be a colleague's.
    fn queue(&self) -> Result<Vec<Queued>, ClusterError> {
        self.cluster.queue(&crate::platform::we_and_owner(&self.folder.join(RECORD)))
    }

    fn status_given(&self, queue: &[Queued]) -> Status {
        let state = |is_finished: bool, queued: Option<&Queued>| match queued {
            _ if is_finished => State::Finished,
            Some(queued) => {
                if queued.is_running {
                    State::Running
                } else {
                    State::Waiting
                }
            }
            None => State::Failed,
        };
        let shard_of = |queued: &Queued| {
            self.arrays.iter().find(|&&(array, _)| array == queued.job)?.1.checked_add(queued.task?)
        };
        let tasks: std::collections::HashMap<u32, _> =
            queue.iter().filter_map(|queued| Some((shard_of(queued)?, queued))).collect();
        let shard_status = |shard: u32| {
            let queued = tasks.get(&shard).copied();
            let (is_finished, progress) = self.shard_progress(shard, queued.is_some());
            let state = state(is_finished, queued);
            ShardStatus {
                shard,
                state,
                progress,
                last_words: (state == State::Failed).then(|| self.last_words(&shard.to_string())),
            }
        };
        let shards = (1..=self.spec.shards).map(shard_status).collect_vec();
        let progress = shards.iter().map(|shard| shard.progress).sum::<f64>()
            / f64::from(self.spec.shards.max(1));
        let (since, progress_then) = self.submitted;
        let left = jiff::Timestamp::now().as_second().saturating_sub(since) as f64
            * (1.0 - progress)
            / (progress - progress_then);
        let is_moving = shards.iter().any(|shard| shard.state == State::Running);
        Status {
            merge: state(
                self.folder.join("done").exists(),
                queue.iter().find(|queued| Some(queued.job) == self.merge),
            ),
            seconds_left: Duration::try_from_secs_f64(left)
                .ok()
                .filter(|_| is_moving)
                .map(|left| left.as_secs()),
            shards,
            progress,
        }
    }

    /// Whether a shard is finished, and how far it is. The store of one that is in the queue may be
    /// in use, and so is left alone.
    fn shard_progress(&self, shard: u32, is_queued: bool) -> (bool, f64) {
        let path = self.folder.join(format!("shards/{shard}.db"));
        let told = ProgressFile::read(&path);
        let stored = || {
            let store = Store::open_existing(&path).ok()?;
            let note =
                store.shard_notes().ok()?.into_iter().find(|note| note.shard.number == shard)?;
            let counted = || Some(ProgressFile::share(store.work_done().ok()?, note.work));
            Some(if note.finished { (true, 1.0) } else { (false, told.or_else(counted)?) })
        };
        if is_queued { (false, told.unwrap_or_default()) } else { stored().unwrap_or_default() }
    }

    /// The last line in the log of a shard, or of `merge`.
    pub fn last_words(&self, task: &str) -> String {
        let log = fs::read(self.folder.join(format!("logs/{task}.log"))).unwrap_or_default();
        let log = crate::text::decode(&log);
        crate::text::excerpt(
            log.lines()
                .rfind(|line| !line.trim().is_empty())
                .unwrap_or("it never ran; see logs/slurm.log"),
        )
    }
}
