//! Ending games by endgame tables.

use shakmaty::{Chess, KnownOutcome, Position};

use super::syzygy::Syzygy;
use super::{MatchConfig, PlayError};
use crate::tablebase::Tables;

/// The tables that a match may consult.
pub(super) struct Endgames {
    pub syzygy: Option<Syzygy>,
    ours: Option<Tables>,
}

impl Endgames {
    /// Loads the tables that a match asks for, building ours if need be.
    pub(super) fn load(config: &MatchConfig) -> Result<Endgames, PlayError> {
        let syzygy = config.syzygy.as_deref().map(Syzygy::load).transpose()?;
        let ours = config.tablebase.then(|| config.tables());
        ours.iter().try_for_each(|tables| tables.build(&config.endings_needed(), |_| {}))?;
        Ok(Endgames { syzygy, ours })
    }

    /// The result with best play, if a table has it.
    pub(super) fn result(&self, position: &Chess) -> Result<Option<KnownOutcome>, PlayError> {
        match (self.ours.as_ref().and_then(|tables| tables.probe(position)), &self.syzygy) {
            (Some(probe), _) => Ok(Some(probe.value.outcome(position.turn()))),
            (None, Some(syzygy)) => syzygy.result(position),
            (None, None) => Ok(None),
        }
    }
}
