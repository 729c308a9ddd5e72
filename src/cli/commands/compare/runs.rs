//! Shows how far two runs agree. The output calls them A and B.

use std::io::{self, Write};

use itertools::Itertools;

use super::args::CompareArgs;
use crate::band::Band;
use crate::cli::flags::ROW_FORMATS;
use crate::cli::render::provenance::note_newer_stockfish;
use crate::cli::render::write_rows;
use crate::compare::{Comparison, Pair, compare};
use crate::formats::{Cell, Format};
use crate::start::Castling;
use crate::text::{counted, grouped, pawns, pawns_or_estimate};

/// Each table in the text has at most this many starts.
const MAX_TABLE_ROWS: usize = 10;
const COLUMNS: &[&str] =
    &["id", "fen", "value_a", "value_b", "difference", "in_band_a", "in_band_b", "estimated_a"];
const TABLE_COLUMNS: &[&str] = &["start", "A", "B", "B less A", "in the band"];

// Whether a start is in the band in run A, and in run B.
const IN_BOTH: [bool; 2] = [true, true];
const ONLY_IN_A: [bool; 2] = [true, false];
const ONLY_IN_B: [bool; 2] = [false, true];

pub(super) async fn run(args: &CompareArgs) -> anyhow::Result<()> {
    let destination = args.destination.prepare(ROW_FORMATS)?;
    let [a, b] = args.sources()?;
    let starts = args.starts.load_or_take_from_run(&b)?;
    let band = args.band.band_or(Band::FRACTAL);
    let comparison = compare([&a, &b], Some(&starts), band).await?;

    match destination.format {
        Format::Table => destination.write(&mut |out| write_text(out, &comparison, band))?,
        Format::Json => {
            destination.write(&mut |out| writeln!(out, "{:#}", to_json(&comparison, band)))?;
        }
        _ => {
            destination.write_rows(COLUMNS, comparison.by_difference().map(cells))?;
            // Rows have no place for the summary, so it becomes a note.
            let _ = write_summary(&mut io::stderr(), &comparison, band);
        }
    }
    if comparison.left_out > 0 {
        let starts = counted(comparison.left_out, "start");
        note!("note: left out {starts} without a value in both runs");
    }
    if !comparison.has_one_scale() {
        note!(
            "warning: the engines' centipawns may be on different scales, which would affect \
             every figure except the correlation"
        );
    }
    if args.atlas {
        note_newer_stockfish(&comparison.runs[1].run.settings.engine.name);
    }
    destination.announce("the comparison");
    Ok(())
}

fn cells(pair: &Pair) -> Vec<Cell> {
    let [value_a, value_b] = pair.values;
    let [in_band_a, in_band_b] = pair.in_band;
    vec![
        pair.start.id().into(),
        pair.start.fen(Castling::Xfen).into(),
        value_a.into(),
        value_b.into(),
        pair.difference().into(),
        in_band_a.into(),
        in_band_b.into(),
        // Only A can be the atlas.
        pair.estimated[0].into(),
    ]
}

fn to_json(comparison: &Comparison, band: Band) -> serde_json::Value {
    serde_json::json!({
        "a": comparison.runs[0].to_string(),
        "b": comparison.runs[1].to_string(),
        "starts": comparison.pairs.len(),
        "left_out": comparison.left_out,
        "correlation": comparison.correlation(),
        "mean_difference": comparison.mean_difference(),
        "rms_difference": comparison.rms_difference(),
        "band": band.describe(),
        "in_both": comparison.in_band(IN_BOTH),
        "only_in_a": comparison.in_band(ONLY_IN_A),
        "only_in_b": comparison.in_band(ONLY_IN_B),
        "by_start": comparison.by_difference().map(pair_to_json).collect_vec(),
    })
}

/// Returns the pair's row as a JSON object.
fn pair_to_json(pair: &Pair) -> serde_json::Value {
    COLUMNS.iter().zip(cells(pair)).map(|(&name, cell)| (name, serde_json::json!(cell))).collect()
}

fn write_text(out: &mut dyn Write, comparison: &Comparison, band: Band) -> io::Result<()> {
    write_summary(out, comparison, band)?;
    let crossing = comparison.by_difference().filter(|pair| pair.crosses()).collect_vec();
    write_table(out, "Starts that cross the band", &crossing)?;
    if crossing.len() > MAX_TABLE_ROWS {
        let omitted = grouped(crossing.len() - MAX_TABLE_ROWS);
        writeln!(out, "... and {omitted} more; --format csv lists all")?;
    }
    let differing = comparison.by_difference().filter(|pair| pair.difference() != 0).collect_vec();
    write_table(out, "The largest differences", &differing)
}

fn write_summary(out: &mut dyn Write, comparison: &Comparison, band: Band) -> io::Result<()> {
    let [a, b] = &comparison.runs;
    writeln!(out, "A is {a}\nB is {b}")?;
    let estimates = comparison.pairs.iter().filter(|pair| pair.estimated[0]).count();
    if estimates > 0 {
        writeln!(out, "A has an estimate, marked ~, for {}", counted(estimates, "start"))?;
    }
    let correlation = match comparison.correlation() {
        Some(correlation) => format!("{correlation:.3}"),
        None => "undefined".into(),
    };
    writeln!(
        out,
        "{} in both: correlation {correlation}; B less A has mean {:+.2} and root mean square \
         {:.2}",
        counted(comparison.pairs.len(), "start"),
        comparison.mean_difference() / 100.0,
        comparison.rms_difference() / 100.0
    )?;
    writeln!(
        out,
        "In the band {}: {} in both, {} only in A, {} only in B",
        band.describe(),
        grouped(comparison.in_band(IN_BOTH)),
        grouped(comparison.in_band(ONLY_IN_A)),
        grouped(comparison.in_band(ONLY_IN_B))
    )
}

/// Writes the first few pairs under a heading, or nothing if there are no pairs.
fn write_table(out: &mut dyn Write, heading: &str, pairs: &[&Pair]) -> io::Result<()> {
    if pairs.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{heading}:")?;
    let rows = pairs.iter().take(MAX_TABLE_ROWS).map(|pair| table_cells(pair));
    write_rows(out, Format::Table, TABLE_COLUMNS, rows)
}

fn table_cells(pair: &Pair) -> Vec<Cell> {
    let [value_a, value_b] = pair.values;
    let in_band = match pair.in_band {
        IN_BOTH => "A and B",
        ONLY_IN_A => "A",
        ONLY_IN_B => "B",
        _ => "",
    };
    vec![
        pair.start.id().into(),
        pawns_or_estimate(value_a, pair.estimated[0]).into(),
        pawns(value_b).into(),
        pawns(pair.difference()).into(),
        in_band.into(),
    ]
}
