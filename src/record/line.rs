//! One of the best lines of a search.

use serde::{Deserialize, Serialize};
use shakmaty::Color;
use shakmaty::uci::UciMove;

use crate::score::{ForMover, Score};
use crate::serde_text::as_texts;

/// One line of a search for several best moves.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// Its score, from White's side.
    pub score: Score,
    /// The depth of that score.
    pub depth: u32,
    /// Its moves, of which there is at least one. Castling is the king taking its rook.
    #[serde(with = "as_texts")]
    pub pv: Vec<UciMove>,
}

/// Turns moves into those of the left-right reflection of their position.
pub(super) fn reflect(moves: &mut [UciMove]) {
    for step in moves {
        if let UciMove::Normal { from, to, .. } = step {
            (*from, *to) = (from.flip_horizontal(), to.flip_horizontal());
        }
    }
}

impl Line {
    /// The `lines` that are at most `margin` centipawns worse for the `mover` than the best.
    pub(crate) fn near_best(
        lines: &[Line],
        mover: Color,
        margin: u32,
    ) -> impl Iterator<Item = &Line> {
        let score =
            move |line: &Line| i64::from(ForMover::from_white(line.score, mover).centipawns());
        let bar = lines.iter().map(score).max().unwrap_or_default() - i64::from(margin);
        lines.iter().filter(move |line| score(line) >= bar)
    }

    /// The same line in the left-right reflection of the position.
    pub(crate) fn reflected(mut self) -> Line {
        reflect(&mut self.pv);
        self
    }
}
