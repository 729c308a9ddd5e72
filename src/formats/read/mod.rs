//! Reading starts from a file in any of the formats that hold them.

mod json;
mod line;
mod sheet;

use std::collections::HashSet;
use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use super::input::{Input, LONGEST_LINE, read_line};
use super::pgn;
use crate::start::{Key, Start, Starts};
use crate::text::{counted, decode};

/// The largest books in use have 2.6 million lines and a fifth of this size.
const MOST_BYTES: u64 = 1 << 30;
const MOST_LINES: u64 = 20_000_000;
/// How much of a text is looked at to tell its format.
const HEAD: u64 = 64 << 10;

/// Why a file of starts or games cannot be read: the file, the line if there is one, and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", .line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ReadError {
    file: String,
    line: Option<u64>,
    cause: String,
}

impl ReadError {
    pub(crate) fn new(file: &str, line: Option<u64>, cause: impl ToString) -> ReadError {
        ReadError { file: file.into(), line, cause: cause.to_string() }
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line at fault, from 1, unless the whole file is.
    pub fn line(&self) -> Option<u64> {
        self.line
    }
}

/// A line and what is wrong there.
type BadLine = (u64, String);

/// The starts read so far, without repeats.
#[derive(Default)]
struct Book {
    starts: Vec<Start>,
    seen: HashSet<(Key, bool)>,
    repeats: usize,
    wrapped_number: Option<String>,
    /// Rows with moves that do not lead from their start to their position.
    stray_moves: usize,
}

impl Book {
    fn add(&mut self, start: Start) {
        if self.seen.insert((start.key(), start.is_reflected())) {
            self.starts.push(start);
        } else {
            self.repeats += 1;
        }
    }

    fn parse(&mut self, text: &str) -> Result<Start, String> {
        if self.wrapped_number.is_none() {
            self.wrapped_number = Start::wrapped_number(text);
        }
        line::parse(text)
    }

    /// Gives the `last` position the moves of its row, if that has a start too.
    fn with_opening(&mut self, last: Start, field: impl Fn(&str) -> Option<String>) -> Start {
        let first = || field("start_fen").or_else(|| field("fen").and(field("start")));
        let Some((moves, first)) = field("moves").and_then(|moves| Some((moves, first()?))) else {
            return last;
        };
        let reached = || {
            let first = line::parse(&first).ok()?;
            let name = field("start")
                .filter(|id| first.ranks().is_none() || !sheet::is_number_or_date(id));
            let moves: Vec<_> =
                moves.split_whitespace().map(|step| step.parse().ok()).collect::<Option<_>>()?;
            last.reached_by(&first.named(&name.unwrap_or_default()), &moves)
        };
        reached().unwrap_or_else(|| {
            self.stray_moves += 1;
            last
        })
    }

    /// Adds the start that a row of a sheet or of JSON describes, given its non-empty fields.
    fn add_row(&mut self, field: impl Fn(&str) -> Option<String>) -> Result<(), String> {
        let whole = sheet::POSITION_COLUMNS.iter().find_map(|&name| field(name));
        let sides = || Some(format!("{}/{}", field("white")?, field("black")?));
        let start = self
            .parse(&whole.or_else(sides).or_else(|| field("id")).ok_or("the row has no `fen`")?)?;
        let start = self.with_opening(start, &field);
        // A spreadsheet takes the id 5/12 for a date.
        let name =
            field("id").filter(|id| start.ranks().is_none() || !sheet::is_number_or_date(id));
        self.add(name.map_or(start.clone(), |name| start.named(&name)));
        Ok(())
    }
}

/// Reads FEN, EPD, PGN (each game's final position, which keeps its moves), lists of numbers or
/// ranks, or CSV or JSON with a `fen` column. The path `-` is standard input. Repeated positions
/// are kept once.
///
/// # Errors
///
/// If the file cannot be read, is larger than 1 GiB or 20 million lines when unpacked, holds no
/// start, or has a line that is none.
pub fn read_starts(path: impl AsRef<Path>) -> Result<Starts, ReadError> {
    read_starts_with_notes(path).map(|(starts, _)| starts)
}

/// Like [`read_starts`], with notes on what was left out or not taken literally.
///
/// # Errors
///
/// As for [`read_starts`].
pub fn read_starts_with_notes(path: impl AsRef<Path>) -> Result<(Starts, Vec<String>), ReadError> {
    let path = path.as_ref();
    let whole = |file: &str, cause: &dyn ToString| ReadError::new(file, None, cause.to_string());
    let mut input =
        Input::open(path).map_err(|error| whole(&path.display().to_string(), &error))?;
    let name = input.name.clone();
    input.spool(MOST_BYTES + 1).map_err(|error| whole(&name, &error))?;
    // Measuring first is far quicker than parsing up to the limit.
    let mut size = (0, 0);
    input
        .for_each_text(|_, text| measure(text, &mut size))
        .map_err(|error| whole(&name, &error))?
        .map_err(|(line, cause)| ReadError::new(&name, line, cause))?;
    let mut book = Book::default();
    let read = |file: &str, text: &mut dyn BufRead| {
        read_text(text, &mut book).map_err(|(line, cause)| ReadError::new(file, Some(line), cause))
    };
    input.for_each_text(read).map_err(|error| whole(&name, &error))??;
    if book.starts.is_empty() {
        return Err(whole(&name, &"it holds no starts"));
    }
    let repeats = (book.repeats > 0)
        .then(|| format!("left out {}", counted(book.repeats, "repeated position")));
    let stray = (book.stray_moves > 0).then(|| {
        format!(
            "left out the moves of {}, since they are no UCI moves from its start to its FEN",
            counted(book.stray_moves, "row")
        )
    });
    let notes = book
        .wrapped_number
        .into_iter()
        .chain(repeats)
        .chain(stray)
        .map(|note| format!("{name}: {note}"))
        .collect();
    Ok((book.starts.into_iter().collect(), notes))
}

fn measure(
    text: &mut dyn BufRead,
    (bytes, lines): &mut (u64, u64),
) -> Result<(), (Option<u64>, String)> {
    let mut line_length = 0;
    let mut is_json = None;
    loop {
        let chunk = text.fill_buf().map_err(|error| (None, error.to_string()))?;
        if chunk.is_empty() {
            return Ok(());
        }
        // A whole JSON array may be one line, so there the limit is on each row.
        let end =
            if *is_json.get_or_insert_with(|| json::begins(&decode(chunk))) { b'}' } else { b'\n' };
        line_length += memchr::memchr(end, chunk).unwrap_or(chunk.len());
        if line_length > LONGEST_LINE {
            return Err((Some(*lines + 1), "the line is longer than the limit of 1 MiB".into()));
        }
        line_length =
            memchr::memrchr(end, chunk).map_or(line_length, |last| chunk.len() - last - 1);
        *lines += memchr::memchr_iter(b'\n', chunk).count() as u64;
        *bytes += chunk.len() as u64;
        if *bytes > MOST_BYTES || *lines > MOST_LINES {
            return Err((
                None,
                "unpacked, it is larger than the limit of 1 GiB and 20 million lines; split it"
                    .into(),
            ));
        }
        let length = chunk.len();
        text.consume(length);
    }
}

fn read_text(text: &mut dyn BufRead, book: &mut Book) -> Result<(), BadLine> {
    let mut head = Vec::new();
    text.take(HEAD).read_to_end(&mut head).map_err(|error| (1, error.to_string()))?;
    let sample = decode(&head);
    let text = &mut Cursor::new(&head).chain(text);
    if head.contains(&0) {
        Err((1, "this is not a text file".into()))
    } else if json::begins(&sample) {
        json::read(text, book)
    } else if pgn::begins(&sample) {
        read_games(text, book)
    } else if let Some(header) = sheet::find_header(&sample) {
        sheet::read(text, &header, book)
    } else {
        read_lines(text, book)
    }
}

fn read_lines(text: &mut dyn BufRead, book: &mut Book) -> Result<(), BadLine> {
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        if read_line(text, &mut bytes).map_err(|error| (number, error.to_string()))? == 0 {
            break;
        }
        for entry in line::entries(&decode(&bytes)) {
            let start = book.parse(&entry).map_err(|cause| (number, cause))?;
            book.add(start);
        }
    }
    Ok(())
}

fn read_games(text: &mut dyn BufRead, book: &mut Book) -> Result<(), BadLine> {
    for game in pgn::Games::new(text) {
        let game = game?;
        book.add(
            game.parse()
                .and_then(|parsed| parsed.as_opening())
                .map_err(|cause| (game.line, cause))?,
        );
    }
    Ok(())
}
