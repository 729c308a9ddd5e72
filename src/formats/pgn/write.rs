//! Writing games in export format.

use std::io::{self, Write};

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

use crate::start::{Castling, Start};
use crate::text::one_line;

const LINE_WIDTH: usize = 79;

/// What the `Variant` tag calls Chess960.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum VariantTag {
    /// As Lichess and fastchess write it
    #[default]
    Chess960,
    /// The only name that cutechess knows
    #[strum(to_string = "fischerandom")]
    Fischerandom,
}

/// The tags that set up `start`.
pub(crate) fn start_tags(
    start: &Start,
    castling: Castling,
    variant: VariantTag,
) -> Vec<(&'static str, String)> {
    let mut tags = vec![("SetUp", "1".to_owned()), ("FEN", start.fen(castling))];
    // Readers take file letters as castling rights only in Chess960.
    if start.needs_chess960() || (castling == Castling::Shredder && start.has_castling()) {
        tags.push(("Variant", variant.to_string()));
    }
    tags
}

/// Writes the tags and the blank line after them.
pub(crate) fn write_tags(
    out: &mut dyn Write,
    tags: &[(impl AsRef<str>, String)],
) -> io::Result<()> {
    for (name, value) in tags {
        let mut value = one_line(value);
        if value.contains(['\\', '"']) {
            value = value.replace('\\', "\\\\").replace('"', "\\\"").into();
        }
        ["[", name.as_ref(), " \"", &value, "\"]\n"]
            .iter()
            .try_for_each(|part| out.write_all(part.as_bytes()))?;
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
    moves.word(|text| text.push_str(result));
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

    /// Adds what `write` does after a space, or on a new line if it does not fit.
    fn word(&mut self, write: impl FnOnce(&mut String)) {
        let gap = self.text.len();
        if gap > 0 {
            self.text.push(' ');
        }
        write(&mut self.text);
        if gap > 0 && self.text.len() - self.line_start > LINE_WIDTH {
            self.text.replace_range(gap..=gap, "\n");
            self.line_start = gap + 1;
        }
    }

    pub(crate) fn play(&mut self, played: Move) {
        let (number, side) = (self.position.fullmoves(), self.position.turn());
        let san = SanPlus::from_move_and_play_unchecked(&mut self.position, played);
        let is_numbered = std::mem::take(&mut self.interrupted) || side.is_white();
        self.word(|text| {
            if is_numbered {
                text.extend([itoa::Buffer::new().format(number.get()), side.fold_wb(". ", "... ")]);
            }
            san.append_to_string(text);
        });
    }

    /// PGN cannot escape a brace, so braces in `text` become parentheses.
    pub(crate) fn comment(&mut self, text: &str) {
        let text = one_line(text).replace('{', "(").replace('}', ")");
        self.own_comment(|comment| comment.push_str(&text));
    }

    /// Adds a comment that is known to be one line without braces.
    pub(crate) fn own_comment(&mut self, write: impl FnOnce(&mut String)) {
        self.word(|text| {
            text.push('{');
            write(text);
            text.push('}');
        });
        self.interrupted = true;
    }

    /// The moves so far on one line.
    pub(crate) fn into_line(self) -> String {
        self.text.replace('\n', " ")
    }
}
