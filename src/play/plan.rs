//! What a match consists of, and the order of its games.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use shakmaty::{ByColor, Color};

use super::adjudicate::Adjudication;
use crate::clock::TimeControl;
use crate::limit::Limit;
use crate::record::Identity;
use crate::rules::Rules;
use crate::seed::{Purpose, Seed};
use crate::start::Starts;
use crate::stats::Sprt;

/// A match. Stores hold it as JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    #[serde(flatten)]
    pub terms: Terms,
    /// The set or file of starts, for people.
    pub starts_name: String,
    /// Pairs of games for each pairing. Raising it only adds games to the end of the schedule.
    pub pairs: u64,
    pub sprt: Option<Sprt>,
}

/// Everything that decides how each game goes. Plans with equal terms are the same match, so a new
/// field must be left out of the JSON when it has its default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    /// One alone plays itself.
    pub players: Vec<Player>,
    /// Only the first player meets the others.
    pub gauntlet: bool,
    /// The fingerprint of the starts.
    pub starts: String,
    /// Without a seed, starts are played in their order.
    pub seed: Option<u64>,
    pub rules: Rules,
    /// These go with the colour, and replace the players' own.
    pub white_time: Option<TimeControl>,
    pub black_time: Option<TimeControl>,
    /// How far a clock may be overdrawn, in milliseconds.
    pub margin: u64,
    pub adjudication: Adjudication,
    pub variety: Option<Variety>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Player {
    pub name: String,
    pub engine: Identity,
    pub limit: Option<Limit>,
    pub time: Option<TimeControl>,
}

/// How openings are varied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Variety {
    pub plies: u32,
    /// How many centipawns a move may fall short of the best.
    pub margin: u32,
    /// Each game has an opening of its own, not each pair.
    pub each_game: bool,
}

/// One place in the schedule.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fixture {
    /// Which of a pairing's pairs this is. Every pairing has the same start in a round.
    pub round: u64,
    pub pairing: usize,
    pub players: ByColor<usize>,
    /// Games with the same number here have the same opening.
    pub opening: u64,
}

impl Terms {
    pub(crate) fn fingerprint(&self) -> String {
        hex::encode(Sha256::digest(serde_json::json!(self).to_string()))
    }

    pub(crate) fn is_self_play(&self) -> bool {
        self.players.len() == 1
    }

    pub(crate) fn pairings(&self) -> Vec<(usize, usize)> {
        let all = (0..self.players.len())
            .flat_map(|first| (first + 1..self.players.len()).map(move |second| (first, second)));
        if self.is_self_play() {
            vec![(0, 0)]
        } else {
            all.filter(|&(first, _)| first == 0 || !self.gauntlet).collect_vec()
        }
    }

    /// Rounds come first, so that a match that stops early is even.
    pub(super) fn fixture(&self, number: u64) -> Fixture {
        let pairings = self.pairings();
        let (round, pairing) =
            (number / 2 / pairings.len() as u64, (number / 2 % pairings.len() as u64) as usize);
        let (first, second) = pairings[pairing];
        let (white, black) = if number.is_multiple_of(2) { (first, second) } else { (second, first) };
        let opening =
            2 * round + if self.variety.is_some_and(|variety| variety.each_game) { number % 2 } else { 0 };
        Fixture { round, pairing, players: ByColor { white, black }, opening }
    }

    pub(crate) fn time_control(&self, player: usize, side: Color) -> Option<TimeControl> {
        side.fold_wb(self.white_time, self.black_time).or(self.players.get(player)?.time)
    }

    pub(super) fn margin(&self) -> Duration {
        Duration::from_millis(self.margin)
    }

    /// Whether the same start and players always give the same game.
    pub(crate) fn repeats_exactly(&self) -> bool {
        let is_exact = |player: &Player| {
            player.time.is_none()
                && player.limit.is_some_and(|limit| limit.movetime.is_none())
                && player.engine.threads().is_none()
        };
        self.white_time.is_none() && self.black_time.is_none() && self.players.iter().all(is_exact)
    }
}

impl Plan {
    pub(crate) fn games(&self) -> u64 {
        2 * self.pairs * self.terms.pairings().len() as u64
    }

    pub(crate) fn describe(&self) -> String {
        let players = self
            .terms
            .players
            .iter()
            .map(|player| format!("{} (build {})", player.name, player.engine.build()));
        format!("match of {} from {}, rules {}", players.format(" and "), self.starts_name, self.terms.rules)
    }

    /// The starts of the rounds, which begin again from the first when they run out.
    pub(super) fn starts_in_order(&self, starts: &Starts) -> Starts {
        match self.terms.seed {
            Some(seed) => {
                starts.pick(Seed(seed).stream(Purpose::Schedule, 0).order(starts.len(), self.pairs as usize))
            }
            None => starts.pick((0..starts.len()).take(self.pairs as usize)),
        }
    }
}
