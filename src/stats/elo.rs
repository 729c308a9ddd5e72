//! Elo from pairs of games, which are the independent unit when colours are reversed.

use std::f64::consts::{LN_10, SQRT_2};

use serde::{Deserialize, Serialize};

use super::Z95;

/// A pair's score for each game.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Normalised Elo for one standard deviation of a pair's score.
pub(super) const NELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;

/// How many pairs gave a player 0, ½, 1, 1½ and 2 points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pentanomial(pub [u64; 5]);

/// A difference in strength. An error is half the 95% interval. A figure is `None` where the
/// results do not bound it, as when one side wins every game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The logistic Elo difference.
    pub elo: Option<f64>,
    /// Its error.
    pub elo_error: Option<f64>,
    /// Normalised Elo: the score's lead measured in its own deviations, which does not depend on
    /// how many games are drawn.
    pub nelo: Option<f64>,
    /// Its error.
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

/// The mean and standard deviation of a pair's score, for these probabilities of the five.
pub(super) fn moments(probabilities: [f64; 5]) -> (f64, f64) {
    let expected = |of: &dyn Fn(f64) -> f64| {
        probabilities.iter().zip(PAIR_SCORES).map(|(p, score)| p * of(score)).sum::<f64>()
    };
    let mean = expected(&|score| score);
    (mean, expected(&|score| (score - mean).powi(2)).sqrt())
}

/// The score of a player who is so many Elo stronger.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl Pentanomial {
    /// The same pairs from the opponent's side.
    #[must_use]
    pub fn reversed(mut self) -> Pentanomial {
        self.0.reverse();
        self
    }

    /// How many pairs there are.
    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    /// The player's strength against its opponent.
    pub fn rating(self) -> Rating {
        let pairs = self.pairs() as f64;
        let (mean, deviation) = moments(self.0.map(|count| count as f64 / pairs));
        let error = deviation / pairs.sqrt();
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        let finite = |figure: f64| figure.is_finite().then_some(figure);
        // Pairs that all end alike show no spread, which is not the same as certainty.
        let given_spread = |figure: f64| finite(figure).filter(|_| deviation > 0.0);
        Rating {
            elo: finite(elo(mean)),
            elo_error: given_spread((elo(mean + Z95 * error) - elo(mean - Z95 * error)) / 2.0),
            nelo: given_spread((mean - 0.5) / deviation * NELO_PER_DEVIATION),
            nelo_error: given_spread(Z95 / pairs.sqrt() * NELO_PER_DEVIATION),
            los: given_spread(0.5 * libm::erfc((0.5 - mean) / (error * SQRT_2))),
        }
    }
}

impl std::iter::Sum for Pentanomial {
    fn sum<I: Iterator<Item = Pentanomial>>(all: I) -> Pentanomial {
        all.fold(Pentanomial::default(), |sum, more| {
            Pentanomial(std::array::from_fn(|kind| sum.0[kind] + more.0[kind]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are those that fastchess prints for these counts.
    #[test]
    fn known_counts_give_the_known_figures() {
        let Rating { elo, elo_error, nelo, nelo_error, los } =
            Pentanomial([4, 1, 14, 7, 14]).rating();
        let figures = [elo, elo_error, nelo, nelo_error, los.map(|los| 100.0 * los)];
        assert_eq!(
            figures.map(|figure| format!("{:.2}", figure.unwrap())),
            ["117.16", "77.25", "127.14", "76.13", "99.95"]
        );
    }

    #[test]
    fn three_points_in_four_are_191_elo_and_the_loser_has_the_opposite() {
        let [winner, loser] =
            [[0, 0, 10, 0, 10], [10, 0, 10, 0, 0]].map(|counts| Pentanomial(counts).rating());
        assert_eq!(
            [winner.elo, loser.elo].map(|elo| format!("{:.2}", elo.unwrap())),
            ["190.85", "-190.85"]
        );
        assert!((winner.los.unwrap() + loser.los.unwrap() - 1.0).abs() < 1e-12);
    }

    #[test]
    fn results_without_spread_bound_nothing() {
        assert_eq!(Pentanomial([0, 0, 0, 0, 9]).rating(), Rating::default());
        assert_eq!(Pentanomial([0; 5]).rating(), Rating::default());
        assert_eq!(
            Pentanomial([0, 0, 9, 0, 0]).rating(),
            Rating { elo: Some(0.0), ..Rating::default() }
        );
    }
}
