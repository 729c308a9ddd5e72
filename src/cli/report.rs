use std::path::PathBuf;

use super::flags::{BandFlags, RuleFlags, SourceFlags, StartFlags, announce_run};
use crate::band::Band;
use crate::formats::Output;
use crate::report::{Report, ReportConfig};

/// Write one self-contained HTML page about evaluations and a match
///
/// It starts no engine: values come from the store or the atlas. The latest stored match from the
/// same starts is included. Printed, the page is a handout of the starts in the band (by default
/// 0.30..0.50).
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
    let output = Output::new(args.output.as_deref())?;
    let rules = args.rules.rules()?;
    let config = ReportConfig {
        starts_are_default: !args.starts.has_source()
            && (args.match_id.is_some() || !args.starts.is_custom()),
        source: args.source.source(),
        match_id: args.match_id,
        band: args.band.band_or(Band::FRACTAL),
        rules: args.rules.are_given().then_some(rules),
        title: args.title.clone(),
        ..ReportConfig::new(args.starts.load_or_of_run(&args.source.source())?, &args.starts.name())
    };
    let report = Report::build(&config).await?;
    report.run().map_or_else(
        || note!("note: no value of these starts is known, so the page has only the match"),
        announce_run,
    );
    report.scale_warning().into_iter().for_each(|warning| note!("warning: {warning}"));
    output.write(|out| report.write(out))?;
    if let Some(path) = output.path() {
        note!("Wrote the report to {}", path.display());
    }
    Ok(())
}
