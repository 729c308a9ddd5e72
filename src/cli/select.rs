use std::path::PathBuf;

use super::exit::wrong_call;
use super::flags::{BandFlags, BookFlags, checked_output};
use super::histogram;
use super::work::WorkFlags;
use crate::evaluate::Evaluator;
use crate::limit::parse_count;
use crate::select::{Criteria, Selection, Stats, select};
use crate::text::{counted, grouped};

/// Evaluate what is missing, keep the starts in a band, and export them
///
/// A set of 2,000 starts or more is screened with cheap searches first. Every start that is written
/// was searched at the full limit. The default limit is 150k nodes.
#[derive(Debug, clap::Args)]
#[command(mut_arg("band", |band| band.required(true)))]
#[command(
    after_help = "Examples:\n  fractal960 select --band 0.30..0.50 -o fractal-960.epd\n  fractal960 select --set dfrc --band 0.90..1.10 --count 100 -o dfrc-100.epd\n  fractal960 select --atlas --set antisym --band 0.30..0.50"
)]
pub(super) struct Args {
    #[command(flatten)]
    band: BandFlags,
    /// Stop at N starts, chosen by the seed and spread over many ranks
    #[arg(long, value_name = "N", value_parser = parse_count::<usize>)]
    pub count: Option<usize>,
    /// Keep only starts this sure to stay in the band (0.9 or 90%), and search doubtful ones deeper
    #[arg(long, value_name = "P", value_parser = parse_probability)]
    confidence: Option<f64>,
    /// The most nodes for one of those deeper searches [default: 25 times the limit]
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>, requires = "confidence")]
    max_nodes: Option<u64>,
    /// Screen nothing, and search every start at the full limit
    #[arg(long)]
    exhaustive: bool,
    #[command(flatten)]
    pub work: WorkFlags,
    /// Write nodes, searches and other figures to this file, as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    stats: Option<PathBuf>,
}

fn parse_probability(text: &str) -> Result<f64, &'static str> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let probability = number.trim().replace(',', ".").parse::<f64>().ok().map(|number| number / scale);
    probability
        .filter(|&chance| chance > 0.0 && chance < 1.0)
        .ok_or("write a chance between 0 and 1, such as 0.9 or 90%")
}

impl Args {
    fn criteria(&self) -> anyhow::Result<Criteria> {
        let Some(band) = self.band.band() else { return wrong_call("select needs --band") };
        if let Some(most) = self.max_nodes.filter(|_| !self.work.source.forbids_engine())
            && self.work.source.limit().nodes.is_none_or(|nodes| nodes > most)
        {
            return wrong_call(format!(
                "--max-nodes needs a smaller node limit to start from, and the limit is {}; set --nodes",
                self.work.source.limit()
            ));
        }
        if self.work.shard.shard.is_some() && (self.count.is_some() || self.confidence.is_some()) {
            return wrong_call(
                "--count and --confidence cannot be sharded, since they look at all starts together; add them when you select from the merged store",
            );
        }
        Ok(Criteria {
            band,
            count: self.count,
            seed: self.work.starts.seed(),
            exhaustive: self.exhaustive,
            confidence: self.confidence,
            max_nodes: self.max_nodes,
        })
    }
}

pub(super) async fn run(args: &Args) -> anyhow::Result<()> {
    let criteria = args.criteria()?;
    let destination = args.work.book.prepare(&BookFlags::FORMATS)?;
    let stats_file = args.stats.as_deref().map(|path| checked_output(Some(path))).transpose()?;
    if args.work.dry_run {
        return args.work.estimate(Some(&criteria)).await;
    }
    let mut work = args.work.begin(&format!("select {}", args.band.describe())).await?;
    let source = &mut work.source;
    let mut selection = select(&mut source.evaluator, &source.starts, source.limit, &criteria).await?;
    selection.results.sort(args.work.sort);
    destination.write_results(&selection.results)?;
    if let Some(file) = stats_file {
        file.write(|out| writeln!(out, "{:#}", stats_json(&selection, &source.evaluator)))?;
    }
    summarise(args, &selection);
    destination.announce(&counted(selection.results.len(), "start"));
    let Stats { starts, examined, selected, .. } = selection.stats;
    work.finish(if args.count == Some(selected) { 0 } else { starts - examined }).await
}

fn stats_json(selection: &Selection, evaluator: &Evaluator) -> serde_json::Value {
    let level = &selection.results.levels[0];
    let (searches, nodes) = evaluator.searched();
    let mut json = serde_json::json!(selection.stats);
    json["saving"] = saving(&selection.stats).into();
    json["error"] = level.calibration.map(|calibration| calibration.error).into();
    json["engine"] = level.settings.engine.name.clone().into();
    json["limit"] = level.settings.limit.to_string().into();
    json["new_searches"] = searches.into();
    json["new_nodes"] = nodes.into();
    json
}

/// The share of the nodes that screening saved.
fn saving(stats: &Stats) -> f64 {
    if stats.fully_searched < stats.examined {
        1.0 - stats.nodes as f64 / stats.unscreened_nodes.max(1) as f64
    } else {
        0.0
    }
}

fn summarise(args: &Args, selection: &Selection) {
    let stats = &selection.stats;
    let was_screened = stats.fully_searched < stats.examined;
    note!("{}", selection.results.levels[0].settings);
    let among = if stats.examined < stats.starts {
        format!(" examined (of {})", grouped(stats.starts))
    } else {
        String::new()
    };
    note!(
        "In the band {}: {} of {}{among}",
        args.band.describe(),
        grouped(stats.in_band),
        counted(stats.examined, "start")
    );
    if was_screened {
        note!("The {} that were searched at the full limit:", grouped(stats.fully_searched));
    }
    histogram::print(&selection.values, &selection.window);
    let cost = format!("{} nodes in {}", grouped(stats.nodes), counted(stats.searches, "search"));
    if was_screened {
        note!(
            "{cost}. Screening saved {:.0}%, and passed over an estimated {:.0}% of the band.",
            100.0 * saving(stats),
            100.0 * stats.missed_share
        );
    } else {
        note!("{cost}.");
    }
    if let Some(confidence) = args.confidence {
        note!(
            "{} at least {:.0}% sure to stay in the band.",
            grouped(stats.selected) + if stats.selected == 1 { " is" } else { " are" },
            100.0 * confidence
        );
    }
    if let Some(count) = args.count.filter(|&count| count > stats.selected) {
        note!(
            "warning: found only {} of the {} asked for; widen the band or use a larger set",
            grouped(stats.selected),
            grouped(count)
        );
    }
    if stats.selected > 0 {
        note!("{}", firmness(selection));
    }
}

fn firmness(selection: &Selection) -> String {
    let Some((calibration, holding)) =
        selection.results.levels[0].calibration.zip(selection.stats.expected_to_hold)
    else {
        return "How firm this is, is unknown: that takes 30 starts, and --pilot if the engine reports no iterations.".into();
    };
    let selected = selection.stats.selected;
    let (verdict, advice) = match holding / selected as f64 {
        0.85.. => ("firm", ""),
        0.65.. => ("fairly firm", " --confidence 0.8 keeps only the surer ones."),
        _ => ("loose", " Use more nodes, a wider band or --confidence to firm it up."),
    };
    let basis = if calibration.from_pilot {
        format!(", as {} searched deeper show", grouped(calibration.starts))
    } else {
        String::new()
    };
    format!(
        "The selection is {verdict}: values are good to ±{:.2}{basis}, and about {} of the {} would stay in the band with five times the nodes.{advice}",
        calibration.error / 100.0,
        grouped(holding.round() as u64),
        grouped(selected),
    )
}
