//! Finding the stored match that a plan continues.

use crate::engine::Engine;
use crate::play::{Conditions, MatchConfig, MatchRecord, MatchWarning, Plan, compat};
use crate::store::{Store, StoreError};

/// A stored match that differs in more settings than this is unrelated, and not worth a warning.
const MAX_DIFFERENCES: usize = 4;

/// Returns the record of the match, which is empty if the store lacks the match. Anything that the
/// user should know about the choice is added to `warnings`.
pub(super) async fn find_record(
    store: &Store,
    config: &MatchConfig,
    plan: &Plan,
    engines: &mut [Engine],
    warnings: &mut Vec<MatchWarning>,
) -> Result<MatchRecord, StoreError> {
    if let Some(record) = compat::find_old_match(store, config, plan, engines, warnings).await? {
        return Ok(record);
    }
    if let Some(record) = compat::find_match_counted_from_start(store, config, plan)? {
        warnings.push(MatchWarning::CountsFromStart);
        return Ok(record);
    }
    let record = MatchRecord::find(store, plan, config.shard)?;
    if record.id().is_none()
        && !config.fresh
        && let Some(warning) = similar_match_warning(store, &plan.conditions)?
    {
        warnings.push(warning);
    }
    Ok(record)
}

/// Returns a warning that names the stored match which the user may have meant to resume. That is
/// the match from the same starts that differs least, and the latest among equals.
fn similar_match_warning(
    store: &Store,
    conditions: &Conditions,
) -> Result<Option<MatchWarning>, StoreError> {
    let listings = MatchRecord::list(store)?;
    let comparable = listings.iter().rev().filter(|listing| {
        let stored = &listing.plan.conditions;
        listing.games > 0
            && stored.starts == conditions.starts
            && stored.players.len() == conditions.players.len()
    });
    let nearest = comparable
        .map(|listing| (listing.id, conditions.differences_from(&listing.plan.conditions)))
        .min_by_key(|(_, differences)| differences.len());
    let Some((other, differences)) = nearest else { return Ok(None) };
    if differences.is_empty() || differences.len() > MAX_DIFFERENCES {
        return Ok(None);
    }
    Ok(Some(MatchWarning::NewMatch { other, differences }))
}
