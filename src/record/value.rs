//! A start's value and its error, from the course of one search.
//!
//! `docs/selection.md` explains both, and `benches/selection.py` checks them.

use serde::{Deserialize, Serialize};

use crate::score::Score;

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

/// No score counts as further than this from the weighted median, in centipawns. On double starts,
/// 15 and 50 did about as well.
const CLIP: i32 = 30;
/// For an engine that counts no nodes, each iteration is taken to cost this many times the one
/// before.
const BRANCHING: f64 = 1.5;

// The next five were fitted to the distance between Stockfish 15.1's values at N and at 5 N nodes,
// for N from 5k to 2M, on 800 double starts, 300 of Chess960 and the atlas.

/// The error of a steady search of 100k nodes, in centipawns.
const STEADY_ERROR: f64 = 9.5;
/// That error falls with this power of the nodes.
const ERROR_DECAY: f64 = 0.15;
/// The part of the scores' spread, and of the last score's distance from the value, that adds to
/// it.
const SPREAD_SHARE: f64 = 0.2;
const DRIFT_SHARE: f64 = 0.45;
/// A start in which Black mirrors White has this share of another's error.
pub(super) const MIRRORED_SHARE: f64 = 0.72;

/// Fewer iterations do not show how steady a search was.
const FEWEST_ITERATIONS: usize = 3;

/// Each score in centipawns, with the work that went into it. Weighing by work and not by depth
/// makes the result the same however an engine counts its depths, and however often it reports.
fn weighted_scores(iterations: &[Iteration]) -> impl Iterator<Item = (i32, f64)> + Clone {
    let counts_nodes = iterations.last().is_some_and(|last| last.nodes > 0);
    iterations.iter().enumerate().filter_map(move |(place, iteration)| {
        let before = place.checked_sub(1).map_or(0, |before| iterations[before].nodes);
        let work = match counts_nodes {
            true => iteration.nodes.saturating_sub(before).max(1) as f64,
            false => BRANCHING.powi(place as i32),
        };
        Some((iteration.score.cp()?, work))
    })
}

fn weighted_mean(numbers: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (sum, total) = numbers
        .fold((0.0, 0.0), |(sum, total), (number, weight)| (sum + number * weight, total + weight));
    sum / total
}

/// The mean of the scores, each weighted by its work and clipped to near their median. A search
/// that ends in a mate has none.
pub(crate) fn value(iterations: &[Iteration]) -> Option<i32> {
    iterations.last()?.score.cp()?;
    let mut scores: Vec<(i32, f64)> = weighted_scores(iterations).collect();
    scores.sort_unstable_by_key(|&(cp, _)| cp);
    let half = scores.iter().map(|&(_, work)| work).sum::<f64>() / 2.0;
    // The median is sought from both ends, so that a tie favours neither side.
    let reaches_half = || {
        let mut so_far = 0.0;
        move |&&(_, work): &&(i32, f64)| {
            so_far += work;
            so_far >= half
        }
    };
    let median = i32::midpoint(
        scores.iter().find(reaches_half())?.0,
        scores.iter().rfind(reaches_half())?.0,
    );
    let clip =
        |cp: i32| f64::from(cp.clamp(median.saturating_sub(CLIP), median.saturating_add(CLIP)));
    Some(weighted_mean(scores.iter().map(|&(cp, work)| (clip(cp), work))).round() as i32)
}

/// How far the `value` of these iterations is likely to be from that of a search with five times
/// the nodes.
pub(super) fn error(iterations: &[Iteration], value: i32) -> Option<f64> {
    let last =
        iterations.last().filter(|last| last.nodes > 0 && iterations.len() >= FEWEST_ITERATIONS)?;
    let distance = |cp: i32| f64::from(cp) - f64::from(value);
    let variance =
        weighted_mean(weighted_scores(iterations).map(|(cp, work)| (distance(cp).powi(2), work)));
    let steady = STEADY_ERROR * libm::pow(last.nodes as f64 / 1e5, -ERROR_DECAY);
    let drift = DRIFT_SHARE * distance(last.score.cp()?);
    Some((steady.powi(2) + SPREAD_SHARE.powi(2) * variance + drift.powi(2)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(steps: &[(u64, i32)]) -> Vec<Iteration> {
        steps
            .iter()
            .zip(1..)
            .map(|(&(nodes, cp), depth)| Iteration { depth, nodes, score: Score::Cp(cp) })
            .collect()
    }

    #[test]
    fn scores_count_by_their_work() {
        assert_eq!(value(&search(&[(100, 10), (400, 20), (1000, 30)])), Some(25));
    }

    #[test]
    fn a_wild_score_counts_as_thirty_from_the_median() {
        assert_eq!(value(&search(&[(100, 900), (400, 20), (1000, 20)])), Some(23));
    }

    #[test]
    fn reporting_a_score_again_changes_nothing() {
        let once = search(&[(100, 10), (400, 60), (1000, 30)]);
        let often = search(&[(100, 10), (200, 60), (300, 60), (400, 60), (990, 30), (1000, 30)]);
        assert_eq!(value(&once), value(&often));
    }

    #[test]
    fn neither_side_is_favoured() {
        let steps = [(500, 10), (1000, 101)];
        assert_eq!(
            value(&search(&steps)),
            value(&search(&steps.map(|(nodes, cp)| (nodes, -cp)))).map(|cp| -cp)
        );
    }

    #[test]
    fn without_node_counts_later_scores_weigh_more() {
        assert_eq!(value(&search(&[(0, 0), (0, 25)])), Some(15));
        assert_eq!(error(&search(&[(0, 0), (0, 25), (0, 25)]), 20), None);
    }

    #[test]
    fn a_mate_at_the_end_has_no_value_and_an_earlier_one_is_passed_over() {
        let mut steps = search(&[(10, 10), (20, 0), (30, 30)]);
        steps[1].score = Score::Mate(4);
        assert_eq!((value(&steps), value(&steps[..2])), (Some(20), None));
    }

    #[test]
    fn the_error_widens_for_an_unsteady_search_and_narrows_with_nodes() {
        let of =
            |steps: &[(u64, i32)]| error(&search(steps), value(&search(steps)).unwrap()).unwrap();
        assert_eq!(of(&[(25_000, 40), (50_000, 40), (100_000, 40)]), STEADY_ERROR);
        assert!(of(&[(25_000, 40), (80_000, 40), (100_000, 240)]) > 80.0);
        assert!(of(&[(25_000, 40), (50_000, 40), (3_000_000, 40)]) < 6.0);
    }
}
