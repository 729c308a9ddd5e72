//! Writing judged games in the format of the output, and the notes on them.

use std::io::{self, Write};

use super::description::describe_game;
use super::rows::{TABLE_COLUMNS, advice_cells, data_cells, data_columns, table_cells};
use crate::formats::{Format, RowWriter};
use crate::judge::JudgedGame;
use crate::text::counted;

/// Only this many remarks are printed as notes, so that they do not bury the errors of a large
/// file.
const MAX_PRINTED_REMARKS: u64 = 50;

/// Writes each game as soon as it is judged.
pub(super) struct VerdictWriter<'a> {
    sink: VerdictSink<'a>,
    /// The number of games that had a remark to print.
    remarks: u64,
}

enum VerdictSink<'a> {
    Pgn(&'a mut dyn Write),
    Table {
        rows: RowWriter<&'a mut dyn Write>,
        /// The description of the first game, until there is a second game.
        description: Option<String>,
    },
    /// CSV, JSON or JSON Lines.
    Data {
        rows: RowWriter<&'a mut dyn Write>,
        has_engine: bool,
    },
}

impl<'a> VerdictWriter<'a> {
    pub(super) fn new(
        out: &'a mut dyn Write,
        format: Format,
        has_engine: bool,
    ) -> io::Result<VerdictWriter<'a>> {
        let sink = match format {
            Format::Pgn => VerdictSink::Pgn(out),
            Format::Table => {
                let rows = RowWriter::new(out, format, TABLE_COLUMNS)?.sparing(&["threefold"]);
                VerdictSink::Table { rows, description: None }
            }
            _ => {
                let rows = RowWriter::new(out, format, &data_columns(has_engine))?;
                VerdictSink::Data { rows, has_engine }
            }
        };
        Ok(VerdictWriter { sink, remarks: 0 })
    }

    /// Writes one game. A game without a verdict gets no row, but PGN keeps it as it was.
    pub(super) fn write(&mut self, game: &JudgedGame<'_>) -> io::Result<()> {
        self.print_notes(game);
        let advice = game.advice.as_ref();
        match &mut self.sink {
            VerdictSink::Pgn(out) => game.write_pgn(out),
            VerdictSink::Table { rows, description } => {
                *description = None;
                let Ok(verdict) = &game.verdict else { return Ok(()) };
                if game.number == 1 {
                    *description = describe_game(verdict, advice);
                }
                rows.write(&table_cells(game.number, verdict, advice))
            }
            VerdictSink::Data { rows, has_engine } => {
                let Ok(verdict) = &game.verdict else { return Ok(()) };
                let mut cells = data_cells(game.number, verdict);
                if *has_engine {
                    cells.extend(advice_cells(advice));
                }
                rows.write(&cells)
            }
        }
    }

    fn print_notes(&mut self, game: &JudgedGame<'_>) {
        let verdict = match &game.verdict {
            Ok(verdict) => verdict,
            Err(why) => return note_on_game(game, &why.to_string()),
        };
        // Rows have a column for a wrong start.
        if matches!(self.sink, VerdictSink::Pgn(_))
            && let Some(wrong_start) = verdict.wrong_start()
        {
            note_on_game(game, &wrong_start);
        }
        if verdict.award.is_none()
            && let Some(remark) = &verdict.remark
        {
            self.remarks += 1;
            if self.remarks <= MAX_PRINTED_REMARKS {
                note_on_game(game, remark);
            }
        }
    }

    /// Ends the output. If that is a table, returns the place where the standings may follow.
    pub(super) fn finish(self) -> io::Result<Option<&'a mut dyn Write>> {
        if self.remarks > MAX_PRINTED_REMARKS {
            let notes = counted(self.remarks - MAX_PRINTED_REMARKS, "further note");
            note!("Left out {notes}; the rows of a table, CSV or JSON have them all");
        }
        match self.sink {
            VerdictSink::Pgn(_) => Ok(None),
            VerdictSink::Data { rows, .. } => {
                rows.finish()?;
                Ok(None)
            }
            VerdictSink::Table { rows, description } => {
                let out = rows.finish()?;
                if let Some(description) = description {
                    write!(out, "\n{description}")?;
                }
                Ok(Some(out))
            }
        }
    }
}

pub(super) fn note_on_game(game: &JudgedGame<'_>, text: &str) {
    note!("{}, line {}: game {}: {text}", game.file, game.line, game.number);
}
