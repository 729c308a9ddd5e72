//! Ending games by endgame tables.

use std::io;
use std::path::{Path, PathBuf};

use shakmaty::{Chess, KnownOutcome, Position};
use shakmaty_syzygy::{Tablebase, Wdl};

use super::{MatchConfig, PlayError};
use crate::tablebase::Tables;

/// The tables that a match may consult.
pub(super) struct Endgames {
    syzygy: Option<Tablebase<Chess>>,
    ours: Option<Tables>,
}

/// `folders` are listed as in `PATH`.
fn load_syzygy(folders: &Path) -> io::Result<Tablebase<Chess>> {
    let mut tables = Tablebase::new();
    for folder in std::env::split_paths(folders) {
        if tables.add_directory(folder)? == 0 {
            return Err(io::Error::new(io::ErrorKind::NotFound, "there are no .rtbw files there"));
        }
    }
    Ok(tables)
}

impl Endgames {
    /// Loads the tables that a match asks for, building ours if need be.
    pub(super) fn load(config: &MatchConfig) -> Result<Endgames, PlayError> {
        let syzygy = |folders: &PathBuf| {
            load_syzygy(folders).map_err(|error| PlayError::Syzygy(folders.clone(), error))
        };
        let syzygy = config.syzygy.as_ref().map(syzygy).transpose()?;
        let ours = config.tablebase.then(|| config.tables());
        ours.iter().try_for_each(|tables| tables.build(&config.endings_needed(), |_| {}))?;
        Ok(Endgames { syzygy, ours })
    }

    /// The most men that the Syzygy tables cover, if there are any.
    pub(super) fn syzygy_men(&self) -> Option<usize> {
        self.syzygy.as_ref().map(Tablebase::max_pieces)
    }

    /// The result with best play, if a table has it.
    pub(super) fn result(&self, position: &Chess) -> Option<KnownOutcome> {
        let ours = self.ours.as_ref().and_then(|tables| tables.probe(position));
        ours.map(|probe| probe.value.outcome(position.turn()))
            .or_else(|| self.syzygy_result(position))
    }

    fn syzygy_result(&self, position: &Chess) -> Option<KnownOutcome> {
        // Win, draw and loss are exact only just after a capture or pawn move, and every game
        // enters a table by one.
        let tables = self.syzygy.as_ref().filter(|tables| {
            position.halfmoves() == 0 && position.board().occupied().count() <= tables.max_pieces()
        })?;
        Some(KnownOutcome::from_winner(match tables.probe_wdl_after_zeroing(position).ok()? {
            Wdl::Win => Some(position.turn()),
            Wdl::Loss => Some(!position.turn()),
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => None,
        }))
    }
}
