//! Resuming a match whose adjudication takes no notice of the move number in a FEN.

use crate::play::{Counting, MatchConfig, MatchRecord, Plan};
use crate::store::{Store, StoreError};

/// Returns the record of the match if the store holds it only as one that
/// [counts from its starts](Counting::FromStart), which is all that earlier releases could do.
pub(crate) fn find_match_counted_from_start(
    store: &Store,
    config: &MatchConfig,
    plan: &Plan,
) -> Result<Option<MatchRecord>, StoreError> {
    if plan.conditions.adjudication.counting != Counting::MoveNumber
        || store.latest_match::<Plan>(&plan.conditions.key())?.is_some()
    {
        return Ok(None);
    }
    let mut old_plan = plan.clone();
    old_plan.conditions.adjudication.counting = Counting::FromStart;
    let record = MatchRecord::find(store, &old_plan, config.shard)?;
    Ok(record.id().is_some().then_some(record))
}
