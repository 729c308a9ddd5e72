//! How long a match may take.

use std::time::Duration;

use shakmaty::Color;

use super::{Conditions, Match};
use crate::limit::Limit;

/// The moves by each side in a usual engine game that is played to its end.
const USUAL_MOVES: u32 = 70;
/// A strong engine searches about so many nodes a second on one core.
const USUAL_SPEED: f64 = 1e6;
/// Stockfish needs about this many nodes for depth 0, and this many times more for each ply.
const NODES_FOR_DEPTH: (f64, f64) = (200.0, 1.6);
/// What a move costs besides the search, in seconds.
const MOVE_OVERHEAD: f64 = 2e-4;
/// Fewer games say less about the next than their limits do.
const FEWEST_TO_GO_BY: u64 = 10;

/// How long the games that a match lacks may take. A sequential test may end it sooner.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TimeEstimate {
    /// The games that are left.
    pub games: u64,
    /// How many are played at once.
    pub jobs: usize,
    /// The time for them all.
    pub time: Duration,
    /// What that rests on.
    pub basis: TimeBasis,
}

/// What a [`TimeEstimate`] rests on. It is displayed so as to follow the time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum TimeBasis {
    /// The games that are stored.
    #[strum(to_string = "going by the games so far")]
    Games,
    /// The time that engines are given, for games of so many moves.
    #[strum(to_string = "if games last {0} moves")]
    Time(u32),
    /// A guess at the engines' speed, likewise.
    #[strum(to_string = "if games last {0} moves at a million nodes a second")]
    Speed(u32),
}

impl Match {
    /// How long [`Match::play`] may take. It runs no search.
    pub fn estimate(&self) -> TimeEstimate {
        let (record, conditions) = (self.record(), &self.record().plan().conditions);
        let (games, so_far) = (record.scheduled() - record.played(), record.overview());
        let jobs = self.jobs.min(games as usize).max(1);
        let (seconds, basis) = if so_far.games >= FEWEST_TO_GO_BY {
            let spent = so_far.engines.iter().map(|engine| {
                engine.moves as f64
                    * (engine.ms_per_move.unwrap_or_default() / 1000.0 + MOVE_OVERHEAD)
            });
            (spent.sum::<f64>() / so_far.games as f64, TimeBasis::Games)
        } else {
            usual_game(conditions)
        };
        let time = Duration::try_from_secs_f64(seconds * games.div_ceil(jobs as u64) as f64);
        TimeEstimate { games, jobs, time: time.unwrap_or(Duration::MAX), basis }
    }
}

/// The mean seconds for a game of the first round.
fn usual_game(conditions: &Conditions) -> (f64, TimeBasis) {
    let moves = conditions.adjudication.max_moves.unwrap_or(USUAL_MOVES).min(USUAL_MOVES);
    let (games, mut seconds, mut basis) =
        (2 * conditions.pairings().len() as u64, 0.0, TimeBasis::Time(moves));
    for (number, side) in itertools::iproduct!(0..games, Color::ALL) {
        let player = conditions.fixture(number).players[side];
        let limit = conditions.players[player].limit;
        let on_clock = conditions
            .time_control(player, side)
            .map(|control| control.for_game(moves).as_secs_f64());
        if limit.is_some_and(|limit| limit.nodes.is_some() || limit.depth.is_some()) {
            basis = TimeBasis::Speed(moves);
        }
        let by_limit =
            limit.map(|limit| f64::from(moves) * (search_seconds(limit) + MOVE_OVERHEAD));
        seconds += on_clock.into_iter().chain(by_limit).fold(f64::MAX, f64::min);
    }
    (seconds / games as f64, basis)
}

fn search_seconds(limit: Limit) -> f64 {
    let (least, growth) = NODES_FOR_DEPTH;
    let nodes = [
        limit.nodes.map(|nodes| nodes as f64),
        limit.depth.map(|depth| least * growth.powf(depth.into())),
    ];
    let seconds = nodes.into_iter().flatten().map(|nodes| nodes / USUAL_SPEED);
    seconds
        .chain(limit.movetime.map(|milliseconds| milliseconds as f64 / 1000.0))
        .fold(f64::MAX, f64::min)
}
