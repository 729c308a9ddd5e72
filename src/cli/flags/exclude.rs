//! Which starts to leave out.

use std::path::{Path, PathBuf};

use super::typed::parse_start;
use crate::cli::exit::wrong_call;
use crate::formats::{ReadOptions, StartFile};
use crate::start::{Start, Starts};
use crate::text::counted;

#[derive(Debug, clap::Args)]
pub(super) struct ExcludeFlag {
    /// Leave out this start, or those of this file or of its games; may be repeated
    #[arg(long, value_name = "FILE|START")]
    exclude: Vec<PathBuf>,
}

impl ExcludeFlag {
    pub(super) fn is_given(&self) -> bool {
        !self.exclude.is_empty()
    }

    /// What is left of `starts`, and all that is excluded.
    pub(super) fn apply(
        &self,
        starts: &Starts,
        no_castling: bool,
    ) -> anyhow::Result<(Starts, Starts)> {
        let mut excluded = Vec::new();
        for name in &self.exclude {
            let some = read(name, no_castling)?;
            if !some.is_empty() && starts.without(&some).len() == starts.len() {
                note!("warning: --exclude {} matches none of the starts", name.display());
            }
            excluded.extend(some.iter());
        }
        let excluded = Starts::from_iter(excluded);
        let left = starts.without(&excluded);
        if self.is_given() {
            note!("Excluded {} of {}", starts.len() - left.len(), counted(starts.len(), "start"));
        }
        Ok((left, excluded))
    }
}

fn read(name: &Path, no_castling: bool) -> anyhow::Result<Starts> {
    let shown = name.display();
    // A folder named after a start, as for the games from it, holds no starts itself.
    if !name.exists() || name.is_dir() {
        return match parse_start(&name.to_string_lossy(), no_castling) {
            Ok(start) => Ok([start].into_iter().collect()),
            Err(why) => wrong_call(format!("--exclude {shown} is no file, and {why}")),
        };
    }
    if name.to_string_lossy().parse::<Start>().is_ok() {
        note!("note: --exclude {shown} is read as the file of that name, and not as a start");
    }
    // Before the first round nothing has been played.
    let options = ReadOptions { column: None, any_castling: no_castling, may_be_empty: true };
    // As plain text, the error gets no advice to use --column, which is for --from.
    let file = StartFile::read(name, &options).map_err(|error| anyhow::anyhow!("{error}"))?;
    file.notes.iter().for_each(|text| note!("note: {text}"));
    // Losing its rights cuts a position off from its moves, so a game's start is added itself.
    let without_castling = |last: Start| {
        let first = last.with_moves().0;
        let own = first.has_castling().then(|| first.without_castling());
        own.into_iter().chain([last.without_castling()])
    };
    Ok(if no_castling {
        file.starts.iter().flat_map(without_castling).collect()
    } else {
        file.starts
    })
}
