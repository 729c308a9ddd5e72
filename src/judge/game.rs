//! Replaying one game, and writing it back with its new result.

use std::io::{self, Write};

use serde::Serialize;
use shakmaty::{Chess, Move, Outcome};

use crate::formats::pgn::{self, Follower, Game, GameText, Tags};
use crate::rules::{Ending, Reason, Referee, Rules};
use crate::serde_text::as_text;
use crate::start::Start;

/// What the rules make of a game.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// White's name.
    pub white: String,
    /// Black's name.
    pub black: String,
    /// The position before the first move.
    pub start: Start,
    /// The result that counts, which Armageddon may have changed from the one on the board.
    #[serde(with = "as_text")]
    pub result: Outcome,
    /// The result on the board.
    #[serde(with = "as_text")]
    pub on_board: Outcome,
    /// `None` if no rule ends the game, and the recorded result stands.
    pub reason: Option<Reason>,
    /// The plies up to the end of the game.
    pub ply: u32,
    /// The result that the file gives.
    #[serde(with = "as_text")]
    pub recorded: Outcome,
    /// The first ply at which a position stood for the third time.
    pub threefold_ply: Option<u32>,
    /// Whether it began from one of the assigned starts, if there are any.
    pub assigned: Option<bool>,
    #[serde(skip)]
    tags: Tags,
}

/// A game being replayed. Moves after its end must still be legal, but change nothing.
struct Replay {
    referee: Referee,
    ending: Option<Ending>,
    ply: u32,
    threefold_ply: Option<u32>,
}

impl Follower for Replay {
    fn position(&self) -> &Chess {
        self.referee.position()
    }

    /// A move proves that there was no mate or stalemate before it, which saves looking for one.
    fn play(&mut self, played: Move) {
        self.ending = self.ending.or_else(|| self.referee.forced_ending());
        self.referee.play(played);
        if self.ending.is_none() {
            self.ply += 1;
            self.threefold_ply = self
                .threefold_ply
                .or_else(|| (self.referee.occurrences() >= 3).then_some(self.ply));
        }
    }
}

pub(super) fn verdict(game: Game<'_>, rules: Rules) -> Result<Verdict, String> {
    let mut replay = Replay {
        referee: Referee::new(rules, game.start.clone()),
        ending: None,
        ply: 0,
        threefold_ply: None,
    };
    let recorded = game.replay(&mut replay)?;
    let Replay { referee, ending, ply, threefold_ply } = replay;
    // An Armageddon game records Black's win, and beside it the draw on the board.
    let recorded_on_board = game.board_result().unwrap_or(recorded);
    let ending = ending
        .or_else(|| referee.without_moves())
        .or_else(|| referee.forced_ending())
        .or_else(|| referee.claimable_draw().filter(|_| recorded_on_board.winner().is_none()));
    let on_board = ending.map_or(recorded_on_board, |ending| Outcome::Known(ending.outcome));
    let player = |tag| game.tags.get(tag).unwrap_or("?").to_owned();
    Ok(Verdict {
        white: player("White"),
        black: player("Black"),
        start: Start::from_position(&game.start),
        result: Outcome::from_known(on_board.known().map(|outcome| rules.score(outcome))),
        on_board,
        reason: ending.map(|ending| ending.reason),
        ply,
        recorded,
        threefold_ply,
        assigned: None,
        tags: game.tags,
    })
}

impl Verdict {
    /// The name of its reason, or `recorded`.
    pub fn reason_name(&self) -> &'static str {
        self.reason.map_or("recorded", Reason::name)
    }

    /// Whether the result that counts differs from the recorded one.
    pub fn is_changed(&self) -> bool {
        self.result != self.recorded
    }

    /// Writes the game with this result, keeping its other tags, comments and variations.
    pub(super) fn write_rescored(
        &self,
        out: &mut dyn Write,
        text: &GameText,
        rules: Rules,
    ) -> io::Result<()> {
        let mut tags: Vec<_> =
            self.tags.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let mut set = |name: &str, value: Option<String>| match (
            tags.iter().position(|(tag, _)| tag.eq_ignore_ascii_case(name)),
            value,
        ) {
            (Some(place), Some(value)) => tags[place].1 = value,
            (Some(place), None) => drop(tags.remove(place)),
            (None, value) => tags.extend(value.map(|value| (name.to_owned(), value))),
        };
        set("Result", Some(self.result.to_string()));
        set(pgn::RULES, Some(rules.to_string()));
        set(pgn::BOARD_RESULT, (self.on_board != self.result).then(|| self.on_board.to_string()));
        if self.reason.is_some() {
            set(pgn::ENDING, Some(self.reason_name().to_owned()));
        }
        if self.is_changed() && self.tags.get("RecordedResult").is_none() {
            set("RecordedResult", Some(self.recorded.to_string()));
        }
        pgn::write_tags(out, &tags)?;
        let moves = text.movetext();
        // The result must not land inside a comment that runs to the end of its line.
        let gap = match moves.lines().last() {
            None => "",
            Some(line) if line.contains(';') || line.len() > 70 => "\n",
            Some(_) => " ",
        };
        writeln!(out, "{moves}{gap}{}\n", self.result)
    }
}
