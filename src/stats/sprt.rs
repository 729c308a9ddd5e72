//! The sequential test on normalised Elo, after Michel Van den Bergh's generalised likelihood
//! ratio.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Pentanomial;
use super::elo::{NELO_PER_DEVIATION, PAIR_SCORES, moments};
use crate::text::ParseError;

/// The chance of each kind of wrong verdict.
const RISK: f64 = 0.05;
/// The ratio is tested to stay finite for bounds up to this normalised Elo.
const WIDEST_BOUND: f64 = 200.0;
/// Stands in for a count of zero, which would make a likelihood infinite.
const NEARLY_NONE: f64 = 1e-3;

/// Two hypotheses on the normalised Elo of the first player.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sprt {
    /// Its strength under H0.
    pub elo0: f64,
    /// Its strength under H1.
    pub elo1: f64,
}

/// One of the two hypotheses of a test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
pub enum Hypothesis {
    /// The lower strength.
    H0,
    /// The higher strength.
    H1,
}

/// Where a test stands.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SprtState {
    /// The test.
    #[serde(flatten)]
    pub hypotheses: Sprt,
    /// The logarithm of the likelihood ratio of H1 to H0.
    pub llr: f64,
    /// The ratio at which H0 is accepted.
    pub lower: f64,
    /// The ratio at which H1 is.
    pub upper: f64,
    /// The verdict, once a bound is passed.
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    /// A test with a 5% risk of each wrong verdict. `None` unless the bounds rise, and lie within
    /// 200 of zero.
    pub fn new(elo0: f64, elo1: f64) -> Option<Sprt> {
        (-WIDEST_BOUND <= elo0 && elo0 < elo1 && elo1 <= WIDEST_BOUND)
            .then_some(Sprt { elo0, elo1 })
    }

    /// Where the test stands after these results.
    pub fn state(self, results: Pentanomial) -> SprtState {
        let counts = results.0.map(|count| (count as f64).max(NEARLY_NONE));
        let seen = counts.map(|count| count / counts.iter().sum::<f64>());
        let [null, alternative] =
            [self.elo0, self.elo1].map(|elo| likeliest(seen, elo / NELO_PER_DEVIATION));
        let llr = (0..5).map(|kind| counts[kind] * (alternative[kind] / null[kind]).ln()).sum();
        let upper = ((1.0 - RISK) / RISK).ln();
        let accepted =
            (llr >= upper).then_some(Hypothesis::H1).or((llr <= -upper).then_some(Hypothesis::H0));
        SprtState { hypotheses: self, llr, lower: -upper, upper, accepted }
    }
}

/// The distribution that makes `seen` likeliest, among those whose mean is `edge` deviations above
/// ½.
///
/// Each round replaces that condition by its tangent at the current guess, under which the best
/// distribution has the form `seen / (1 + multiplier * tangent)`.
fn likeliest(seen: [f64; 5], edge: f64) -> [f64; 5] {
    let mut guess = [0.2; 5];
    for _ in 0..10 {
        let (mean, deviation) = moments(guess);
        let tangent = PAIR_SCORES.map(|score| {
            score - 0.5 - edge * (deviation + (score - mean).powi(2) / deviation) / 2.0
        });
        let tilted = |multiplier: f64| {
            std::array::from_fn::<_, 5, _>(|kind| seen[kind] / (1.0 + multiplier * tangent[kind]))
        };
        // Between these the probabilities stay positive, and the tangent's mean falls steadily.
        let mut low = -1.0 / tangent.into_iter().fold(f64::MIN, f64::max);
        let mut high = -1.0 / tangent.into_iter().fold(f64::MAX, f64::min);
        if low >= 0.0 || high <= 0.0 {
            break;
        }
        // Bisection, for as many rounds as a float has bits.
        for _ in 0..52 {
            let middle = f64::midpoint(low, high);
            let excess: f64 = tilted(middle).iter().zip(tangent).map(|(p, slope)| p * slope).sum();
            *(if excess > 0.0 { &mut low } else { &mut high }) = middle;
        }
        guess = tilted(f64::midpoint(low, high));
    }
    guess
}

impl FromStr for Sprt {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Sprt, ParseError> {
        let read = || {
            let (elo0, elo1) = text.split_once(',')?;
            Sprt::new(elo0.trim().parse().ok()?, elo1.trim().parse().ok()?)
        };
        let advice =
            "write two normalised Elo bounds between -200 and 200, the lower first, such as 0,5";
        read().ok_or_else(|| ParseError(advice.into()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_reference_counts_give_the_reference_ratio() {
        let state = Sprt { elo0: 0.0, elo1: 3.0 }.state(Pentanomial([78, 2504, 5251, 2695, 95]));
        assert_eq!((format!("{:.2}", state.llr), state.accepted), ("2.90".into(), None));
    }

    #[test]
    fn lopsided_results_are_decided_the_right_way() {
        let accepted = |counts| Sprt { elo0: 0.0, elo1: 5.0 }.state(Pentanomial(counts)).accepted;
        assert_eq!(accepted([0, 0, 0, 0, 500]), Some(Hypothesis::H1));
        assert_eq!(accepted([500, 0, 0, 0, 0]), Some(Hypothesis::H0));
        assert_eq!(accepted([0, 0, 0, 0, 1]), None);
    }

    proptest! {
        #![proptest_config(crate::seed::property_tests())]

        #[test]
        fn the_ratio_is_always_finite(counts in prop::array::uniform5(prop_oneof![Just(0u64), 0..1_000_000u64]), elo0 in -200.0..0.0, elo1 in 0.0..200.0) {
            let state = Sprt { elo0, elo1 }.state(Pentanomial(counts));
            prop_assert!(state.llr.is_finite());
        }
    }
}
