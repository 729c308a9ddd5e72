//! Shows books side by side, by the games of the same two engines.

use std::io::{self, Write};

use itertools::Itertools;

use super::args::CompareArgs;
use crate::cli::exit::usage_error;
use crate::cli::flags::{ROW_FORMATS, load_match};
use crate::cli::render::game_counts::{print_counts, warn_of_conflicts, warn_of_repeats};
use crate::cli::render::{SHARE_DECIMALS, write_rows};
use crate::compare::{BookComparison, BookGames, ComparedBook, compare_books};
use crate::formats::{Cell, Format};
use crate::text::{grouped, one_line};

const COLUMNS: &[&str] = &[
    "book",
    "games",
    "draws",
    "white_score",
    "elo",
    "elo_error",
    "nelo",
    "nelo_error",
    "sprt_games",
    "nelo_difference",
    "nelo_difference_error",
    "games_to_show",
];
const TABLE_COLUMNS: &[&str] = &["book", "games", "draws", "White", "Elo", "nElo", "SPRT games"];

pub(super) fn run(args: &CompareArgs) -> anyhow::Result<()> {
    if args.starts.has_source() || args.starts.is_custom() || args.band.are_given() {
        return Err(usage_error(
            "a band or a choice of starts applies only when runs are compared",
        ));
    }
    if args.matches.len() + args.files.len() < 2 {
        return Err(usage_error("give at least two matches or PGN files, one for each book"));
    }
    let destination = args.destination.prepare(ROW_FORMATS)?;
    let comparison = compare_books(&read_books(args)?)?;
    if destination.format == Format::Table {
        destination.write(&mut |out| write_text(out, &comparison))?;
    } else {
        destination.write_rows(COLUMNS, comparison.rows.iter().map(cells))?;
        for verdict in verdicts(&comparison) {
            note!("{verdict}");
        }
    }
    for warning in &comparison.warnings {
        note!("warning: {warning}");
    }
    destination.announce("the comparison");
    Ok(())
}

fn read_books(args: &CompareArgs) -> anyhow::Result<Vec<BookGames>> {
    let mut books = Vec::new();
    for &id in &args.matches {
        books.push(BookGames::of_match(&load_match(&args.store.location(), id)?)?);
    }
    let shared_names: Vec<String> =
        books.iter().map(|book| book.name.clone()).duplicates().collect();
    for (book, id) in books.iter_mut().zip(&args.matches) {
        if shared_names.contains(&book.name) {
            book.name = format!("{} (match {id})", book.name);
        }
    }
    for path in &args.files {
        books.push(BookGames::read_file(path)?);
    }

    for BookGames { name, games, .. } in &books {
        if !games.left_out().is_empty() || games.conflicts().is_some() || games.repeated_games() > 0
        {
            note!("{name}:");
            print_counts(games, games.left_out());
            warn_of_conflicts(games);
            warn_of_repeats(games);
        }
    }
    Ok(books)
}

fn cells(row: &ComparedBook) -> Vec<Cell> {
    vec![
        row.book.clone().into(),
        row.games.into(),
        Cell::rounded(row.draws, SHARE_DECIMALS),
        Cell::rounded(row.white_score, SHARE_DECIMALS),
        row.rating.elo.into(),
        row.rating.elo_error.into(),
        row.rating.nelo.into(),
        row.rating.nelo_error.into(),
        row.sprt_games.into(),
        row.difference.map(|difference| difference.nelo).into(),
        row.difference.map(|difference| difference.error).into(),
        row.difference.and_then(|difference| difference.games_to_show).into(),
    ]
}

fn table_cells(row: &ComparedBook) -> Vec<Cell> {
    vec![
        row.book.clone().into(),
        grouped(row.games).into(),
        format!("{:.1}%", 100.0 * row.draws).into(),
        format!("{:.1}%", 100.0 * row.white_score).into(),
        whole_elo(row.rating.elo, row.rating.elo_error).into(),
        whole_elo(row.rating.nelo, row.rating.nelo_error).into(),
        row.sprt_games.map(grouped).into(),
    ]
}

/// Returns a figure such as `+112 ± 15`. With an error below 10 it gets a decimal.
fn whole_elo(figure: Option<f64>, error: Option<f64>) -> String {
    let Some(figure) = figure else { return "unbounded".into() };
    // Adding zero turns -0 into 0.
    let figure = figure + 0.0;
    match error {
        Some(error) if error < 10.0 => format!("{figure:+.1} ± {error:.1}"),
        Some(error) => format!("{figure:+.0} ± {error:.0}"),
        None => format!("{figure:+.0}"),
    }
}

fn write_text(out: &mut dyn Write, comparison: &BookComparison) -> io::Result<()> {
    let [player, opponent] = &comparison.players;
    writeln!(out, "{} against {}\n", one_line(player), one_line(opponent))?;
    write_rows(out, Format::Table, TABLE_COLUMNS, comparison.rows.iter().map(table_cells))?;
    writeln!(
        out,
        "\nWhite is White's score. nElo is normalised Elo: the further from 0, the fewer\n\
         games a sequential test (SPRT) takes. Intervals are 95%.\n"
    )?;
    for verdict in verdicts(comparison) {
        writeln!(out, "{}", one_line(&verdict))?;
    }
    Ok(())
}

/// Returns a sentence on each book after the first: whether its difference from the first is shown,
/// or how many games that would take.
fn verdicts(comparison: &BookComparison) -> Vec<String> {
    let Some((first, others)) = comparison.rows.split_first() else { return Vec::new() };
    others.iter().map(|row| verdict(row, &first.book)).collect()
}

fn verdict(row: &ComparedBook, first: &str) -> String {
    let book = &row.book;
    let Some(difference) = row.difference else {
        return format!(
            "{book} cannot be compared with {first} until both have more results that vary."
        );
    };
    let figure = format!("{} nElo", whole_elo(Some(difference.nelo), Some(difference.error)));
    if difference.is_shown() {
        let quality = if row.is_ahead { "better" } else { "worse" };
        return format!("{book} is shown to be {quality} than {first}: {figure}.");
    }
    let outlook = match difference.games_to_show {
        Some(games) => format!(
            "To show a difference of that size would take about {} games from each book.",
            grouped(two_digits(games))
        ),
        None => "No number of games would show a difference of 0.".into(),
    };
    format!("{book} is not shown to differ from {first}: {figure}. {outlook}")
}

/// Rounds a number up to two significant digits.
fn two_digits(number: u64) -> u64 {
    let step = 10u64.pow(number.max(1).ilog10().saturating_sub(1));
    number.div_ceil(step).saturating_mul(step)
}
