//! Forecasting how games from a start are likely to end.
//!
//! A [`Model`] estimates the shares of wins, draws and losses from a start's value, and gives them
//! as a [`Forecast`]. Each model was fitted to the real games of one kind of player. Two models are
//! bundled, and [`results`](crate::results) fits a model to other games.
//!
//! ```
//! use fractal960::forecast::Model;
//!
//! let model = Model::top_engines();
//! let [fractal, tipping_point] = [40, 100].map(|value| model.at(value).unwrap());
//! assert!(fractal.draw > 0.75);
//! assert!(tipping_point.draw < 0.62);
//! assert_eq!(model.at(900), None);
//! ```

mod curve;
mod model;
mod model_file;
mod scale;
mod share_range;
mod shares;

pub(crate) use curve::{Curve, Prior, Ratings, UncertainValue};
pub use model::Model;
pub(crate) use model::{FittedValues, ForecastInput};
pub use model_file::ModelError;
#[cfg(feature = "cli")]
pub(crate) use scale::is_newer_stockfish;
pub(crate) use scale::scale_of;
pub use share_range::ShareRange;
pub use shares::{Expectation, Forecast};
