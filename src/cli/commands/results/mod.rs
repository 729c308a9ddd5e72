//! `results`: shows how real games ended, and fits a forecast model to them.
//!
//! Each value of `--by` has a file that writes its rows. `bars` has what they share.

mod args;
mod bars;
mod by_player;
mod by_start;
mod by_value;
mod run;

pub(super) use args::ResultsArgs;
pub(in crate::cli) use run::FORMATS;
pub(super) use run::run;
