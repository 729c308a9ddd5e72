//! The starts of a file as they are read, and what is to be said of them.

use super::FenReader;
use super::line;
use super::rounds::{Round, Rounds};
use crate::start::{PackedStarts, Start};
use crate::text::counted;

pub(super) struct Book {
    pub read_fen: FenReader,
    pub starts: PackedStarts,
    pub rounds: Rounds,
    wrapped_number: Option<String>,
    /// Rows with moves that do not lead from their start to their position.
    stray_moves: usize,
    /// Games with a null move, which no opening can hold.
    pub null_moves: usize,
    /// Rows that were taken for comments, although they have a start.
    pub remarks_with_starts: usize,
    pub notes: Vec<String>,
}

impl Book {
    pub(super) fn new(read_fen: FenReader) -> Book {
        Book {
            read_fen,
            starts: PackedStarts::default(),
            rounds: Rounds::default(),
            wrapped_number: None,
            stray_moves: 0,
            null_moves: 0,
            remarks_with_starts: 0,
            notes: Vec::new(),
        }
    }

    /// Adds what was read apart, of a later part of the file.
    pub(super) fn append(&mut self, later: Book) -> Result<(), String> {
        self.starts.append(later.starts);
        self.rounds.append(later.rounds);
        self.wrapped_number = self.wrapped_number.take().or(later.wrapped_number);
        self.null_moves += later.null_moves;
        if self.starts.is_full() {
            Err("it holds too many starts; split it".into())
        } else {
            Ok(())
        }
    }

    fn parse(&mut self, text: &str) -> Result<line::Entry, String> {
        if self.wrapped_number.is_none() && !line::is_position(text) {
            self.wrapped_number = Start::wrapped_number(text);
        }
        line::parse(text, self.read_fen)
    }

    pub(super) fn add(&mut self, text: &str) -> Result<(), String> {
        let entry = self.parse(text)?;
        self.starts.push_position(&entry.position, &entry.name);
        self.rounds.add(entry.round);
        Ok(())
    }

    /// Adds a start with the name and the moves that the other fields of its row give it.
    pub(super) fn add_row<'a>(
        &mut self,
        text: &str,
        field: impl Fn(&str) -> Option<&'a str>,
    ) -> Result<(), String> {
        let last = self.parse(text)?.start();
        let last = self.with_opening(last, text, &field);
        self.starts.push(&with_name(last, field("id")));
        self.rounds.add(Round::read(field));
        Ok(())
    }

    /// Gives the `last` position the moves of its row, if that has another start too.
    fn with_opening<'a>(
        &mut self,
        last: Start,
        text: &str,
        field: impl Fn(&str) -> Option<&'a str>,
    ) -> Start {
        let first = field("startfen").or(field("start")).filter(|&first| first != text);
        let Some((moves, first)) = field("moves").zip(first) else { return last };
        let reached = || {
            let first = with_name(line::parse(first, self.read_fen).ok()?.start(), field("start"));
            let moves: Vec<_> =
                moves.split_whitespace().map(|step| step.parse().ok()).collect::<Option<_>>()?;
            last.reached_by(&first, &moves)
        };
        reached().unwrap_or_else(|| {
            self.stray_moves += 1;
            last
        })
    }

    /// What was left out or not taken literally.
    pub(super) fn take_notes(&mut self) -> Vec<String> {
        let moves_left_out = [
            (self.stray_moves, "row", "they are no UCI moves from its start to its FEN"),
            (self.null_moves, "game", "one is a null move"),
        ];
        let moves_left_out = moves_left_out.into_iter().filter(|&(count, ..)| count > 0);
        let moves_left_out = moves_left_out.map(|(count, noun, why)| {
            format!("left out the moves of {}, since {why}", counted(count, noun))
        });
        let remarks = (self.remarks_with_starts > 0).then(|| {
            format!("left out {} marked as a comment", counted(self.remarks_with_starts, "row"))
        });
        itertools::chain!(self.notes.drain(..), self.wrapped_number.take(), moves_left_out, remarks)
            .collect()
    }
}

fn with_name(start: Start, name: Option<&str>) -> Start {
    // A spreadsheet takes the id 5/12 for a date.
    match name.filter(|name| start.ranks().is_none() || !is_number_or_date(name)) {
        Some(name) => start.named(name),
        None => start,
    }
}

fn is_number_or_date(text: &str) -> bool {
    let letters = text
        .replace(|letter: char| letter.is_ascii_digit() || "/-.,:' ".contains(letter), "")
        .to_lowercase();
    letters.is_empty()
        || "jan feb mar apr may jun jul aug sep oct nov dec"
            .split(' ')
            .any(|month| month == letters)
}
