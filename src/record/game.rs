//! A finished engine game. Stores hold it as JSON.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use shakmaty::{ByColor, KnownOutcome};

use crate::rules::Reason;
use crate::score::{ForMover, Score};
use crate::start::Start;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Game {
    /// Its place in the schedule, from 0. Games `2n` and `2n + 1` form a pair.
    pub number: u64,
    /// The name of its start.
    pub id: String,
    #[serde(with = "as_text")]
    pub start: Start,
    /// The players' places in the match's list.
    pub white: usize,
    pub black: usize,
    /// When it began, in seconds since 1970.
    pub begun: i64,
    pub plies: Vec<Ply>,
    #[serde(with = "as_text")]
    pub on_board: KnownOutcome,
    pub termination: Termination,
    /// What the engine did wrong, if that ended the game.
    pub fault: Option<String>,
}

/// A move, and how it was found unless it belongs to a varied opening.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ply(#[serde(with = "as_text")] pub UciMove, pub Option<Thought>);

/// The score if there was one, the depth, and the milliseconds taken.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Thought(pub Option<ForMover<Score>>, pub u32, pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Termination {
    Resignation,
    DrawAdjudication,
    MaxMoves,
    Tablebase,
    TimeForfeit,
    Crash,
    Stall,
    IllegalMove,
    #[serde(untagged)]
    Rule(Reason),
}

impl Game {
    pub(crate) fn players(&self) -> ByColor<usize> {
        ByColor { white: self.white, black: self.black }
    }

    /// The moves that `--vary` chose.
    pub(crate) fn opening(&self) -> Vec<UciMove> {
        self.plies.iter().take_while(|ply| ply.1.is_none()).map(|ply| ply.0).collect()
    }
}

impl Termination {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Termination::Rule(reason) => reason.name(),
            Termination::Resignation => "resignation",
            Termination::DrawAdjudication => "draw-adjudication",
            Termination::MaxMoves => "max-moves",
            Termination::Tablebase => "tablebase",
            Termination::TimeForfeit => "time-forfeit",
            Termination::Crash => "crash",
            Termination::Stall => "stall",
            Termination::IllegalMove => "illegal-move",
        }
    }

    pub(crate) fn is_forfeit(self) -> bool {
        matches!(
            self,
            Termination::TimeForfeit | Termination::Crash | Termination::Stall | Termination::IllegalMove
        )
    }
}

mod as_text {
    use std::borrow::Cow;
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    #[derive(Deserialize)]
    struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

    pub(super) fn serialize<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        Text::deserialize(deserializer)?.0.parse().map_err(de::Error::custom)
    }
}
