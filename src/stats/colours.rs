//! Results by colour, in all and for each start.

use serde::Serialize;
use shakmaty::KnownOutcome;

use super::Share;
use crate::start::{Castling, Start};

/// The results of distinct games, by colour.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ColourSummary {
    /// All games, copies included.
    pub games: u64,
    /// The games that the other figures count.
    pub distinct_games: u64,
    /// Games that count as White's.
    pub white_wins: u64,
    /// Games that count as drawn.
    pub draws: u64,
    /// Games that count as Black's.
    pub black_wins: u64,
    /// White's share of the points.
    pub white_score: Share,
    /// The share decided on the board, whatever Armageddon made of the rest.
    pub decisive: Share,
}

/// The games from one start.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StartSummary {
    /// The start's id.
    pub id: String,
    /// Its FEN.
    pub fen: String,
    /// The results.
    #[serde(flatten)]
    pub results: ColourSummary,
    /// The start.
    #[serde(skip)]
    pub start: Start,
}

impl StartSummary {
    pub(crate) fn new(start: &Start, counts: &ColourCounts) -> StartSummary {
        StartSummary {
            id: start.id(),
            fen: start.fen(Castling::Xfen),
            results: counts.summary(),
            start: start.clone(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct ColourCounts {
    pub games: u64,
    white_wins: u64,
    draws: u64,
    black_wins: u64,
    decisive: u64,
}

impl ColourCounts {
    /// A game that is not new is a copy of an earlier one.
    pub(crate) fn add(&mut self, on_board: KnownOutcome, result: KnownOutcome, is_new: bool) {
        self.games += 1;
        if is_new {
            *result.winner().map_or(&mut self.draws, |side| {
                side.fold_wb(&mut self.white_wins, &mut self.black_wins)
            }) += 1;
            self.decisive += u64::from(on_board.winner().is_some());
        }
    }

    pub(crate) fn summary(&self) -> ColourSummary {
        let ColourCounts { games, white_wins, draws, black_wins, decisive } = *self;
        let distinct_games = white_wins + draws + black_wins;
        let white_score = Share::of(white_wins as f64 + draws as f64 / 2.0, distinct_games);
        ColourSummary {
            games,
            distinct_games,
            white_wins,
            draws,
            black_wins,
            white_score,
            decisive: Share::of(decisive as f64, distinct_games),
        }
    }
}
