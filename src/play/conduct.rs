//! How each engine behaved in a match: its faults, its speed and its depth.

use itertools::Itertools;
use serde::Serialize;
use shakmaty::{ByColor, Color};

use crate::record::{Game, Termination};
use crate::text::{counted, grouped};

/// One engine's faults, speed and depth.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EngineSummary {
    /// The player's name.
    pub player: String,
    /// What it did wrong.
    #[serde(flatten)]
    pub faults: Faults,
    /// The moves that it searched for.
    pub moves: u64,
    /// Its mean time for one.
    pub ms_per_move: Option<f64>,
    /// Its mean nodes for one.
    pub nodes_per_move: Option<f64>,
    /// Its nodes in a second, by our clock.
    pub nps: Option<f64>,
    /// Its mean depth, without the searches that saw a mate, which race to any depth.
    pub depth: Option<f64>,
    /// Its mean selective depth, likewise.
    pub seldepth: Option<f64>,
}

/// How often an engine did each wrong thing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Faults {
    /// Games in which it ended, or reported an error.
    pub crashes: u64,
    /// Games in which it had no clock and gave no answer.
    pub stalls: u64,
    /// Games in which it answered with an illegal move.
    pub illegal_moves: u64,
    /// Games in which its flag fell.
    pub time_forfeits: u64,
    /// Moves for which it took more time than it had, without losing for that.
    pub overruns: u64,
    /// The most by which it did, in milliseconds.
    pub longest_overrun: u64,
    /// Searches in which it showed a line with an illegal move.
    pub illegal_pvs: u64,
}

impl Faults {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        *self == Faults::default()
    }
}

impl std::fmt::Display for Faults {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let longest = format!(" of up to {} ms", grouped(self.longest_overrun));
        let kinds = [
            (self.crashes, "crash", ""),
            (self.stalls, "stall", ""),
            (self.illegal_moves, "illegal move", ""),
            (self.time_forfeits, "time forfeit", ""),
            (self.overruns, "clock overrun", &longest),
            (self.illegal_pvs, "illegal PV", ""),
        ];
        let seen = kinds.into_iter().filter(|&(count, ..)| count > 0);
        write!(f, "{}", seen.map(|(count, kind, more)| counted(count, kind) + more).format(", "))
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, figure: Option<f64>) {
        self.merge(figure.map_or(Mean::default(), |sum| Mean { sum, count: 1 }));
    }

    fn merge(&mut self, other: Mean) {
        *self = Mean { sum: self.sum + other.sum, count: self.count + other.count };
    }

    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// The sums behind an [`EngineSummary`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Conduct {
    faults: Faults,
    milliseconds: Mean,
    nodes: Mean,
    depth: Mean,
    seldepth: Mean,
}

impl Conduct {
    pub(super) fn in_game(game: &Game) -> ByColor<Conduct> {
        let mut sides = ByColor::<Conduct>::default();
        for (place, ply) in game.plies.iter().enumerate() {
            let Some(info) = ply.info else { continue };
            let side = &mut sides[game.turn(place)];
            side.faults.overruns += u64::from(info.overrun.is_some());
            side.faults.longest_overrun =
                side.faults.longest_overrun.max(info.overrun.unwrap_or(0));
            side.faults.illegal_pvs += u64::from(info.illegal_pv);
            side.milliseconds.add(Some(info.milliseconds as f64));
            side.nodes.add(info.nodes.map(|nodes| nodes as f64));
            if info.score.is_some_and(|score| score.0.mate().is_none()) {
                side.depth.add(Some(info.depth.into()));
                side.seldepth.add(info.seldepth.map(f64::from));
            }
        }
        // Quick moves take less than the whole milliseconds that each records.
        for (side, exact) in Color::ALL.into_iter().zip(game.microseconds.into_iter().flatten()) {
            sides[side].milliseconds.sum = exact as f64 / 1000.0;
        }
        let last = &mut sides[game.turn(game.plies.len())].faults;
        match game.termination {
            Termination::Crash => last.crashes = 1,
            Termination::Stall => last.stalls = 1,
            Termination::IllegalMove => last.illegal_moves = 1,
            Termination::TimeForfeit => last.time_forfeits = 1,
            _ => {}
        }
        sides
    }

    pub(super) fn merge(&mut self, other: &Conduct) {
        let (faults, more) = (&mut self.faults, other.faults);
        faults.crashes += more.crashes;
        faults.stalls += more.stalls;
        faults.illegal_moves += more.illegal_moves;
        faults.time_forfeits += more.time_forfeits;
        faults.overruns += more.overruns;
        faults.longest_overrun = faults.longest_overrun.max(more.longest_overrun);
        faults.illegal_pvs += more.illegal_pvs;
        self.milliseconds.merge(other.milliseconds);
        self.nodes.merge(other.nodes);
        self.depth.merge(other.depth);
        self.seldepth.merge(other.seldepth);
    }

    pub(super) fn summary(&self, player: &str) -> EngineSummary {
        let (ms_per_move, nodes_per_move) = (self.milliseconds.get(), self.nodes.get());
        let nps = nodes_per_move.zip(ms_per_move).map(|(nodes, ms)| (1000.0 * nodes / ms).round());
        EngineSummary {
            player: player.to_owned(),
            faults: self.faults,
            moves: self.milliseconds.count,
            ms_per_move,
            nodes_per_move,
            nps: nps.filter(|nps| nps.is_finite()),
            depth: self.depth.get(),
            seldepth: self.seldepth.get(),
        }
    }
}
