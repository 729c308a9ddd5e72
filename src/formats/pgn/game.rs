//! Reading one game.

use std::fmt::Display;

use crate::start::Start;
use shakmaty::san::{SanError, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Outcome, Position};

use super::Tags;
use super::main_line::{MainLine, Word, end_of_book, read_result};
use crate::start::fen;
use crate::text::{decode, excerpt};

/// `Variant` tags, without case or spaces, under which the moves are those of chess.
const VARIANTS: [&str; 11] = [
    "",
    "chess",
    "standard",
    "normal",
    "fromposition",
    "chess960",
    "fischerandom",
    "fischerrandom",
    "frc",
    "dfrc",
    "freestyle",
];

/// One game as it stands in its file.
#[derive(Debug)]
pub(crate) struct GameText {
    /// Where it begins, from 1.
    pub line: u64,
    pub(super) tags: Vec<u8>,
    pub(super) moves: Vec<u8>,
}

/// A game whose start is legal, and whose moves are yet to be tried.
#[derive(Debug)]
pub(crate) struct Game<'a> {
    pub tags: Tags,
    pub start: Chess,
    moves: &'a [u8],
}

/// Something that follows a game move by move.
pub(crate) trait Follower {
    fn position(&self) -> &Chess;

    fn play(&mut self, played: Move);
}

/// A position, and the moves that were played to reach it.
impl Follower for (Chess, Vec<UciMove>) {
    fn position(&self) -> &Chess {
        &self.0
    }

    fn play(&mut self, played: Move) {
        self.0.play_unchecked(played);
        self.1.push(UciMove::from_chess960(played));
    }
}

impl Follower for Chess {
    fn position(&self) -> &Chess {
        self
    }

    fn play(&mut self, played: Move) {
        self.play_unchecked(played);
    }
}

impl GameText {
    pub(crate) fn size(&self) -> usize {
        self.tags.len() + self.moves.len()
    }

    pub(crate) fn parse(&self) -> Result<Game<'_>, String> {
        let tags = Tags::read(&self.tags).map_err(|error| error.to_string())?;
        let is_known = |variant: &&str| {
            VARIANTS.contains(&variant.to_lowercase().replace([' ', '-', '_'], "").as_str())
        };
        if let Some(variant) = tags.get("Variant").filter(|variant| !is_known(variant)) {
            return Err(format!(
                "the variant `{}` is neither chess nor Chess960",
                excerpt(variant)
            ));
        }
        let start =
            tags.get("FEN").filter(|text| !text.trim().is_empty()).map(fen::parse).transpose();
        Ok(Game {
            start: start.map_err(|error| error.to_string())?.unwrap_or_default(),
            tags,
            moves: &self.moves,
        })
    }

    /// The moves with all comments and variations, and without the result.
    pub(crate) fn movetext(&self) -> String {
        let mut text = self.moves.clone();
        if let Some((_, span)) =
            MainLine::new(&self.moves).filter(|(word, _)| matches!(word, Word::Result(_))).last()
        {
            text.drain(span);
        }
        decode(text.trim_ascii()).into_owned()
    }

    /// The game unchanged, but for its encoding and blank lines.
    pub(crate) fn verbatim(&self) -> String {
        format!("{}\n{}\n", decode(&self.tags), decode(&self.moves))
    }
}

impl Game<'_> {
    /// Plays the moves to a follower that stands at the start. Gives the [recorded
    /// result](Self::result), or names the move that fails.
    pub(crate) fn replay(&self, follower: &mut impl Follower) -> Result<Outcome, String> {
        let at_end = replay_text(self.moves, follower)?;
        Ok(self.result_tag().unwrap_or(at_end))
    }

    fn result_tag(&self) -> Option<Outcome> {
        self.tags.get("Result").and_then(read_result)
    }

    /// The `Result` tag, or else the end of the moves. No move is tried.
    pub(crate) fn result(&self) -> Outcome {
        let at_end = || {
            MainLine::new(self.moves)
                .filter_map(
                    |(word, _)| if let Word::Result(outcome) = word { Some(outcome) } else { None },
                )
                .last()
        };
        self.result_tag().or_else(at_end).unwrap_or(Outcome::Unknown)
    }

    /// The draw on the board that an Armageddon game records beside Black's win.
    pub(crate) fn board_result(&self) -> Option<Outcome> {
        self.tags.get(super::BOARD_RESULT).and_then(read_result)
    }

    /// The moves of its main line, as they are spelt. None is tried.
    pub(crate) fn move_words(&self) -> impl Iterator<Item = &[u8]> {
        MainLine::new(self.moves)
            .filter(|(word, _)| matches!(word, Word::Move(_)))
            .map(|(_, span)| &self.moves[span])
    }

    /// Its last position, which keeps the moves.
    pub(crate) fn as_opening(&self) -> Result<Start, String> {
        let mut followed = (self.start.clone(), Vec::new());
        self.replay(&mut followed)?;
        Start::from_position(&self.start).after(&followed.1).map_err(|error| error.to_string())
    }

    /// The position after the moves that came from a book. No later move is tried.
    pub(crate) fn after_book(&self) -> Result<Chess, String> {
        let mut position = self.start.clone();
        replay_text(&self.moves[..end_of_book(self.moves)], &mut position)?;
        Ok(position)
    }
}

/// Gives the result that the moves end with.
fn replay_text(moves: &[u8], follower: &mut impl Follower) -> Result<Outcome, String> {
    let mut result = Outcome::Unknown;
    for (word, span) in MainLine::new(moves) {
        let position = follower.position();
        let refuse = |kind: &str, word: &dyn Display| {
            format!(
                "{kind} move {}{} {word}",
                position.fullmoves(),
                position.turn().fold_wb(".", "...")
            )
        };
        match word {
            Word::Move(SanPlus { san, .. }) => match san.to_move(position) {
                Ok(played) => follower.play(played),
                Err(SanError::AmbiguousSan) => return Err(refuse("ambiguous", &san)),
                Err(_) => return Err(refuse("illegal", &san)),
            },
            Word::Garbled => return Err(refuse("illegal", &excerpt(&decode(&moves[span])))),
            Word::Unclosed => return Err("a comment or variation is opened and not closed".into()),
            Word::Result(outcome) => result = outcome,
        }
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::super::Games;
    use super::*;

    fn text(pgn: &str) -> GameText {
        Games::new(&mut pgn.as_bytes()).next().unwrap().unwrap()
    }

    fn last_fen(pgn: &str) -> Result<String, String> {
        let text = text(pgn);
        let game = text.parse()?;
        let mut position = game.start.clone();
        game.replay(&mut position).map(|_| fen::write(&position, crate::start::Castling::Xfen))
    }

    #[test]
    fn annotations_and_zeros_are_read() {
        let pgn = "[FEN \"4k3/8/8/8/8/8/8/5K1R w H - 0 1\"]\n[variant \"Chess 960\"]\n\n1.0-0!? $1 {[%clk 0:01:00]} (1. Kg1 zz9) 1... Kd7 +- ; Kd8\n*";
        assert_eq!(last_fen(pgn).unwrap(), "8/3k4/8/8/8/8/8/5RK1 w - - 2 2");
    }

    #[test]
    fn a_word_that_is_no_move_is_not_passed_over() {
        assert_eq!(last_fen("1. e4 e5 2. Qz9 *").unwrap_err(), "illegal move 2. Qz9");
        assert_eq!(last_fen("1. e4 Sf6 2. d4 *").unwrap_err(), "illegal move 1... Sf6");
        assert_eq!(last_fen("1. e4 Ke7 2. Qz9 *").unwrap_err(), "illegal move 1... Ke7");
    }

    #[test]
    fn what_is_left_open_is_refused() {
        for pgn in ["1. e4 {oops e5 *", "1. e4 (1. d4 e5 *"] {
            assert!(last_fen(pgn).unwrap_err().contains("not closed"), "{pgn}");
        }
    }

    #[test]
    fn the_opening_ends_after_the_last_book_move() {
        let plies = |moves: &str| {
            let position = text(moves).parse().unwrap().after_book().unwrap();
            2 * (position.fullmoves().get() - 1) + u32::from(position.turn().is_black())
        };
        assert_eq!(plies("1. e4 {book} e5 {book} 2. Nf3 {+0.3/9} Qz9 {book} *"), 2);
        assert_eq!(plies("1. e4 { book, mb=+0+0+0+0+0, } e5 {Book} 2. Nf3 {book}"), 3);
        assert_eq!(plies("1. e4 e5 2. Nf3 $1 {book} (2. d4 {book} d5) Nc6 *"), 3);
        assert_eq!(plies("1. e4 {a textbook move} e5 {bookish} *"), 0);
        assert_eq!(plies("1. e4 e5 (1... c5 {book}) *"), 0);
    }

    #[test]
    fn other_variants_are_refused() {
        assert!(last_fen("[Variant \"Atomic\"]\n\n1. e4 *").unwrap_err().contains("Atomic"));
    }

    #[test]
    fn the_movetext_loses_only_its_result() {
        assert_eq!(text("1. e4 {1-0} (1. d4) e5 1-0").movetext(), "1. e4 {1-0} (1. d4) e5");
    }
}
