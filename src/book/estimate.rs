//! How much work a book is likely to be.

use super::{BookConfig, grow};
use crate::evaluate::{EvaluateError, Evaluator};
use crate::limit::Limit;
use crate::start::Starts;

/// Enough for the trial to watch its searches, as the real job does.
const TRIAL_OPENINGS: usize = 30;

/// The work in searches at the full limit, from a small book at a tenth of it. `None` if that stays
/// empty.
pub(crate) async fn estimate_searches(
    evaluator: &mut Evaluator,
    starts: &Starts,
    limit: Limit,
    config: &BookConfig,
) -> Result<Option<f64>, EvaluateError> {
    let trial =
        BookConfig { count: config.count.min(TRIAL_OPENINGS), shard: None, ..config.clone() };
    let book = grow(evaluator, starts, limit.scaled(0.1), &trial, |_| {}).await?;
    Ok(book.stats.full_searches_each.map(|each| each * config.wanted() as f64))
}
