//! Noticing a search that looks as if the engine ignores its limit.

use shakmaty::{Chess, Position};

use super::Remedy;
use crate::limit::Limit;
use crate::uci::Info;

/// Honest engines overshoot a small node limit many times over, but not by this many.
const SPARE_NODES: u64 = 200_000;
const SPARE_PLIES: u32 = 16;
/// Koivisto prints an endgame table's distance as its depth, so one jump is no sign of searching
/// on.
const SPARE_ITERATIONS: u32 = 3;
/// Endgame tables, which need no search, hold up to this many men.
const MOST_MEN_IN_TABLES: usize = 7;

/// A way of ignoring a limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(super) enum Breach {
    /// As Toga II and GNU Chess do.
    #[strum(to_string = "it ignores node limits and searches on")]
    OverrunsNodes,
    #[strum(to_string = "it ignores depth limits and searches on")]
    OverrunsDepth,
    /// As Ethereal 12 does.
    #[strum(to_string = "it ignores node limits and answers at depth 1")]
    GivesUp,
}

impl Breach {
    pub(super) fn remedy(self) -> Remedy {
        if self == Breach::OverrunsDepth { Remedy::AvoidDepthLimit } else { Remedy::AvoidNodeLimit }
    }
}

/// How far a search under a limit has come.
pub(super) struct Effort {
    pub limit: Limit,
    depth: u32,
    /// How often the depth has risen while beyond the limit.
    extra_iterations: u32,
    nodes: Option<u64>,
    saw_mate: bool,
}

impl Effort {
    pub(super) fn new(limit: Limit) -> Effort {
        Effort { limit, depth: 0, extra_iterations: 0, nodes: None, saw_mate: false }
    }

    /// Takes in a line of the search, and tells whether that has gone far beyond its limit.
    pub(super) fn note(&mut self, info: &Info<'_>) -> Option<Breach> {
        if let Some(depth) = info.depth.filter(|&depth| depth > self.depth) {
            self.depth = depth;
            self.extra_iterations +=
                u32::from(self.limit.depth.is_some_and(|wanted| depth > wanted));
        }
        self.nodes = self.nodes.max(info.nodes);
        self.saw_mate |= info.score.is_some_and(|score| score.0.mate().is_some());
        let nodes = self.limit.nodes.zip(self.nodes);
        if nodes.is_some_and(|(wanted, done)| done / 2 > wanted.saturating_add(SPARE_NODES)) {
            return Some(Breach::OverrunsNodes);
        }
        let is_too_deep =
            self.limit.depth.is_some_and(|wanted| self.depth > wanted.saturating_add(SPARE_PLIES));
        (is_too_deep && self.extra_iterations > SPARE_ITERATIONS).then_some(Breach::OverrunsDepth)
    }

    /// Whether a finished search stopped at depth 1, with no mate, forced move or table as a
    /// reason.
    pub(super) fn gave_up(&self, position: &Chess) -> Option<Breach> {
        let nodes = self.limit.nodes_alone().zip(self.nodes);
        let gave_up = self.depth == 1
            && nodes.is_some_and(|(wanted, done)| done < wanted / 4)
            && !self.saw_mate
            && position.board().occupied().count() > MOST_MEN_IN_TABLES
            && position.legal_moves().len() > 1;
        gave_up.then_some(Breach::GivesUp)
    }
}
