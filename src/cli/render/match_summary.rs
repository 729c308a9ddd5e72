//! The results of a match, for people and for spreadsheets.

use std::cmp::Reverse;
use std::io::{self, Write};

use itertools::Itertools;

use super::ratings::{KEY_TO_PAIRINGS, describe_elo, write_crosstable, write_pairing, write_sprt};
use super::standings::{points_line, write_standings};
use super::{SHARE_DECIMALS, write_rows, write_table};
use crate::formats::{Cell, Format};
use crate::play::{EngineSummary, Summary};
use crate::stats::{ColourSummary, Evidence, StartSummary};
use crate::text::{counted, grouped, one_line};

/// A longer table by start would push the verdict off the screen, so it needs `--by-start`.
const MAX_STARTS_SHOWN: usize = 12;

/// The columns of [`start_cells`].
pub(crate) const START_COLUMNS: &[&str] = &[
    "id",
    "fen",
    "games",
    "distinct_games",
    "white_wins",
    "draws",
    "black_wins",
    "white_score",
    "white_score_low",
    "white_score_high",
    "decisive",
    "decisive_low",
    "decisive_high",
];
const START_TABLE_COLUMNS: &[&str] = &[
    "start",
    "games",
    "distinct",
    "white wins",
    "draws",
    "black wins",
    "white scores",
    "decisive",
];
const SPEED_COLUMNS: &[&str] =
    &["player", "depth", "seldepth", "nodes a move", "ms a move", "nodes a second"];

/// Writes the summary of a match. With `by_start`, the text has a table by start of any length.
pub(crate) fn write(
    out: &mut dyn Write,
    summary: &Summary,
    format: Format,
    by_start: bool,
) -> io::Result<()> {
    match format {
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(summary)?),
        Format::Csv | Format::Jsonl => {
            write_rows(out, format, START_COLUMNS, summary.by_start.iter().map(start_cells))
        }
        _ => write_text(out, summary, by_start),
    }
}

/// Returns the results from one start as a row of CSV or JSON.
pub(crate) fn start_cells(start: &StartSummary) -> Vec<Cell> {
    let mut cells = vec![start.id.clone().into(), start.fen.clone().into()];
    cells.extend(count_cells(&start.results));
    for share in [start.results.white_score, start.results.decisive] {
        for figure in [share.share, share.low, share.high] {
            cells.push(Cell::rounded(figure, SHARE_DECIMALS));
        }
    }
    cells
}

fn start_table_cells(start: &StartSummary) -> Vec<Cell> {
    let mut cells = vec![start.id.clone().into()];
    cells.extend(count_cells(&start.results));
    cells.push(start.results.white_score.to_string().into());
    cells.push(start.results.decisive.to_string().into());
    cells
}

fn count_cells(results: &ColourSummary) -> [Cell; 5] {
    [results.games, results.distinct_games, results.white_wins, results.draws, results.black_wins]
        .map(Cell::from)
}

fn write_text(out: &mut dyn Write, summary: &Summary, by_start: bool) -> io::Result<()> {
    write_verdict(out, summary)?;
    write_faults(out, summary)?;
    write_heading(out, summary)?;
    if !summary.standings.is_empty() {
        write_standings(out, &summary.standings)?;
        writeln!(out)?;
    }
    write_speeds(out, &summary.engines)?;
    // The verdict has already shown a single pairing, and in self-play the results by colour.
    if summary.pairings.len() > 1 {
        for pairing in &summary.pairings {
            write_pairing(out, pairing)?;
        }
    }
    if !summary.pairings.is_empty() {
        write_colours(out, &summary.by_colour)?;
    }
    write_endings(out, summary)?;
    writeln!(out, "Intervals are 95%, and count each distinct game once.")?;
    if !summary.pairings.is_empty() {
        writeln!(out, "{KEY_TO_PAIRINGS}")?;
    }

    let starts = &summary.by_start;
    if by_start || starts.len() <= MAX_STARTS_SHOWN {
        writeln!(out)?;
        write_table(
            out,
            START_TABLE_COLUMNS,
            &["decisive", "distinct"],
            starts.iter().map(start_table_cells),
        )
    } else {
        writeln!(out, "--by-start adds a table of the {}.", counted(starts.len(), "start"))
    }
}

/// Writes the main result, which depends on how many players there are.
fn write_verdict(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    if let Some(state) = summary.sprt {
        write_sprt(out, &summary.players[0], state)?;
    }
    if summary.out_of_games {
        writeln!(
            out,
            "  The match ended there, since further games would only be copies; give it more \
             starts or --vary."
        )?;
    }
    match &summary.pairings[..] {
        [] => write_colours(out, &summary.by_colour),
        [only] => write_pairing(out, only),
        all => write_crosstable(out, &summary.ratings, all),
    }
}

/// Writes who played how many games, and under which rules.
fn write_heading(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let players = match &summary.players[..] {
        [only] => format!("{only} against itself"),
        all => all.join(", "),
    };
    let games = if summary.games < summary.scheduled_games {
        format!("{} of {}", grouped(summary.games), counted(summary.scheduled_games, "game"))
    } else {
        counted(summary.games, "game")
    };
    let distinct = grouped(summary.distinct_games);
    writeln!(out, "\n{players}: {games}, {distinct} distinct; rules: {}\n", summary.rules)
}

fn write_colours(out: &mut dyn Write, colours: &ColourSummary) -> io::Result<()> {
    writeln!(out, "By colour: {}; White scores {}", describe_colours(colours), colours.white_score)
}

fn describe_colours(results: &ColourSummary) -> String {
    format!("White {}, drawn {}, Black {}", results.white_wins, results.draws, results.black_wins)
}

fn write_endings(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    writeln!(out, "Decisive on the board: {}", summary.by_colour.decisive)?;
    let commonest_first = summary.endings.iter().sorted_by_key(|&(_, count)| Reverse(count));
    let endings = commonest_first.map(|(ending, count)| format!("{ending} {count}")).join(", ");
    writeln!(out, "Endings: {endings}")?;
    writeln!(out, "Forfeits: {}", summary.forfeits)
}

/// Returns which engines had which faults, or `None` if there were no faults.
fn describe_faults(summary: &Summary) -> Option<String> {
    let faulty = summary.engines.iter().filter(|engine| !engine.faults.is_empty());
    let text = faulty.map(|engine| format!("{} had {}", engine.player, engine.faults)).join("; ");
    if text.is_empty() { None } else { Some(text) }
}

fn write_faults(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    writeln!(out, "Faults: {}", describe_faults(summary).as_deref().unwrap_or("none"))?;
    if summary.forfeits > 0 {
        writeln!(
            out,
            "  {} of {} ended by a fault, and so say nothing of playing strength. They are \
             counted above.",
            grouped(summary.forfeits),
            counted(summary.games, "game")
        )?;
    }
    if let Some(folder) = &summary.fault_reports {
        writeln!(out, "  Reports, with commands to repeat them: {}", one_line(folder))?;
    }
    Ok(())
}

/// Writes how deep and how fast each engine searched. Speeds are compared with the first engine's.
fn write_speeds(out: &mut dyn Write, engines: &[EngineSummary]) -> io::Result<()> {
    let mut rows = Vec::new();
    for (index, engine) in engines.iter().enumerate() {
        let mut speed = whole_number(engine.nps);
        if index > 0
            && let Some(nps) = engine.nps
            && let Some(first_nps) = engines[0].nps
            && first_nps > 0.0
        {
            speed = format!("{speed} ({:+.1}%)", 100.0 * (nps / first_nps - 1.0)).into();
        }
        rows.push(vec![
            engine.player.clone().into(),
            one_decimal(engine.depth),
            one_decimal(engine.seldepth),
            whole_number(engine.nodes_per_move),
            one_decimal(engine.ms_per_move),
            speed,
        ]);
    }
    write_table(out, SPEED_COLUMNS, &["seldepth", "ms a move"], rows)?;
    writeln!(out)
}

fn one_decimal(figure: Option<f64>) -> Cell {
    figure.map(|figure| format!("{figure:.1}")).into()
}

fn whole_number(figure: Option<f64>) -> Cell {
    figure.map(|figure| grouped(figure.round() as u64)).into()
}

/// Returns where a running match stands, in short phrases for the progress bar.
pub(crate) fn progress_phrases(summary: &Summary) -> Vec<String> {
    let mut phrases = match &summary.pairings[..] {
        [] => vec![describe_colours(&summary.by_colour)],
        [only] => vec![
            format!("{}: {}", only.player, describe_elo(only)),
            match only.evidence() {
                Evidence::Pairs(pairs) => format!("pentanomial {:?}", pairs.0),
                Evidence::Games([losses, draws, wins]) => format!("+{wins} ={draws} -{losses}"),
            },
        ],
        _ => vec![points_line(&summary.standings)],
    };
    if let Some(state) = summary.sprt {
        phrases.push(state.to_string());
    }
    phrases.push(describe_faults(summary).unwrap_or_else(|| "no faults".into()));
    phrases
}
