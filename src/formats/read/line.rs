//! Lines of FEN, EPD, numbers or ranks.

use std::borrow::Cow;

use shakmaty::Chess;

use super::FenReader;
use super::rounds::Round;
use crate::start::Start;
use crate::text::excerpt;

/// The starts on a [plain](crate::text::plain) line, as text: none, one position, or several
/// numbers or ranks.
pub(super) fn entries(line: &str) -> Vec<Cow<'_, str>> {
    // A spreadsheet pads rows with empty cells, and quotes a cell that holds a separator.
    let cell = line.trim_matches([',', ';', ' ']);
    let cell = match cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => {
            inner.replace("\"\"", "\"").into()
        }
        _ => Cow::Borrowed(cell),
    };
    if is_comment(&cell) {
        Vec::new()
    } else if is_position(&cell) || is_spreadsheet_error(&cell) {
        vec![cell]
    } else {
        let list = cell.split('#').next().unwrap_or_default().replace(" / ", "/").replace('"', "");
        list.split([',', ';', ' '])
            .filter(|entry| !entry.is_empty())
            .map(|entry| entry.to_owned().into())
            .collect()
    }
}

pub(super) fn is_comment(text: &str) -> bool {
    (text.starts_with('#') && !is_spreadsheet_error(text)) || text.starts_with("//")
}

/// What a formula that failed leaves in its cell, which is no comment.
fn is_spreadsheet_error(text: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!"]
        .iter()
        .any(|error| text.starts_with(error))
}

pub(super) fn is_position(text: &str) -> bool {
    text.bytes()
        .take_while(|byte| !b" ,;".contains(byte))
        .filter(|&byte| byte == b'/')
        .nth(1)
        .is_some()
}

/// A start as a line gives it.
pub(super) struct Entry {
    pub position: Chess,
    /// Empty if it has none.
    pub name: String,
    pub round: Option<Round>,
}

impl Entry {
    pub(super) fn start(&self) -> Start {
        Start::from_position(&self.position).named(&self.name)
    }
}

/// Reads any start, and after a position its counters and EPD operations.
pub(super) fn parse(text: &str, read_fen: FenReader) -> Result<Entry, String> {
    let text = text.trim().trim_start_matches('\'');
    if !is_position(text) {
        let start: Start =
            text.strip_suffix(".0").unwrap_or(text).parse().map_err(|error| format!("{error}"))?;
        return Ok(Entry { position: start.position(), name: String::new(), round: None });
    }
    // Most books are plain FENs, and some have millions.
    if text.ends_with(|last: char| last.is_ascii_digit())
        && let Ok(position) = read_fen(text)
    {
        return Ok(Entry { position, name: String::new(), round: None });
    }
    let (mut fields, tail) = split_fields(text);
    if tail.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-') {
        return Err(format!(
            "`{}` after the position is neither a move counter nor an EPD operation",
            excerpt(tail)
        ));
    }
    let operations = operations(tail);
    let operand = |wanted: &str| {
        operations.iter().find(|(code, _)| code == wanted).map(|(_, operand)| operand.as_str())
    };
    if fields.len() >= 3 {
        for (place, default) in
            [(3, "-"), (4, operand("hmvc").unwrap_or("0")), (5, operand("fmvn").unwrap_or("1"))]
        {
            if fields.len() == place {
                fields.push(default);
            }
        }
    }
    let position = read_fen(&fields.join(" ").replace(['–', '—', '−'], "-"))
        .map_err(|error| error.to_string())?;
    let round = Round::read(|field| {
        let found = operations.iter().find(|(code, _)| code.eq_ignore_ascii_case(field));
        found.map(|(_, operand)| operand.as_str())
    });
    Ok(Entry { position, name: operand("id").unwrap_or_default().to_owned(), round })
}

/// The FEN fields that the text begins with, and the rest.
fn split_fields(mut text: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::with_capacity(6);
    while fields.len() < 6 {
        let (word, rest) = text.split_at(text.find([' ', ';', ',']).unwrap_or(text.len()));
        let fits = match fields.len() {
            0..3 => true,
            3 => {
                word.chars().count() == 1
                    || (word.len() == 2 && word.ends_with(|c: char| ('1'..='8').contains(&c)))
            }
            _ => word.bytes().all(|byte| byte.is_ascii_digit()),
        };
        if word.is_empty() || !fits {
            break;
        }
        fields.push(word);
        text = rest.trim_start();
    }
    (fields, text)
}

/// Each operation's code and its operands, without quotes. A semicolon in quotes ends nothing.
fn operations(text: &str) -> Vec<(String, String)> {
    let mut pieces = vec![String::new()];
    let (mut quoted, mut letters) = (false, text.chars().peekable());
    while let Some(letter) = letters.next() {
        match (letter, pieces.last_mut()) {
            ('"', _) => quoted = !quoted,
            ('“', _) if !quoted => quoted = true,
            ('”', _) if quoted && letters.peek().is_none_or(|&next| next == ';') => {
                quoted = false
            }
            (';', _) if !quoted => pieces.push(String::new()),
            ('\\', Some(piece)) if quoted => {
                piece.push(letters.next_if(|next| "\"\\".contains(*next)).unwrap_or('\\'))
            }
            (_, piece) => piece.into_iter().for_each(|piece| piece.push(letter)),
        }
    }
    let split = |piece: &String| {
        piece
            .trim()
            .split_once(' ')
            .map(|(code, operand)| (code.to_owned(), operand.trim().to_owned()))
    };
    pieces.iter().filter_map(split).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::start::Castling;
    use crate::text::plain;

    fn parse(text: &str) -> Result<Start, String> {
        super::parse(text, crate::start::fen::parse).map(|entry| entry.start())
    }

    const BOARD: &str = "r3k2r/8/8/8/8/8/8/R3K2R";

    #[test]
    fn the_tails_of_real_books_are_read() {
        for (tail, fields) in [
            ("w HAha - 0 1;", "w KQkq - 0 1"),
            ("w KQ -", "w KQ - 0 1"),
            ("w KQ", "w KQ - 0 1"),
            ("w KQ - hmvc 5; fmvn 9;", "w KQ - 5 9"),
            ("w - - 4 49 c0 \"a; hmvc 7\";", "w - - 4 49"),
            ("b - c0 \"no square\";", "b - - 0 1"),
        ] {
            assert_eq!(
                parse(&format!("{BOARD} {tail}")).unwrap().fen(Castling::Xfen),
                format!("{BOARD} {fields}")
            );
        }
    }

    #[test]
    fn an_id_keeps_its_quotes_and_semicolons() {
        assert_eq!(parse(&format!(r#"{BOARD} w - - id "a; \"b\"";"#)).unwrap().id(), r#"a; "b""#);
    }

    #[test]
    fn two_lines_run_together_are_refused() {
        assert!(parse(&format!("{BOARD} w - - 0 1{BOARD} w - - 0 1")).is_err());
    }

    #[test]
    fn lists_take_any_separator() {
        assert_eq!(
            entries(&plain("518, 12/13;RNBQKBNR\t7 # the rest\n")),
            ["518", "12/13", "RNBQKBNR", "7"]
        );
    }

    proptest! {
        #![proptest_config(crate::seed::property_tests())]

        #[test]
        fn operations_never_change_the_position(tail in "( [a-d]{2} (\"[^\"\\\\]{0,9}\"|[0-9]{1,3});){0,4}") {
            let start = parse(&format!("{BOARD} b Kq -{tail}")).unwrap();
            prop_assert_eq!(start.fen(Castling::Xfen), format!("{BOARD} b Kq - 0 1"));
        }
    }
}
