//! The sequential test, after Michel Van den Bergh's generalised likelihood ratio.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Pentanomial;
use super::elo::{NELO_PER_DEVIATION, PAIR_SCORES, expected_score, moments};
use crate::text::ParseError;

/// The usual chance of each kind of wrong verdict.
const RISK: f64 = 0.05;
/// The ratio is tested to stay finite for bounds up to this many Elo.
const WIDEST_BOUND: f64 = 200.0;
/// Stands in for a count of zero, which would make a likelihood infinite.
const NEARLY_NONE: f64 = 1e-3;

/// Two hypotheses on the strength of the first player.
///
/// As text it is the two bounds, and then any of `alpha=A`, `beta=B` and `model=logistic`.
///
/// ```
/// use fractal960::stats::{EloModel, Sprt};
///
/// let test = Sprt::new(0.0, 3.0).and_then(|test| test.with_risks(0.05, 0.1)).unwrap();
/// assert_eq!("0,3,beta=0.1,model=logistic".parse(), Ok(test.with_model(EloModel::Logistic)));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sprt {
    /// Its strength under H0.
    pub elo0: f64,
    /// Its strength under H1.
    pub elo1: f64,
    /// The risk of accepting H1 when H0 is true.
    #[serde(default = "usual_risk")]
    pub alpha: f64,
    /// The risk of accepting H0 when H1 is.
    #[serde(default = "usual_risk")]
    pub beta: f64,
    /// What the bounds are measured in.
    #[serde(default)]
    pub model: EloModel,
}

fn usual_risk() -> f64 {
    RISK
}

/// A measure of a difference in strength.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum EloModel {
    /// The score's lead in its own deviations, so that a test's length does not depend on draws.
    #[default]
    Normalised,
    /// Ordinary Elo, which follows from the score alone.
    Logistic,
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
    /// A test of normalised Elo with a 5% risk of each wrong verdict. `None` unless the bounds
    /// rise, and lie within 200 of zero.
    pub fn new(elo0: f64, elo1: f64) -> Option<Sprt> {
        (-WIDEST_BOUND <= elo0 && elo0 < elo1 && elo1 <= WIDEST_BOUND).then_some(Sprt {
            elo0,
            elo1,
            alpha: RISK,
            beta: RISK,
            model: EloModel::Normalised,
        })
    }

    /// The same with these risks. `None` unless both are above 0, and their sum is below 1.
    pub fn with_risks(self, alpha: f64, beta: f64) -> Option<Sprt> {
        (alpha.min(beta) >= f64::EPSILON && alpha + beta < 1.0).then_some(Sprt {
            alpha,
            beta,
            ..self
        })
    }

    /// The same with its bounds in this measure.
    #[must_use]
    pub fn with_model(self, model: EloModel) -> Sprt {
        Sprt { model, ..self }
    }

    /// Where the test stands after these results.
    pub fn state(self, results: Pentanomial) -> SprtState {
        let counts = results.0.map(|count| (count as f64).max(NEARLY_NONE));
        let seen = counts.map(|count| count / counts.iter().sum::<f64>());
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            EloModel::Normalised => with_edge(seen, elo / NELO_PER_DEVIATION),
            EloModel::Logistic => {
                likeliest(seen, PAIR_SCORES.map(|score| score - expected_score(elo)))
                    .unwrap_or(seen)
            }
        });
        let llr = (0..5).map(|kind| counts[kind] * (alternative[kind] / null[kind]).ln()).sum();
        let (lower, upper) =
            (-((1.0 - self.alpha) / self.beta).ln(), ((1.0 - self.beta) / self.alpha).ln());
        let accepted =
            (llr >= upper).then_some(Hypothesis::H1).or((llr <= lower).then_some(Hypothesis::H0));
        SprtState { hypotheses: self, llr, lower, upper, accepted }
    }
}

/// The distribution that makes `seen` likeliest, among those whose mean is `edge` deviations above
/// ½.
///
/// Each round replaces that condition by its tangent at the current guess.
fn with_edge(seen: [f64; 5], edge: f64) -> [f64; 5] {
    let mut guess = [0.2; 5];
    for _ in 0..10 {
        let (mean, deviation) = moments(guess);
        let tangent = PAIR_SCORES.map(|score| {
            score - 0.5 - edge * (deviation + (score - mean).powi(2) / deviation) / 2.0
        });
        let Some(better) = likeliest(seen, tangent) else { break };
        guess = better;
    }
    guess
}

/// The distribution that makes `seen` likeliest, among those under which the `figures` have a mean
/// of 0, if there are any. It has the form `seen / (1 + multiplier * figure)`.
fn likeliest(seen: [f64; 5], figures: [f64; 5]) -> Option<[f64; 5]> {
    let tilted = |multiplier: f64| {
        std::array::from_fn::<_, 5, _>(|kind| seen[kind] / (1.0 + multiplier * figures[kind]))
    };
    // Between these the probabilities stay positive, and the mean falls steadily.
    let mut low = -1.0 / figures.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / figures.into_iter().fold(f64::MAX, f64::min);
    if low >= 0.0 || high <= 0.0 {
        return None;
    }
    // Bisection, for as many rounds as a float has bits.
    for _ in 0..52 {
        let middle = f64::midpoint(low, high);
        let mean: f64 = tilted(middle).iter().zip(figures).map(|(p, figure)| p * figure).sum();
        *(if mean > 0.0 { &mut low } else { &mut high }) = middle;
    }
    Some(tilted(f64::midpoint(low, high)))
}

impl FromStr for Sprt {
    type Err = ParseError;

    /// The four numbers may also come in order, or all with their names as other runners take them.
    fn from_str(text: &str) -> Result<Sprt, ParseError> {
        const NUMBERS: [&str; 4] = ["elo0", "elo1", "alpha", "beta"];
        let read = || {
            let (mut numbers, mut model) = ([None; 4], EloModel::default());
            let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
            for (place, word) in words.enumerate() {
                let (name, value) = word.split_once('=').unwrap_or(("", word));
                match (name, value.to_lowercase().as_str()) {
                    ("" | "model", "logistic") => model = EloModel::Logistic,
                    ("" | "model", "normalised" | "normalized") => model = EloModel::Normalised,
                    _ => {
                        let named = NUMBERS.iter().position(|&known| known == name);
                        let number =
                            numbers.get_mut(if name.is_empty() { place } else { named? })?;
                        number.replace(value.parse().ok()?).is_none().then_some(())?;
                    }
                }
            }
            let [elo0, elo1, alpha, beta] = numbers;
            Sprt::new(elo0?, elo1?)?
                .with_model(model)
                .with_risks(alpha.unwrap_or(RISK), beta.unwrap_or(RISK))
        };
        let advice = "write two Elo bounds between -200 and 200, the lower first, and any risks and model, \
                      as in 0,5 or 0,3,alpha=0.05,beta=0.1,model=logistic";
        read().ok_or_else(|| ParseError(advice.into()))
    }
}

impl SprtState {
    /// What it says of the player under test.
    pub fn verdict(&self) -> &'static str {
        match self.accepted {
            Some(Hypothesis::H1) => "H1 accepted: passed",
            Some(Hypothesis::H0) => "H0 accepted: failed",
            None => "undecided",
        }
    }
}

impl fmt::Display for SprtState {
    /// The ratio between its bounds.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLR {:.2} ({:.2}, {:.2})", self.llr, self.lower, self.upper)
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sprt { elo0, elo1, alpha, beta, model } = self;
        write!(f, "SPRT [{elo0}, {elo1}] in {model} Elo, with risks {alpha} and {beta}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_reference_counts_give_the_reference_ratio() {
        let state = Sprt::new(0.0, 3.0).unwrap().state(Pentanomial([78, 2504, 5251, 2695, 95]));
        assert_eq!((format!("{:.2}", state.llr), state.accepted), ("2.90".into(), None));
    }

    /// For small bounds the ratio is near that of two normal distributions.
    #[test]
    fn logistic_bounds_and_unequal_risks() {
        let results = Pentanomial([78, 2504, 5251, 2695, 95]);
        let state = "elo0=0 elo1=2 alpha=0.05 beta=0.10 model=logistic"
            .parse::<Sprt>()
            .unwrap()
            .state(results);
        let pairs = results.pairs() as f64;
        let ((mean, deviation), high) =
            (moments(results.0.map(|count| count as f64 / pairs)), expected_score(2.0));
        let normal = pairs * (high - 0.5) * (mean - f64::midpoint(0.5, high)) / deviation.powi(2);
        assert!((state.llr - normal).abs() < 0.01, "{state} against {normal}");
        assert!(state.to_string().ends_with("(-2.25, 2.89)"));
    }

    #[test]
    fn a_test_that_cannot_be_is_refused() {
        for text in [
            "0",
            "5,0",
            "0,5,0.6,0.6",
            "0,5,alpha=0",
            "0,5,elo0=1",
            "0,5,model=bayesian",
            "0,5,nan",
        ] {
            assert!(text.parse::<Sprt>().is_err(), "{text}");
        }
    }

    #[test]
    fn lopsided_results_are_decided_the_right_way() {
        let accepted = |counts| Sprt::new(0.0, 5.0).unwrap().state(Pentanomial(counts)).accepted;
        assert_eq!(accepted([0, 0, 0, 0, 500]), Some(Hypothesis::H1));
        assert_eq!(accepted([500, 0, 0, 0, 0]), Some(Hypothesis::H0));
        assert_eq!(accepted([0, 0, 0, 0, 1]), None);
    }

    proptest! {
        #![proptest_config(crate::seed::property_tests())]

        #[test]
        fn the_ratio_is_always_finite(counts in prop::array::uniform5(prop_oneof![Just(0u64), 0..1_000_000u64]), elo0 in -200.0..0.0, elo1 in 0.0..200.0) {
            for model in [EloModel::Normalised, EloModel::Logistic] {
                let state = Sprt::new(elo0, elo1).unwrap().with_model(model).state(Pentanomial(counts));
                prop_assert!(state.llr.is_finite());
            }
        }
    }
}
