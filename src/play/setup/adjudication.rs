//! The settings that end games early.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::{ParseError, excerpt};

/// The ways in which the games of a match may end early.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Adjudication {
    /// A side resigns once both engines keep scoring it this far behind, or further.
    pub resign: Option<Streak>,
    /// A game is drawn once both engines keep within this score of zero.
    pub draw: Option<Streak>,
    /// A game is drawn after this many moves by each side, not counting book moves.
    pub max_moves: Option<u32>,
    /// Syzygy tables decide positions with at most this many men.
    pub syzygy: Option<usize>,
    /// Whether this crate's own endgame tables decide the positions that they hold.
    pub tablebase: bool,
    /// How moves and scores are counted for `resign`, `draw` and `max_moves`.
    #[serde(default, skip_serializing_if = "Counting::is_from_start")]
    pub counting: Counting,
}

impl Adjudication {
    /// Returns the settings in words, or `none`.
    pub(crate) fn describe(&self) -> String {
        let mut parts = Vec::new();
        parts.extend(self.resign.map(|streak| format!("resign {streak}")));
        parts.extend(self.draw.map(|streak| format!("draw {streak}")));
        parts.extend(self.max_moves.map(|moves| format!("at most {moves} moves")));
        parts.extend(self.syzygy.map(|men| format!("Syzygy with {men} men")));
        if self.tablebase {
            parts.push("tablebase".into());
        }
        if matches!(self.counting, Counting::Fastchess | Counting::Cutechess) {
            parts.push(format!("counted as {} does", self.counting));
        }
        if parts.is_empty() { "none".into() } else { parts.join("; ") }
    }
}

/// How adjudication counts moves and scores. Match runners differ in the details.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Counting {
    /// after=N goes by the move number, which a FEN may set
    MoveNumber,
    /// after=N counts the moves played, whatever move number a FEN has
    #[default]
    FromStart,
    /// As move-number, but a capture or pawn move begins a draw's streak again, and a side resigns
    /// only after its own move
    Fastchess,
    /// As fastchess, but after=N counts the moves played, and the move limit includes book moves
    Cutechess,
}

impl Counting {
    fn is_from_start(&self) -> bool {
        *self == Counting::FromStart
    }
}

/// A score that both engines must report for several moves in a row before a game is adjudicated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Streak {
    /// The threshold, in centipawns.
    pub score: u32,
    /// The number of moves in a row by each side.
    pub moves: u32,
    /// No game is adjudicated until this many moves are complete, book moves included.
    pub after: u32,
    /// Whether the loser's own scores are enough for it to resign.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub one_sided: bool,
}

impl Streak {
    /// Returns a streak that can end a game at any move. A `moves` of 0 is taken as 1.
    pub fn new(score: u32, moves: u32) -> Streak {
        Streak { score, moves: moves.max(1), after: 0, one_sided: false }
    }
}

impl std::fmt::Display for Streak {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "score={},moves={},after={}", self.score, self.moves, self.after)?;
        if self.one_sided {
            write!(f, ",twosided=false")?;
        }
        Ok(())
    }
}

impl FromStr for Streak {
    type Err = ParseError;

    /// Reads `score=CP,moves=N[,after=MOVE][,twosided=false]`. The names that other match runners use, `movecount`
    /// and `movenumber`, are accepted too.
    fn from_str(text: &str) -> Result<Streak, ParseError> {
        let mut score = None;
        let mut moves = None;
        let mut after = Some(0);
        let mut one_sided = false;
        for setting in text.split([',', ' ']).filter(|setting| !setting.is_empty()) {
            let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
            let field = match name {
                "score" => &mut score,
                "moves" | "movecount" => &mut moves,
                "after" | "movenumber" => &mut after,
                "twosided" if matches!(value, "true" | "false") => {
                    one_sided = value == "false";
                    continue;
                }
                _ => {
                    let setting = excerpt(setting);
                    return Err(ParseError(format!(
                        "`{setting}` is not one of score=CP, moves=N, after=MOVE and twosided=false"
                    )));
                }
            };
            *field = value.parse().ok();
        }
        match (score, moves, after) {
            (Some(score), Some(moves), Some(after)) if moves > 0 => {
                Ok(Streak { score, moves, after, one_sided })
            }
            _ => Err(ParseError(
                "write whole numbers as in score=600,moves=3 or score=10,moves=8,after=40".into(),
            )),
        }
    }
}
