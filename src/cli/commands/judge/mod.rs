//! `judge`: replays recorded games and scores them under a set of rules.
//!
//! `verdict_writer` writes each game in the format of the output. `rows` has the cells for that,
//! and `description` the text for a game on its own. `adviser` runs the engine, if there is one.
//! `standings` ranks the players, and writes their tables.

mod adviser;
mod args;
mod description;
mod rows;
mod run;
mod standings;
mod verdict_writer;

pub(super) use args::JudgeArgs;
pub(in crate::cli) use run::FORMATS;
pub(super) use run::run;
