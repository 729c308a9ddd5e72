//! Reading and writing a start as text: by Chess960 numbers, by back ranks, or as a FEN.

use std::fmt;
use std::str::FromStr;

use super::back_rank::BackRank;
use super::error::StartError;
use super::fen::{self, Castling};
use super::layout::StartLayout;
use super::position::Start;
use crate::text::excerpt;

/// How many Chess960 numbers there are. A larger number stands for its remainder.
const NUMBER_COUNT: u64 = BackRank::CHESS960 as u64;

impl FromStr for Start {
    type Err = StartError;

    /// Reads `518`, `SP518`, `#518`, `518/534`, `RNBQKBNR`, `RNBQKBNR/rnbkqbnr` or a FEN. A final `-` after numbers
    /// or ranks removes the castling rights.
    fn from_str(text: &str) -> Result<Start, StartError> {
        let text = text.trim();
        let is_fen = text.bytes().filter(|&byte| byte == b'/').count() > 1;
        if is_fen {
            return Ok(Start::from_position(&fen::parse(text)?));
        }
        let ranks = text.strip_suffix('-').unwrap_or(text);
        let (white, black) = ranks.split_once('/').unwrap_or((ranks, ranks));
        let white = parse_side(white.trim(), text)?;
        let black = parse_side(black.trim(), text)?;
        let start = Start::from_ranks(white, black);
        Ok(if text.ends_with('-') { start.without_castling() } else { start })
    }
}

/// Reads one side's back rank from a number or from eight letters. If `side` is neither, the error
/// quotes `whole_text`.
fn parse_side(side: &str, whole_text: &str) -> Result<BackRank, StartError> {
    if let Some(number) = parse_number(side) {
        Ok(BackRank::from_number((number % NUMBER_COUNT) as u16))
    } else if side.len() == 8 && side.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        side.parse()
    } else {
        Err(StartError::Unrecognised(excerpt(whole_text)))
    }
}

/// Reads a number as organisers write it: bare, or after `SP` for "starting position" or `#`.
fn parse_number(text: &str) -> Option<u64> {
    let mut digits = text.trim();
    if digits.get(..2).is_some_and(|prefix| prefix.eq_ignore_ascii_case("sp")) {
        digits = digits[2..].trim_start_matches([' ', '-']);
    }
    digits.strip_prefix('#').unwrap_or(digits).trim_start().parse().ok()
}

impl Start {
    /// Reads the text that [`Display`](fmt::Display) wrote for any start, even for a position that
    /// would be refused if a user typed it.
    pub(super) fn parse_own(text: &str) -> Result<Start, StartError> {
        text.parse().or_else(|first_error| match fen::parse_own(text) {
            Ok(position) => Ok(Start::from_position(&position)),
            Err(_) => Err(first_error),
        })
    }

    /// Returns a note for the user if `text` has a number that is read as its remainder by 960.
    pub(crate) fn wrapped_number_note(text: &str) -> Option<String> {
        let sides = text.trim().trim_end_matches('-').splitn(2, '/');
        let mut numbers = sides.filter_map(parse_number);
        let number = numbers.find(|&number| number >= NUMBER_COUNT)?;
        let remainder = number % NUMBER_COUNT;
        Some(format!(
            "Chess960 numbers end at 959, so {number} is read as its remainder, {remainder}"
        ))
    }
}

impl fmt::Display for Start {
    /// Writes the shortest text that [`FromStr`] reads back as this position.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let StartLayout::Ranks { white, black, castling } = self.layout else {
            return f.write_str(&self.fen(Castling::Xfen));
        };
        if castling
            && let Some(white_number) = white.number()
            && let Some(black_number) = black.number()
        {
            return if white_number == black_number {
                write!(f, "{white_number}")
            } else {
                write!(f, "{white_number}/{black_number}")
            };
        }
        let suffix = if castling { "" } else { "-" };
        write!(f, "{white}/{}{suffix}", black.to_string().to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::start::PositionKey;

    fn start(text: &str) -> Start {
        text.parse().unwrap()
    }

    #[test]
    fn every_spelling_names_the_same_start() {
        let fen = "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha - 0 1";
        for text in ["RNBQKBNR/rnbkqbnr", " 518 / 534 ", "1478/534", fen] {
            assert_eq!(start(text).id(), "518/534");
        }
        for text in ["rnbqkbnr", "SP518", "sp 518", "SP-518", "#518", "SP #518"] {
            assert_eq!(start(text).id(), "518");
        }
        assert_eq!(start("SP518/SP534").id(), "518/534");
        assert_eq!(start("518-").id(), "RNBQKBNR/rnbqkbnr-");
    }

    proptest! {
        #![proptest_config(crate::seed::property_tests())]

        #[test]
        fn ids_fens_and_keys_read_back(white in 0..960u16, black in 0..960u16, castling: bool) {
            let white = BackRank::from_number(white);
            let black = BackRank::from_number(black);
            let mut original = Start::from_ranks(white, black);
            if !castling {
                original = original.without_castling();
            }
            let xfen = original.fen(Castling::Xfen);
            let shredder = original.fen(Castling::Shredder);
            for text in [original.id(), xfen, shredder] {
                prop_assert_eq!(&start(&text), &original);
            }
            prop_assert_eq!(PositionKey::parse(&original.key().to_string()), Ok(original.key()));
            prop_assert_eq!(original.needs_chess960(), fen::needs_chess960(&original.position()));
        }

        #[test]
        fn any_text_is_a_start_or_an_error(text in "[0-9rnbqkpRNBQKP/ wé-]{0,70}") {
            if let Ok(parsed) = text.parse::<Start>() {
                prop_assert_eq!(start(&parsed.id()), parsed);
            }
        }
    }
}
