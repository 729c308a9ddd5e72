//! Counts the games, finds the values of their starts, and writes the rows and the model.

use std::path::Path;

use anyhow::{bail, ensure};
use itertools::Itertools;

use super::args::{GroupBy, ResultsArgs};
use super::by_player::write_by_player;
use super::by_start::write_by_start;
use super::by_value::write_by_value;
use crate::cli::commands::backup::write_with_backup;
use crate::cli::commands::search_session::{announce_source, close_engines};
use crate::cli::exit::usage_error;
use crate::cli::flags::{load_match, optional_output};
use crate::cli::interrupt::interruptible;
use crate::cli::render::game_counts::{print_counts, warn_of_conflicts};
use crate::cli::render::pool_split::announce_rules_of_forecasts;
use crate::cli::render::provenance::announce_estimate_count;
use crate::cli::render::{Destination, write_to};
use crate::evaluate::Origin;
use crate::formats::{Format, Output, holds_played_games};
use crate::results::{GameFilter, GameResults, LeftOut, ValuedResults};
use crate::text::{counted, grouped};

pub(crate) const FORMATS: &[Format] = &[
    Format::Table,
    Format::Csv,
    Format::Json,
    Format::Jsonl,
    Format::Svg,
    Format::Epd,
    Format::Fen,
    Format::Pgn,
];

pub(crate) fn run(args: &ResultsArgs) -> anyhow::Result<()> {
    let destination = args.destination.prepare(FORMATS)?;
    let model_file = optional_output(args.fit.as_deref())?;
    let is_by_player = args.by == GroupBy::Player;
    let writes_book = matches!(destination.format, Format::Epd | Format::Fen | Format::Pgn);
    check_flags(args, writes_book)?;

    let mut games = count_games(args, writes_book)?;
    // An awarded game counts for its players, although it says nothing of its start.
    let has_awarded_points = is_by_player && games.left_out().contains_key(&LeftOut::Awarded);
    if games.starts().is_empty() && !has_awarded_points {
        print_counts(&games, games.left_out());
        bail!("no game is left to count");
    }

    print_doubts(&games, args.by);
    if let Some(filter) = args.start_filter() {
        let all = counted(games.starts().len(), "start");
        games.keep_starts(&filter);
        note!("Kept {} of {all}", grouped(games.starts().len()));
    }
    if args.by == GroupBy::Start && (writes_book || games.starts().is_empty()) {
        print_counts(&games, games.left_out());
        return write_without_values(&destination, &games, writes_book);
    }

    let needs_values = !is_by_player || model_file.is_some();
    if needs_values {
        return interruptible(Box::pin(run_with_values(args, &games, &destination, model_file)));
    }
    write_by_player(&destination, &games, args.sprt)?;
    print_counts(&games, games.left_out());
    destination.announce("the results");
    Ok(())
}

fn check_flags(args: &ResultsArgs, writes_book: bool) -> anyhow::Result<()> {
    let is_filtered = args.start_filter().is_some();
    let refusal = if args.sprt.is_some() && args.by != GroupBy::Player {
        "--sprt tests players, so add --by player"
    } else if is_filtered && args.by != GroupBy::Start {
        "--min-games, --draws and --draws-outside choose starts, so add --by start"
    } else if writes_book && args.by != GroupBy::Start {
        "EPD, FEN and PGN hold the starts of the games as a book, so add --by start"
    } else if args.fit.is_some() && (is_filtered || writes_book) {
        "--fit needs all the games and their values; choose starts in a command of its own"
    } else {
        return Ok(());
    };
    Err(usage_error(refusal))
}

/// Writes the starts as a book, or else a table without rows. Neither needs an engine.
fn write_without_values(
    destination: &Destination,
    games: &GameResults,
    writes_book: bool,
) -> anyhow::Result<()> {
    let starts = games.starts();
    if writes_book {
        let write = &mut || destination.write_starts(&starts);
        match destination.output.path() {
            Some(path) if holds_played_games(path) => {
                write_with_backup(&destination.output, write)?
            }
            _ => write()?,
        }
    } else {
        write_by_start(destination, &[])?;
    }
    destination.announce(&counted(starts.len(), "start"));
    Ok(())
}

fn count_games(args: &ResultsArgs, writes_book: bool) -> anyhow::Result<GameResults> {
    let mut games = GameResults::new(GameFilter {
        min_elo: args.min_elo,
        max_gap: args.max_gap,
        // The players show which games are pairs.
        keep_players: args.by != GroupBy::Value && !writes_book,
        keep_openings: writes_book,
        keep_ratings: args.fit.is_some(),
    });
    for path in &args.files {
        games.read_file(path)?;
    }
    if let Some(id) = args.match_id {
        let record = load_match(&args.source.source().store, id)?;
        games.read_match(&record)?;
        if args.by != GroupBy::Player {
            announce_rules_of_forecasts(record.plan().conditions.rules);
        }
    }
    Ok(games)
}

/// Does the part of the command that needs the values of the starts, and so may start engines.
async fn run_with_values(
    args: &ResultsArgs,
    games: &GameResults,
    destination: &Destination,
    model_file: Option<Output>,
) -> anyhow::Result<()> {
    let mut source = args.source.source();
    if source.may_search() {
        source.origin = Origin::KnownOrEngine;
    }
    let mut opened = games.open_source(&source).await?;
    announce_source(&source, &mut opened);
    let valued = games.valued(&mut opened).await?;
    if opened.run.is_some() {
        for other in &valued.settings()[1..] {
            note!("note: starts that this run lacks have their value from {other}");
        }
    } else {
        note!("Values from {}", valued.settings()[0]);
    }

    announce_estimate_count(valued.estimates(), games.starts().len());

    // Only rows by value and a model have to leave out the games whose start has no value.
    if args.by == GroupBy::Value || model_file.is_some() {
        print_counts(games, &valued.left_out());
    } else {
        print_counts(games, games.left_out());
    }
    match args.by {
        GroupBy::Value => {
            let rows = valued.by_value();
            ensure!(!rows.is_empty(), "no game has a start with a value");
            write_by_value(destination, &rows, valued.model())?;
            let engine_name = &valued.settings()[0].engine.name;
            if let Some(warning) = valued.model().scale_warning(engine_name) {
                note!("warning: {warning}");
            }
        }
        GroupBy::Start => write_by_start(destination, &valued.by_start())?,
        GroupBy::Player => write_by_player(destination, games, args.sprt)?,
    }
    destination.announce("the results");
    if let Some(file) = model_file {
        write_fitted_model(args, &valued, &file)?;
    }
    close_engines(&mut opened.evaluator).await
}

fn write_fitted_model(
    args: &ResultsArgs,
    valued: &ValuedResults<'_>,
    file: &Output,
) -> anyhow::Result<()> {
    let players = args.players.clone().unwrap_or_else(|| default_players(file));
    let credit = args.credit.clone().unwrap_or_else(|| default_credit(args));
    let model = valued.fit(&players)?.with_source(&credit);
    write_to(file, &mut |out| write!(out, "{model}"))?;
    let place = match file.path() {
        Some(path) => format!(" to {}", path.display()),
        None => String::new(),
    };
    note!(
        "Wrote a model of {}{place}. It has forecasts for values up to ±{:.2}.",
        counted(model.games(), "game"),
        model.reach() / 100.0
    );
    Ok(())
}

/// Names a model's players after the model's file.
fn default_players(file: &Output) -> String {
    let stem = file.path().and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    // The stem of a packed file still has the extension of its format.
    format!("the players of {}", stem.strip_suffix(".toml").unwrap_or(&stem))
}

/// Names the match or the files that a model's games come from.
fn default_credit(args: &ResultsArgs) -> String {
    if let Some(id) = args.match_id {
        return format!("match {id}");
    }
    args.files.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).join(", ")
}

/// Says which games may not have been counted as the user expects.
fn print_doubts(games: &GameResults, by: GroupBy) {
    warn_of_conflicts(games);
    if by != GroupBy::Player && games.games_without_book_marks() > 0 {
        note!(
            "note: the classical start has {} whose book moves, if any, are not marked in a known \
             way, such as {{book}} or {{End of opening}}",
            counted(games.games_without_book_marks(), "game")
        );
    }
}
