//! Elo from pairs of games, which are the independent unit when colours are reversed, or else from
//! single games.
//!
//! The functions here take the counts of the `N` results that a unit can have, from the worst to
//! the best. A game has three, and a pair five.

use std::f64::consts::{LN_10, SQRT_2};

use serde::{Deserialize, Serialize};

use super::share::Z95;

/// Normalised Elo for one standard deviation of a game's score.
const NELO_PER_DEVIATION: f64 = 800.0 / LN_10;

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
    /// The error of `elo`.
    pub elo_error: Option<f64>,
    /// The normalised Elo difference. It measures the lead in standard deviations of the score, and
    /// so does not depend on how many games are drawn.
    pub nelo: Option<f64>,
    /// The error of `nelo`.
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

/// Returns the mean score for a game in each of the `N` results.
pub(super) fn scores<const N: usize>() -> [f64; N] {
    std::array::from_fn(|half_points| half_points as f64 / (N - 1) as f64)
}

/// Returns the normalised Elo for one standard deviation of the score in a unit with `N` results.
pub(super) fn nelo_per_deviation<const N: usize>() -> f64 {
    let games = (N - 1) / 2;
    NELO_PER_DEVIATION / (games as f64).sqrt()
}

/// Returns the mean and the standard deviation of the score, given the probabilities of the
/// results.
pub(super) fn moments<const N: usize>(probabilities: [f64; N]) -> (f64, f64) {
    let results = probabilities.into_iter().zip(scores::<N>());
    let mean: f64 = results.clone().map(|(probability, score)| probability * score).sum();
    let variance: f64 =
        results.map(|(probability, score)| probability * (score - mean).powi(2)).sum();
    (mean, variance.sqrt())
}

/// Returns the expected score of a player who is `elo` stronger than the opponent.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// Returns the Elo difference at which `score` is expected.
fn elo_for_score(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn if_finite(figure: f64) -> Option<f64> {
    figure.is_finite().then_some(figure)
}

impl Pentanomial {
    /// Returns the same pairs from the opponent's side.
    #[must_use]
    pub fn reversed(mut self) -> Pentanomial {
        self.0.reverse();
        self
    }

    /// Returns the number of pairs.
    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    /// Returns the player's strength against its opponent.
    pub fn rating(self) -> Rating {
        rating(self.0)
    }
}

/// Returns the strength that these counts of results show.
pub(super) fn rating<const N: usize>(counts: [u64; N]) -> Rating {
    let units = counts.iter().sum::<u64>() as f64;
    let (mean, deviation) = moments(counts.map(|count| count as f64 / units));
    let elo = if_finite(elo_for_score(mean));
    // Results that are all alike show no spread, which is not the same as certainty.
    let has_spread = deviation > 0.0;
    if !has_spread {
        return Rating { elo, ..Rating::default() };
    }
    let standard_error = deviation / units.sqrt();
    let highest = elo_for_score(mean + Z95 * standard_error);
    let lowest = elo_for_score(mean - Z95 * standard_error);
    Rating {
        elo,
        elo_error: if_finite((highest - lowest) / 2.0),
        nelo: if_finite((mean - 0.5) / deviation * nelo_per_deviation::<N>()),
        nelo_error: if_finite(Z95 / units.sqrt() * nelo_per_deviation::<N>()),
        los: if_finite(0.5 * libm::erfc((0.5 - mean) / (standard_error * SQRT_2))),
    }
}

/// Returns the variance of the normalised Elo that these counts give, by the delta method.
///
/// [`Rating::nelo_error`] takes the spread of the scores as known, as other match runners do. That
/// is right between near equals. With a large lead, chance in the spread matters as much as chance
/// in the mean, and this variance allows for both.
pub(super) fn nelo_variance<const N: usize>(counts: [u64; N]) -> Option<f64> {
    let units = counts.iter().sum::<u64>() as f64;
    let probabilities = counts.map(|count| count as f64 / units);
    let (mean, deviation) = moments(probabilities);
    let lead = (mean - 0.5) / deviation;
    let mut variance = 0.0;
    for (probability, score) in probabilities.into_iter().zip(scores::<N>()) {
        let distance = (score - mean) / deviation;
        let influence_on_lead = distance - lead * (distance.powi(2) - 1.0) / 2.0;
        variance += probability * influence_on_lead.powi(2);
    }
    // As for Student's t, dividing by a measured spread costs three degrees of freedom.
    if_finite(variance / (units - 3.0).max(0.0) * nelo_per_deviation::<N>().powi(2))
}

impl std::iter::Sum for Pentanomial {
    fn sum<I: Iterator<Item = Pentanomial>>(all: I) -> Pentanomial {
        let mut totals = [0; 5];
        for Pentanomial(counts) in all {
            for (total, count) in totals.iter_mut().zip(counts) {
                *total += count;
            }
        }
        Pentanomial(totals)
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
        let winner = Pentanomial([0, 0, 10, 0, 10]).rating();
        let loser = Pentanomial([10, 0, 10, 0, 0]).rating();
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
