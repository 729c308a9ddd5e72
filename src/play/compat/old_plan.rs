//! Resuming a match under the plan that it has in store format 1.
//!
//! The same configuration has other conditions in that format: engines always play Chess960, a
//! book gives only its last positions, and equal names are told apart only by numbers. Other
//! conditions make another match, so the old plan must be looked up too.

use shakmaty::CastlingMode;

use super::engine_files::adopt_match;
use crate::engine::Engine;
use crate::play::setup::{given_names, number_duplicates};
use crate::play::{Counting, MatchConfig, MatchRecord, MatchWarning, Plan, Variant};
use crate::store::{MatchKey, Store, StoreError};

/// Returns the record of the match under its old plan, if the store holds it under that plan or
/// `config` asks for that plan. The engines may be left set to Chess960 in either case.
pub(crate) async fn find_old_match(
    store: &Store,
    config: &MatchConfig,
    plan: &Plan,
    engines: &mut [Engine],
    warnings: &mut Vec<MatchWarning>,
) -> Result<Option<MatchRecord>, StoreError> {
    let old_plan = old_plan(plan, config, engines);
    if !may_continue_old_match(store, config, plan, &old_plan)? && !config.as_first_release {
        return Ok(None);
    }
    for engine in engines.iter_mut() {
        engine.set_castling(CastlingMode::Chess960);
    }
    if let Some(warning) = adopt_match(store, &old_plan.conditions, engines).await? {
        warnings.push(warning.into());
    }
    let record = MatchRecord::find(store, &old_plan, config.shard)?;
    if record.id().is_none() && !config.as_first_release {
        return Ok(None);
    }
    if old_plan.conditions != plan.conditions && !record.is_finished() {
        warnings.push(MatchWarning::AsFirstRelease);
    }
    Ok(Some(record))
}

/// Returns `plan` as store format 1 has it.
fn old_plan(plan: &Plan, config: &MatchConfig, engines: &[Engine]) -> Plan {
    let mut plan = plan.clone();
    plan.as_first_release = true;
    plan.conditions.openings = None;
    plan.conditions.classical = false;
    if plan.conditions.adjudication.counting == Counting::MoveNumber {
        plan.conditions.adjudication.counting = Counting::FromStart;
    }
    let names = number_duplicates(given_names(config, engines));
    for (player, name) in plan.conditions.players.iter_mut().zip(names) {
        player.name = name;
    }
    plan
}

/// Whether the store holds a match from format 1 that `config` may continue.
fn may_continue_old_match(
    store: &Store,
    config: &MatchConfig,
    plan: &Plan,
    old_plan: &Plan,
) -> Result<bool, StoreError> {
    if config.variant == Some(Variant::Standard) {
        return Ok(false);
    }
    // A match that is already stored under the present plan is preferred.
    if old_plan.conditions != plan.conditions
        && store.latest_match::<Plan>(&plan.conditions.key())?.is_some()
    {
        return Ok(false);
    }
    let key = old_plan.conditions.key();
    if holds_old_match(store, &key)? {
        return Ok(true);
    }
    // Until it is first continued, such a match has no record of its engines' files.
    holds_old_match(store, &MatchKey { files: Vec::new(), ..key })
}

fn holds_old_match(store: &Store, key: &MatchKey) -> Result<bool, StoreError> {
    let latest = store.latest_match::<Plan>(key)?;
    Ok(latest.is_some_and(|stored| stored.plan.as_first_release))
}
