//! The output of `results --by start`.

use super::bars::{BAR_COLUMN, bar_cell, count_cells, write_plot};
use crate::cli::render::match_summary::{START_COLUMNS, start_cells};
use crate::cli::render::{Destination, write_table};
use crate::formats::{Cell, Format};
use crate::results::{Bar, StartRow};
use crate::stats::PairOutcomes;
use crate::text::pawns_or_estimate;

const TABLE_COLUMNS: &[&str] =
    &["start", "games", "1-0", "draws", "0-1", "value", "pairs", BAR_COLUMN];
const PAIR_COLUMNS: &[&str] = &["pairs", "pairs_won", "pairs_drawn", "pairs_white", "pairs_black"];

pub(super) fn write_by_start(destination: &Destination, rows: &[StartRow]) -> anyhow::Result<()> {
    match destination.format {
        Format::Svg => {
            write_plot(destination, "Results by start", rows.iter().map(Bar::from).collect())
        }
        Format::Table => {
            destination.write(&mut |out| {
                write_table(out, TABLE_COLUMNS, &[BAR_COLUMN], rows.iter().map(table_row))
            })?;
            let pairs = if rows.iter().any(|row| row.pairs.pairs > 0) {
                " pairs: those that one player won/that were drawn twice/that White won twice/that \
                 Black won twice."
            } else {
                ""
            };
            note!("Key: value: White's lead in pawns.{pairs} --format csv has intervals.");
            Ok(())
        }
        Format::Json => {
            destination.write(&mut |out| writeln!(out, "{}", serde_json::to_string_pretty(rows)?))
        }
        _ => {
            let columns = [START_COLUMNS, &["value", "estimated"], PAIR_COLUMNS].concat();
            destination.write_rows(&columns, rows.iter().map(data_row))
        }
    }
}

fn table_row(row: &StartRow) -> Vec<Cell> {
    let PairOutcomes { pairs, pairs_won, pairs_drawn, pairs_white, pairs_black } = row.pairs;
    let bar = Bar::from(row);
    let mut cells = count_cells(&bar);
    cells.push(row.value.map(|value| pawns_or_estimate(value, row.estimated)).into());
    cells.push(
        (pairs > 0)
            .then(|| format!("{pairs_won}/{pairs_drawn}/{pairs_white}/{pairs_black}"))
            .into(),
    );
    cells.push(bar_cell(&bar));
    cells
}

fn data_row(row: &StartRow) -> Vec<Cell> {
    let PairOutcomes { pairs, pairs_won, pairs_drawn, pairs_white, pairs_black } = row.pairs;
    let mut cells = start_cells(&row.summary);
    cells.push(row.value.into());
    cells.push(row.estimated.into());
    cells.extend([pairs, pairs_won, pairs_drawn, pairs_white, pairs_black].map(Cell::from));
    cells
}
