//! The batch scripts of a job. Every word that a user gave is quoted for the shell.

use itertools::Itertools;

use super::JobSpec;

/// No argument or path can hold the one character that cannot be quoted, a null byte.
fn quoted(word: &str) -> String {
    match word.split_once('=').filter(|(flag, _)| {
        flag.starts_with("--")
            && flag.chars().all(|letter| letter == '-' || letter.is_ascii_alphabetic())
    }) {
        Some((flag, value)) => format!("{flag}={}", quoted(value)),
        None => shlex::try_quote(word).unwrap_or_default().into_owned(),
    }
}

impl JobSpec {
    fn preamble(&self, folder: &str, purpose: &str) -> String {
        let options = crate::text::one_line(
            &self.sbatch_options.iter().map(|option| quoted(option)).join(" "),
        )
        .into_owned();
        format!(
            "#!/bin/sh\n# {purpose}\n# Further options for sbatch: {}\n#SBATCH --job-name=fractal960\n#SBATCH --requeue\n#SBATCH --open-mode=append\nset -eu\n\n\
             fractal960={}\njob={}\n",
            if options.is_empty() { "none" } else { &options },
            quoted(&self.program),
            quoted(folder),
        )
    }

    fn command(words: &[String]) -> String {
        format!("\"$fractal960\" {}", words.iter().map(|word| quoted(word)).join(" \\\n    "))
    }

    /// The script that each task of an array runs.
    pub fn shard_script(&self, folder: &str) -> String {
        format!(
            "{}\n# An array has a size limit, so a job may take several. The argument is this one's first shard.\n\
             shard=$(($1 + SLURM_ARRAY_TASK_ID))\nexec >>\"$job/logs/$shard.log\" 2>&1\ncd {}\n\n\
             # With exec, Slurm's SIGTERM reaches fractal960, which then saves its work.\n\
             exec {} \\\n    --shard=\"$shard/{}\" --db=\"$job/shards/$shard.db\" --output=/dev/null\n",
            self.preamble(folder, "Runs one shard of a fractal960 job."),
            quoted(&self.directory),
            JobSpec::command(&self.shard_command),
            self.shards,
        )
    }

    /// The script that follows the arrays. It runs however they ended, since `merge` refuses gaps,
    /// whereas a job that waits for their success could wait for ever.
    pub fn merge_script(&self, folder: &str) -> String {
        format!(
            "{}store={}\nexec >>\"$job/logs/merge.log\" 2>&1\ncd {}\n\n\
             \"$fractal960\" merge \"$job/shards\" --db=\"$store\"\n{} \\\n    --db=\"$store\" >\"$job/output.txt\"\ntouch \"$job/done\"\n",
            self.preamble(folder, "Merges the shards of a fractal960 job, and writes its output."),
            self.store.as_deref().map_or("\"$job/all.db\"".into(), quoted),
            quoted(&self.directory),
            JobSpec::command(&self.final_command),
        )
    }
}
