//! Warning of a set-up whose games would say less than their number suggests.

use crate::play::{MatchConfig, MatchRecord, MatchWarning};
use crate::tablebase::Material;

/// Returns a warning for each weakness of the match.
pub(super) fn weaknesses(config: &MatchConfig, record: &MatchRecord) -> Vec<MatchWarning> {
    let plan = record.plan();
    let conditions = &plan.conditions;
    let start_count = config.starts.len();
    let mut warnings = Vec::new();

    if record.all_players_repeat() {
        if conditions.variety.is_none() && plan.pairs > start_count as u64 {
            warnings.push(MatchWarning::CopiedPairs(start_count));
        }
        if conditions.is_self_play() && conditions.plays_pairs() && !conditions.varies_each_game() {
            warnings.push(MatchWarning::CopiedGames);
        }
    }
    if config.starts_in_set_order && config.seed.is_none() && plan.pairs < start_count as u64 {
        warnings.push(MatchWarning::UnshuffledStarts(plan.pairs));
    }
    let front_end_uses_tables =
        config.rules.is_extreme() && config.engines.iter().any(|spec| spec.behind_front_end);
    if front_end_uses_tables && !config.tables().lacking(&Material::all()).is_empty() {
        warnings.push(MatchWarning::MissingTables);
    }
    warnings
}
