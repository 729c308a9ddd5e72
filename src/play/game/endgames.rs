//! Ending games by endgame tables: the crate's own, or Syzygy's.

use shakmaty::{Chess, KnownOutcome, Position};

use super::syzygy::SyzygyTables;
use crate::play::{MatchConfig, PlayError};
use crate::tablebase::Tables;

/// The endgame tables that a match may consult.
pub(crate) struct Endgames {
    syzygy: Option<SyzygyTables>,
    own_tables: Option<Tables>,
}

impl Endgames {
    /// Loads the tables that a match asks for. Any of the crate's own that are missing are built.
    pub(crate) fn load(config: &MatchConfig) -> Result<Endgames, PlayError> {
        let load = |folders| SyzygyTables::load(folders, config.syzygy_men);
        let syzygy = config.syzygy.as_deref().map(load).transpose()?;
        let own_tables = config.tablebase.then(|| config.tables());
        if let Some(tables) = &own_tables {
            tables.build(&config.endings_needed(), |_| {})?;
        }
        Ok(Endgames { syzygy, own_tables })
    }

    /// Returns the most men that the Syzygy tables cover, if the match uses any.
    pub(crate) fn syzygy_men(&self) -> Option<usize> {
        self.syzygy.as_ref().map(SyzygyTables::max_men)
    }

    /// Returns the result of `position` with best play, if a table has it.
    pub(super) fn result(&self, position: &Chess) -> Result<Option<KnownOutcome>, PlayError> {
        if let Some(tables) = &self.own_tables
            && let Some(probe) = tables.probe(position)
        {
            return Ok(Some(probe.value.outcome(position.turn())));
        }
        match &self.syzygy {
            Some(syzygy) => syzygy.result(position),
            None => Ok(None),
        }
    }
}
