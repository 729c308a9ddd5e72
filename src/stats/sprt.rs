//! The sequential probability ratio test, after Michel Van den Bergh's generalised form of it.
//!
//! A hypothesis fixes only the player's strength, and not the probabilities of the results that a
//! pair or a game can have. So each hypothesis is represented by the probabilities of that strength
//! under which the observed results are likeliest, and the test compares those two.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::elo::{expected_score, moments, nelo_per_deviation, scores};
use super::{Evidence, Pentanomial, ResultUnit};
use crate::text::ParseError;

/// The default risk of each kind of wrong verdict.
const DEFAULT_RISK: f64 = 0.05;
/// The largest size of a bound, in Elo. Tests show that the ratio stays finite up to here.
const MAX_BOUND: f64 = 200.0;
/// This stands in for a count of zero, which would make a likelihood infinite.
const MIN_COUNT: f64 = 1e-3;
/// How often the probabilities for a normalised Elo are refined.
const REFINEMENTS: usize = 10;
/// A bisection takes as many rounds as a float has bits of precision.
const BISECTIONS: usize = 52;

/// Two hypotheses on the strength of the first player.
///
/// As text, a test is its two bounds, and then any of `alpha=A`, `beta=B`, `model=logistic` and
/// `unit=game`.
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
    /// The first player's strength under H0.
    pub elo0: f64,
    /// The first player's strength under H1.
    pub elo1: f64,
    /// The risk of accepting H1 when H0 is true.
    #[serde(default = "default_risk")]
    pub alpha: f64,
    /// The risk of accepting H0 when H1 is true.
    #[serde(default = "default_risk")]
    pub beta: f64,
    /// What the bounds are measured in.
    #[serde(default)]
    pub model: EloModel,
    /// Whether the test goes by pairs where there are any, or always by single games.
    #[serde(default, skip_serializing_if = "ResultUnit::is_pair")]
    pub unit: ResultUnit,
}

fn default_risk() -> f64 {
    DEFAULT_RISK
}

/// A measure of a difference in strength.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum EloModel {
    /// The lead in standard deviations of the score. With this measure, the length of a test does
    /// not depend on how many games are drawn.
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
    /// The value of `llr` at or below which H0 is accepted.
    pub lower: f64,
    /// The value of `llr` at or above which H1 is accepted.
    pub upper: f64,
    /// The verdict, once a bound is passed.
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    /// Returns a test of normalised Elo with a 5% risk of each wrong verdict. Returns `None` unless
    /// `elo0` is below `elo1`, and both lie within 200 of zero.
    pub fn new(elo0: f64, elo1: f64) -> Option<Sprt> {
        let is_valid = -MAX_BOUND <= elo0 && elo0 < elo1 && elo1 <= MAX_BOUND;
        is_valid.then_some(Sprt {
            elo0,
            elo1,
            alpha: DEFAULT_RISK,
            beta: DEFAULT_RISK,
            model: EloModel::Normalised,
            unit: ResultUnit::Pair,
        })
    }

    /// Returns the same test with these risks. Returns `None` unless both are above 0, and their
    /// sum is below 1.
    pub fn with_risks(self, alpha: f64, beta: f64) -> Option<Sprt> {
        let is_valid = alpha.min(beta) >= f64::EPSILON && alpha + beta < 1.0;
        is_valid.then_some(Sprt { alpha, beta, ..self })
    }

    /// Returns the same test with its bounds in this measure.
    #[must_use]
    pub fn with_model(self, model: EloModel) -> Sprt {
        Sprt { model, ..self }
    }

    /// Returns where the test stands after these pairs.
    pub fn state(self, results: Pentanomial) -> SprtState {
        self.state_after(Evidence::Pairs(results))
    }

    /// Returns where the test stands after these pairs or games.
    pub fn state_after(self, results: Evidence) -> SprtState {
        let llr = match results {
            _ if results.games() == 0 => 0.0,
            Evidence::Pairs(pairs) => self.llr(pairs.0),
            Evidence::Games(counts) => self.llr(counts),
        };
        let lower = -((1.0 - self.alpha) / self.beta).ln();
        let upper = ((1.0 - self.beta) / self.alpha).ln();
        let accepted = if llr >= upper {
            Some(Hypothesis::H1)
        } else if llr <= lower {
            Some(Hypothesis::H0)
        } else {
            None
        };
        SprtState { hypotheses: Sprt { unit: results.unit(), ..self }, llr, lower, upper, accepted }
    }

    fn llr<const N: usize>(self, counts: [u64; N]) -> f64 {
        let counts = counts.map(|count| (count as f64).max(MIN_COUNT));
        let total: f64 = counts.iter().sum();
        let observed = counts.map(|count| count / total);
        let under_h0 = likeliest_for_elo(observed, self.elo0, self.model);
        let under_h1 = likeliest_for_elo(observed, self.elo1, self.model);
        (0..N).map(|result| counts[result] * (under_h1[result] / under_h0[result]).ln()).sum()
    }
}

/// Returns the probabilities that make the `observed` shares likeliest, among those that give the
/// player a strength of `elo`.
fn likeliest_for_elo<const N: usize>(observed: [f64; N], elo: f64, model: EloModel) -> [f64; N] {
    match model {
        EloModel::Normalised => likeliest_with_lead(observed, elo / nelo_per_deviation::<N>()),
        EloModel::Logistic => {
            let surpluses = scores::<N>().map(|score| score - expected_score(elo));
            likeliest_with_zero_mean(observed, surpluses).unwrap_or(observed)
        }
    }
}

/// Returns the probabilities that make the `observed` shares likeliest, among those whose mean
/// score is `lead` standard deviations above ½.
///
/// That condition is not linear, so each round replaces it by its tangent at the current guess.
fn likeliest_with_lead<const N: usize>(observed: [f64; N], lead: f64) -> [f64; N] {
    let mut guess = [1.0 / N as f64; N];
    for _ in 0..REFINEMENTS {
        let (mean, deviation) = moments(guess);
        let tangent = scores::<N>().map(|score| {
            score - 0.5 - lead * (deviation + (score - mean).powi(2) / deviation) / 2.0
        });
        let Some(better) = likeliest_with_zero_mean(observed, tangent) else { break };
        guess = better;
    }
    guess
}

/// Returns the probabilities that make the `observed` shares likeliest, among those under which the
/// `values` have a mean of 0. Returns `None` if there are no such probabilities.
///
/// The answer has the form of [`tilted`], so only its Lagrange multiplier is searched for.
fn likeliest_with_zero_mean<const N: usize>(
    observed: [f64; N],
    values: [f64; N],
) -> Option<[f64; N]> {
    // Between these multipliers the probabilities stay positive, and the mean falls steadily.
    let mut low = -1.0 / values.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / values.into_iter().fold(f64::MAX, f64::min);
    if low >= 0.0 || high <= 0.0 {
        return None;
    }
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        let probabilities = tilted(observed, values, middle);
        let mean: f64 =
            probabilities.iter().zip(values).map(|(probability, value)| probability * value).sum();
        if mean > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(tilted(observed, values, f64::midpoint(low, high)))
}

/// Returns the `observed` shares, shifted away from high `values` by a positive `multiplier`, and
/// towards them by a negative one.
fn tilted<const N: usize>(observed: [f64; N], values: [f64; N], multiplier: f64) -> [f64; N] {
    std::array::from_fn(|result| observed[result] / (1.0 + multiplier * values[result]))
}

impl FromStr for Sprt {
    type Err = ParseError;

    /// Reads `elo0`, `elo1`, `alpha` and `beta`, either in that order or with their names, as other
    /// match runners take them.
    fn from_str(text: &str) -> Result<Sprt, ParseError> {
        let advice = "write two Elo bounds between -200 and 200, the lower first, and any risks \
                      and model, as in 0,5 or 0,3,alpha=0.05,beta=0.1,model=logistic";
        parse_test(text).ok_or_else(|| ParseError(advice.into()))
    }
}

/// Returns `None` if a word is unknown, a number is given twice, or the test is not valid.
fn parse_test(text: &str) -> Option<Sprt> {
    const NUMBER_NAMES: [&str; 4] = ["elo0", "elo1", "alpha", "beta"];
    let mut numbers = [None; 4];
    let mut model = EloModel::default();
    let mut unit = ResultUnit::default();
    let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
    for (word_index, word) in words.enumerate() {
        let (name, value) = word.split_once('=').unwrap_or(("", word));
        if matches!(name, "" | "model")
            && let Some(named_model) = parse_model(value)
        {
            model = named_model;
            continue;
        }
        if name == "unit" {
            unit = match value {
                "pair" => ResultUnit::Pair,
                "game" => ResultUnit::Game,
                _ => return None,
            };
            continue;
        }
        let index = if name.is_empty() {
            word_index
        } else {
            NUMBER_NAMES.iter().position(|&known| known == name)?
        };
        let number = numbers.get_mut(index)?;
        if number.is_some() {
            return None;
        }
        *number = Some(value.parse().ok()?);
    }
    let [elo0, elo1, alpha, beta] = numbers;
    Sprt { model, unit, ..Sprt::new(elo0?, elo1?)? }
        .with_risks(alpha.unwrap_or(DEFAULT_RISK), beta.unwrap_or(DEFAULT_RISK))
}

fn parse_model(word: &str) -> Option<EloModel> {
    match word.to_lowercase().as_str() {
        "logistic" => Some(EloModel::Logistic),
        "normalised" | "normalized" => Some(EloModel::Normalised),
        _ => None,
    }
}

impl SprtState {
    /// Returns the verdict on the player under test, in words.
    pub fn verdict(&self) -> &'static str {
        match self.accepted {
            Some(Hypothesis::H1) => "H1 accepted: passed",
            Some(Hypothesis::H0) => "H0 accepted: failed",
            None => "undecided",
        }
    }
}

impl fmt::Display for SprtState {
    /// Writes the log-likelihood ratio, followed by its two bounds.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLR {:.2} ({:.2}, {:.2})", self.llr, self.lower, self.upper)
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sprt { elo0, elo1, alpha, beta, model, unit } = self;
        write!(f, "SPRT [{elo0}, {elo1}] in {model} Elo, with risks {alpha} and {beta}")?;
        if *unit == ResultUnit::Game {
            write!(f, ", by single games")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_reference_counts_give_the_reference_ratio() {
        let state = Sprt::new(0.0, 3.0).unwrap().state(Pentanomial([78, 2504, 5251, 2695, 95]));
        assert_eq!(format!("{:.2}", state.llr), "2.90");
        assert_eq!(state.accepted, None);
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
        let (mean, deviation) = moments(results.0.map(|count| count as f64 / pairs));
        let h1_score = expected_score(2.0);
        let normal =
            pairs * (h1_score - 0.5) * (mean - f64::midpoint(0.5, h1_score)) / deviation.powi(2);
        assert!((state.llr - normal).abs() < 0.01, "{state} against {normal}");
        assert!(state.to_string().ends_with("(-2.25, 2.89)"));
    }

    /// The figures are those of the formula in cutechess, which goes by BayesElo.
    #[test]
    fn a_logistic_test_by_games_is_close_to_the_test_of_cutechess() {
        let test: Sprt = "0,5,model=logistic,unit=game".parse().unwrap();
        for (results, llr) in [([2400, 5000, 2600], 3.687), ([1000, 1000, 950], -1.551)] {
            let state = test.state_after(Evidence::Games(results));
            assert!((state.llr - llr).abs() < 0.02, "{state}");
        }
    }

    #[test]
    fn no_games_are_no_evidence() {
        let state = Sprt::new(0.0, 5.0).unwrap().state(Pentanomial::default());
        assert_eq!(state.to_string(), "LLR 0.00 (-2.94, 2.94)");
    }

    #[test]
    fn an_invalid_test_is_refused() {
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
        fn the_ratio_is_always_finite(
            counts in prop::array::uniform5(prop_oneof![Just(0u64), 0..1_000_000u64]),
            elo0 in -200.0..0.0,
            elo1 in 0.0..200.0,
        ) {
            for model in [EloModel::Normalised, EloModel::Logistic] {
                let test = Sprt::new(elo0, elo1).unwrap().with_model(model);
                let state = test.state(Pentanomial(counts));
                prop_assert!(state.llr.is_finite());
                let state = test.state_after(Evidence::Games([counts[0], counts[2], counts[4]]));
                prop_assert!(state.llr.is_finite());
            }
        }
    }
}
