//! `runs`: lists what a store holds.

use std::io::{self, Write};
use std::time::SystemTime;

use itertools::Itertools;

use crate::cli::flags::{DestinationFlags, ROW_FORMATS, StoreFlag};
use crate::cli::path_check::CommandFiles;
use crate::cli::render::standings::points_line;
use crate::cli::render::write_table;
use crate::formats::{Cell, Format};
use crate::play::{MatchListing, MatchRecord, Player};
use crate::store::{Run, Store};

/// List the evaluation runs and matches that a store holds
///
/// `eval`, `select` and `report` take a run's id as --run, and then need no engine.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 runs\n  \
        fractal960 select --run 1 --band 0.30..0.50")]
pub(crate) struct RunsArgs {
    #[command(flatten)]
    store: StoreFlag,
    /// List the runs of the bundled atlas
    #[arg(long)]
    atlas: bool,
    #[command(flatten)]
    destination: DestinationFlags,
}

const COLUMNS: &[&str] = &[
    "kind", "id", "engine", "build", "options", "limit", "starts", "games", "nodes", "date",
    "result", "settings",
];
const LONG_COLUMNS: [&str; 3] = ["options", "result", "settings"];

impl RunsArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        self.destination.list_files(files);
        self.store.list_files(files);
    }
}

pub(super) fn run(args: &RunsArgs) -> anyhow::Result<()> {
    let destination = args.destination.prepare(ROW_FORMATS)?;
    let store =
        if args.atlas { crate::atlas::store()? } else { args.store.location().open_to_read()? };
    store.check_for_damage()?;
    let mut rows = Vec::new();
    for run in store.runs()? {
        rows.push(run_cells(&store, &run)?);
    }
    for listing in MatchRecord::list(&store)? {
        rows.push(match_cells(&store, &listing)?);
    }
    if destination.format != Format::Table {
        return destination.write_rows(COLUMNS, rows);
    }
    if rows.is_empty() {
        note!("The store holds nothing yet. `eval`, `select` and `match` add to it.");
    }
    destination.write(&mut |out| write_text(out, &rows))
}

/// Writes a table without the long columns, and then a line with those for each row that has any.
fn write_text(out: &mut dyn Write, rows: &[Vec<Cell>]) -> io::Result<()> {
    let mut short_rows = Vec::new();
    let mut details = Vec::new();
    for row in rows {
        let mut cells = row.clone();
        let mut long_texts = Vec::new();
        for (column, cell) in COLUMNS.iter().zip(&mut cells) {
            if LONG_COLUMNS.contains(column) {
                long_texts.push(std::mem::replace(cell, Cell::Null).to_string());
            }
        }
        long_texts.retain(|text| !text.is_empty());
        if !long_texts.is_empty() {
            details.push(format!("{}: {}", row[..2].iter().join(" "), long_texts.join("; ")));
        }
        short_rows.push(cells);
    }
    write_table(out, COLUMNS, &["nodes", "build", "date"], short_rows)?;
    if !details.is_empty() {
        writeln!(out, "\n{}", details.join("\n"))?;
    }
    Ok(())
}

fn run_cells(store: &Store, run: &Run) -> anyhow::Result<Vec<Cell>> {
    let kind = if run.requested { "run" } else { "supporting run" };
    let engine = &run.settings.engine;
    let size = store.run_size(run)?;
    Ok(vec![
        kind.into(),
        run.id.into(),
        engine.name.clone().into(),
        engine.build().to_owned().into(),
        engine.changes().into(),
        run.settings.limit.to_string().into(),
        size.starts.into(),
        Cell::Null, // games
        size.nodes.into(),
        Cell::Null, // date
        Cell::Null, // result
        Cell::Null, // settings
    ])
}

fn match_cells(store: &Store, listing: &MatchListing) -> anyhow::Result<Vec<Cell>> {
    let plan = &listing.plan;
    let players = &plan.conditions.players;
    let options =
        format!("{}, {} games from {}", plan.conditions.rules, plan.games(), plan.starts_name);
    let date = listing.begun(store)?.map(format_to_the_minute);
    let results = listing.results(store)?;
    Ok(vec![
        "match".into(),
        listing.id.into(),
        cell_for_players(players, |player| player.name.clone()),
        cell_for_players(players, |player| player.engine.build().to_owned()),
        options.into(),
        cell_for_players(players, describe_limits),
        Cell::Null, // starts
        results.games.into(),
        Cell::Null, // nodes
        date.into(),
        points_line(&results.standings).into(),
        plan.conditions.describe().into(),
    ])
}

/// Joins a property of each player into one cell. Equal values in a row are given only once.
fn cell_for_players(players: &[Player], property: fn(&Player) -> String) -> Cell {
    players.iter().map(property).dedup().join(" / ").into()
}

/// Returns a player's time control and search limit, as far as the player has them.
fn describe_limits(player: &Player) -> String {
    let time = player.time.iter().map(ToString::to_string);
    let limit = player.limit.iter().map(ToString::to_string);
    time.chain(limit).join(", ")
}

fn format_to_the_minute(time: SystemTime) -> String {
    chrono::DateTime::<chrono::Utc>::from(time).format("%F %R UTC").to_string()
}
