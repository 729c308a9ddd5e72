//! Slurm's own commands.

use std::process::{Command, Stdio};

use super::ClusterError;

/// Slurm's default for `MaxArraySize`.
const USUAL_ARRAY_SIZE: u32 = 1001;

/// A job, or one task of an array, that is waiting or running.
pub(super) struct Queued {
    pub job: u64,
    pub task: Option<u32>,
    pub is_running: bool,
}

fn run(program: &'static str, args: &[String]) -> Result<String, ClusterError> {
    let output = Command::new(program).args(args).stdin(Stdio::null()).output();
    let output = output.map_err(|error| ClusterError::NoSlurm(program, error))?;
    if !output.status.success() {
        return Err(ClusterError::Slurm(
            program,
            String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Submits a job, and gives its id.
pub(super) fn sbatch(args: Vec<String>) -> Result<u64, ClusterError> {
    let answer = run("sbatch", &[vec!["--parsable".into()], args].concat())?;
    // The id may be followed by a cluster's name, and a site's filter may print before it.
    let id = answer.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
    id.ok_or_else(|| {
        ClusterError::Slurm("sbatch", format!("it gave no job id, but: {}", answer.trim()))
    })
}

pub(super) fn cancel(job: u64) -> Result<(), ClusterError> {
    run("scancel", &[job.to_string()]).map(drop)
}

/// Asks by user and not by id, since squeue fails on an id that it has forgotten.
pub(super) fn queue() -> Result<Vec<Queued>, ClusterError> {
    let listing =
        run("squeue", &["--me", "--noheader", "--array", "--format=%F %K %T"].map(String::from))?;
    let read = |line: &str| {
        let mut fields = line.split_whitespace();
        Some(Queued {
            job: fields.next()?.parse().ok()?,
            task: fields.next()?.parse().ok(),
            is_running: fields.next()? != "PENDING",
        })
    };
    Ok(listing.lines().filter_map(read).collect())
}

/// The most tasks in one array, whose indices count from 0.
pub(super) fn array_size() -> u32 {
    array_size_in(&run("scontrol", &["show", "config"].map(String::from)).unwrap_or_default())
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
