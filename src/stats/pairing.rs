//! The games between two players.

use serde::Serialize;
use shakmaty::{Color, KnownOutcome};

use super::{Pentanomial, Rating};

/// The games between two players, from the side of the first.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct PairingSummary {
    /// The first's name.
    pub player: String,
    /// The second's.
    pub opponent: String,
    /// The first's wins, copies included.
    pub wins: u64,
    /// The draws, likewise.
    pub draws: u64,
    /// The first's losses, likewise.
    pub losses: u64,
    /// The results of their distinct pairs of games.
    pub pentanomial: Pentanomial,
    /// The first's losses, draws and wins in the games that are not half of a pair.
    pub unpaired: [u64; 3],
    /// What the pairs say of the first's strength.
    #[serde(flatten)]
    pub rating: Rating,
}

/// What a result gives one side: 0, 1 or 2.
pub(crate) fn half_points(result: KnownOutcome, side: Color) -> usize {
    result.winner().map_or(1, |winner| 2 * usize::from(winner == side))
}

impl PairingSummary {
    pub(crate) fn new(player: &str, opponent: &str) -> PairingSummary {
        PairingSummary {
            player: player.into(),
            opponent: opponent.into(),
            ..PairingSummary::default()
        }
    }

    /// Counts a game that gave the first player so many half points. It stays unpaired until
    /// [`Self::pair`] is called.
    pub(crate) fn add(&mut self, half_points: usize) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        self.unpaired[half_points] += 1;
    }

    /// Joins two games that were added. A pair that is not new is a copy, and no evidence.
    pub(crate) fn pair(&mut self, half_points: [usize; 2], is_new: bool) {
        half_points.into_iter().for_each(|game| self.unpaired[game] -= 1);
        self.pentanomial.0[half_points[0] + half_points[1]] += u64::from(is_new);
        self.rating = self.pentanomial.rating();
    }

    /// The first's points.
    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// All their games.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The same games from the side of `player`, if it is one of the two.
    pub fn seen_by(&self, player: &str) -> Option<PairingSummary> {
        let reversed = || {
            let ([losses, draws, wins], pentanomial) = (self.unpaired, self.pentanomial.reversed());
            PairingSummary {
                wins: self.losses,
                draws: self.draws,
                losses: self.wins,
                pentanomial,
                unpaired: [wins, draws, losses],
                rating: pentanomial.rating(),
                ..PairingSummary::new(&self.opponent, &self.player)
            }
        };
        (player == self.player)
            .then(|| self.clone())
            .or_else(|| (player == self.opponent).then(reversed))
    }
}
