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
mod evidence;
mod matrix;
mod nelo_difference;
mod pair_outcomes;
mod pairing;
mod rating_list;
mod share;
mod sprt;
mod standings;
mod sweep;

pub(crate) use colours::ColourCounts;
pub use colours::{ColourSummary, StartSummary};
pub use elo::{Pentanomial, Rating};
pub use evidence::{Evidence, ResultUnit};
pub(crate) use matrix::inverse;
pub use nelo_difference::NeloDifference;
pub use pair_outcomes::PairOutcomes;
pub use pairing::PairingSummary;
pub(crate) use pairing::half_points;
pub use rating_list::{PlayerRating, rating_list};
pub use share::Share;
pub use sprt::{EloModel, Hypothesis, Sprt, SprtState};
pub use standings::{Standing, Standings};
