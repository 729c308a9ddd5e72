//! CSV, also after a trip through a spreadsheet.

use std::io::BufRead;

use super::line::plain;
use super::{BadLine, Book};
use crate::formats::records::FORMULA_STARTS;
use crate::text::decode;

/// Columns that can hold a whole start, the most telling first.
pub(super) const POSITION_COLUMNS: [&str; 6] =
    ["fen", "epd", "position", "start", "number", "rank"];
/// A title and notes may stand above the header.
const HEADER_WITHIN: usize = 30;

pub(super) struct Header {
    /// How many lines come before the first row.
    lines: usize,
    separator: u8,
    columns: Vec<String>,
}

fn column_name(cell: &str) -> String {
    plain(cell).trim_matches(['"', ' ']).to_lowercase()
}

/// The first line that names a column of starts, if it comes before any start.
pub(super) fn find_header(sample: &str) -> Option<Header> {
    let lines = sample
        .lines()
        .take(HEADER_WITHIN)
        .enumerate()
        .filter(|(_, line)| !line.trim_start().starts_with('#'));
    let mut candidates = lines.take_while(|(_, line)| line.matches('/').count() < 7);
    candidates.find_map(|(index, line)| {
        let separator = b"|\t;,"
            .iter()
            .copied()
            .max_by_key(|&separator| line.matches(char::from(separator)).count())?;
        let columns: Vec<String> = line.split(char::from(separator)).map(column_name).collect();
        let has = |name: &str| columns.iter().any(|column| column == name);
        let names_starts =
            POSITION_COLUMNS.into_iter().any(has) || has("id") || (has("white") && has("black"));
        names_starts.then_some(Header { lines: index + 1, separator, columns })
    })
}

pub(super) fn read(
    text: &mut dyn BufRead,
    header: &Header,
    book: &mut Book,
) -> Result<(), BadLine> {
    for _ in 0..header.lines {
        text.skip_until(b'\n').map_err(|error| (1, error.to_string()))?;
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(header.separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text);
    let mut record = csv::ByteRecord::new();
    loop {
        let more = reader.read_byte_record(&mut record);
        let cells: Vec<String> = record.iter().map(|cell| plain(&decode(cell))).collect();
        // The reader stands after the row's line end, unless the file lacks its last one.
        let first_line = record.position().map_or(1, csv::Position::line);
        let line = header.lines as u64 + first_line.max(reader.position().line() - 1);
        if !more.map_err(|error| (line, error.to_string()))? {
            return Ok(());
        }
        if record
            .iter()
            .any(|cell| cell.contains(&b'\n') && memchr::memmem::find(cell, b"/8/").is_some())
        {
            return Err((
                header.lines as u64 + first_line,
                "a quote is opened and not closed".into(),
            ));
        }
        let repeats_header =
            cells.iter().map(|cell| column_name(cell)).eq(header.columns.iter().cloned());
        let is_comment = cells.first().is_some_and(|cell| cell.starts_with('#'))
            && !cells.iter().any(|cell| cell.matches('/').count() == 7);
        if repeats_header || is_comment || cells.iter().all(String::is_empty) {
            continue;
        }
        let field = |name: &str| {
            let cell = cells.get(header.columns.iter().position(|column| column == name)?)?;
            let cell = cell
                .strip_prefix('\'')
                .filter(|rest| rest.starts_with(FORMULA_STARTS))
                .unwrap_or(cell);
            let cell = cell
                .strip_prefix('"')
                .and_then(|cell| cell.strip_suffix('"'))
                .filter(|_| name != "id")
                .unwrap_or(cell);
            Some(cell.to_owned()).filter(|cell| !cell.is_empty())
        };
        // Without its FEN, a row's numbers would not say whether it has castling rights.
        if header.columns.iter().any(|column| column == "fen") && field("fen").is_none() {
            return Err((line, "the row has no `fen`".into()));
        }
        book.add_row(field).map_err(|cause| (line, cause))?;
    }
}

pub(super) fn is_number_or_date(text: &str) -> bool {
    let letters = text
        .replace(|letter: char| letter.is_ascii_digit() || "/-.,:' ".contains(letter), "")
        .to_lowercase();
    letters.is_empty()
        || "jan feb mar apr may jun jul aug sep oct nov dec"
            .split(' ')
            .any(|month| month == letters)
}
