//! Writing games in export format.

use std::io::{self, Write};

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

use crate::start::{Castling, Start};
use crate::text::one_line;

const LINE_WIDTH: usize = 79;

/// The tags that set up `start`.
pub(crate) fn start_tags(start: &Start, castling: Castling) -> Vec<(&'static str, String)> {
    let mut tags = vec![("SetUp", "1".to_owned()), ("FEN", start.fen(castling))];
    // Readers take file letters as castling rights only in Chess960.
    if start.needs_chess960() || (castling == Castling::Shredder && start.has_castling()) {
        tags.push(("Variant", "Chess960".to_owned()));
    }
    tags
}

/// Writes the tags and the blank line after them.
pub(crate) fn write_tags(
    out: &mut dyn Write,
    tags: &[(impl AsRef<str>, String)],
) -> io::Result<()> {
    for (name, value) in tags {
        writeln!(
            out,
            "[{} \"{}\"]",
            name.as_ref(),
            one_line(value).replace('\\', "\\\\").replace('"', "\\\"")
        )?;
    }
    writeln!(out)
}

pub(crate) fn write_game(
    out: &mut dyn Write,
    tags: &[(&str, String)],
    mut moves: Movetext,
    result: &str,
) -> io::Result<()> {
    write_tags(out, tags)?;
    moves.word(result);
    writeln!(out, "{}\n", moves.text)
}

/// Numbered moves and comments, wrapped into lines.
pub(crate) struct Movetext {
    position: Chess,
    text: String,
    line_start: usize,
    /// Black's move is numbered only at the start and after a comment.
    interrupted: bool,
}

impl Movetext {
    pub(crate) fn new(position: Chess) -> Movetext {
        Movetext { position, text: String::new(), line_start: 0, interrupted: true }
    }

    pub(crate) fn position(&self) -> &Chess {
        &self.position
    }

    fn word(&mut self, word: &str) {
        if self.text.len() > self.line_start
            && self.text.len() - self.line_start + 1 + word.len() > LINE_WIDTH
        {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if !self.text.is_empty() {
            self.text.push(' ');
        }
        self.text.push_str(word);
    }

    pub(crate) fn play(&mut self, played: Move) {
        let (number, is_white) = (self.position.fullmoves(), self.position.turn().is_white());
        let san = SanPlus::from_move_and_play_unchecked(&mut self.position, played);
        self.word(&match (is_white, self.interrupted) {
            (true, _) => format!("{number}. {san}"),
            (false, true) => format!("{number}... {san}"),
            (false, false) => san.to_string(),
        });
        self.interrupted = false;
    }

    /// PGN cannot escape a brace, so braces in `text` become parentheses.
    pub(crate) fn comment(&mut self, text: &str) {
        let text = one_line(text);
        let text = if text.contains(['{', '}']) {
            text.replace('{', "(").replace('}', ")").into()
        } else {
            text
        };
        self.word(&["{", &text, "}"].concat());
        self.interrupted = true;
    }

    /// The moves so far on one line.
    pub(crate) fn into_line(self) -> String {
        self.text.replace('\n', " ")
    }
}
