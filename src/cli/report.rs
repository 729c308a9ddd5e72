use std::path::PathBuf;

use anyhow::Context;

use super::flags::{BandFlags, RuleFlags, StartFlags, checked_output};
use super::source::SourceFlags;
use crate::play::{Match, Plan};
use crate::report::Report;
use crate::start::Starts;
use crate::store::Store;

/// Write one self-contained HTML page about evaluations and a match
///
/// It starts no engine: values come from the store or the atlas. The latest stored match from the same
/// starts is included. Printed, the page is a handout of the starts in the band (by default 0.30..0.50).
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fractal960 report --atlas --set antisym --band 0.30..0.50 --rules extreme -o report.html\n  fractal960 report --match 1 -o match.html"
)]
pub(super) struct Args {
    /// The page to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The heading of the page and of the handout
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Report on this match, as numbered by `runs`
    #[arg(long = "match", value_name = "ID")]
    match_id: Option<i64>,
    #[command(flatten)]
    band: BandFlags,
    #[command(flatten)]
    starts: StartFlags,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub(super) async fn run(args: &Args) -> anyhow::Result<()> {
    let output = checked_output(args.output.as_deref())?;
    let rules = args.rules.rules()?;
    let mut starts = args.source.starts(&args.starts)?;
    let played = find_match(args, &starts)?;
    let summary = played.as_ref().map(Match::summary);
    let match_starts: Starts =
        summary.iter().flat_map(|summary| &summary.by_start).map(|results| results.start.clone()).collect();
    let mut name = args.starts.name();
    if let Some(played) = played
        .as_ref()
        .filter(|played| !args.starts.has_source() && played.plan.terms.starts != starts.fingerprint())
    {
        (starts, name) = (match_starts.clone(), played.plan.starts_name.clone());
    }
    let rules =
        played.as_ref().filter(|_| !args.rules.are_given()).map_or(rules, |played| played.plan.terms.rules);
    let mut report = Report::new(args.title.clone().unwrap_or(format!("Starts of {name}")), rules);

    let mut values = Vec::new();
    match args.source.open_known(starts)? {
        Some(mut source) => {
            let results = source.evaluator.evaluate(&source.starts, source.limit).await?;
            report.add_evaluations(
                &results,
                source.starts.len(),
                args.band.band_or("0.30..0.50".parse()?),
            )?;
            let measures = source.evaluator.store().measures(&results.levels[0].settings, &match_starts)?;
            values = measures.into_iter().map(|measure| measure?.value).collect();
        }
        None => anyhow::ensure!(
            summary.is_some(),
            "none of these starts is evaluated yet; run `fractal960 eval` on them first"
        ),
    }
    if let Some(summary) = summary {
        report.add_match(summary, values);
    }
    output.write(|out| report.write(out))?;
    if let Some(path) = output.path() {
        note!("Wrote the report to {}", path.display());
    }
    Ok(())
}

/// The match that was named; or the latest from these starts; or, if no starts were named, the latest of all.
fn find_match(args: &Args, starts: &Starts) -> anyhow::Result<Option<Match>> {
    if args.source.is_atlas() && args.match_id.is_none() {
        return Ok(None);
    }
    let store: Store = args.source.store.open_to_read()?;
    let mut matches = store.matches::<Plan>()?;
    matches.retain(|stored| stored.games > 0 && !stored.plan.terms.players.is_empty());
    let stored = match args.match_id {
        Some(id) => Some(matches.iter().find(|stored| stored.id == id).with_context(|| {
            format!("the store has no games of a match {id}; `fractal960 runs` lists what it has")
        })?),
        None if matches.is_empty() => None,
        None => {
            let fingerprint = starts.fingerprint();
            let is_open = !args.starts.has_source() && !args.starts.is_custom() && store.runs()?.is_empty();
            matches.iter().rfind(|stored| is_open || stored.plan.terms.starts == fingerprint)
        }
    };
    Ok(stored.map(|stored| Match::load(&store, stored, None)).transpose()?)
}
