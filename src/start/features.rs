//! What a player wants to know of a start before the first move.

use shakmaty::{Bitboard, CastlingSide, Color, Position, Square};

use super::position::Start;

/// Where the king and a rook stand before and after they castle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct CastlingSquares {
    /// The king's square now, and after castling. The two may be the same.
    pub king: [Square; 2],
    /// The rook's square now, and after castling.
    pub rook: [Square; 2],
}

impl Start {
    /// Returns the pawns of both sides that none of their own men defends.
    pub fn undefended_pawns(&self) -> Bitboard {
        let position = self.position();
        let board = position.board();
        let mut undefended = Bitboard::EMPTY;
        for side in Color::ALL {
            for pawn in board.by_piece(side.pawn()) {
                if board.attacks_to(pawn, side, board.occupied()).is_empty() {
                    undefended.add(pawn);
                }
            }
        }
        undefended
    }

    /// Returns where castling takes the king and the rook of `side`, if it may castle on this wing.
    ///
    /// ```
    /// use fractal960::Start;
    /// use fractal960::shakmaty::{CastlingSide, Color, Square};
    ///
    /// let start: Start = "BBQNNRKR".parse()?;
    /// let short = start.castling_squares(Color::White, CastlingSide::KingSide).unwrap();
    /// assert_eq!((short.king, short.rook), ([Square::G1; 2], [Square::H1, Square::F1]));
    /// # Ok::<_, fractal960::StartError>(())
    /// ```
    pub fn castling_squares(&self, side: Color, wing: CastlingSide) -> Option<CastlingSquares> {
        let position = self.position();
        Some(CastlingSquares {
            king: [position.board().king_of(side)?, wing.king_to(side)],
            rook: [position.castles().rook(side, wing)?, wing.rook_to(side)],
        })
    }
}
