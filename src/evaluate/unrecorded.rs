//! Whether a run from a store of format 1 belongs to an engine that reads files of its own.
//!
//! That format did not record such files. But a search under a node or depth limit repeats exactly,
//! so a few of the run's searches show whether they have changed.

use super::EvaluateError;
use super::workers::{Analyse, search_with_retries};
use crate::engine::{Engine, Warning};
use crate::record::Evaluation;
use crate::store::{Run, Store};

const SEARCHES_REPEATED: usize = 3;

/// Whether the engine may continue `run`, and what to tell the user.
pub(super) async fn check(
    store: &Store,
    run: &Run,
    engine: &mut Engine,
) -> Result<(bool, Option<Warning>), EvaluateError> {
    let name = format!("run {} ({})", run.id, run.settings);
    if !run.settings.repeat_exactly() {
        return Ok((true, Some(Warning::AssumedFiles(name))));
    }
    let task = Analyse(run.settings.limit);
    let scores = |found: &Evaluation| {
        found.iterations().iter().map(|step| (step.depth, step.score)).collect::<Vec<_>>()
    };
    for (start, stored) in store.first_evaluations(run, SEARCHES_REPEATED)? {
        let now = search_with_retries(&task, engine, &start).await.ok().as_ref().map(scores);
        if now != Some(scores(&stored)) {
            // An engine that does not even repeat itself shows nothing by differing.
            let again = search_with_retries(&task, engine, &start).await.ok().as_ref().map(scores);
            return Ok(match again == now {
                true => (false, Some(Warning::ChangedFiles(name))),
                false => (true, Some(Warning::AssumedFiles(name))),
            });
        }
    }
    Ok((true, None))
}
