//! A table for people to read, with aligned columns.
//!
//! The first rows set the widths, and a later row that does not fit widens its column from there
//! on. A column that is empty in the first rows is left out, until a row has something in it.

use std::io::{self, Write};

/// A table holds back this many rows, to make its columns wide enough for them.
const MEASURED_ROWS: usize = 1000;
/// The number of spaces between the columns of a table.
const COLUMN_GAP: usize = 2;
/// A table that is no wider than this fits any terminal.
const SCREEN_WIDTH: usize = 80;

pub(super) struct AlignedTable {
    /// The names of the columns. A table without any has no heading.
    heading: Vec<String>,
    /// The indices of the columns that may be left out, in that order.
    spare: Vec<usize>,
    /// The rows that have not been written yet.
    pending: Vec<Vec<String>>,
    /// How each column is shown, once the first rows have been measured.
    layout: Option<Vec<ColumnLayout>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ColumnLayout {
    Shown { width: usize },
    Empty,
    Spared,
}

impl AlignedTable {
    pub(super) fn new(heading: &[String]) -> AlignedTable {
        AlignedTable {
            heading: heading.to_vec(),
            spare: Vec::new(),
            pending: Vec::new(),
            layout: None,
        }
    }

    pub(super) fn spare(&mut self, names: &[&str]) {
        let index_of = |name: &&str| self.heading.iter().position(|column| column == name);
        self.spare = names.iter().filter_map(index_of).collect();
    }

    pub(super) fn add_row(&mut self, out: &mut dyn Write, cells: Vec<String>) -> io::Result<()> {
        self.pending.push(cells);
        if self.layout.is_some() || self.pending.len() > MEASURED_ROWS {
            self.flush(out)?;
        }
        Ok(())
    }

    pub(super) fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut needs_heading = self.layout.is_none();
        let mut layout = self.layout.take().unwrap_or_else(|| self.measure());
        for row in &self.pending {
            for (column, cell) in layout.iter_mut().zip(row) {
                if *column == ColumnLayout::Empty && !cell.is_empty() {
                    *column = ColumnLayout::Shown { width: cell.chars().count() };
                    needs_heading = true;
                }
            }
        }
        if needs_heading && !self.heading.is_empty() {
            write_line(out, &self.heading, &mut layout)?;
        }
        for row in self.pending.drain(..) {
            write_line(out, &row, &mut layout)?;
        }
        self.layout = Some(layout);
        Ok(())
    }

    fn measure(&self) -> Vec<ColumnLayout> {
        let columns = self.pending.iter().map(Vec::len).fold(self.heading.len(), usize::max);
        let mut layout = Vec::new();
        for index in 0..columns {
            let length = |row: &Vec<String>| row.get(index).map_or(0, |cell| cell.chars().count());
            layout.push(match self.pending.iter().map(length).max() {
                Some(0) => ColumnLayout::Empty,
                longest => {
                    ColumnLayout::Shown { width: longest.unwrap_or(0).max(length(&self.heading)) }
                }
            });
        }
        for &index in &self.spare {
            if total_width(&layout) > SCREEN_WIDTH {
                layout[index] = ColumnLayout::Spared;
            }
        }
        layout
    }
}

fn total_width(layout: &[ColumnLayout]) -> usize {
    let mut total = 0;
    for column in layout {
        if let ColumnLayout::Shown { width } = column {
            total += width + COLUMN_GAP;
        }
    }
    total.saturating_sub(COLUMN_GAP)
}

/// Writes the cells that are shown, and widens any column that is too narrow for its cell.
fn write_line(
    out: &mut dyn Write,
    cells: &[String],
    layout: &mut [ColumnLayout],
) -> io::Result<()> {
    let mut line = String::new();
    for (cell, column) in cells.iter().zip(layout) {
        let ColumnLayout::Shown { width } = column else { continue };
        let length = cell.chars().count();
        *width = length.max(*width);
        line.push_str(cell);
        line.extend(std::iter::repeat_n(' ', *width - length + COLUMN_GAP));
    }
    writeln!(out, "{}", line.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the lines of a table with the columns `a`, `b` and `c`, of which `b` may be spared.
    fn lines(rows: &[[&str; 3]]) -> Vec<String> {
        let mut out = Vec::new();
        let mut table = AlignedTable::new(&["a", "b", "c"].map(String::from));
        table.spare(&["b"]);
        for row in rows {
            table.add_row(&mut out, row.map(String::from).into()).unwrap();
        }
        table.flush(&mut out).unwrap();
        String::from_utf8(out).unwrap().lines().map(String::from).collect()
    }

    #[test]
    fn a_spare_column_is_left_out_only_if_the_table_is_too_wide() {
        assert_eq!(lines(&[["1", "2", &"x".repeat(74)]])[0], "a  b  c");
        assert_eq!(lines(&[["1", "2", &"x".repeat(75)]])[0], "a  c");
    }

    #[test]
    fn an_empty_column_is_left_out_until_a_row_needs_it() {
        let mut rows = vec![["", "2", "3"]; MEASURED_ROWS + 1];
        rows.push(["late", "2", "3"]);
        let lines = lines(&rows);
        assert_eq!(lines[..2], ["b  c", "2  3"]);
        assert_eq!(lines[lines.len() - 2..], ["a     b  c", "late  2  3"]);
    }
}
