//! The result of one search.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use crate::score::{Score, Wdl};

/// The exact score at the end of one depth of a search.
// Stores hold these fields in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Iteration {
    /// The depth in plies.
    pub depth: u32,
    /// The nodes searched by then.
    pub nodes: u64,
    /// The score, from White's side.
    pub score: Score,
}

/// What an engine found in one search, from White's side.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evaluation {
    /// Never empty.
    iterations: Vec<Iteration>,
    nodes: u64,
    wdl: Option<Wdl>,
    pv: Vec<UciMove>,
}

/// The few numbers of an evaluation that selection needs, small enough to hold a million of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Measure {
    pub value: Option<i32>,
    /// The last exact score, unless it is a mate.
    pub cp: Option<i32>,
    /// What the search thought earlier: its value after a third of the nodes, and its score after a fifth.
    pub earlier: [Option<i32>; 2],
    pub wdl: Option<Wdl>,
    pub nodes: u64,
}

/// How many of the last iterations `value` averages.
const AVERAGED: usize = 4;

fn value(iterations: &[Iteration]) -> Option<i32> {
    iterations.last()?.score.cp()?;
    let scores = iterations.iter().rev().take(AVERAGED).filter_map(|iteration| iteration.score.cp());
    let (sum, count) = scores.fold((0.0, 0.0), |(sum, count), cp| (sum + f64::from(cp), count + 1.0));
    Some((sum / count).round() as i32)
}

impl Measure {
    pub(crate) fn new(iterations: &[Iteration], nodes: u64, wdl: Option<Wdl>) -> Measure {
        // An engine that counts no nodes has no earlier states to tell apart.
        let within =
            |nodes| &iterations[..iterations.partition_point(|step| nodes > 0 && step.nodes <= nodes)];
        let cp = |iterations: &[Iteration]| iterations.last()?.score.cp();
        let earlier = [value(within(nodes / 3)), cp(within(nodes / 5))];
        Measure { value: value(iterations), cp: cp(iterations), earlier, wdl, nodes }
    }
}

impl Evaluation {
    /// A larger count is cut to this, so that totals cannot overflow.
    pub(crate) const MOST_NODES: u64 = 1 << 42;

    /// `None` if there is no iteration.
    pub(crate) fn new(
        iterations: Vec<Iteration>,
        nodes: u64,
        wdl: Option<Wdl>,
        pv: Vec<UciMove>,
    ) -> Option<Evaluation> {
        (!iterations.is_empty()).then_some(Evaluation { iterations, nodes, wdl, pv })
    }

    /// The evaluation of a checkmate or stalemate.
    pub(crate) fn of_finished(position: &Chess) -> Evaluation {
        let score = if position.is_check() { Score::Mate(0) } else { Score::Cp(0) };
        Evaluation {
            iterations: vec![Iteration { depth: 0, nodes: 0, score }],
            nodes: 0,
            wdl: None,
            pv: Vec::new(),
        }
    }

    fn last(&self) -> Iteration {
        self.iterations[self.iterations.len() - 1]
    }

    /// The last exact score.
    pub fn score(&self) -> Score {
        self.last().score
    }

    /// The mean of the last four exact scores in centipawns, which is steadier than the last
    /// alone. A mate has none.
    pub fn value(&self) -> Option<i32> {
        value(&self.iterations)
    }

    /// The depth of the last exact score.
    pub fn depth(&self) -> u32 {
        self.last().depth
    }

    /// The nodes of the whole search, its unfinished last iteration included.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The chances that came with the last exact score, if the engine reports any.
    pub fn wdl(&self) -> Option<Wdl> {
        self.wdl
    }

    /// The line that came with the last exact score. Castling is the king taking its rook.
    pub fn pv(&self) -> &[UciMove] {
        &self.pv
    }

    /// Every depth that ended in an exact score, in order.
    pub fn iterations(&self) -> &[Iteration] {
        &self.iterations
    }

    pub(crate) fn measure(&self) -> Measure {
        Measure::new(&self.iterations, self.nodes, self.wdl)
    }

    /// The evaluation of the left-right reflection of the position.
    pub(crate) fn reflected(mut self) -> Evaluation {
        for step in &mut self.pv {
            if let UciMove::Normal { from, to, .. } = step {
                (*from, *to) = (from.flip_horizontal(), to.flip_horizontal());
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Score::{Cp, Mate};

    fn iterations(scores: &[Score]) -> Vec<Iteration> {
        scores
            .iter()
            .zip(1..)
            .map(|(&score, depth)| Iteration { depth, nodes: 3u64.pow(depth), score })
            .collect()
    }

    #[test]
    fn value_is_the_mean_of_the_last_four() {
        assert_eq!(value(&iterations(&[Cp(900), Cp(10), Cp(20), Cp(30), Cp(42)])), Some(26));
        assert_eq!(value(&iterations(&[Cp(-10), Cp(-21)])), Some(-16));
        assert_eq!(value(&iterations(&[Cp(10), Mate(4), Cp(30)])), Some(20));
        assert_eq!(value(&iterations(&[Cp(10), Mate(4)])), None);
    }

    #[test]
    fn earlier_values_come_from_earlier_iterations() {
        let measure = Measure::new(&iterations(&[Cp(10), Cp(20), Cp(30), Cp(40), Cp(50)]), 250, None);
        assert_eq!((measure.value, measure.earlier), (Some(35), [Some(25), Some(30)]));
    }
}
