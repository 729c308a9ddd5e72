//! A start that was reached by moves from another.

use std::sync::Arc;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

use super::{Start, StartError};

/// The moves that led to a [`Start`], and the position that they began from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Opening {
    /// Has no opening of its own.
    start: Start,
    /// Legal, and never empty.
    moves: Vec<UciMove>,
}

impl Opening {
    /// The position before the first move.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The moves. Castling is the king taking its rook.
    pub fn moves(&self) -> &[UciMove] {
        &self.moves
    }
}

/// The moves of a `line` from `position`, up to the first illegal one.
pub(crate) fn legal_steps<L: IntoIterator<Item = UciMove>>(
    position: &Chess,
    line: L,
) -> impl Iterator<Item = Move> + use<L> {
    let mut position = position.clone();
    line.into_iter().map_while(move |step| {
        let played = step.to_move(&position).ok()?;
        position.play_unchecked(played);
        Some(played)
    })
}

impl Start {
    /// The position after `moves`, which keeps them as its [`opening`](Self::opening).
    ///
    /// ```
    /// use fractal960::Start;
    ///
    /// let sicilian = "518".parse::<Start>()?.after(&["e2e4".parse()?, "c7c5".parse()?])?;
    /// let opening = sicilian.opening().unwrap();
    /// assert_eq!((opening.start().id(), opening.moves().len()), ("518".into(), 2));
    /// # Ok::<_, Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a move is illegal.
    pub fn after(&self, moves: &[UciMove]) -> Result<Start, StartError> {
        if moves.is_empty() {
            return Ok(self.clone());
        }
        let mut opening = match self.opening() {
            Some(opening) => opening.clone(),
            None => Opening { start: self.clone(), moves: Vec::new() },
        };
        let mut position = self.position();
        for step in moves {
            let played = step.to_move(&position).map_err(|_| StartError::IllegalMove(*step))?;
            position.play_unchecked(played);
            opening.moves.push(UciMove::from_chess960(played));
        }
        Ok(Start { opening: Some(Arc::new(opening)), ..Start::from_position(&position) })
    }

    /// The position that its opening begins from, and the moves; or itself and none.
    pub(crate) fn with_moves(&self) -> (&Start, &[UciMove]) {
        self.opening().map_or((self, &[]), |opening| (opening.start(), opening.moves()))
    }

    /// The same position, as if it had been set up.
    pub(crate) fn without_moves(self) -> Start {
        Start { opening: None, ..self }
    }

    /// The same position, reached by `moves` from `first`, if they lead here.
    pub(crate) fn reached_by(&self, first: &Start, moves: &[UciMove]) -> Option<Start> {
        first.after(moves).ok().filter(|reached| reached.layout == self.layout)
    }

    /// The moves that led here, if it was made by [`Start::after`].
    pub fn opening(&self) -> Option<&Opening> {
        self.opening.as_deref()
    }
}
