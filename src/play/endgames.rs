//! Ending games by endgame tables.

use std::io;
use std::path::Path;

use shakmaty::{Chess, KnownOutcome, Position};
use shakmaty_syzygy::Wdl;

use crate::tablebase::Tables;

/// The tables that a match may consult.
#[derive(Default)]
pub(crate) struct Endgames {
    syzygy: Option<shakmaty_syzygy::Tablebase<Chess>>,
    ours: Option<Tables>,
}

impl Endgames {
    /// Loads Syzygy tables from folders listed as in `PATH`, and gives the most men that they cover.
    pub(crate) fn add_syzygy(&mut self, folders: &Path) -> io::Result<usize> {
        let tables = self.syzygy.get_or_insert_default();
        for folder in std::env::split_paths(folders) {
            if tables.add_directory(folder)? == 0 {
                return Err(io::Error::new(io::ErrorKind::NotFound, "there are no .rtbw files there"));
            }
        }
        Ok(tables.max_pieces())
    }

    pub(crate) fn add_ours(&mut self, tables: Tables) {
        self.ours = Some(tables);
    }

    /// The result with best play, if a table has it.
    pub(super) fn verdict(&self, position: &Chess) -> Option<KnownOutcome> {
        let ours = self.ours.as_ref().and_then(|tables| tables.probe(position));
        ours.map(|verdict| verdict.prospect.outcome(position.turn()))
            .or_else(|| self.syzygy_verdict(position))
    }

    fn syzygy_verdict(&self, position: &Chess) -> Option<KnownOutcome> {
        // Win, draw and loss are exact only just after a capture or pawn move, and every game enters a table by one.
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
