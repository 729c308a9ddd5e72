//! Finding the starts that lie in a band, with as few nodes as will do.

mod confirm;
mod funnel;
mod ledger;
mod screen;
mod spread;

use serde::Serialize;

use crate::band::{Band, Window};
use crate::engine::EngineError;
use crate::evaluate::{EvaluateError, Evaluator, Results, Use};
use crate::limit::Limit;
use crate::start::Starts;
pub(crate) use funnel::estimate_share;
use ledger::Ledger;

/// What to select, and how.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Criteria {
    /// The values to keep.
    pub band: Band,
    /// Stops at this many starts, taken in a seeded order and spread over many ranks.
    pub count: Option<usize>,
    /// Decides that order, and the sample that screens learn from.
    pub seed: u64,
    /// Searches every candidate at the full limit, where a large set would be screened first.
    pub exhaustive: bool,
    /// Keeps only starts with at least this chance, from 0 to 1, of staying in the band under a
    /// deeper search. Doubtful ones are searched deeper.
    pub confidence: Option<f64>,
    /// The most nodes for one of those searches; by default 25 times the limit.
    pub max_nodes: Option<u64>,
}

impl Criteria {
    /// Every start in `band`.
    pub fn new(band: Band) -> Criteria {
        Criteria { band, count: None, seed: 0, exhaustive: false, confidence: None, max_nodes: None }
    }
}

/// The starts that were selected, and what finding them took.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Selection {
    /// The selected starts, in the order of their set.
    pub results: Results,
    /// The cost and the completeness.
    pub stats: Stats,
    /// The value of every start that was searched at the full limit.
    pub(crate) values: Vec<i32>,
    pub(crate) window: Window,
}

/// The cost and completeness of a selection. Searches that the store already held count too, so
/// these figures are the same for a resumed or repeated run.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Starts in the set.
    pub starts: usize,
    /// Starts that were searched at all.
    pub examined: usize,
    /// Starts that were searched at the full limit.
    pub fully_searched: usize,
    /// Those of them that lie in the band.
    pub in_band: usize,
    /// Starts that were selected.
    pub selected: usize,
    /// Searches at all limits.
    pub searches: u64,
    /// Their nodes.
    pub nodes: u64,
    /// The estimated nodes for finding as many starts with no screening.
    pub unscreened_nodes: u64,
    /// The estimated share of the examined starts in the band that screens discarded.
    pub missed_share: f64,
    /// How many selected starts a deeper search is expected to leave in the band, if known.
    pub expected_to_hold: Option<f64>,
}

/// Selects the starts whose value at `limit` lies in the band, searching those that the store lacks.
///
/// The result depends on the seed, but not on the number of engines or on what the store held.
///
/// # Errors
///
/// As for [`Evaluator::evaluate`]; also if the band is in win chances and the engine reports none,
/// or if a confidence is asked for and errors are unknown.
pub async fn select(
    evaluator: &mut Evaluator,
    starts: &Starts,
    limit: Limit,
    criteria: &Criteria,
) -> Result<Selection, EvaluateError> {
    if criteria.band.needs_win_chances() {
        require_win_chances(evaluator, starts, limit).await?;
    }
    let mut wanted = criteria
        .count
        .map(|count| if criteria.confidence.is_some() { count.max(confirm::FEWEST) } else { count });
    loop {
        let mut ledger = Ledger::new(evaluator, starts, limit, criteria.band);
        funnel::gather(&mut ledger, criteria, wanted).await?;
        let found = ledger.in_band;
        let selection = confirm::conclude(ledger, criteria).await?;
        // Where too few were sure enough, go again for more; the store has the searches so far.
        match (criteria.count, wanted) {
            (Some(count), Some(before)) if selection.results.len() < count && found >= before => {
                wanted = Some(2 * found.max(1))
            }
            _ => return Ok(selection),
        }
    }
}

/// Finds out with a few searches, not after all of them.
async fn require_win_chances(
    evaluator: &mut Evaluator,
    starts: &Starts,
    limit: Limit,
) -> Result<(), EvaluateError> {
    let first = starts.pick(0..starts.len().min(2));
    let measures = evaluator.measure(&first, limit, Use::Requested).await?;
    if measures
        .iter()
        .flatten()
        .any(|measure| measure.nodes > 0 && measure.value.is_some() && measure.wdl.is_none())
    {
        let name = evaluator.engine_name();
        return Err(EngineError::Unsuitable(format!(
            "{name} reports no win chances; give the band in pawns, such as 0.90..1.10"
        ))
        .into());
    }
    Ok(())
}
