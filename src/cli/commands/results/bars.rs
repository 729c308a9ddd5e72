//! Shows rows of results as bars of wins, draws and losses: in a table, or as an SVG plot.

use std::cmp::Reverse;

use crate::cli::render::Destination;
use crate::formats::Cell;
use crate::results::{Bar, plot};
use crate::text::grouped;

/// The length of a bar in a table, in characters.
const BAR_LENGTH: usize = 10;
/// The bar is in the column without a name, which a table can spare.
pub(super) const BAR_COLUMN: &str = "";
/// A plot with more bars cannot be read.
const MAX_PLOTTED_BARS: usize = 60;

/// Returns the cells with which a row of a table begins: the label, the games and the three counts.
pub(super) fn count_cells(bar: &Bar) -> Vec<Cell> {
    let mut cells = vec![bar.label.clone().into(), grouped(bar.games()).into()];
    cells.extend(bar.counts.map(|count| Cell::from(grouped(count))));
    cells
}

/// Draws the shares of wins, draws and losses in three shades.
pub(super) fn bar_cell(bar: &Bar) -> Cell {
    let [wins, draws, _] = bar.shares().map(|share| share.share);
    // Rounding the boundaries, and not the three parts, gives every bar the same length.
    let end_of_wins = (wins * BAR_LENGTH as f64).round() as usize;
    let end_of_draws = ((wins + draws) * BAR_LENGTH as f64).round() as usize;
    let shades = "█".repeat(end_of_wins)
        + &"░".repeat(end_of_draws - end_of_wins)
        + &"▓".repeat(BAR_LENGTH - end_of_draws);
    shades.into()
}

pub(super) fn write_plot(
    destination: &Destination,
    title: &str,
    mut bars: Vec<Bar>,
) -> anyhow::Result<()> {
    if bars.len() > MAX_PLOTTED_BARS {
        let rows = grouped(bars.len());
        note!("note: of {rows} rows, the plot has the {MAX_PLOTTED_BARS} with the most games");
        bars.sort_by_key(|bar| Reverse(bar.games()));
        bars.truncate(MAX_PLOTTED_BARS);
    }
    destination.write(&mut |out| out.write_all(plot(title, &bars).as_bytes()))
}
