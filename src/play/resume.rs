//! Finding the stored match that a plan continues.

use shakmaty::CastlingMode;

use super::{MatchConfig, MatchRecord, MatchWarning, Plan, Variant, changes, players, unrecorded};
use crate::engine::Engine;
use crate::store::{MatchKey, Store, StoreError};

/// The record of the match, which is empty if the store lacks it.
pub(super) async fn find(
    store: &Store,
    config: &MatchConfig,
    plan: &Plan,
    engines: &mut [Engine],
    warnings: &mut Vec<MatchWarning>,
) -> Result<MatchRecord, StoreError> {
    let old_plan = as_first_release(plan, config, engines);
    let differs = old_plan.conditions != plan.conditions;
    let is_old = |key: &MatchKey| {
        Ok::<_, StoreError>(
            store.latest_match::<Plan>(key)?.is_some_and(|stored| stored.plan.as_first_release),
        )
    };
    let old_key = old_plan.conditions.key();
    let may_be_old = config.variant != Some(Variant::Standard)
        && !(differs && store.latest_match::<Plan>(&plan.conditions.key())?.is_some())
        && (is_old(&old_key)? || is_old(&MatchKey { files: Vec::new(), ..old_key.clone() })?);
    if config.as_first_release || may_be_old {
        engines.iter_mut().for_each(|engine| engine.set_castling(CastlingMode::Chess960));
        let doubt = unrecorded::continue_match(store, &old_plan.conditions, engines).await?;
        warnings.extend(doubt.map(MatchWarning::from));
        let record = MatchRecord::find(store, &old_plan, config.shard)?;
        if config.as_first_release || record.id().is_some() {
            warnings
                .extend((differs && !record.is_finished()).then_some(MatchWarning::AsFirstRelease));
            return Ok(record);
        }
    }
    let record = MatchRecord::find(store, plan, config.shard)?;
    if record.id().is_none() && !config.fresh {
        warnings.extend(changes::nearest_match(store, &plan.conditions)?);
    }
    Ok(record)
}

fn as_first_release(plan: &Plan, config: &MatchConfig, engines: &[Engine]) -> Plan {
    let mut plan = Plan { as_first_release: true, ..plan.clone() };
    (plan.conditions.openings, plan.conditions.classical) = (None, false);
    let names = players::numbered(players::given_names(config, engines));
    plan.conditions.players.iter_mut().zip(names).for_each(|(player, name)| player.name = name);
    plan
}
