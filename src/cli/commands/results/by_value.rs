//! The output of `results --by value`.

use super::bars::{BAR_COLUMN, bar_cell, write_plot};
use crate::cli::render::{Destination, SHARE_DECIMALS, write_table};
use crate::forecast::Model;
use crate::formats::{Cell, Format};
use crate::results::{Bar, ValueRow};
use crate::text::grouped;

const COLUMNS: &[&str] = &[
    "from",
    "to",
    "games",
    "favoured_wins",
    "draws",
    "upsets",
    "favoured_wins_low",
    "favoured_wins_high",
    "draws_low",
    "draws_high",
    "upsets_low",
    "upsets_high",
    "forecast_wins",
    "forecast_draws",
    "forecast_upsets",
];

const TABLE_COLUMNS: &[&str] =
    &["value", "games", "favoured wins", "draws", "upsets", "forecast", BAR_COLUMN];

pub(super) fn write_by_value(
    destination: &Destination,
    rows: &[ValueRow],
    model: &Model,
) -> anyhow::Result<()> {
    let players = model.players();
    match destination.format {
        Format::Svg => {
            let title =
                format!("Results by the size of the start's value, and the forecast for {players}");
            write_plot(destination, &title, rows.iter().map(Bar::from).collect())
        }
        Format::Table => {
            destination.write(&mut |out| {
                write_table(out, TABLE_COLUMNS, &[BAR_COLUMN], rows.iter().map(table_row))
            })?;
            note!(
                "Key: value: the lead of the favoured side, in pawns. Intervals are 95%. forecast: \
                 the share of draws between {players} of equal strength; --model chooses others."
            );
            Ok(())
        }
        _ => destination.write_rows(COLUMNS, rows.iter().map(data_row)),
    }
}

fn table_row(row: &ValueRow) -> Vec<Cell> {
    let forecast_draws = row.forecast.map(|forecast| format!("{:.0}%", 100.0 * forecast.draws));
    let bar = Bar::from(row);
    let [favoured_wins, draws, upsets] = row.shares();
    vec![
        bar.label.clone().into(),
        grouped(row.games).into(),
        favoured_wins.to_string().into(),
        draws.to_string().into(),
        format!("{:.1}%", 100.0 * upsets.share).into(),
        forecast_draws.into(),
        bar_cell(&bar),
    ]
}

fn data_row(row: &ValueRow) -> Vec<Cell> {
    let mut cells = vec![
        row.from.into(),
        row.to.into(),
        row.games.into(),
        row.favoured_wins.into(),
        row.draws.into(),
        row.upsets.into(),
    ];
    for share in row.shares() {
        cells.push(Cell::rounded(share.low, SHARE_DECIMALS));
        cells.push(Cell::rounded(share.high, SHARE_DECIMALS));
    }
    if let Some(forecast) = row.forecast {
        for share in [forecast.wins, forecast.draws, forecast.upsets] {
            cells.push(Cell::rounded(share, SHARE_DECIMALS));
        }
    } else {
        cells.extend([Cell::Null, Cell::Null, Cell::Null]);
    }
    cells
}
