//! Moves in standard algebraic notation: a search's line, its best first moves, and an opening.

use itertools::Itertools;
use serde::Serialize;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;

use super::pgn::Movetext;
use crate::record::{Line, Row};
use crate::start::{Opening, Start, legal_steps};

/// One of a start's best first moves, as it is exported. Its score is from White's side.
#[derive(Serialize)]
pub(super) struct FirstMove {
    #[serde(rename = "move")]
    uci: String,
    san: String,
    cp: Option<i32>,
    mate: Option<i32>,
}

impl FirstMove {
    pub(super) fn of(row: &Row) -> Option<Vec<FirstMove>> {
        let first = |line: &Line| FirstMove {
            uci: line.pv.iter().take(1).join(""),
            san: line.first_in_san(&row.start),
            cp: line.score.cp(),
            mate: line.score.mate(),
        };
        Some(row.lines.as_ref()?.iter().map(first).collect())
    }
}

/// The `moves` from `start`, up to any illegal one.
pub(crate) fn movetext<'a>(
    start: &Start,
    moves: impl IntoIterator<Item = &'a UciMove>,
) -> Movetext {
    let mut text = Movetext::new(start.position());
    legal_steps(text.position(), moves.into_iter().copied()).for_each(|played| text.play(played));
    text
}

fn first_in_san(start: &Start, line: &[UciMove]) -> Option<String> {
    let position = start.position();
    let played = line.first()?.to_move(&position).ok()?;
    Some(SanPlus::from_move(position, played).to_string())
}

impl Row {
    /// The engine's move in SAN, if there is one to make.
    pub fn best_move_in_san(&self) -> Option<String> {
        first_in_san(&self.start, self.evaluation.pv())
    }

    /// The engine's line in numbered SAN, up to `plies` long.
    pub fn line_in_san(&self, plies: usize) -> String {
        movetext(&self.start, self.evaluation.pv().iter().take(plies)).into_line()
    }

    /// Its best first moves with their scores: `e4 +0.35, d4 +0.31`.
    pub(crate) fn first_moves_in_words(&self) -> Option<String> {
        Some(
            self.lines
                .as_ref()?
                .iter()
                .map(|line| format!("{} {}", line.first_in_san(&self.start), line.score))
                .join(", "),
        )
    }
}

impl Line {
    /// Its first move from `start`, in SAN.
    pub fn first_in_san(&self, start: &Start) -> String {
        first_in_san(start, &self.pv).unwrap_or_default()
    }

    /// Its moves from `start` in numbered SAN, up to `plies` long.
    pub fn in_san(&self, start: &Start, plies: usize) -> String {
        movetext(start, self.pv.iter().take(plies)).into_line()
    }
}

impl Opening {
    /// Its moves in numbered SAN.
    pub fn in_san(&self) -> String {
        movetext(self.start(), self.moves()).into_line()
    }
}
