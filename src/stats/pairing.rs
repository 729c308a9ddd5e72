//! The games between two players.

use serde::Serialize;
use shakmaty::{Color, KnownOutcome};

use super::{Evidence, Pentanomial, Rating, ResultUnit};

/// The games between two players, from the side of the first.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct PairingSummary {
    /// The first player's name.
    pub player: String,
    /// The second player's name.
    pub opponent: String,
    /// The first player's wins, copies included.
    pub wins: u64,
    /// The draws, copies included.
    pub draws: u64,
    /// The first player's losses, copies included.
    pub losses: u64,
    /// The results of the pairs of games, without the copies.
    pub pentanomial: Pentanomial,
    /// The first player's losses, draws and wins in the games that are not half of a pair.
    pub unpaired: [u64; 3],
    /// Whether `rating` comes from the pairs, or from single games.
    pub rated_by: ResultUnit,
    /// The first player's strength.
    #[serde(flatten)]
    pub rating: Rating,
}

/// Returns the half points that `result` gives `side`: 0, 1 or 2.
pub(crate) fn half_points(result: KnownOutcome, side: Color) -> usize {
    match result.winner() {
        Some(winner) if winner == side => 2,
        Some(_) => 0,
        None => 1,
    }
}

impl PairingSummary {
    pub(crate) fn new(player: &str, opponent: &str) -> PairingSummary {
        PairingSummary {
            player: player.into(),
            opponent: opponent.into(),
            ..PairingSummary::default()
        }
    }

    /// Counts a game that gave the first player this many half points. The game stays unpaired
    /// until [`Self::pair`] is called.
    pub(crate) fn add(&mut self, half_points: usize) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
        self.unpaired[half_points] += 1;
        if self.rated_by == ResultUnit::Game {
            self.rating = self.evidence().rating();
        }
    }

    /// Takes a game that was added out of the evidence, because it is a copy and has no partner.
    pub(crate) fn discount_copy(&mut self, half_points: usize) {
        self.unpaired[half_points] -= 1;
        self.rating = self.evidence().rating();
    }

    /// Makes the rating come from this `unit`.
    pub(crate) fn rate_by(&mut self, unit: ResultUnit) {
        self.rated_by = unit;
        self.rating = self.evidence().rating();
    }

    /// Returns the first player's losses, draws and wins, for a rating by single games.
    pub(crate) fn single_games(&self) -> [u64; 3] {
        // Without pairs, `unpaired` has every game except the copies.
        if self.pentanomial.pairs() == 0 {
            self.unpaired
        } else {
            [self.losses, self.draws, self.wins]
        }
    }

    /// Returns the results that `rating` comes from.
    pub fn evidence(&self) -> Evidence {
        match self.rated_by {
            ResultUnit::Pair => Evidence::Pairs(self.pentanomial),
            ResultUnit::Game => Evidence::Games(self.single_games()),
        }
    }

    /// Joins two games that were added into a pair. A pair that is not new is a copy, and is not
    /// counted as evidence.
    pub(crate) fn pair(&mut self, half_points: [usize; 2], is_new: bool) {
        let [first, second] = half_points;
        self.unpaired[first] -= 1;
        self.unpaired[second] -= 1;
        if is_new {
            self.pentanomial.0[first + second] += 1;
        }
        self.rating = self.evidence().rating();
    }

    /// Adds other games between the same two players, whichever of them is first in `other`.
    pub(crate) fn merge(&mut self, other: &PairingSummary) {
        let Some(other) = other.seen_by(&self.player) else { return };
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        for (count, more) in self.unpaired.iter_mut().zip(other.unpaired) {
            *count += more;
        }
        self.pentanomial = [self.pentanomial, other.pentanomial].into_iter().sum();
        self.rating = self.evidence().rating();
    }

    /// Returns the first player's points.
    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// Returns the number of games without the copies.
    pub(crate) fn distinct_games(&self) -> u64 {
        2 * self.pentanomial.pairs() + self.unpaired.iter().sum::<u64>()
    }

    /// Returns the number of games and the first player's points in them, without the copies.
    pub(super) fn distinct_games_and_points(&self) -> (f64, f64) {
        let results = (0..).zip(self.pentanomial.0).chain((0..).zip(self.unpaired));
        let half_points: u64 = results.map(|(half_points, count)| half_points * count).sum();
        (self.distinct_games() as f64, half_points as f64 / 2.0)
    }

    /// Returns the number of games, copies included.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Returns the same games from the side of `player`, if that is one of the two players.
    pub fn seen_by(&self, player: &str) -> Option<PairingSummary> {
        if player == self.player {
            Some(self.clone())
        } else if player == self.opponent {
            Some(self.reversed())
        } else {
            None
        }
    }

    /// Returns the same games from the opponent's side.
    fn reversed(&self) -> PairingSummary {
        let [losses, draws, wins] = self.unpaired;
        let mut reversed = PairingSummary {
            player: self.opponent.clone(),
            opponent: self.player.clone(),
            wins: self.losses,
            draws: self.draws,
            losses: self.wins,
            pentanomial: self.pentanomial.reversed(),
            unpaired: [wins, draws, losses],
            ..PairingSummary::default()
        };
        reversed.rate_by(self.rated_by);
        reversed
    }
}
