//! Ending a game early, by the engines' scores or by its length.

use shakmaty::{Chess, Color, KnownOutcome, Position};

use crate::play::{Adjudication, Counting, Streak};
use crate::record::{Ply, Termination};

/// Returns the result that `adjudication` gives a game, if it gives one yet. The game has reached
/// `position` by `book_plies` plies of a book, followed by `plies`.
pub(super) fn adjudicate(
    adjudication: &Adjudication,
    book_plies: usize,
    plies: &[Ply],
    position: &Chess,
) -> Option<(KnownOutcome, Termination)> {
    let counting = adjudication.counting;
    let moves_played = (book_plies + plies.len()) / 2;
    let moves_complete = match counting {
        Counting::MoveNumber | Counting::Fastchess => position.fullmoves().get() as usize - 1,
        Counting::FromStart | Counting::Cutechess => moves_played,
    };

    if let Some(resign) = adjudication.resign
        && moves_complete >= resign.after as usize
        && let Some(loser) = resigning_side(resign, counting, plies, !position.turn())
    {
        return Some((KnownOutcome::Decisive { winner: !loser }, Termination::Resignation));
    }
    if let Some(draw) = adjudication.draw
        && moves_complete >= draw.after as usize
        && is_drawn(draw, counting, plies, position)
    {
        return Some((KnownOutcome::Draw, Termination::DrawAdjudication));
    }
    let moves_towards_limit =
        if counting == Counting::Cutechess { moves_played } else { plies.len() / 2 };
    if let Some(max_moves) = adjudication.max_moves
        && moves_towards_limit >= max_moves as usize
        && !plies.is_empty()
    {
        return Some((KnownOutcome::Draw, Termination::MaxMoves));
    }
    None
}

fn resigning_side(
    resign: Streak,
    counting: Counting,
    plies: &[Ply],
    last_mover: Color,
) -> Option<Color> {
    let threshold = i64::from(resign.score);
    let is_lost = |cp: i64| cp <= -threshold;
    let is_won = |cp: i64| cp >= threshold;
    let earlier_plies = plies.split_last()?.1;
    let mover_has = |qualifies: &dyn Fn(i64) -> bool| has_streak(plies, resign.moves, qualifies);
    let other_has =
        |qualifies: &dyn Fn(i64) -> bool| has_streak(earlier_plies, resign.moves, qualifies);

    let has_mover_lost = if resign.one_sided {
        mover_has(&is_lost)
    } else if counting == Counting::Fastchess {
        // fastchess asks only how large the scores are, except for the very last.
        let is_large = |cp: i64| cp.abs() >= threshold;
        mover_has(&is_large) && other_has(&is_large) && has_streak(plies, 1, &is_lost)
    } else {
        mover_has(&is_lost) && other_has(&is_won)
    };
    if has_mover_lost {
        return Some(last_mover);
    }
    let waits_for_loser =
        resign.one_sided || matches!(counting, Counting::Fastchess | Counting::Cutechess);
    (!waits_for_loser && mover_has(&is_won) && other_has(&is_lost)).then_some(!last_mover)
}

fn is_drawn(draw: Streak, counting: Counting, plies: &[Ply], position: &Chess) -> bool {
    // For the other runners, a capture or pawn move may only be the first ply of the streak.
    if matches!(counting, Counting::Fastchess | Counting::Cutechess)
        && u64::from(position.halfmoves()) + 1 < 2 * u64::from(draw.moves)
    {
        return false;
    }
    let Some((_, earlier_plies)) = plies.split_last() else { return false };
    let is_level = |cp: i64| cp.abs() <= i64::from(draw.score);
    has_streak(plies, draw.moves, &is_level) && has_streak(earlier_plies, draw.moves, &is_level)
}

/// Whether the side that made the last of the `plies` gave a score that `qualifies` with each of
/// its last `moves` moves. The scores are in centipawns, from that side's own view.
fn has_streak(plies: &[Ply], moves: u32, qualifies: &dyn Fn(i64) -> bool) -> bool {
    let own_moves = plies.iter().rev().step_by(2).take(moves as usize);
    let qualifying = own_moves.take_while(|ply| {
        let score = ply.info.and_then(|info| info.score);
        score.is_some_and(|score| qualifies(score.centipawns().into()))
    });
    qualifying.count() == moves as usize
}

#[cfg(test)]
mod tests {
    use shakmaty::uci::UciMove;

    use super::*;
    use crate::record::MoveInfo;
    use crate::score::{ForMover, Score};

    /// Adjudicates after an even number of plies with these scores, each from its mover's side.
    fn result(adjudication: Adjudication, scores: &[i32]) -> Option<(Option<Color>, Termination)> {
        let plies: Vec<_> = scores
            .iter()
            .map(|&cp| MoveInfo { score: Some(ForMover(Score::Cp(cp))), ..MoveInfo::default() })
            .map(|info| Ply { played: UciMove::Null, info: Some(info) })
            .collect();
        adjudicate(&adjudication, 0, &plies, &Chess::new())
            .map(|(outcome, termination)| (outcome.winner(), termination))
    }

    #[test]
    fn resigning_takes_both_engines() {
        let resign =
            Adjudication { resign: "score=500,moves=2".parse().ok(), ..Adjudication::default() };
        assert_eq!(
            result(resign, &[600, -600, 500, -500]),
            Some((Some(Color::White), Termination::Resignation))
        );
        assert_eq!(
            result(resign, &[-600, 600, -600, 600]),
            Some((Some(Color::Black), Termination::Resignation))
        );
        assert_eq!(result(resign, &[600, 600, 600, 600]), None);
        assert_eq!(result(resign, &[499, -600, 600, -600]), None);
    }

    #[test]
    fn other_runners_let_a_side_resign_only_after_its_own_move() {
        let resigns = |streak: &str, counting, scores: &[i32]| {
            let resign = streak.parse().ok();
            result(Adjudication { resign, counting, ..Adjudication::default() }, scores).is_some()
        };
        let both = "score=500,moves=1";
        for counting in [Counting::Fastchess, Counting::Cutechess] {
            assert!(resigns(both, counting, &[600, -600]));
            assert!(!resigns(both, counting, &[-600, 600]));
            assert!(!resigns(both, counting, &[0, -600]));
            assert!(resigns("score=500,moves=1,twosided=false", counting, &[0, -600]));
        }
        // Each engine takes itself for the loser.
        assert!(resigns(both, Counting::Fastchess, &[-600, -600]));
        assert!(!resigns(both, Counting::Cutechess, &[-600, -600]));
    }

    #[test]
    fn a_draw_waits_for_its_move_number() {
        let draw = Adjudication {
            draw: "score=10,moves=1,after=2".parse().ok(),
            ..Adjudication::default()
        };
        assert_eq!(result(draw, &[0, 0]), None);
        assert_eq!(result(draw, &[90, 0, -10, 10]), Some((None, Termination::DrawAdjudication)));
    }
}
