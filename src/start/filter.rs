//! Conditions that organisers put on starts.

use shakmaty::{Bitboard, Board, Color, File, Position, Role};

use super::{BackRank, Start};

/// A condition on a start, for [`Starts::filter`](super::Starts::filter). Unless it says otherwise,
/// it holds for both sides.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// The ranks are [harmonious](BackRank::is_harmonious).
    Harmonious,
    /// One king stands on files a-d and the other on e-h.
    OppositeKings,
    /// Every bishop stands on one of these files.
    BishopsOn(Vec<File>),
    /// No knight stands in a corner.
    NoCornerKnight,
    /// No queen stands in a corner.
    NoCornerQueen,
    /// It is not the classical start, nor its reflection without castling.
    NotClassical,
    /// Either side has a pawn that none of its men defends.
    UndefendedPawn,
    /// Every pawn is defended.
    NoUndefendedPawn,
}

impl Filter {
    /// Whether `start` meets the condition.
    pub fn accepts(&self, start: &Start) -> bool {
        let on_board = |test: &dyn Fn(&Board) -> bool| test(start.position().board());
        let corner_free =
            |role: Role| on_board(&|board| board.by_role(role).is_disjoint(Bitboard::CORNERS));
        match self {
            Filter::Harmonious => start
                .ranks()
                .is_some_and(|(white, black)| white.is_harmonious() && black.is_harmonious()),
            Filter::OppositeKings => on_board(&|board| {
                let wing = |color| board.king_of(color).map(|king| king.file() < File::E);
                wing(Color::White) != wing(Color::Black)
            }),
            Filter::BishopsOn(files) => on_board(&|board| {
                board.bishops().into_iter().all(|bishop| files.contains(&bishop.file()))
            }),
            Filter::NoCornerKnight => corner_free(Role::Knight),
            Filter::NoCornerQueen => corner_free(Role::Queen),
            Filter::UndefendedPawn => on_board(&has_undefended_pawn),
            Filter::NoUndefendedPawn => !on_board(&has_undefended_pawn),
            Filter::NotClassical => {
                let rank = BackRank::from_number(BackRank::CLASSICAL);
                let classical = Start::from_ranks(rank, rank);
                start.key() != classical.key() && start.key() != classical.without_castling().key()
            }
        }
    }
}

fn has_undefended_pawn(board: &Board) -> bool {
    Color::ALL.into_iter().any(|side| {
        let mut pawns = board.by_piece(side.pawn()).into_iter();
        pawns.any(|pawn| board.attacks_to(pawn, side, board.occupied()).is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::start::Set;

    #[test]
    fn filters_keep_the_expected_counts() {
        let count =
            |set: Set, filter: Filter| set.starts().filter(|start| filter.accepts(start)).len();
        assert_eq!(count(Set::Chess960, Filter::Harmonious), 20);
        assert_eq!(count(Set::Chess960, Filter::OppositeKings), 0);
        assert_eq!(count(Set::Reversed, Filter::OppositeKings), 480);
        assert_eq!(count(Set::Chess960, Filter::BishopsOn(vec![File::C, File::F])), 60);
        // A corner is free of bishops in 3 of 4 starts, and then holds the queen in 1 of 6.
        assert_eq!(count(Set::Chess960, Filter::NoCornerQueen), 960 - 2 * 120);
        assert_eq!(count(Set::Antisym, Filter::NoCornerKnight), 72);
        assert_eq!(count(Set::Chess960, Filter::NotClassical), 959);
        assert_eq!(count(Set::Antisym, Filter::NotClassical), 71);
    }
}
