use clap::ValueEnum;
use shakmaty::Color;

use super::flags::{BookFlags, StoreFlag, parse_start};
use super::source::{Holding, fullest};
use crate::evaluate::{Calibration, Level, Pick, Results};
use crate::formats::{Format, diagram};
use crate::record::Row;
use crate::start::{BackRank, Castling, Start, Starts};
use crate::text::pawns;

/// Show one start: diagram, number, FEN, symmetry and known evaluation
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fractal960 show 518/534\n  fractal960 show RNKBBQNR/rnqbbknr --no-castling -o start.svg"
)]
pub(super) struct Args {
    /// 518, 518/534 (White/Black), RNBQKBNR, RNBQKBNR/rnbkqbnr or a FEN
    #[arg(required = true, value_name = "START")]
    words: Vec<String>,
    /// Remove the castling rights
    #[arg(long)]
    no_castling: bool,
    /// Take the evaluation from the atlas, whatever the store holds
    #[arg(long)]
    atlas: bool,
    #[command(flatten)]
    store: StoreFlag,
    #[command(flatten)]
    book: BookFlags,
}

/// How many other evaluations of its run are enough to tell a start's error.
const CALIBRATION_SAMPLE: usize = 2000;

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.book.prepare(Format::value_variants())?;
    // A FEN typed without quotes arrives as several words.
    let (mut start, wrapped) =
        parse_start(&args.words.join(" ")).or_else(|error| super::exit::wrong_call(error.to_string()))?;
    if let Some(text) = wrapped {
        note!("note: {text}");
    }
    if args.no_castling {
        start = start.without_castling();
    }
    let starts: Starts = [start.clone()].into_iter().collect();
    let holding = known(args, &starts)?;
    let results = holding.as_ref().map(|holding| results(holding, &starts)).transpose()?;
    match (destination.format, holding.zip(results)) {
        (Format::Table, known) => {
            let mut facts = facts(&start, destination.castling);
            match known {
                Some((holding, results)) => {
                    facts.extend(results.rows().next().transpose()?.iter().flat_map(verdict));
                    facts.push(("From", holding.describe()));
                }
                None => {
                    facts.push(("Value", format!("not known yet; try: fractal960 eval --start '{start}'")))
                }
            }
            Ok(destination.output.write(|out| {
                writeln!(out, "{}\n", diagram::text(&start))?;
                facts.iter().try_for_each(|(label, fact)| writeln!(out, "{label:<10}{fact}"))
            })?)
        }
        (_, Some((holding, results))) => {
            if destination.format != Format::Svg {
                note!("Using {}", holding.describe());
            }
            destination.write_results(&results)
        }
        (_, None) => destination.write_starts(&starts),
    }
}

/// The store's deepest evaluation, or else the atlas's.
fn known(args: &Args, starts: &Starts) -> anyhow::Result<Option<Holding>> {
    let has_store = !args.atlas && args.store.path().is_ok_and(|path| path.exists());
    let stored = if has_store { fullest(args.store.open()?, starts, |run| run.requested)? } else { None };
    stored.map_or_else(|| fullest(crate::atlas::open()?, starts, |_| true), |stored| Ok(Some(stored)))
}

fn results(holding: &Holding, starts: &Starts) -> anyhow::Result<Results> {
    let (store, settings) = (&holding.store, holding.run.settings.clone());
    let picks = store
        .measures(&settings, starts)?
        .iter()
        .flatten()
        .map(|measure| Pick::new(0, 0, measure, None))
        .collect();
    let calibration =
        Calibration::from_histories(store.first_measures(&holding.run, CALIBRATION_SAMPLE)?.into_iter());
    Ok(Results::new(store, starts, vec![Level { settings, calibration }], picks))
}

fn facts(start: &Start, castling: Castling) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    if let Some((white, black)) = start.ranks() {
        facts.extend([("Start", start.id()), ("White", describe(white)), ("Black", describe(black))]);
    } else {
        facts.push(("To move", if start.turn() == Color::White { "White" } else { "Black" }.into()));
    }
    facts.extend([("FEN", start.fen(castling)), ("Analyse", start.lichess_url())]);
    facts
}

fn describe(rank: BackRank) -> String {
    let number = rank.number().map_or("not a Chess960 rank".into(), |number| format!("number {number}"));
    let symmetry = rank.symmetry().map_or("no".into(), |symmetry| symmetry.to_string());
    format!("{rank}, {number}, {symmetry} symmetry{}", if rank.is_harmonious() { ", harmonious" } else { "" })
}

fn verdict(row: &Row) -> Vec<(&'static str, String)> {
    let value = row.evaluation.value().map_or_else(|| row.evaluation.score().to_string(), pawns);
    let error = row.error.map(|error| format!(" ± {:.2}", error / 100.0)).unwrap_or_default();
    let percent = |thousandths: u16| f64::from(thousandths) / 10.0;
    let chances = row.evaluation.wdl().map(|wdl| {
        format!("White {}%, draw {}%, Black {}%", percent(wdl.win), percent(wdl.draw), percent(wdl.loss))
    });
    let line = Some(row.line_in_san(10)).filter(|line| !line.is_empty());
    [("Value", Some(value + &error)), ("Chances", chances), ("Line", line)]
        .into_iter()
        .filter_map(|(label, fact)| Some((label, fact?)))
        .collect()
}
