//! The results of a match, for people and for spreadsheets.

use std::io::{self, Write};

use itertools::Itertools;

use crate::formats::{Cell, Format, Records};
use crate::play::Summary;
use crate::stats::{ColourSummary, Rating, SprtState, Standing, StartSummary};
use crate::text::{counted, grouped};

/// A longer list belongs in a file.
const STARTS_SHOWN: usize = 80;
pub(super) const START_COLUMNS: &[&str] = &[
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

pub(super) fn write(out: &mut dyn Write, summary: &Summary, format: Format) -> io::Result<()> {
    match format {
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(summary)?),
        Format::Csv | Format::Jsonl => {
            let mut records = Records::new(out, format, START_COLUMNS)?;
            summary.by_start.iter().try_for_each(|start| records.write(&start_cells(start)))?;
            records.finish().map(drop)
        }
        _ => write_text(out, summary),
    }
}

pub(super) fn start_cells(start: &StartSummary) -> Vec<Cell> {
    let shares = [start.results.white_score, start.results.decisive]
        .into_iter()
        .flat_map(|share| [share.share, share.low, share.high]);
    let names = [start.id.clone().into(), start.fen.clone().into()];
    itertools::chain!(names, counts(&start.results), shares.map(|share| Cell::rounded(share, 4)))
        .collect()
}

fn counts(results: &ColourSummary) -> [Cell; 5] {
    [results.games, results.distinct_games, results.white_wins, results.draws, results.black_wins]
        .map(Cell::from)
}

fn write_text(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    write_starts(out, summary)?;
    let players = if let [only] = &summary.players[..] {
        format!("{only} against itself")
    } else {
        summary.players.join(", ")
    };
    writeln!(
        out,
        "{players}: {}, {} distinct; rules: {}\n",
        counted(summary.games, "game"),
        grouped(summary.distinct_games),
        summary.rules
    )?;
    if !summary.standings.is_empty() {
        write_standings(out, &summary.standings)?;
        writeln!(out)?;
    }
    for pairing in &summary.pairings {
        writeln!(
            out,
            "{} against {}, from {}:",
            pairing.player,
            pairing.opponent,
            counted(pairing.pentanomial.pairs(), "distinct pair")
        )?;
        writeln!(out, "  {}, pentanomial {:?}", rating(pairing.rating), pairing.pentanomial.0)?;
    }
    if let Some(state) = summary.sprt {
        let verdict = state
            .accepted
            .map_or("undecided".into(), |hypothesis| format!("{hypothesis} accepted"));
        writeln!(
            out,
            "SPRT [{}, {}]: {}, {verdict}",
            state.hypotheses.elo0,
            state.hypotheses.elo1,
            llr(state)
        )?;
    }
    let colours = &summary.by_colour;
    writeln!(out, "By colour: {}; White scores {}", by_colour(colours), colours.white_score)?;
    writeln!(out, "Decisive on the board: {}", colours.decisive)?;
    let endings = summary.endings.iter().sorted_by_key(|&(_, count)| std::cmp::Reverse(count));
    writeln!(
        out,
        "Endings: {}",
        endings.map(|(ending, count)| format!("{ending} {count}")).join(", ")
    )?;
    writeln!(out, "Forfeits: {}", summary.forfeits)?;
    writeln!(out, "Intervals are 95%, and count each distinct game once.")
}

fn write_starts(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let columns = &[
        "start",
        "games",
        "distinct",
        "white wins",
        "draws",
        "black wins",
        "white scores",
        "decisive",
    ];
    let mut records = Records::new(&mut *out, Format::Table, columns)?;
    for start in summary.by_start.iter().take(STARTS_SHOWN) {
        let shares = [start.results.white_score, start.results.decisive]
            .map(|share| share.to_string().into());
        records.write(
            &[start.id.clone().into()]
                .into_iter()
                .chain(counts(&start.results))
                .chain(shares)
                .collect_vec(),
        )?;
    }
    records.finish()?;
    if summary.by_start.len() > STARTS_SHOWN {
        writeln!(
            out,
            "... and {} more; --format csv lists all",
            grouped(summary.by_start.len() - STARTS_SHOWN)
        )?;
    }
    writeln!(out)
}

pub(super) fn write_standings(out: &mut dyn Write, standings: &[Standing]) -> io::Result<()> {
    let mut records = Records::new(
        out,
        Format::Table,
        &["player", "points", "games", "wins", "draws", "losses"],
    )?;
    for Standing { player, points, games, wins, draws, losses } in standings.iter().cloned() {
        records.write(&[
            player.into(),
            points.into(),
            games.into(),
            wins.into(),
            draws.into(),
            losses.into(),
        ])?;
    }
    records.finish().map(drop)
}

fn with_error(figure: Option<f64>, error: Option<f64>) -> String {
    match (figure, error) {
        (Some(figure), Some(error)) => format!("{figure:+.2} ± {error:.2}"),
        (Some(figure), None) => format!("{figure:+.2} (no interval yet)"),
        (None, _) => "unbounded".into(),
    }
}

fn rating(rating: Rating) -> String {
    let los = rating.los.map_or("unknown".into(), |los| format!("{:.2}%", 100.0 * los));
    format!(
        "Elo {}, normalised Elo {}, LOS {los}",
        with_error(rating.elo, rating.elo_error),
        with_error(rating.nelo, rating.nelo_error)
    )
}

fn llr(state: SprtState) -> String {
    format!("LLR {:.2} ({:.2}, {:.2})", state.llr, state.lower, state.upper)
}

fn by_colour(results: &ColourSummary) -> String {
    format!("White {}, drawn {}, Black {}", results.white_wins, results.draws, results.black_wins)
}

/// The standings in one line, for the progress bar.
pub(super) fn live(summary: &Summary) -> String {
    let points = summary
        .standings
        .iter()
        .map(|standing| format!("{} {}", standing.player, standing.points))
        .join(", ");
    match (&summary.pairings[..], summary.sprt) {
        ([], _) => by_colour(&summary.by_colour),
        (_, Some(state)) => format!("{points}, {}", llr(state)),
        ([only], _) => {
            format!("{points}, Elo {}", with_error(only.rating.elo, only.rating.elo_error))
        }
        _ => points,
    }
}
