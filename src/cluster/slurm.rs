//! Slurm's own commands.

use std::env;
use std::process::{Command, Stdio};

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::ClusterError;

/// Slurm's default for `MaxArraySize`.
const USUAL_ARRAY_SIZE: u32 = 1001;

/// A job, or one task of an array, that is waiting or running.
pub(super) struct Queued {
    pub job: u64,
    pub task: Option<u32>,
    pub is_running: bool,
}

/// The states of a job that has ended. squeue lists those for some minutes, if it is asked to.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];
/// Variables by which users set defaults that would hide jobs from us, or turn one into an array.
const MISLEADING_VARIABLES: [&str; 3] = ["SQUEUE_", "SCANCEL_", "SBATCH_ARRAY"];

/// The cluster that a job is on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Cluster {
    /// The one that the user's options and environment lead to.
    #[default]
    Unrecorded,
    Local,
    /// It was chosen with `--clusters`.
    Named(String),
}

impl Cluster {
    /// The cluster that these options for sbatch ask for, for a job that has no record of its own.
    pub(super) fn asked_for(options: &[String]) -> Cluster {
        let value = |(place, option): (usize, &String)| {
            let rest = ["--clusters", "--cluster", "-M"]
                .iter()
                .find_map(|flag| option.strip_prefix(flag))?;
            match rest.strip_prefix('=') {
                _ if rest.is_empty() => options.get(place + 1).cloned(),
                Some(name) => Some(name.to_owned()),
                None => (!option.starts_with("--")).then(|| rest.to_owned()),
            }
        };
        let named = options.iter().enumerate().rev().find_map(value);
        named
            .or_else(|| env::var("SBATCH_CLUSTERS").ok())
            .map_or(Cluster::Unrecorded, Cluster::Named)
    }

    fn option(&self) -> Option<String> {
        if let Cluster::Named(name) = self { Some(format!("--clusters={name}")) } else { None }
    }

    fn run(
        &self,
        program: &'static str,
        args: impl IntoIterator<Item = String>,
    ) -> Result<String, ClusterError> {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            let names_cluster =
                *self == Cluster::Local && ["SLURM_CLUSTERS", "SBATCH_CLUSTERS"].contains(&&*text);
            if names_cluster || MISLEADING_VARIABLES.iter().any(|start| text.starts_with(start)) {
                command.env_remove(&name);
            }
        }
        let output = command.args(args).stdin(Stdio::null()).output();
        let output = output.map_err(|error| ClusterError::NoSlurm(program, error))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(ClusterError::Slurm(program, said.trim().to_owned()));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Submits a script with its arguments, and gives the job's id. From then on this is the
    /// cluster that took it, since a job cannot wait for one on another.
    pub(super) fn sbatch(
        &mut self,
        options: Vec<String>,
        script: Vec<String>,
    ) -> Result<u64, ClusterError> {
        let options = options.into_iter().filter_map(without_quiet);
        let answer =
            self.run("sbatch", chain!(["--parsable".into()], options, self.option(), script))?;
        // A site's filter may print before the id.
        let read = |line: &str| {
            let (id, name) = line.trim().split_once(';').unwrap_or((line.trim(), ""));
            Some((id.parse().ok()?, name.to_owned()))
        };
        let (id, name) = answer.lines().rev().find_map(read).ok_or_else(|| {
            ClusterError::Slurm("sbatch", format!("it gave no job id, but: {}", answer.trim()))
        })?;
        *self = if name.is_empty() { Cluster::Local } else { Cluster::Named(name) };
        Ok(id)
    }

    pub(super) fn cancel(&self, job: u64) -> Result<(), ClusterError> {
        self.run("scancel", chain(self.option(), [job.to_string()])).map(drop)
    }

    /// The jobs of these `users`, or else our own. squeue fails on an id that it has forgotten, so
    /// it is not asked by id.
    pub(super) fn queue(&self, users: &[u32]) -> Result<Vec<Queued>, ClusterError> {
        let whose = if users.is_empty() {
            "--me".into()
        } else {
            format!("--user={}", users.iter().format(","))
        };
        let form = ["--all", "--noheader", "--array", "--format=%F %K %T"].map(String::from);
        let read = |line: &str| {
            let (job, task, state) = line.split_whitespace().next_tuple()?;
            let queued = Queued {
                job: job.parse().ok()?,
                task: task.parse().ok(),
                is_running: state != "PENDING",
            };
            (!ENDED.contains(&state)).then_some(queued)
        };
        Ok(self
            .run("squeue", chain!(self.option(), [whose], form))?
            .lines()
            .filter_map(read)
            .collect())
    }

    /// The most tasks in one array, whose indices count from 0.
    pub(super) fn array_size(&self) -> u32 {
        let args = chain(self.option(), ["show", "config"].map(String::from));
        array_size_in(&self.run("scontrol", args).unwrap_or_default())
    }
}

/// With `--quiet`, sbatch submits a job and keeps its id to itself.
fn without_quiet(option: String) -> Option<String> {
    match option.strip_prefix("-Q") {
        Some("") => None,
        Some(others) => Some(format!("-{others}")),
        None => (option.len() < "--qu".len() || !"--quiet".starts_with(&option)).then_some(option),
    }
}

fn array_size_in(config: &str) -> u32 {
    let setting = |name: &str| {
        let value = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        value.split(|letter: char| !letter.is_ascii_digit()).next()?.parse::<u32>().ok()
    };
    setting("MaxArraySize")
        .unwrap_or(USUAL_ARRAY_SIZE)
        .min(setting("max_array_tasks").unwrap_or(u32::MAX))
        .max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_is_found_however_it_was_asked_for() {
        for line in
            ["-M far", "-Mfar", "--clusters=far", "-M near --clusters far --cluster-constraint=x"]
        {
            let options = line.split(' ').map(String::from).collect_vec();
            assert_eq!(Cluster::asked_for(&options), Cluster::Named("far".into()), "{line}");
        }
    }

    #[test]
    fn quiet_is_dropped_in_each_spelling() {
        let kept = ["-Q", "--quiet", "--qui", "-QH", "--qos=a", "-q"]
            .map(|option| without_quiet(option.into()));
        assert_eq!(kept.iter().flatten().join(" "), "-H --qos=a -q");
    }

    #[test]
    fn the_lower_of_the_two_array_limits_counts() {
        assert_eq!(
            array_size_in(
                "MaxArraySize            = 5000\nSchedulerParameters     = bf_continue,max_array_tasks=300,defer\n"
            ),
            300
        );
        assert_eq!(array_size_in(""), 1001);
    }
}
