//! Drawing the first plies of a game from the moves that an engine thinks nearly best.

use std::collections::BTreeMap;
use std::time::Duration;

use shakmaty::uci::UciMove;

use super::Variety;
use crate::engine::{Engine, Fault};
use crate::limit::Limit;
use crate::rules::Referee;
use crate::seed::Random;

pub(super) const MULTI_PV: &str = "MultiPV";
const CANDIDATES: &str = "5";
/// A fixed depth gives the same openings on every machine, and every engine obeys one.
const DEPTH: u32 = 8;

/// `usual_lines` is the engine's `MultiPV` setting, which is restored.
pub(super) async fn vary(
    engine: &mut Engine,
    mut referee: Referee,
    variety: Variety,
    mut random: Random,
    usual_lines: &str,
    timeout: Option<Duration>,
) -> Result<Vec<UciMove>, Fault> {
    let limit = Limit::depth(DEPTH);
    engine.set_option(MULTI_PV, CANDIDATES).await?;
    engine.new_game(referee.position()).await?;
    let mut opening = Vec::new();
    while opening.len() < variety.plies as usize && referee.ending().is_none() {
        let position = referee.position();
        let mut lines = BTreeMap::new();
        let search = engine.search(position, limit.into(), limit.patience(timeout), |info| {
            let first_move = info.pv().next().and_then(|first| first.to_move(position).ok());
            if let Some((score, first_move)) = info.score.filter(|_| !info.bound).zip(first_move) {
                lines.insert(info.multipv.unwrap_or(1).min(256), (score.centipawns(), first_move));
            }
        });
        let best = search.await?;
        let bar = lines
            .values()
            .map(|&(score, _)| i64::from(score) - i64::from(variety.margin))
            .max()
            .unwrap_or_default();
        let near_best: Vec<_> = lines.into_values().filter(|&(score, _)| i64::from(score) >= bar).collect();
        let chosen = if near_best.is_empty() { best } else { near_best[random.below(near_best.len())].1 };
        opening.push(UciMove::from_chess960(chosen));
        referee.play(chosen);
        engine.play(chosen);
    }
    engine.set_option(MULTI_PV, usual_lines).await?;
    Ok(opening)
}
