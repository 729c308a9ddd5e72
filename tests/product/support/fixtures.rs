//! Checking what a release wrote.

use serde_json::Value;

use super::{Desk, Outcome, PROGRAM};

/// Later releases may add fields, but must keep each old one with its value.
#[track_caller]
pub fn assert_keeps(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(name, value)| assert_keeps(now.get(name).expect(name), value))
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then))
        }
        _ => assert_eq!(now, then),
    }
}

/// Resumes a job with a Slurm that runs each task at once.
pub fn resume(desk: &Desk, job: &str, stopped: &str, submitted: &str) {
    for script in ["shard.sh", "merge.sh"].map(|name| format!("{job}/{name}")) {
        let here = desk
            .read(&script)
            .replace("/tmp/event/fractal960", PROGRAM)
            .replace("/tmp/event", desk.path("").to_str().unwrap());
        desk.write(&script, here);
    }
    let sbatch = r#"#!/bin/sh
tasks=0
for word; do case $word in --array=*) tasks=$(echo "${word#*=}" | tr , ' '); shift;; --*) shift;; esac; done
for task in $tasks; do SLURM_ARRAY_TASK_ID=$task sh "$@"; done
echo 8"#;
    for (name, script) in [("sbatch", sbatch), ("squeue", "#!/bin/sh"), ("scontrol", "#!/bin/sh")] {
        desk.write("script", script);
        Outcome::of(desk.program("install").args(["-D", "script", &format!("bin/{name}")]))
            .exits(0);
    }
    std::fs::create_dir(desk.path(&format!("{job}/logs"))).unwrap();
    let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
    let slurm = |action: &str| {
        Outcome::of(desk.command(&format!("slurm {action} {job}")).env("PATH", &path)).exits(0)
    };
    slurm("status").prints("1 finished").prints(stopped);
    slurm("resume").says(submitted);
    slurm("status").prints("Merge: finished");
}
