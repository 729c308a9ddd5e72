//! Whether a position is fit to end an opening.

use std::collections::HashSet;

use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Move, Position, Role, Square};

use crate::start::legal_steps;

pub(super) fn zobrist(position: &Chess) -> u64 {
    position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0
}

/// The game goes on, nobody is in check, and neither side could win material by a capture.
pub(super) fn is_quiet(position: &Chess) -> bool {
    let wins_nothing = |position: &Chess| {
        position.capture_moves().into_iter().all(|capture| gain(position, capture) <= 0)
    };
    !position.is_game_over()
        && !position.is_check()
        && wins_nothing(position)
        && position.clone().swap_turn().is_ok_and(|passed| wins_nothing(&passed))
}

/// The pawns that a capture wins, if each side then takes on that square for as long as it pays.
fn gain(position: &Chess, capture: Move) -> i32 {
    let mut after = position.clone();
    after.play_unchecked(capture);
    let promotion = capture.promotion().map_or(0, |role| pawns(role) - 1);
    capture.capture().map_or(0, pawns) + promotion
        - cheapest_capture(&after, capture.to()).map_or(0, |answer| gain(&after, answer).max(0))
}

fn cheapest_capture(position: &Chess, on: Square) -> Option<Move> {
    position
        .capture_moves()
        .into_iter()
        .filter(|capture| capture.to() == on)
        .min_by_key(|capture| capture.role())
}

fn pawns(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen | Role::King => 9,
    }
}

/// Whether the engine's `line` from `position` comes back to a position, or to one that was `seen`.
pub(super) fn repeats(position: &Chess, line: &[UciMove], seen: &[u64]) -> bool {
    let (mut position, mut seen): (_, HashSet<u64>) =
        (position.clone(), seen.iter().copied().chain([zobrist(position)]).collect());
    legal_steps(&position, line.iter().copied()).any(|played| {
        position.play_unchecked(played);
        !seen.insert(zobrist(&position))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::start::Start;

    fn line(moves: &str) -> Vec<UciMove> {
        moves.split(' ').map(|step| step.parse().unwrap()).collect()
    }

    fn after(moves: &str) -> Chess {
        Start::from_position(&Chess::new()).after(&line(moves)).unwrap().position()
    }

    #[test]
    fn an_even_exchange_is_quiet_and_anything_that_hangs_is_not() {
        for moves in ["e2e4 e7e5 g1f3 b8c6", "d2d4 d7d5 c2c3 e7e6", "e2e4 e7e6 d2d4 d7d5 b1c3"] {
            assert!(is_quiet(&after(moves)), "{moves}");
        }
        // A pawn to take, a threatened pawn, a recapture, a queen that a knight attacks, and a
        // check.
        for moves in [
            "e2e4 e7e5 g1f3 a7a6",
            "e2e4 e7e5 g1f3",
            "e2e4 d7d5 e4d5",
            "e2e4 d7d5 e4d5 d8d5 b1c3",
            "e2e4 d7d6 f1b5",
        ] {
            assert!(!is_quiet(&after(moves)), "{moves}");
        }
    }

    #[test]
    fn a_line_that_shuffles_repeats() {
        let (position, first) = (after("g1f3 g8f6"), [zobrist(&Chess::new())]);
        assert!(
            repeats(&position, &line("f3g1 f6g8"), &first)
                && repeats(&position, &line("b1c3 b8c6 c3b1 c6b8"), &[])
        );
        assert!(!repeats(&position, &line("f3g1 f6g8"), &[]));
    }
}
