//! How the pairs of games from one start ended.

use serde::Serialize;
use shakmaty::Color;

/// How the pairs of games from one start ended. Only a pair that a player wins tells the two
/// players apart.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PairOutcomes {
    /// All pairs.
    pub pairs: u64,
    /// The pairs in which one player scored more than the other.
    pub pairs_won: u64,
    /// The pairs of two draws.
    pub pairs_drawn: u64,
    /// The pairs in which White won both games.
    pub pairs_white: u64,
    /// The pairs in which Black won both games.
    pub pairs_black: u64,
}

impl PairOutcomes {
    /// Counts a pair whose games had these winners.
    pub(crate) fn add(&mut self, winners: [Option<Color>; 2]) {
        self.pairs += 1;
        match winners {
            [None, None] => self.pairs_drawn += 1,
            [Some(Color::White), Some(Color::White)] => self.pairs_white += 1,
            [Some(Color::Black), Some(Color::Black)] => self.pairs_black += 1,
            _ => self.pairs_won += 1,
        }
    }
}
