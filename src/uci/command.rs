//! Lines that we send to engines, each with its line break.
//!
//! `position` and `go` are written here, since vampirc-uci knows no Shredder FEN, and a match sends
//! both for every ply.

use std::fmt::{self, Write};

use shakmaty::uci::UciMove;
use shakmaty::{ByColor, CastlingMode, Chess, Color, Move, Position};
use vampirc_uci::{Serializable, UciMessage};

use crate::clock::Clock;
use crate::limit::Limit;
use crate::start::{Castling, fen};
use crate::text::one_line;

pub(crate) const UCI: &str = "uci\n";
pub(crate) const IS_READY: &str = "isready\n";
pub(crate) const NEW_GAME: &str = "ucinewgame\n";
pub(crate) const STOP: &str = "stop\n";
pub(crate) const PONDER_HIT: &str = "ponderhit\n";
pub(crate) const QUIT: &str = "quit\n";

/// A `setoption` line; no value presses a button.
pub(crate) fn set_option(name: &str, value: Option<&str>) -> String {
    let line = match value {
        // vampirc-uci would write `value <empty>`, which Stockfish 15.1 takes literally.
        None => format!("setoption name {name}"),
        Some("") => format!("setoption name {name} value"),
        Some(value) => {
            UciMessage::SetOption { name: name.into(), value: Some(value.into()) }.serialize()
        }
    };
    format!("{}\n", one_line(&line))
}

/// A `position` command that grows with the game.
#[derive(Debug, Clone)]
pub(crate) struct PositionLine {
    text: String,
    mode: CastlingMode,
    has_moves: bool,
}

impl PositionLine {
    /// In Chess960 mode rights are Shredder letters, and castling is the king taking its rook.
    pub(crate) fn new(position: &Chess, mode: CastlingMode) -> PositionLine {
        let letters = if mode.is_chess960() { Castling::Shredder } else { Castling::Xfen };
        let text = match mode.is_standard()
            && *position == Chess::new()
            && position.halfmoves() == 0
            && position.fullmoves().get() == 1
        {
            true => "position startpos\n".into(),
            false => format!("position fen {}\n", fen::write(position, letters)),
        };
        PositionLine { text, mode, has_moves: false }
    }

    pub(crate) fn push(&mut self, played: Move) {
        self.text.pop();
        self.text.push_str(if self.has_moves { " " } else { " moves " });
        UciMove::from_move(played, self.mode).append_to_string(&mut self.text);
        self.text.push('\n');
        self.has_moves = true;
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }
}

/// A `go` command.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Go {
    pub limit: Option<Limit>,
    /// Both clocks, and who is to move.
    pub clocks: Option<(ByColor<Clock>, Color)>,
}

impl From<Limit> for Go {
    fn from(limit: Limit) -> Go {
        Go { limit: Some(limit), clocks: None }
    }
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("go")?;
        let mut field = |name: &str, value: Option<u64>| {
            value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
        };
        if let Some((clocks, mover)) = self.clocks {
            // Engines take a time of 0 for no limit.
            let left = |clock: Clock| Some((clock.left.as_millis() as u64).max(1));
            let increment =
                |clock: Clock| Some(clock.increment.as_millis() as u64).filter(|&ms| ms > 0);
            field("wtime", left(clocks.white))?;
            field("btime", left(clocks.black))?;
            field("winc", increment(clocks.white))?;
            field("binc", increment(clocks.black))?;
            field("movestogo", clocks.get(mover).moves_to_go.map(u64::from))?;
        }
        if let Some(limit) = self.limit {
            field("nodes", limit.nodes)?;
            field("depth", limit.depth.map(u64::from))?;
            field("movetime", limit.movetime)?;
        }
        f.write_char('\n')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_stay_on_one_line_and_are_never_literally_empty() {
        assert_eq!(set_option("Clear Hash", None), "setoption name Clear Hash\n");
        assert_eq!(set_option("SyzygyPath", Some("")), "setoption name SyzygyPath value\n");
        assert_eq!(set_option("Log", Some("a\nquit")), "setoption name Log value a quit\n");
    }

    #[test]
    fn chess960_castling_is_the_king_taking_its_rook() {
        let position = fen::parse("4k3/8/8/8/8/8/8/5K1R w K - 0 1").unwrap();
        let mut line = PositionLine::new(&position, CastlingMode::Chess960);
        line.push("O-O".parse::<shakmaty::san::San>().unwrap().to_move(&position).unwrap());
        assert_eq!(line.as_str(), "position fen 4k3/8/8/8/8/8/8/5K1R w H - 0 1 moves f1h1\n");
    }
}
