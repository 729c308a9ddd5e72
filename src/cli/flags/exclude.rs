//! The flag that leaves starts out.

use std::path::{Path, PathBuf};

use super::typed_start::parse_starts;
use crate::cli::exit::usage_error;
use crate::cli::path_check::CommandFiles;
use crate::formats::{ReadError, ReadOptions, StartFile};
use crate::start::{Schedule, Scheduled, Start, Starts};
use crate::text::counted;

#[derive(Debug, clap::Args)]
pub(super) struct ExcludeFlag {
    /// Leave out these starts, such as 518,534, or those in this file or of its games; may be repeated
    #[arg(long, value_name = "FILE|START")]
    exclude: Vec<PathBuf>,
}

/// The effect of `--exclude` on some starts.
pub(super) struct Exclusion {
    pub remaining: Starts,
    /// Every start that the flag names, whether or not it was among the given starts.
    pub excluded: Starts,
    /// The rounds of those excluded starts that come from a schedule.
    pub rounds: Schedule,
}

/// A file of `--exclude` cannot be read. A bare `ReadError` would get the advice to use `--column`,
/// which applies only to `--from`.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct ExcludeFileError(ReadError);

impl ExcludeFlag {
    pub(super) fn is_given(&self) -> bool {
        !self.exclude.is_empty()
    }

    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        for value in &self.exclude {
            files.add_input_if_file("exclude", value);
        }
    }

    /// Removes the excluded starts from `starts`, and says how many that were.
    pub(super) fn apply(&self, starts: &Starts, no_castling: bool) -> anyhow::Result<Exclusion> {
        let mut excluded = Vec::new();
        let mut rounds = Vec::new();
        for value in &self.exclude {
            let named = starts_named_by(value, no_castling, &mut rounds)?;
            if !named.is_empty() && starts.without(&named).len() == starts.len() {
                note!("warning: --exclude {} matches none of the starts", value.display());
            }
            excluded.extend(named.iter());
        }
        let excluded = Starts::from_iter(excluded);
        let remaining = starts.without(&excluded);
        if self.is_given() {
            let removed = starts.len() - remaining.len();
            note!("Excluded {removed} of {}", counted(starts.len(), "start"));
        }
        Ok(Exclusion { remaining, excluded, rounds: Schedule::from_iter(rounds) })
    }
}

/// Returns the starts that one value of `--exclude` names, either as a file or as a typed start.
/// If the file is a schedule, its entries are added to `rounds`.
fn starts_named_by(
    value: &Path,
    no_castling: bool,
    rounds: &mut Vec<Scheduled>,
) -> anyhow::Result<Starts> {
    let text = value.to_string_lossy();
    // A folder may be named after a start, for example to keep the games from that start.
    if !value.exists() || value.is_dir() {
        return match parse_starts(&text, no_castling) {
            Ok(starts) => Ok(Starts::from_iter(starts)),
            Err(why) => Err(usage_error(format!("--exclude {text} is not a file, and {why}"))),
        };
    }
    if text.parse::<Start>().is_ok() {
        note!("note: --exclude {text} is read as the file of that name, and not as a start");
    }
    read_file(value, no_castling, rounds)
}

fn read_file(
    path: &Path,
    no_castling: bool,
    rounds: &mut Vec<Scheduled>,
) -> anyhow::Result<Starts> {
    // The file may be empty, because nothing has been played before the first round.
    let options =
        ReadOptions { any_castling: no_castling, may_be_empty: true, ..ReadOptions::default() };
    let file = StartFile::read(path, &options).map_err(ExcludeFileError)?;
    for text in &file.notes {
        note!("note: {text}");
    }
    if let Some(schedule) = &file.schedule {
        for entry in schedule.entries() {
            let start =
                if no_castling { entry.start.without_castling() } else { entry.start.clone() };
            rounds.push(Scheduled::new(entry.round, start));
        }
    }
    if !no_castling {
        return Ok(file.starts);
    }

    let mut starts = Vec::new();
    for last_position in file.starts.iter() {
        // Removing the castling rights cuts a position off from the moves that led to it. So the
        // position in which those moves began has to be added separately.
        let (first_position, _) = last_position.origin_and_moves();
        if first_position.has_castling() {
            starts.push(first_position.without_castling());
        }
        starts.push(last_position.without_castling());
    }
    Ok(Starts::from_iter(starts))
}
