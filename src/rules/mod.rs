//! How a game ends. Nothing else decides that.

mod referee;

use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Chess, Color, File, KnownOutcome, Position};

pub use referee::{IllegalMove, Referee};

/// The rules in force. The default is standard chess.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// Standard or Extreme.
    pub set: RuleSet,
    /// Who wins by stalemate; it matters only under the Extreme rules.
    pub stalemate: Stalemate,
    /// Every draw, whatever its cause, counts as a win for Black.
    pub armageddon: bool,
}

/// A set of rules for ending a game.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RuleSet {
    /// The usual rules of chess
    #[default]
    Standard,
    /// Stalemate wins, and so does a lone knight or bishop that survives three moves against a bare
    /// king
    Extreme,
}

/// What stalemate is worth under the Extreme rules.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stalemate {
    /// A win for the side that gives it, but a draw if that side is behind in material
    #[default]
    Stronger,
    /// Always a win for the side that gives it
    Deliverer,
}

/// The rule that ended a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The side to move is mated.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// A lone knight or bishop has survived against a bare king.
    MinorPiece,
    /// Neither side can win.
    InsufficientMaterial,
    /// The position has occurred too often.
    Repetition,
    /// Too many moves have passed without a capture or a pawn move.
    FiftyMoves,
}

/// How a game ended on the board, before Armageddon is applied by [`Rules::score`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The result on the board.
    pub outcome: KnownOutcome,
    /// The rule behind it.
    pub reason: Reason,
}

/// How many plies a lone minor piece must survive: three moves by each side.
pub(crate) const MINOR_PIECE_PLIES: u32 = 6;
/// The plies without a capture or pawn move after which a draw can be claimed.
pub(crate) const FIFTY_MOVE_PLIES: u32 = 100;

impl Ending {
    fn new(winner: Option<Color>, reason: Reason) -> Ending {
        Ending { outcome: KnownOutcome::from_winner(winner), reason }
    }
}

impl Rules {
    /// A rule set with its usual stalemate rule, and no Armageddon.
    pub fn new(set: RuleSet) -> Rules {
        Rules { set, ..Rules::default() }
    }

    /// The same rules with every draw counting as a win for Black.
    #[must_use]
    pub fn with_armageddon(self) -> Rules {
        Rules { armageddon: true, ..self }
    }

    pub(crate) fn is_extreme(self) -> bool {
        self.set == RuleSet::Extreme
    }

    /// The result that counts, given the one on the board.
    pub fn score(self, on_board: KnownOutcome) -> KnownOutcome {
        KnownOutcome::from_winner(on_board.winner().or(self.armageddon.then_some(Color::Black)))
    }

    /// The ending of a position in which the side to move has no legal move.
    pub(crate) fn without_moves(self, position: &Chess) -> Ending {
        let (stuck, deliverer) = (position.turn(), !position.turn());
        if position.is_check() {
            return Ending::new(Some(deliverer), Reason::Checkmate);
        }
        let is_behind =
            || material(position.board(), deliverer) < material(position.board(), stuck);
        let wins = self.is_extreme() && (self.stalemate == Stalemate::Deliverer || !is_behind());
        Ending::new(wins.then_some(deliverer), Reason::Stalemate)
    }

    /// The ending that the men on the board bring about, where the side to move has a move.
    pub(crate) fn by_material(self, position: &Chess) -> Option<Ending> {
        let board = position.board();
        if (board.pawns() | board.rooks_and_queens()).any() {
            return None;
        }
        let dead = Ending::new(None, Reason::InsufficientMaterial);
        if !self.is_extreme() {
            return position.is_insufficient_material().then_some(dead);
        }
        // Such material arises only by a capture or promotion, so the fifty-move counter is its
        // age.
        let survivor = self.lone_minor(board).filter(|_| position.halfmoves() >= MINOR_PIECE_PLIES);
        let are_bare = board.occupied() == board.kings();
        survivor
            .map(|side| Ending::new(Some(side), Reason::MinorPiece))
            .or(are_bare.then_some(dead))
    }

    /// The side that wins if its knight or bishop, the only piece left, survives.
    pub(crate) fn lone_minor(self, board: &Board) -> Option<Color> {
        let piece =
            (board.occupied() & !board.kings()).single_square().filter(|_| self.is_extreme())?;
        board.color_at(piece).filter(|_| (board.knights() | board.bishops()).contains(piece))
    }

    /// The result on the board when `flagged` runs out of time: a draw if the other side could not
    /// win by any series of legal moves.
    pub fn flag_fall(self, position: &Chess, flagged: Color) -> KnownOutcome {
        let board = position.board();
        let can_win = if self.is_extreme() {
            // A bare king wins only by stalemating a king that is stuck in front of its own rook's
            // pawn.
            let rook_pawns =
                board.by_piece(flagged.pawn()) & (Bitboard::from_file(File::A) | File::H);
            board.by_color(!flagged).more_than_one()
                || (self.stalemate == Stalemate::Deliverer && rook_pawns.any())
        } else {
            !position.has_insufficient_material(!flagged)
        };
        KnownOutcome::from_winner(can_win.then_some(!flagged))
    }
}

/// A side's material in pawns.
pub(crate) fn material(board: &Board, side: Color) -> u32 {
    let men = board.material_side(side).map(u32::from);
    men.pawn + 3 * (men.knight + men.bishop) + 5 * men.rook + 9 * men.queen
}

impl fmt::Display for Rules {
    /// As in the `Rules` tag of a game: `extreme, stalemate deliverer, armageddon`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.set)?;
        if self.is_extreme() && self.stalemate != Stalemate::default() {
            write!(f, ", stalemate {}", self.stalemate)?;
        }
        f.write_str(if self.armageddon { ", armageddon" } else { "" })
    }
}

impl Reason {
    /// Its name in output: `checkmate`, `minor-piece` and so on.
    pub fn name(self) -> &'static str {
        match self {
            Reason::Checkmate => "checkmate",
            Reason::Stalemate => "stalemate",
            Reason::MinorPiece => "minor-piece",
            Reason::InsufficientMaterial => "insufficient-material",
            Reason::Repetition => "repetition",
            Reason::FiftyMoves => "fifty-moves",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::start::fen;

    #[test]
    fn a_flag_fall_is_a_draw_only_against_a_side_that_cannot_win() {
        let (standard, extreme) = (Rules::default(), Rules::new(RuleSet::Extreme));
        let deliverer = Rules { stalemate: Stalemate::Deliverer, ..extreme };
        let white_loses = |board: &str| {
            let position = fen::parse(&format!("{board} w - - 0 1")).unwrap();
            [standard, extreme, deliverer]
                .map(|rules| rules.flag_fall(&position, Color::White).winner().is_some())
        };
        assert_eq!(white_loses("4k3/8/8/8/8/8/8/Q3K3"), [false, false, false]);
        assert_eq!(white_loses("4k3/8/8/8/8/8/P7/4K3"), [false, false, true]);
        assert_eq!(white_loses("4kn2/8/8/8/8/8/8/Q3K3"), [false, true, true]);
        assert_eq!(white_loses("4kr2/8/8/8/8/8/8/4K3"), [true, true, true]);
    }
}
