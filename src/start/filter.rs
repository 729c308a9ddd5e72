//! Conditions that organisers put on starts.

use shakmaty::{Bitboard, Color, File, Position, Role};

use super::back_rank::BackRank;
use super::position::Start;

/// A condition on a start, for [`Starts::filter`](super::Starts::filter). A condition must hold for
/// both sides, unless its description says otherwise.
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
    /// The start is neither the classical start nor, without castling, its reflection.
    NotClassical,
    /// At least one side has a pawn that none of its men defends.
    UndefendedPawn,
    /// Every pawn is defended.
    NoUndefendedPawn,
}

impl Filter {
    /// Returns whether `start` meets the condition. An [opening](Start::opening) is judged by the
    /// position before its moves, since the conditions describe how the pieces are set up.
    pub fn accepts(&self, start: &Start) -> bool {
        let (start, _) = start.origin_and_moves();
        match self {
            Filter::Harmonious => start
                .ranks()
                .is_some_and(|(white, black)| white.is_harmonious() && black.is_harmonious()),
            Filter::OppositeKings => has_kings_on_opposite_wings(start),
            Filter::BishopsOn(files) => {
                let bishops = start.position().board().bishops();
                bishops.into_iter().all(|bishop| files.contains(&bishop.file()))
            }
            Filter::NoCornerKnight => !has_in_corner(start, Role::Knight),
            Filter::NoCornerQueen => !has_in_corner(start, Role::Queen),
            Filter::NotClassical => !is_classical(start),
            Filter::UndefendedPawn => has_undefended_pawn(start),
            Filter::NoUndefendedPawn => !has_undefended_pawn(start),
        }
    }
}

fn has_kings_on_opposite_wings(start: &Start) -> bool {
    let position = start.position();
    let is_on_queenside = |side| position.board().king_of(side).map(|king| king.file() < File::E);
    is_on_queenside(Color::White) != is_on_queenside(Color::Black)
}

fn has_in_corner(start: &Start, role: Role) -> bool {
    (start.position().board().by_role(role) & Bitboard::CORNERS).any()
}

/// Returns whether `start` shares its key with the classical start, with or without castling.
fn is_classical(start: &Start) -> bool {
    let rank = BackRank::from_number(BackRank::CLASSICAL);
    let classical = Start::from_ranks(rank, rank);
    let key = start.key();
    key == classical.key() || key == classical.without_castling().key()
}

fn has_undefended_pawn(start: &Start) -> bool {
    start.undefended_pawns().any()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::start::Set;

    fn count(set: Set, filter: Filter) -> usize {
        set.starts().filter(|start| filter.accepts(start)).len()
    }

    #[test]
    fn filters_keep_the_expected_counts() {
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

    #[test]
    fn an_opening_is_judged_by_the_start_that_it_grew_from() {
        // These moves put a knight in a corner and a bishop on b5, and leave e4 undefended.
        let moves = "e2e4 a7a6 f1b5 h7h6 g1e2 h6h5 e1g1 h5h4 e2g3 a6a5 g3h1";
        let moves: Vec<_> = moves.split(' ').map(|word| word.parse().unwrap()).collect();
        let opening = "518".parse::<Start>().unwrap().after(&moves).unwrap();
        for (filter, is_accepted) in [
            (Filter::NotClassical, false),
            (Filter::Harmonious, true),
            (Filter::BishopsOn(vec![File::C, File::F]), true),
            (Filter::NoCornerKnight, true),
            (Filter::NoUndefendedPawn, true),
            (Filter::UndefendedPawn, false),
        ] {
            assert_eq!(filter.accepts(&opening), is_accepted, "{filter:?}");
        }
    }
}
