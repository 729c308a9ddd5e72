//! Ending games early, by the engines' scores or by their length.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, KnownOutcome, Position};

use crate::record::{Ply, Termination};
use crate::score::ForMover;
use crate::text::{ParseError, excerpt};

/// What ends the games of a match early.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Adjudication {
    /// When a game is given up.
    pub resign: Option<Streak>,
    /// When it is called drawn.
    pub draw: Option<Streak>,
    /// A game is drawn after this many moves by each side, beyond those of a book.
    pub max_moves: Option<u32>,
    /// The most men for which Syzygy tables decide.
    pub syzygy: Option<usize>,
    /// Our own endgame tables decide.
    pub tablebase: bool,
}

/// A score that both engines must keep to for some moves each, after some move of the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Streak {
    /// In centipawns.
    pub score: u32,
    /// The moves by each side.
    pub moves: u32,
    /// The moves of the game before it can count.
    pub after: u32,
}

impl Streak {
    /// This score for so many moves, at least one, at any point of a game.
    pub fn new(score: u32, moves: u32) -> Streak {
        Streak { score, moves: moves.max(1), after: 0 }
    }
}

impl Adjudication {
    /// The result of a game whose `plies` have led to `position`, if there is one yet. So many plies
    /// of a `book` came before them.
    pub(super) fn result(
        &self,
        book: usize,
        plies: &[Ply],
        position: &Chess,
    ) -> Option<(KnownOutcome, Termination)> {
        let last_mover = !position.turn();
        // `holds` is given each score from the side of the last mover.
        let kept_up = |streak: Option<Streak>, holds: fn(i64, i64) -> bool| {
            streak.is_some_and(|Streak { score, moves, after }| {
                let scores = plies
                    .iter()
                    .rev()
                    .map(|ply| ply.info?.score.map(ForMover::centipawns))
                    .zip([1, -1].into_iter().cycle());
                let agreeing = scores.take_while(|&(cp, sign)| {
                    cp.is_some_and(|cp| holds(i64::from(cp * sign), score.into()))
                });
                (book + plies.len()) / 2 >= after as usize
                    && agreeing.take(2 * moves as usize).count() == 2 * moves as usize
            })
        };
        if kept_up(self.resign, |cp, bar| cp >= bar) {
            Some((KnownOutcome::from_winner(Some(last_mover)), Termination::Resignation))
        } else if kept_up(self.resign, |cp, bar| cp <= -bar) {
            Some((KnownOutcome::from_winner(Some(!last_mover)), Termination::Resignation))
        } else if kept_up(self.draw, |cp, bar| cp.abs() <= bar) {
            Some((KnownOutcome::Draw, Termination::DrawAdjudication))
        } else {
            self.max_moves
                .filter(|&moves| plies.len() / 2 >= moves as usize)
                .map(|_| (KnownOutcome::Draw, Termination::MaxMoves))
        }
    }
}

impl std::fmt::Display for Streak {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "score={},moves={},after={}", self.score, self.moves, self.after)
    }
}

impl FromStr for Streak {
    type Err = ParseError;

    /// `score=CP,moves=N[,after=MOVE]`. The names that other match runners use are read too.
    fn from_str(text: &str) -> Result<Streak, ParseError> {
        let (mut score, mut moves, mut after) = (None, None, Some(0));
        for setting in text.split([',', ' ']).filter(|setting| !setting.is_empty()) {
            let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
            let field = match name {
                "score" => &mut score,
                "moves" | "movecount" => &mut moves,
                "after" | "movenumber" => &mut after,
                _ => {
                    let setting = excerpt(setting);
                    return Err(ParseError(format!(
                        "`{setting}` is none of score=CP, moves=N and after=MOVE"
                    )));
                }
            };
            *field = value.parse().ok();
        }
        let read = || {
            Some(Streak { score: score?, moves: moves.filter(|&moves| moves > 0)?, after: after? })
        };
        let advice = "write whole numbers as in score=600,moves=3 or score=10,moves=8,after=40";
        read().ok_or_else(|| ParseError(advice.into()))
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;
    use shakmaty::uci::UciMove;

    use super::*;
    use crate::record::MoveInfo;
    use crate::score::Score;

    /// After an even number of plies with these scores, each from its mover's side.
    fn result(adjudication: Adjudication, scores: &[i32]) -> Option<(Option<Color>, Termination)> {
        let plies: Vec<_> = scores
            .iter()
            .map(|&cp| MoveInfo { score: Some(ForMover(Score::Cp(cp))), ..MoveInfo::default() })
            .map(|info| Ply { played: UciMove::Null, info: Some(info) })
            .collect();
        adjudication
            .result(0, &plies, &Chess::new())
            .map(|(outcome, termination)| (outcome.winner(), termination))
    }

    #[test]
    fn resigning_takes_both_engines() {
        let resign =
            Adjudication { resign: "score=500,moves=2".parse().ok(), ..Adjudication::default() };
        assert_eq!(
            result(resign, &[600, -600, 500, -500]),
            Some((Some(Color::White), Termination::Resignation))
        );
        assert_eq!(
            result(resign, &[-600, 600, -600, 600]),
            Some((Some(Color::Black), Termination::Resignation))
        );
        assert_eq!(result(resign, &[600, 600, 600, 600]), None);
        assert_eq!(result(resign, &[499, -600, 600, -600]), None);
    }

    #[test]
    fn a_draw_waits_for_its_move_number() {
        let draw = Adjudication {
            draw: "score=10,moves=1,after=2".parse().ok(),
            ..Adjudication::default()
        };
        assert_eq!(result(draw, &[0, 0]), None);
        assert_eq!(result(draw, &[90, 0, -10, 10]), Some((None, Termination::DrawAdjudication)));
    }
}
