//! The output of `results --by start`.

use std::io::{self, Write};

use super::bars::{table_cells, write_plot};
use crate::cli::render::match_summary::{START_COLUMNS, start_cells};
use crate::cli::render::{Destination, write_rows};
use crate::formats::{Cell, Format};
use crate::results::{Bar, StartRow};
use crate::stats::PairOutcomes;
use crate::text::pawns_or_estimate;

const TABLE_COLUMNS: &[&str] =
    &["start", "games", "white wins", "draws", "black wins", "value", ""];
const PAIR_COLUMNS: &[&str] = &["pairs", "pairs_won", "pairs_drawn", "pairs_white", "pairs_black"];
const PAIRS_KEY: &str = "Pairs are those that a player won / that were drawn twice / that White won twice / that Black won twice.";

pub(super) fn write_by_start(destination: &Destination, rows: &[StartRow]) -> anyhow::Result<()> {
    match destination.format {
        Format::Svg => {
            write_plot(destination, "Results by start", rows.iter().map(Bar::from).collect())
        }
        Format::Table => destination.write(&mut |out| write_table(out, rows)),
        Format::Json => {
            destination.write(&mut |out| writeln!(out, "{}", serde_json::to_string_pretty(rows)?))
        }
        _ => {
            let columns = [START_COLUMNS, &["value", "estimated"], PAIR_COLUMNS].concat();
            destination.write_rows(&columns, rows.iter().map(data_row))
        }
    }
}

/// Writes the table, with a column for the pairs before the bar if there are any pairs.
fn write_table(out: &mut dyn Write, rows: &[StartRow]) -> io::Result<()> {
    if rows.iter().all(|row| row.pairs.pairs == 0) {
        return write_rows(out, Format::Table, TABLE_COLUMNS, rows.iter().map(table_row));
    }
    let before_bar = TABLE_COLUMNS.len() - 1;
    let mut columns = TABLE_COLUMNS.to_vec();
    columns.insert(before_bar, "pairs");
    let with_pairs = |row: &StartRow| {
        let PairOutcomes { pairs_won, pairs_drawn, pairs_white, pairs_black, .. } = row.pairs;
        let mut cells = table_row(row);
        cells.insert(
            before_bar,
            format!("{pairs_won}/{pairs_drawn}/{pairs_white}/{pairs_black}").into(),
        );
        cells
    };
    write_rows(out, Format::Table, &columns, rows.iter().map(with_pairs))?;
    writeln!(out, "{PAIRS_KEY}")
}

fn table_row(row: &StartRow) -> Vec<Cell> {
    let value = row.value.map(|value| pawns_or_estimate(value, row.estimated));
    table_cells(&Bar::from(row), value.into())
}

fn data_row(row: &StartRow) -> Vec<Cell> {
    let mut cells = start_cells(&row.summary);
    cells.push(row.value.into());
    cells.push(row.estimated.into());
    let PairOutcomes { pairs, pairs_won, pairs_drawn, pairs_white, pairs_black } = row.pairs;
    cells.extend([pairs, pairs_won, pairs_drawn, pairs_white, pairs_black].map(Cell::from));
    cells
}
