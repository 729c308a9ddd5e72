//! Which start each game of a match is played from.

use serde::{Deserialize, Serialize};

/// How a match goes through its starts. After the last start it begins again with the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StartOrder {
    /// When the match moves on to the next start.
    pub next: NextStart,
    /// How many starts are passed over at the beginning, after any shuffling.
    pub skipped: u64,
    /// The most starts that are used.
    pub max_starts: Option<u64>,
}

/// When a match moves on to the next start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum NextStart {
    /// After every pairing has played the start with both colours
    #[default]
    Round,
    /// After one pairing has played the start with both colours
    Pair,
    /// After each game, so that Elo comes from single games
    Game,
}

impl StartOrder {
    pub(super) fn is_default(&self) -> bool {
        *self == StartOrder::default()
    }

    /// Returns how many starts one round of this many `pairings` goes through.
    pub(super) fn starts_in_round(self, pairings: u64) -> u64 {
        match self.next {
            NextStart::Round => 1,
            NextStart::Pair => pairings,
            NextStart::Game => 2 * pairings,
        }
    }

    /// Returns how often the match has moved on to another start before the game with this number.
    pub(super) fn turn_of(self, game: u64, pairings: u64) -> u64 {
        game / (2 * pairings / self.starts_in_round(pairings))
    }
}
