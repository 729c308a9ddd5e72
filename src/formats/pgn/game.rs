//! Reading one game.

use std::ops::{ControlFlow, Range};

use pgn_reader::{RawTag, Reader, SanPlus, Skip, Visitor};
use shakmaty::{Chess, Move, Outcome, Position};

use super::split::RESULTS;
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
#[derive(Debug, Default)]
pub(crate) struct GameText {
    /// Where it begins, from 1.
    pub line: u64,
    pub(super) tags: Vec<u8>,
    pub(super) moves: Vec<u8>,
}

/// A game whose start is legal, and whose moves are yet to be tried.
#[derive(Debug)]
pub(crate) struct Game {
    pub tags: Vec<(String, String)>,
    pub start: Chess,
    /// From the `Result` tag, or else from the end of the moves.
    pub result: Outcome,
    moves: Vec<SanPlus>,
    /// A word after `moves` that should be a move and is none.
    garbled: Option<String>,
}

#[derive(Default)]
struct Collector {
    tags: Vec<(String, String)>,
    moves: Vec<SanPlus>,
    result: Option<Outcome>,
}

impl Visitor for Collector {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        self.tags.push((decode(name.trim_ascii()).into_owned(), decode(&value.decode()).into_owned()));
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn san(&mut self, (): &mut (), san: SanPlus) -> ControlFlow<()> {
        self.moves.push(san);
        ControlFlow::Continue(())
    }

    fn begin_variation(&mut self, (): &mut ()) -> ControlFlow<(), Skip> {
        ControlFlow::Continue(Skip(true))
    }

    fn outcome(&mut self, (): &mut (), outcome: Outcome) -> ControlFlow<()> {
        self.result = Some(outcome);
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, (): ()) {}
}

impl GameText {
    pub(crate) fn size(&self) -> usize {
        self.tags.len() + self.moves.len()
    }

    pub(crate) fn parse(&self) -> Result<Game, String> {
        let (words, unclosed) = main_line(&self.moves);
        let mut seen = self.read(&self.moves, words.len())?;
        // pgn-reader passes over a word that is no move, which would shift every later one.
        let mut move_words = words.iter().filter(|&word| is_meant_as_move(&self.moves[word.clone()]));
        let mut garbled = None;
        if move_words.clone().count() != seen.moves.len() {
            garbled = move_words.find(|&word| !is_move(&self.moves[word.clone()])).cloned();
        }
        if let Some(word) = &garbled {
            seen = self.read(&self.moves[..word.start], 0)?;
        }
        if unclosed {
            return Err("a variation is opened and not closed".into());
        }
        let mut game = Game {
            tags: seen.tags,
            start: Chess::new(),
            result: Outcome::Unknown,
            moves: seen.moves,
            garbled: garbled.map(|word| excerpt(&decode(&self.moves[word]))),
        };
        if let Some(variant) = game.tag("Variant")
            && !VARIANTS.contains(&variant.to_lowercase().replace([' ', '-', '_'], "").as_str())
        {
            return Err(format!("the variant `{}` is neither chess nor Chess960", excerpt(variant)));
        }
        if let Some(text) = game.tag("FEN").filter(|text| !text.trim().is_empty()) {
            game.start = fen::parse(text).map_err(|error| error.to_string())?;
        }
        let tagged = game
            .tag("Result")
            .and_then(|result| result.replace('½', "1/2").replace('–', "-").replace(' ', "").parse().ok());
        game.result = tagged.or(seen.result).unwrap_or(Outcome::Unknown);
        Ok(game)
    }

    fn read(&self, moves: &[u8], most_moves: usize) -> Result<Collector, String> {
        let mut seen = Collector { moves: Vec::with_capacity(most_moves), ..Collector::default() };
        let text = std::io::Read::chain(&self.tags[..], moves);
        let mut reader = Reader::build(text).set_supported_tag_line_length(self.tags.len()).finish();
        while reader.read_game(&mut seen).map_err(|error| error.to_string())?.is_some() {}
        Ok(seen)
    }

    /// The moves with all comments and variations, and without the result.
    pub(crate) fn movetext(&self) -> String {
        let mut text = self.moves.clone();
        let is_result =
            |word: &Range<usize>| RESULTS.iter().any(|result| result.as_bytes() == &self.moves[word.clone()]);
        if let Some(result) = main_line(&self.moves).0.into_iter().rfind(is_result) {
            text.drain(result);
        }
        decode(text.trim_ascii()).into_owned()
    }

    /// The game unchanged, but for its encoding and blank lines.
    pub(crate) fn verbatim(&self) -> String {
        format!("{}\n{}\n", decode(&self.tags), decode(&self.moves))
    }
}

/// The words outside comments and variations, and whether a variation is left open.
fn main_line(text: &[u8]) -> (Vec<Range<usize>>, bool) {
    let mut words = Vec::with_capacity(text.len() / 8);
    let (mut at, mut depth) = (0, 0usize);
    let ends_word = |byte: &u8| matches!(byte, 0..=b'!' | b'$' | b'(' | b')' | b'.' | b';' | b'?' | b'{');
    while let Some(byte) = text.get(at) {
        let rest = &text[at..];
        at += match byte {
            b'{' | b';' => memchr::memchr(if *byte == b'{' { b'}' } else { b'\n' }, rest)
                .map_or(rest.len(), |end| end + 1),
            b'(' | b')' => {
                depth = if *byte == b'(' { depth + 1 } else { depth.saturating_sub(1) };
                1
            }
            _ if ends_word(byte) => 1,
            _ => {
                let length = rest.iter().position(ends_word).unwrap_or(rest.len());
                words.extend((depth == 0).then_some(at..at + length));
                length
            }
        };
    }
    (words, depth > 0)
}

/// Single letters are marks such as the N for a novelty, or parts of `e.p.`.
fn is_meant_as_move(word: &[u8]) -> bool {
    let names_square =
        || word.windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit());
    word.len() > 1
        && (word[0].is_ascii_alphabetic() || word.starts_with(b"0-0") || word == b"--" || names_square())
}

fn is_move(word: &[u8]) -> bool {
    word.starts_with(b"0-0") || SanPlus::from_ascii(word.strip_suffix(b"*").unwrap_or(word)).is_ok()
}

impl Game {
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Plays the moves, showing each to `on_move`, and gives the final position or the move that fails.
    pub(crate) fn replay(&self, mut on_move: impl FnMut(Move)) -> Result<Chess, String> {
        let mut position = self.start.clone();
        let name = |position: &Chess, word: &dyn std::fmt::Display| {
            format!("{}{} {word}", position.fullmoves(), position.turn().fold_wb(".", "..."))
        };
        for san in &self.moves {
            match san.san.to_move(&position) {
                Ok(played) => {
                    on_move(played);
                    position.play_unchecked(played);
                }
                Err(shakmaty::san::SanError::AmbiguousSan) => {
                    return Err(format!("ambiguous move {}", name(&position, san)));
                }
                Err(_) => return Err(format!("illegal move {}", name(&position, san))),
            }
        }
        match &self.garbled {
            Some(word) => Err(format!("illegal move {}", name(&position, word))),
            None => Ok(position),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Games;
    use super::*;

    fn text(pgn: &str) -> GameText {
        Games::new(&mut pgn.as_bytes()).next().unwrap().unwrap()
    }

    fn last_fen(pgn: &str) -> Result<String, String> {
        text(pgn).parse()?.replay(|_| {}).map(|position| fen::write(&position, crate::Castling::Xfen))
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
    fn other_variants_are_refused() {
        assert!(last_fen("[Variant \"Atomic\"]\n\n1. e4 *").unwrap_err().contains("Atomic"));
    }

    #[test]
    fn the_movetext_loses_only_its_result() {
        assert_eq!(text("1. e4 {1-0} (1. d4) e5 1-0").movetext(), "1. e4 {1-0} (1. d4) e5");
    }
}
