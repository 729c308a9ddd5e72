//! Drawing the first plies of a game from the moves that an engine thinks nearly best.

use shakmaty::Position;
use shakmaty::uci::UciMove;

use super::Variety;
use crate::engine::{Engine, SearchError};
use crate::limit::Limit;
use crate::record::Line;
use crate::rules::Referee;
use crate::seed::Random;

const CANDIDATES: usize = 5;
/// A fixed depth gives the same openings on every machine, and every engine obeys one.
const DEPTH: u32 = 8;

pub(super) async fn vary(
    engine: &mut Engine,
    mut referee: Referee,
    variety: Variety,
    mut random: Random,
) -> Result<Vec<UciMove>, SearchError> {
    engine.set_lines(Some(CANDIDATES)).await?;
    engine.new_game(referee.position()).await?;
    let mut opening = Vec::new();
    while opening.len() < variety.plies as usize && referee.ending().is_none() {
        let position = referee.position();
        let (best, lines) = engine.search_lines(position, Limit::depth(DEPTH)).await?;
        let near_best = Line::near_best(&lines, position.turn(), variety.margin);
        let near_best: Vec<_> =
            near_best.filter_map(|line| line.pv[0].to_move(position).ok()).collect();
        let chosen =
            if near_best.is_empty() { best } else { near_best[random.below(near_best.len())] };
        opening.push(UciMove::from_chess960(chosen));
        referee.play(chosen);
        engine.push_move(chosen);
    }
    engine.set_lines(None).await?;
    Ok(opening)
}
