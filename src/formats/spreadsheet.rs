//! The further columns of CSV, which spare its users any parsing.

use itertools::chain;

use super::Cell;
use crate::record::Row;
use crate::start::Start;

pub(super) const RANK_COLUMNS: [&str; 2] = ["white_rank", "black_rank"];
const ROW_COLUMNS: [&str; 10] = [
    "forecast_white",
    "forecast_draw",
    "forecast_black",
    "best_move",
    "wdl_white",
    "wdl_draw",
    "wdl_black",
    "limit_nodes",
    "limit_depth",
    "limit_movetime",
];

/// The back ranks of a start, or of the one that its opening begins from.
pub(super) fn rank_cells(start: &Start) -> [Cell; 2] {
    let ranks = start.with_moves().0.ranks();
    [ranks.map(|ranks| ranks.0), ranks.map(|ranks| ranks.1)]
        .map(|rank| rank.map(|rank| rank.to_string()).into())
}

/// Those of an evaluation with so many first moves.
pub(super) fn row_columns(lines: usize) -> impl Iterator<Item = String> {
    let of_line = |place| ["move", "cp", "mate"].map(|name| format!("{name}_{place}"));
    chain(RANK_COLUMNS, ROW_COLUMNS).map(String::from).chain((1..=lines).flat_map(of_line))
}

pub(super) fn row_cells(row: &Row, lines: usize) -> impl Iterator<Item = Cell> {
    let forecast = row.forecast.map(|forecast| [forecast.white, forecast.draw, forecast.black]);
    let wdl = row.evaluation.wdl().map(|wdl| [wdl.win, wdl.draw, wdl.loss]);
    let of_line = |place: usize| {
        let line = row.lines.as_ref().and_then(|lines| lines.get(place));
        [
            line.map(|line| line.first_in_san(&row.start)).into(),
            line.and_then(|line| line.score.cp()).into(),
            line.and_then(|line| line.score.mate()).into(),
        ]
    };
    chain!(
        rank_cells(&row.start),
        [0, 1, 2].map(|result| forecast.map(|shares| shares[result]).into()),
        [row.best_move_in_san().into()],
        [0, 1, 2].map(|result| wdl.map(|chances| chances[result]).into()),
        [row.limit.nodes.into(), row.limit.depth.into(), row.limit.movetime.into()],
        (0..lines).flat_map(of_line)
    )
}
