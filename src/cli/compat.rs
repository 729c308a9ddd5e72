//! What only matches of earlier releases need, such as the hidden flag `--as-first-release`.
//!
//! All shards of a match must be played in the same way, or they cannot be merged. So the missing
//! shards of a match that began in store format 1 are played as that format prescribes.

use crate::cluster::Job;
use crate::play::Counting;
use crate::store::StoreLocation;

/// The id that clap derives from the field of [`FormatOneFlag`].
const FLAG_ID: &str = "as_first_release";

#[derive(Debug, clap::Args)]
pub(super) struct FormatOneFlag {
    /// Play a missing shard of a match that began in store format 1
    #[arg(long, conflicts_with = "variant", hide = true)]
    as_first_release: bool,
}

impl FormatOneFlag {
    /// Returns whether the match is to be played as in store format 1. A shard of a Slurm job of
    /// that format needs no flag, since the place of its store shows which job it belongs to.
    pub(super) fn applies(&self, is_shard: bool, store: &StoreLocation) -> anyhow::Result<bool> {
        let belongs_to_old_job = is_shard && Job::first_release_owns(&store.path()?);
        Ok(self.as_first_release || belongs_to_old_job)
    }
}

/// Returns how adjudication counts unless the user chooses.
pub(super) fn default_counting(is_shard: bool, store: &StoreLocation) -> anyhow::Result<Counting> {
    if is_shard && Job::owner_counts_from_start(&store.path()?) {
        return Ok(Counting::FromStart);
    }
    Ok(Counting::MoveNumber)
}

/// Returns the program's definition without the flag, for generating completions only.
///
/// `clap_complete` offers hidden flags too, and clap cannot remove a flag. So the command that has
/// the flag is built anew from what completions use: its name, its summary and its other flags.
pub(super) fn without_hidden_flag(program: clap::Command) -> clap::Command {
    program.mut_subcommands(|command| {
        if command.get_arguments().all(|flag| flag.get_id() != FLAG_ID) {
            return command;
        }
        let summary = command.get_about().cloned().unwrap_or_default();
        let other_flags = command.get_arguments().filter(|flag| flag.get_id() != FLAG_ID);
        clap::Command::new("match").about(summary).args(other_flags.cloned())
    })
}
