//! The output of `results --by player`.

use std::io::{self, Write};

use itertools::Itertools;

use super::bars::{BAR_COLUMN, bar_cell, count_cells, write_plot};
use crate::cli::render::game_counts::warn_of_repeats;
use crate::cli::render::ratings::{KEY_TO_PAIRINGS, write_crosstable, write_pairing, write_sprt};
use crate::cli::render::{Destination, SHARE_DECIMALS, write_table};
use crate::formats::{Cell, Format};
use crate::results::{Bar, GameResults, PlayerRow};
use crate::stats::{PairingSummary, ResultUnit, Sprt, rating_list};
use crate::text::{counted, one_line};

const COLUMNS: &[&str] = &[
    "player",
    "points",
    "games",
    "wins",
    "draws",
    "losses",
    "score",
    "score_low",
    "score_high",
    "forfeits",
    "pentanomial",
    "elo",
    "elo_error",
    "nelo",
    "nelo_error",
    "los",
    "llr",
    "accepted",
    "rating",
    "rating_error",
    "place",
    "rated_by",
    "rating_above",
    "rating_below",
];

const TABLE_COLUMNS: &[&str] = &["player", "games", "wins", "draws", "losses", "score", BAR_COLUMN];

pub(super) fn write_by_player(
    destination: &Destination,
    games: &GameResults,
    sprt: Option<Sprt>,
) -> anyhow::Result<()> {
    let rows = games.by_player();
    let pairings = games.pairings();
    if pairings.is_none() {
        note!("note: there are too many players for Elo or a rating list");
    }
    let pairings = pairings.unwrap_or_default();
    match destination.format {
        Format::Svg => {
            write_plot(destination, "Results by player", rows.iter().map(Bar::from).collect())?;
        }
        Format::Table => destination.write(&mut |out| write_text(out, &rows, &pairings, sprt))?,
        Format::Csv => {
            destination.write_rows(COLUMNS, rows.iter().map(|row| csv_row(row, sprt)))?
        }
        _ => {
            let columns = [COLUMNS, &["pairings"]].concat();
            destination
                .write_rows(&columns, rows.iter().map(|row| json_row(row, sprt, &pairings)))?;
        }
    }
    note_unpaired_games(&pairings);
    warn_of_repeats(games);
    Ok(())
}

/// Says what was done with the games that have no partner.
fn note_unpaired_games(pairings: &[PairingSummary]) {
    let mut by_games = 0;
    let mut left_out = 0;
    for pairing in pairings {
        let unpaired: u64 = pairing.unpaired.iter().sum();
        match pairing.rated_by {
            ResultUnit::Pair => left_out += unpaired,
            ResultUnit::Game => by_games += unpaired,
        }
    }
    let without_partner = |games: u64| {
        format!(
            "{} had no partner from the same opening with colours reversed",
            counted(games, "game")
        )
    };
    if by_games > 0 {
        note!("note: {}, so Elo comes from wins, draws and losses", without_partner(by_games));
    }
    if left_out > 0 {
        note!(
            "note: {}. Elo from pairs leaves such games out, and only the rating list counts them",
            without_partner(left_out)
        );
    }
}

fn csv_row(row: &PlayerRow, sprt: Option<Sprt>) -> Vec<Cell> {
    let PlayerRow { standing, score, pentanomial, against_all, .. } = row;
    let test = sprt.map(|sprt| row.test(sprt));
    let accepted = test.and_then(|test| test.accepted);
    vec![
        standing.player.clone().into(),
        standing.points.into(),
        standing.games.into(),
        standing.wins.into(),
        standing.draws.into(),
        standing.losses.into(),
        Cell::rounded(score.share, SHARE_DECIMALS),
        Cell::rounded(score.low, SHARE_DECIMALS),
        Cell::rounded(score.high, SHARE_DECIMALS),
        row.forfeits.into(),
        Cell::List(pentanomial.0.map(Cell::from).into()),
        against_all.elo.into(),
        against_all.elo_error.into(),
        against_all.nelo.into(),
        against_all.nelo_error.into(),
        against_all.los.into(),
        test.map(|test| test.llr).into(),
        accepted.map(|hypothesis| hypothesis.to_string()).into(),
        row.rating.into(),
        row.rating_error.into(),
        standing.place.into(),
        row.rated_by.to_string().into(),
        row.rating_above.into(),
        row.rating_below.into(),
    ]
}

/// Returns the cells of the CSV row, followed by the player's results against each opponent.
fn json_row(row: &PlayerRow, sprt: Option<Sprt>, pairings: &[PairingSummary]) -> Vec<Cell> {
    let own_pairings =
        pairings.iter().filter_map(|pairing| pairing.seen_by(&row.standing.player)).collect_vec();
    let mut cells = csv_row(row, sprt);
    cells.push(Cell::Json(serde_json::json!(own_pairings)));
    cells
}

fn table_row(row: &PlayerRow) -> Vec<Cell> {
    let bar = Bar::from(row);
    let mut cells = count_cells(&bar);
    cells.extend([row.score.to_string().into(), bar_cell(&bar)]);
    cells
}

fn write_text(
    out: &mut dyn Write,
    rows: &[PlayerRow],
    pairings: &[PairingSummary],
    sprt: Option<Sprt>,
) -> io::Result<()> {
    if let Some(sprt) = sprt {
        // A file does not say which player is being tested, so every player gets a verdict.
        for row in rows {
            write_sprt(out, &row.standing.player, row.test(sprt))?;
        }
    }
    if !pairings.is_empty() {
        match pairings {
            [only] => write_pairing(out, only)?,
            all => write_crosstable(out, &rating_list(all), all)?,
        }
        write_forfeits(out, rows)?;
        writeln!(out)?;
    }
    write_table(out, TABLE_COLUMNS, &[BAR_COLUMN], rows.iter().map(table_row))?;
    writeln!(out, "Intervals are 95%.")?;
    if pairings.len() == 1 {
        writeln!(out, "{KEY_TO_PAIRINGS}")?;
    }
    Ok(())
}

fn write_forfeits(out: &mut dyn Write, rows: &[PlayerRow]) -> io::Result<()> {
    let forfeits = rows
        .iter()
        .filter(|row| row.forfeits > 0)
        .map(|row| format!("{} {}", one_line(&row.standing.player), row.forfeits))
        .join(", ");
    if !forfeits.is_empty() {
        writeln!(out, "Lost by forfeit: {forfeits}")?;
    }
    Ok(())
}
