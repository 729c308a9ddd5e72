//! Engine scores. A bare [`Score`] or [`Wdl`] is White's view; the mover's view is wrapped.

use std::fmt;
use std::ops::Neg;

use serde::{Deserialize, Serialize};
use shakmaty::Color;

/// An engine's score for a position, from White's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// Hundredths of a pawn.
    Cp(i32),
    /// Mate in this many moves, negative if Black gives it. 0 means that the game has ended in
    /// mate.
    Mate(i32),
}

/// The engine's chances, in thousandths, from White's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wdl {
    /// White wins.
    pub win: u16,
    /// The game is drawn.
    pub draw: u16,
    /// Black wins.
    pub loss: u16,
}

/// A score or chances from the side of the player to move, as UCI, EPD and PGN comments give them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForMover<T>(pub T);

impl<T: Neg<Output = T>> ForMover<T> {
    /// White's view as `mover` sees it.
    pub fn from_white(value: T, mover: Color) -> ForMover<T> {
        ForMover(if mover.is_white() { value } else { -value })
    }

    /// The same from White's side, given who is to move.
    pub fn for_white(self, mover: Color) -> T {
        ForMover::from_white(self.0, mover).0
    }
}

impl Score {
    /// The centipawns, unless it is a mate.
    pub fn cp(self) -> Option<i32> {
        match self {
            Score::Cp(cp) => Some(cp),
            Score::Mate(_) => None,
        }
    }

    /// The moves to mate, if it is one.
    pub fn mate(self) -> Option<i32> {
        match self {
            Score::Cp(_) => None,
            Score::Mate(moves) => Some(moves),
        }
    }
}

impl ForMover<Score> {
    /// One scale for both kinds of score, as EPD's `ce` defines it: mates count down from 32,767.
    pub(crate) fn centipawns(self) -> i32 {
        const MATE: i32 = 32_767;
        match self.0 {
            Score::Cp(cp) => cp.clamp(-31_999, 31_999),
            Score::Mate(moves @ 1..) => MATE - (2 * moves.min(383) - 1),
            Score::Mate(moves) => -MATE - 2 * moves.clamp(-383, -1),
        }
    }
}

impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        match self {
            Score::Cp(cp) => Score::Cp(cp.saturating_neg()),
            Score::Mate(moves) => Score::Mate(moves.saturating_neg()),
        }
    }
}

impl Neg for Wdl {
    type Output = Wdl;

    fn neg(self) -> Wdl {
        Wdl { win: self.loss, draw: self.draw, loss: self.win }
    }
}

impl fmt::Display for Score {
    /// `+0.35`, or `#-3` for a mate.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Score::Cp(cp) => f.write_str(&crate::text::pawns(cp)),
            Score::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blacks_view_flips_scores_and_chances() {
        assert_eq!(ForMover(Score::Mate(3)).for_white(Color::Black), Score::Mate(-3));
        let chances = ForMover(Wdl { win: 600, draw: 390, loss: 10 }).for_white(Color::Black);
        assert_eq!((chances.win, chances.loss), (10, 600));
    }

    #[test]
    fn mates_follow_the_epd_standard() {
        let ce = |moves| ForMover(Score::Mate(moves)).centipawns();
        assert_eq!([ce(1), ce(2), ce(0), ce(-1)], [32_766, 32_764, -32_765, -32_765]);
    }
}
