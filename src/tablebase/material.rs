//! Which men an ending has, and where each of its positions stands in its table.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use shakmaty::{Board, Chess, Color, Piece, Position, Role, Square};

use crate::text::ParseError;

/// The most men in a table, kings included.
pub const MOST_MEN: usize = 4;
const BESIDE_THE_KING: [Role; 5] =
    [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// The squares of an ending's men, in the order of [`Material::men`].
pub(super) type Squares = [Square; MOST_MEN];

/// An ending of three or four men. White has the most men, or else the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Material {
    /// Pawns, kings and pieces, in that order. Pawns come first so that positions with the same
    /// pawns lie together.
    men: [Piece; MOST_MEN],
    count: usize,
}

impl Material {
    /// Every ending, each after those that it can turn into.
    pub fn all() -> Vec<Material> {
        let pieces = Color::ALL
            .into_iter()
            .cartesian_product(BESIDE_THE_KING)
            .map(|(color, role)| role.of(color));
        let extras = (1..=2).flat_map(|count| pieces.clone().combinations_with_replacement(count));
        extras
            .filter_map(|extras| Material::with_kings(extras.into_iter()))
            .map(|(material, _)| material)
            .unique()
            .sorted_by_key(|material| material.stage())
            .collect()
    }

    /// The endings to build so that the tables cover all that can follow from `position`.
    pub fn needed_for(position: &Chess) -> Vec<Material> {
        match position.board().occupied().count() {
            ..=MOST_MEN => {
                Material::of(position.board()).map(|(material, _)| material).into_iter().collect()
            }
            _ => Material::all(),
        }
    }

    /// The ending of a board, and whether its colours are the other way round.
    pub(crate) fn of(board: &Board) -> Option<(Material, bool)> {
        Material::with_kings(
            (board.occupied() & !board.kings())
                .into_iter()
                .filter_map(|square| board.piece_at(square)),
        )
    }

    fn with_kings(mut extras: impl Iterator<Item = Piece>) -> Option<(Material, bool)> {
        let (first, second, None) = (extras.next()?, extras.next(), extras.next()) else {
            return None;
        };
        let strongest = second
            .filter(|second| {
                (second.role, second.color.is_white()) > (first.role, first.color.is_white())
            })
            .unwrap_or(first);
        let swapped = strongest.color.is_black();
        let turned = |piece: Piece| piece.role.of(piece.color ^ swapped);
        let mut men = [
            Color::White.king(),
            Color::Black.king(),
            turned(first),
            turned(second.unwrap_or(first)),
        ];
        let count = 3 + usize::from(second.is_some());
        men[..count].sort_unstable_by_key(|piece| {
            (piece.role != Role::Pawn, std::cmp::Reverse(piece.role), piece.color.is_black())
        });
        Some((Material { men, count }, swapped))
    }

    pub(super) fn men(&self) -> &[Piece] {
        &self.men[..self.count]
    }

    pub(super) fn pawns(self) -> usize {
        self.men().iter().filter(|piece| piece.role == Role::Pawn).count()
    }

    /// Endings of one stage need only those of earlier stages.
    pub(crate) fn stage(self) -> (usize, usize) {
        (self.count, self.pawns())
    }

    /// The endings that a capture or a promotion leads to.
    pub(super) fn successors(self) -> Vec<Material> {
        let extras =
            self.men().iter().copied().filter(|piece| piece.role != Role::King).collect_vec();
        let mut successors = Vec::new();
        for (place, piece) in extras.iter().enumerate() {
            let promotions = BESIDE_THE_KING[..4]
                .iter()
                .filter(|_| piece.role == Role::Pawn)
                .map(|role| Some(role.of(piece.color)));
            for replacement in promotions.chain([None]) {
                let others = extras
                    .iter()
                    .enumerate()
                    .filter(|&(other, _)| other != place)
                    .map(|(_, &piece)| piece);
                successors.extend(
                    Material::with_kings(others.chain(replacement)).map(|(material, _)| material),
                );
            }
        }
        successors
    }

    /// Mirroring brings the first man to files a-d, and without pawns also to ranks 1-4.
    fn first_squares(self) -> usize {
        if self.men[0].role == Role::Pawn { 32 } else { 16 }
    }

    pub(crate) fn positions(self) -> usize {
        self.first_squares() << (6 * (self.count - 1) + 1)
    }

    pub(super) fn index(&self, squares: Squares, turn: Color) -> usize {
        let first = usize::from(squares[0]);
        let mirror = if first & 4 == 0 { 0 } else { 7 }
            | if first < 32 || self.men[0].role == Role::Pawn { 0 } else { 56 };
        let first = first ^ mirror;
        let others = squares[1..self.count].iter().map(|&square| usize::from(square) ^ mirror);
        2 * others.fold(first / 8 * 4 + first % 8, |index, square| 64 * index + square)
            + usize::from(turn.is_black())
    }

    /// The inverse of [`Self::index`]. Men may share a square.
    pub(super) fn placement(&self, index: usize) -> (Squares, Color) {
        let mut squares = [Square::A1; MOST_MEN];
        let mut rest = (index / 2) as u32;
        for square in squares[1..self.count].iter_mut().rev() {
            (*square, rest) = (Square::new(rest % 64), rest / 64);
        }
        squares[0] = Square::new(rest / 4 * 8 + rest % 4);
        (squares, Color::from_white(index.is_multiple_of(2)))
    }

    /// The index of a board with this material, as [`Self::of`] gave it.
    pub(super) fn index_of(&self, board: &Board, turn: Color, swapped: bool) -> usize {
        let mut squares = [Square::A1; MOST_MEN];
        let mut unplaced = board.occupied();
        for (square, piece) in squares.iter_mut().zip(self.men()) {
            let found = (board.by_piece(piece.role.of(piece.color ^ swapped)) & unplaced)
                .first()
                .unwrap_or(Square::A1);
            unplaced.discard(found);
            *square = if swapped { found.flip_vertical() } else { found };
        }
        self.index(squares, turn ^ swapped)
    }
}

impl fmt::Display for Material {
    /// `KRvKN`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |color| {
            self.men()
                .iter()
                .filter(|piece| piece.color == color)
                .map(|piece| piece.role)
                .sorted()
                .rev()
                .map(Role::upper_char)
                .join("")
        };
        write!(f, "{}v{}", side(Color::White), side(Color::Black))
    }
}

impl FromStr for Material {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Material, ParseError> {
        let letters = |name: &str| name.to_uppercase().replace('V', "");
        let named = Material::all()
            .into_iter()
            .find(|material| letters(&material.to_string()) == letters(text));
        let advice =
            "write an ending of three or four men, the stronger side first, such as KPvK or KRvKN";
        named.ok_or_else(|| ParseError(advice.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_35_endings_each_after_its_successors() {
        let all = Material::all();
        assert_eq!(all.len(), 35);
        assert!(all.iter().all(|material| {
            material.successors().iter().all(|next| next.stage() < material.stage())
        }));
    }
}
