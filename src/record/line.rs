//! One of the best lines of a search.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use crate::score::Score;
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
    /// The same line in the left-right reflection of the position.
    pub(crate) fn reflected(mut self) -> Line {
        reflect(&mut self.pv);
        self
    }
}
