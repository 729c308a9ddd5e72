//! `select`: keeps the starts that lie in a band or have a forecast.

use std::path::PathBuf;

use super::book_output::BookOutput;
use super::search_session::{SearchSession, dry_run};
use crate::cli::exit::usage_error;
use crate::cli::flags::{
    EvaluationFlags, FirstMoveFlags, KeepInputFlag, TargetFlags, optional_output,
};
use crate::cli::path_check::CommandFiles;
use crate::cli::render::provenance::{announce_estimates, announce_lines};
use crate::cli::render::selection::{print_firmness, print_summary, stats_json};
use crate::cli::render::{outlook, write_to};
use crate::evaluate::Order;
use crate::formats::FieldPolicy;
use crate::limit::parse_count;
use crate::select::{Criteria, Stats, select};

/// Find the starts whose evaluation is in a band, or whose forecast is in a range
///
/// Starts that the store lacks are evaluated first. In a set of 2,000 starts or more, a search is
/// stopped early once its start is unlikely to be kept. Every start that is written was searched at
/// the full limit. The default limit is 150k nodes.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 select --band 0.30..0.50 -o fractal-960.epd\n  \
        fractal960 select --set dfrc --draws ..60% --count 100 -o dfrc-100.epd\n  \
        fractal960 select --atlas --set antisym-all --armageddon -o fair.epd")]
pub(crate) struct SelectArgs {
    #[command(flatten)]
    target: TargetFlags,
    /// Stop at N starts, chosen by the seed and spread over many back ranks
    #[arg(long, value_name = "N", value_parser = parse_count::<usize>)]
    count: Option<usize>,
    /// Keep only starts with at least this chance (0.9 or 90%) of staying in the band under a
    /// deeper search, and search doubtful starts deeper
    #[arg(long, value_name = "P", value_parser = parse_probability)]
    confidence: Option<f64>,
    /// The most nodes for one deeper search of --confidence [default: 25 times the limit]
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>, requires = "confidence")]
    max_nodes: Option<u64>,
    /// Stop no search early, and search every start at the full limit
    #[arg(long)]
    exhaustive: bool,
    #[command(flatten)]
    first_moves: FirstMoveFlags,
    #[command(flatten)]
    pub evaluation: EvaluationFlags,
    #[command(flatten)]
    keep: KeepInputFlag,
    /// Write nodes, searches and other figures to this file, as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    stats: Option<PathBuf>,
}

/// Parses `0.9`, `0,9` or `90%`.
fn parse_probability(text: &str) -> Result<f64, &'static str> {
    const ADVICE: &str = "write a chance between 0 and 1, such as 0.9 or 90%";
    let (digits, divisor) = match text.strip_suffix('%') {
        Some(digits) => (digits, 100.0),
        None => (text, 1.0),
    };
    let number: f64 = digits.trim().replace(',', ".").parse().map_err(|_| ADVICE)?;
    let probability = number / divisor;
    if probability > 0.0 && probability < 1.0 { Ok(probability) } else { Err(ADVICE) }
}

impl SelectArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        self.evaluation.list_files(files, self.evaluation.output.may_overwrite_book(&self.keep));
        files.add_output("stats", self.stats.as_deref(), Some("json"));
    }

    pub(super) fn criteria(&self) -> anyhow::Result<Criteria> {
        let source = self.evaluation.source();
        let criteria = Criteria {
            count: self.count,
            seed: self.evaluation.starts.seed(),
            exhaustive: self.exhaustive,
            confidence: self.confidence,
            max_nodes: self.max_nodes,
            lines: self.first_moves.lines,
            playable: self.first_moves.playable(),
            ..self.target.criteria(&source.model)?
        };
        if source.may_search() && !criteria.can_deepen(source.search_limit()) {
            return Err(usage_error(format!(
                "--max-nodes needs a smaller node limit to start from, but the limit is {}; set \
                 one with --nodes",
                source.search_limit()
            )));
        }
        Ok(criteria)
    }
}

pub(super) async fn run(args: &SelectArgs) -> anyhow::Result<()> {
    let criteria = args.criteria()?;
    let flags = &args.evaluation;
    let mut output =
        BookOutput::prepare(&flags.starts, &flags.output, &args.keep, FieldPolicy::Unchanged)?;
    let stats_file = optional_output(args.stats.as_deref())?;
    args.target.announce_default();
    if args.evaluation.dry_run {
        return dry_run(&args.evaluation, Some(&criteria)).await;
    }
    let mut session = SearchSession::begin(flags, Some(&criteria), &mut output).await?;
    let mut selection =
        select(&mut session.evaluator, &session.starts, session.limit, &criteria).await?;

    selection.results.sort(args.evaluation.sort);
    // Once --count is reached, the remaining starts are no longer wanted.
    let Stats { starts, examined, selected, .. } = selection.stats;
    let has_enough = args.count == Some(selected);
    let mut unevaluated = None;
    if output.is_in_place() {
        let decided = if has_enough { session.starts.clone() } else { session.searchable()? };
        unevaluated = Some(session.undecided(&decided));
    }
    output.write_results(&selection.results, flags.sort != Order::Input, unevaluated)?;
    let typical_error = selection.results.typical_error()?;
    if let Some(file) = stats_file {
        let json = stats_json(&selection, typical_error, &session.evaluator);
        write_to(&file, &mut |out| writeln!(out, "{json:#}"))?;
    }

    print_summary(&criteria, &selection);
    announce_estimates(&selection.results);
    announce_lines(&selection.results)?;
    print_firmness(&criteria, &selection, typical_error);
    output.announce();

    let unexamined = if has_enough || output.is_in_place() { 0 } else { starts - examined };
    let outcome = session.finish(unexamined).await;
    outlook::print_for_selection(&selection);
    outcome
}
