//! The results of a match. The fields here are those of the JSON output.

use std::collections::BTreeMap;

use serde::Serialize;

use super::EngineSummary;
use crate::stats::{
    ColourSummary, PairingSummary, PlayerRating, SprtState, Standing, StartSummary,
};

/// The results of a match so far.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The players' names.
    pub players: Vec<String>,
    /// The rules, as a game's `Rules` tag has them.
    pub rules: String,
    /// The games that were played.
    pub games: u64,
    /// The games of the whole match.
    pub scheduled_games: u64,
    /// The games that are no copy of an earlier one.
    pub distinct_games: u64,
    /// Most points first. Empty in self-play.
    pub standings: Vec<Standing>,
    /// Empty in self-play, where only colour can matter.
    pub pairings: Vec<PairingSummary>,
    /// Where the sequential test stands, if there is one.
    pub sprt: Option<SprtState>,
    /// The results of all players together.
    pub by_colour: ColourSummary,
    /// How many games ended in each way, by the [name](super::Termination::name) of that.
    pub endings: BTreeMap<&'static str, u64>,
    /// Games lost to a crash, stall, illegal move or flag fall.
    pub forfeits: u64,
    /// Each player's faults, speed and depth.
    pub engines: Vec<EngineSummary>,
    /// The folder with a report on each fault, if there was any.
    pub fault_reports: Option<String>,
    /// The rating list. Empty in self-play.
    pub ratings: Vec<PlayerRating>,
    /// The sequential test is undecided, and further games would only be copies.
    pub out_of_games: bool,
    /// The results from each start.
    pub by_start: Vec<StartSummary>,
}
