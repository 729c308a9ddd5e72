//! Streaming rows of named cells as a table, CSV, JSON or JSON Lines.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::Format;
use super::aligned_table::AlignedTable;
use crate::text::one_line;

/// Spreadsheets run a cell as a formula if it begins with one of these characters.
pub(super) const FORMULA_PREFIXES: [char; 4] = ['=', '+', '-', '@'];

/// One value in a row.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub(crate) enum Cell {
    /// An empty cell, whose field JSON leaves out.
    Absent,
    /// An empty cell, which is `null` in JSON.
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(Cow<'static, str>),
    /// An array in JSON. The other formats put spaces between the items.
    List(Vec<Cell>),
    /// Any value in JSON. The other formats show its JSON text.
    Json(serde_json::Value),
}

impl Cell {
    pub(crate) fn rounded(number: f64, decimals: i32) -> Cell {
        let scale = 10f64.powi(decimals);
        Cell::Float((number * scale).round() / scale)
    }
}

/// Implements `From<type> for Cell` for each `type => conversion`.
macro_rules! cell_from {
    ($($type:ty => $convert:expr),* $(,)?) => {$(
        impl From<$type> for Cell {
            fn from(value: $type) -> Cell {
                $convert(value)
            }
        }
    )*};
}

cell_from! {
    bool => Cell::Bool,
    f64 => Cell::Float,
    i64 => Cell::Integer,
    i32 => |number| Cell::Integer(i64::from(number)),
    u16 => |number| Cell::Integer(i64::from(number)),
    u32 => |number| Cell::Integer(i64::from(number)),
    u64 => |number| Cell::Integer(i64::try_from(number).unwrap_or(i64::MAX)),
    usize => |number| Cell::from(number as u64),
    String => |text| Cell::Text(Cow::Owned(text)),
    &'static str => |text| Cell::Text(Cow::Borrowed(text)),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Cell {
        value.map_or(Cell::Null, Into::into)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cell::Absent | Cell::Null => Ok(()),
            Cell::Bool(flag) => flag.fmt(f),
            Cell::Integer(number) => number.fmt(f),
            Cell::Float(number) => number.fmt(f),
            Cell::Text(text) => f.write_str(&one_line(text)),
            Cell::Json(value) => value.fmt(f),
            Cell::List(cells) => cells.iter().format(" ").fmt(f),
        }
    }
}

/// Writes rows under fixed column names.
///
/// A format without rows, such as EPD, is written as a table. A table without column names has no
/// heading.
pub(crate) struct RowWriter<W: Write> {
    columns: Vec<String>,
    sink: RowSink<W>,
}

/// The destination of a [`RowWriter`], with the state that its format needs.
enum RowSink<W: Write> {
    Table { out: W, table: AlignedTable },
    Csv(Box<csv::Writer<W>>),
    Json { out: W, is_empty: bool },
    Jsonl(W),
}

impl<W: Write> RowWriter<W> {
    pub(crate) fn new(out: W, format: Format, columns: &[&str]) -> io::Result<RowWriter<W>> {
        RowWriter::with_owned_names(out, format, columns.iter().map(|&name| name.into()).collect())
    }

    pub(super) fn with_owned_names(
        out: W,
        format: Format,
        columns: Vec<String>,
    ) -> io::Result<RowWriter<W>> {
        let sink = match format {
            Format::Csv => {
                let mut csv = csv::Writer::from_writer(out);
                csv.write_record(&columns).map_err(csv_to_io_error)?;
                RowSink::Csv(Box::new(csv))
            }
            Format::Json => RowSink::Json { out, is_empty: true },
            Format::Jsonl => RowSink::Jsonl(out),
            _ => RowSink::Table { out, table: AlignedTable::new(&columns) },
        };
        Ok(RowWriter { columns, sink })
    }

    /// Names the columns that a table leaves out, in this order, for as long as it is too wide.
    /// The other formats keep them.
    pub(crate) fn sparing(mut self, columns: &[&str]) -> RowWriter<W> {
        if let RowSink::Table { table, .. } = &mut self.sink {
            table.spare(columns);
        }
        self
    }

    /// Writes one row, whose cells are in the order of the columns.
    pub(crate) fn write(&mut self, cells: &[Cell]) -> io::Result<()> {
        match &mut self.sink {
            RowSink::Table { out, table } => {
                table.add_row(out, cells.iter().map(Cell::to_string).collect())
            }
            RowSink::Csv(csv) => {
                csv.write_record(cells.iter().map(csv_text)).map_err(csv_to_io_error)
            }
            RowSink::Json { out, is_empty } => {
                let separator = if *is_empty { b"[\n" } else { b",\n" };
                *is_empty = false;
                out.write_all(separator)?;
                write_json_object(out, &self.columns, cells)
            }
            RowSink::Jsonl(out) => {
                write_json_object(out, &self.columns, cells)?;
                out.write_all(b"\n")
            }
        }
    }

    /// Writes whatever is held back or closes the format, and returns the destination.
    pub(crate) fn finish(self) -> io::Result<W> {
        match self.sink {
            RowSink::Table { mut out, mut table } => {
                table.flush(&mut out)?;
                Ok(out)
            }
            RowSink::Csv(csv) => csv.into_inner().map_err(csv::IntoInnerError::into_error),
            RowSink::Json { mut out, is_empty } => {
                out.write_all(if is_empty { b"[]\n" } else { b"\n]\n" })?;
                Ok(out)
            }
            RowSink::Jsonl(out) => Ok(out),
        }
    }
}

fn write_json_object(out: &mut impl Write, columns: &[String], cells: &[Cell]) -> io::Result<()> {
    let fields = columns.iter().zip(cells).filter(|(_, cell)| !matches!(cell, Cell::Absent));
    serde_json::Serializer::new(out).collect_map(fields)?;
    Ok(())
}

/// Converts an error and keeps its kind, so that callers can recognise a closed pipe.
fn csv_to_io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Returns a cell as text that a spreadsheet shows, and never runs as a formula.
pub(super) fn csv_text(cell: &Cell) -> String {
    let text = cell.to_string();
    let may_hold_formula = matches!(cell, Cell::Text(_))
        && (text.contains([';', '=', '+', '@']) || text.trim_start().starts_with('-'));
    if !may_hold_formula {
        return text;
    }
    // Some spreadsheets split at semicolons, so each part may become a cell of its own.
    text.split(';').map(escape_formula).join(";")
}

/// Puts an apostrophe before a text that a spreadsheet would take for a formula.
fn escape_formula(text: &str) -> Cow<'_, str> {
    if is_formula(text) { Cow::Owned(format!("'{text}")) } else { Cow::Borrowed(text) }
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches([' ', '"']).starts_with(FORMULA_PREFIXES)
}

/// Removes the apostrophes that [`csv_text`] adds.
pub(super) fn unescape_formulas(text: &str) -> String {
    let parts = text.split(';');
    parts
        .map(|part| part.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(part))
        .join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_never_a_formula_and_numbers_stay_numbers() {
        let mut writer = RowWriter::new(Vec::new(), Format::Csv, &["a", "b", "c"]).unwrap();
        writer.write(&["=1+1".into(), (-35).into(), "x;@y\r\n".into()]).unwrap();
        assert_eq!(writer.finish().unwrap(), b"a,b,c\n'=1+1,-35,x;'@y  \n");
    }

    #[test]
    fn no_rows_are_still_valid_json() {
        let writer = RowWriter::new(Vec::new(), Format::Json, &["a"]).unwrap();
        assert_eq!(writer.finish().unwrap(), b"[]\n");
    }
}
