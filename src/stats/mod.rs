//! The statistics of game results: Elo, the sequential test, rating lists, shares and standings.
//!
//! ```
//! use fractal960::stats::{Pentanomial, Sprt};
//!
//! let pairs = Pentanomial([78, 2504, 5251, 2695, 95]);
//! assert_eq!(format!("{:.2}", pairs.rating().elo.unwrap()), "3.68");
//!
//! let test = Sprt::new(0.0, 3.0).unwrap().state(pairs);
//! assert_eq!((format!("{:.2}", test.llr), test.accepted), ("2.90".into(), None));
//! ```

mod colours;
mod elo;
mod matrix;
mod pairing;
mod rating_list;
mod sprt;
mod standings;

pub(crate) use colours::ColourCounts;
pub use colours::{ColourSummary, StartSummary};
pub use elo::{Pentanomial, Rating};
pub(crate) use matrix::inverse;
pub use pairing::PairingSummary;
pub(crate) use pairing::half_points;
pub use rating_list::{PlayerRating, rating_list};
pub use sprt::{EloModel, Hypothesis, Sprt, SprtState};
pub use standings::{Standing, Standings};

use serde::Serialize;

/// 95% of a normal distribution lies within this many deviations.
const Z95: f64 = 1.959_963_984_540_054;

/// A share from 0 to 1, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The share that was seen.
    pub share: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Share {
    /// Wilson's interval, which holds also for few games and for shares of 0 or 1. For a score
    /// that includes half points it errs on the wide side.
    pub fn of(successes: f64, trials: u64) -> Share {
        if trials == 0 {
            return Share { share: 0.0, low: 0.0, high: 1.0 };
        }
        let (count, share) = (trials as f64, successes / trials as f64);
        let pull = Z95 * Z95 / count;
        let reach = Z95 * ((share * (1.0 - share) + pull / 4.0) / count).sqrt();
        let edge = |sign: f64| ((share + pull / 2.0 + sign * reach) / (1.0 + pull)).clamp(0.0, 1.0);
        Share { share, low: edge(-1.0), high: edge(1.0) }
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.1}% ({:.0}-{:.0}%)", 100.0 * self.share, 100.0 * self.low, 100.0 * self.high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_have_wilson_intervals() {
        assert_eq!(Share::of(50.0, 100).to_string(), "50.0% (40-60%)");
        assert_eq!(Share::of(0.0, 10).to_string(), "0.0% (0-28%)");
    }
}
