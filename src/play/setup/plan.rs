//! What a match consists of, and the order of its games.
//!
//! Games are numbered from 0, and games `2n` and `2n + 1` form a pair. The schedule is never
//! listed: [`Conditions::slot`] works out from a game's number who plays it, and in which round.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use shakmaty::{ByColor, CastlingMode, Color};

use super::{Adjudication, NextStart, StartOrder};
use crate::clock::TimeControl;
use crate::limit::Limit;
use crate::record::{Identity, Settings};
use crate::rules::Rules;
use crate::seed::{RandomUse, Seed};
use crate::start::{Start, Starts};
use crate::stats::Sprt;
use crate::store::MatchKey;

/// The margin of [`Variety::new`], in centipawns.
const DEFAULT_VARIETY_MARGIN: u32 = 30;

/// A match as a store knows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// Everything that decides how the games go.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// The name of the set or file of starts, which is shown to people.
    pub starts_name: String,
    /// The number of pairs of games for each pairing. Raising it only adds games to the end of the
    /// schedule.
    pub pairs: u64,
    /// The sequential test that may end the match early.
    pub sprt: Option<Sprt>,
    /// The number of starts that the match has to choose from, if that is known.
    #[serde(default)]
    pub start_count: Option<u64>,
    /// Whether the match was begun [afresh](super::MatchConfig::fresh).
    #[serde(default)]
    pub fresh: bool,
    /// Whether the match is played as one that was
    /// [begun in store format 1](super::MatchConfig::as_first_release). Plans in that format lack
    /// this field.
    #[serde(default = "true_if_absent")]
    pub as_first_release: bool,
}

fn true_if_absent() -> bool {
    true
}

/// Everything that decides how each game goes. Plans with equal conditions are the same match.
// The JSON of this struct is hashed, so a new field must be left out when it has its default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conditions {
    /// The players. A single player plays itself.
    pub players: Vec<Player>,
    /// Whether the first player meets all the others, who do not meet each other.
    pub gauntlet: bool,
    /// The fingerprint of the starts.
    pub starts: String,
    /// The seed for the order of the starts and for varied openings. Without a seed, the starts are
    /// played in their given order.
    pub seed: Option<u64>,
    /// The rules by which games end.
    pub rules: Rules,
    /// White's time control, which replaces the players' own.
    pub white_time: Option<TimeControl>,
    /// Black's time control, which replaces the players' own.
    pub black_time: Option<TimeControl>,
    /// How far a clock may be overdrawn, in milliseconds.
    pub margin: u64,
    /// The ways in which games may end early.
    pub adjudication: Adjudication,
    /// How openings are varied.
    pub variety: Option<Variety>,
    /// The fingerprint of the book moves that lead to the starts, if any are played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub openings: Option<String>,
    /// Whether engines are told that they play classical chess.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub classical: bool,
    /// How the match goes through its starts.
    #[serde(default, skip_serializing_if = "StartOrder::is_default")]
    pub start_order: StartOrder,
}

/// One player of a match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// The player's name, which no other player of the match has.
    pub name: String,
    /// The player's engine.
    pub engine: Identity,
    /// The player's limit for each move.
    pub limit: Option<Limit>,
    /// The player's time control.
    pub time: Option<TimeControl>,
}

/// How openings are varied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variety {
    /// The number of plies that are chosen at random.
    pub plies: u32,
    /// How many centipawns a move may fall short of the best.
    pub margin: u32,
    /// Whether each game has an opening of its own. Otherwise the two games of a pair share one.
    pub each_game: bool,
}

impl Variety {
    /// Returns a variety of this many plies for each pair, each within 30 centipawns of the best
    /// move.
    pub fn new(plies: u32) -> Variety {
        Variety { plies, margin: DEFAULT_VARIETY_MARGIN, each_game: false }
    }
}

impl std::fmt::Display for Variety {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let unit = if self.each_game { "game" } else { "pair" };
        write!(f, "{} plies a {unit} within {} cp", self.plies, self.margin)
    }
}

/// The place of one game in the schedule.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GameSlot {
    /// The round, from 0. In a round, every pairing plays two games.
    pub round: u64,
    /// The index of the start among [`Plan::starts_in_order`], if that list were repeated for ever.
    pub start: u64,
    /// The index of the pairing in [`Conditions::pairings`].
    pub pairing: usize,
    /// Each side's index in the list of players.
    pub players: ByColor<usize>,
    /// Games with the same number here have the same varied opening. The number is twice the round,
    /// plus 1 for the second game of a pair if each game has an opening of its own.
    pub opening: u64,
}

impl Conditions {
    /// Returns the key under which a store holds the match.
    pub(crate) fn key(&self) -> MatchKey {
        let fingerprint = hex::encode(Sha256::digest(serde_json::json!(self).to_string()));
        let has_files = self.players.iter().any(|player| !player.engine.files.is_empty());
        let files = if has_files {
            self.players.iter().map(|player| player.engine.files.clone()).collect()
        } else {
            Vec::new()
        };
        MatchKey { fingerprint, files }
    }

    /// Whether `starts` are the starts of this match, in the same order.
    pub fn has_starts(&self, starts: &Starts) -> bool {
        self.starts == starts.fingerprint()
    }

    /// Whether one engine plays itself.
    pub fn is_self_play(&self) -> bool {
        self.players.len() == 1
    }

    /// Whether the two games of a pair have the same start.
    pub(crate) fn plays_pairs(&self) -> bool {
        self.start_order.next != NextStart::Game
    }

    /// Returns how many starts one round goes through.
    pub(crate) fn starts_in_round(&self) -> u64 {
        self.start_order.starts_in_round(self.pairings().len() as u64)
    }

    /// Whether each game has a varied opening of its own, instead of sharing one within its pair.
    pub(crate) fn varies_each_game(&self) -> bool {
        self.variety.is_some_and(|variety| variety.each_game)
    }

    /// Returns the indices of each two players who meet, in the order in which a round has them.
    pub(crate) fn pairings(&self) -> Vec<(usize, usize)> {
        if self.is_self_play() {
            return vec![(0, 0)];
        }
        let mut pairings = Vec::new();
        for first in 0..self.players.len() {
            for second in first + 1..self.players.len() {
                if first == 0 || !self.gauntlet {
                    pairings.push((first, second));
                }
            }
        }
        pairings
    }

    /// Returns the place in the schedule of the game with this number. Each round is completed
    /// before the next, so that all pairings have played about equally if a match stops early.
    pub(crate) fn slot(&self, number: u64) -> GameSlot {
        let pairings = self.pairings();
        let pair = number / 2;
        let round = pair / pairings.len() as u64;
        let pairing = (pair % pairings.len() as u64) as usize;
        let (first, second) = pairings[pairing];
        let players = if number.is_multiple_of(2) {
            ByColor { white: first, black: second }
        } else {
            ByColor { white: second, black: first }
        };
        let opening = if self.varies_each_game() { 2 * round + number % 2 } else { 2 * round };
        let start = self.start_order.turn_of(number, pairings.len() as u64);
        GameSlot { round, start, pairing, players, opening }
    }

    /// Returns the time control of `player` when it plays `side`.
    pub(crate) fn time_control(&self, player: usize, side: Color) -> Option<TimeControl> {
        let player = self.players.get(player)?;
        side.fold_wb(self.white_time, self.black_time).or(player.time)
    }

    /// Returns how castling is spelt for the engines.
    pub(crate) fn castling(&self) -> CastlingMode {
        CastlingMode::from_standard(self.classical)
    }

    /// Returns the name of the player with this index, or `?` if there is no such player.
    pub fn name(&self, player: usize) -> &str {
        self.players.get(player).map_or("?", |player| &player.name)
    }

    /// Whether the settings of these players leave nothing to chance.
    pub(crate) fn game_repeats_exactly(&self, players: ByColor<usize>) -> bool {
        players.into_iter().all(|player| self.player_repeats_exactly(player))
    }

    /// Returns how far a clock may be overdrawn.
    pub(crate) fn time_margin(&self) -> Duration {
        Duration::from_millis(self.margin)
    }

    /// Whether the same start and players always give the same game, as far as the settings show.
    /// Only its games show that an engine plays at random.
    pub fn repeats_exactly(&self) -> bool {
        (0..self.players.len()).all(|player| self.player_repeats_exactly(player))
    }

    /// Whether the settings of `player` leave nothing to chance, as a clock or a second thread
    /// would.
    pub(crate) fn player_repeats_exactly(&self, player: usize) -> bool {
        let Some(player) = self.players.get(player) else { return false };
        if self.white_time.is_some() || self.black_time.is_some() || player.time.is_some() {
            return false;
        }
        let Some(limit) = player.limit else { return false };
        Settings { engine: player.engine.clone(), limit }.is_deterministic()
    }
}

impl Plan {
    /// Returns the number of games in the whole match.
    pub fn games(&self) -> u64 {
        2 * self.pairs * self.conditions.pairings().len() as u64
    }

    /// Returns one line that names the players, the starts and the rules.
    pub(crate) fn describe(&self) -> String {
        let players = self
            .conditions
            .players
            .iter()
            .map(|player| format!("{} (build {})", player.name, player.engine.build()));
        format!(
            "match of {} from {}, rules {}",
            players.format(" and "),
            self.starts_name,
            self.conditions.rules
        )
    }

    /// Returns the starts in the order in which they are played. If the match needs more starts, it
    /// goes through the list again.
    pub(crate) fn starts_in_order(&self, starts: &Starts) -> Starts {
        let StartOrder { skipped, max_starts, .. } = self.conditions.start_order;
        let needed = self.pairs.saturating_mul(self.conditions.starts_in_round());
        let count = needed.min(max_starts.unwrap_or(u64::MAX)).min(starts.len() as u64) as usize;
        let skipped = (skipped % starts.len() as u64) as usize;
        let places = (skipped..skipped + count).map(|place| place % starts.len());
        let chosen = match self.conditions.seed {
            Some(seed) => {
                let mut random = Seed(seed).stream(RandomUse::Schedule, 0);
                let shuffled = random.order(starts.len(), skipped + count);
                starts.pick(places.map(|place| shuffled[place]))
            }
            None => starts.pick(places),
        };
        // A plan without book moves is played from the last positions of the book.
        if self.conditions.openings.is_none() && chosen.have_openings() {
            return chosen.iter().map(Start::without_moves).collect();
        }
        chosen
    }
}
