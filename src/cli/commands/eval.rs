//! `eval`: evaluates every start of a set or file.

use itertools::Itertools;

use super::book_output::BookOutput;
use super::search_session::{SearchSession, dry_run};
use crate::cli::flags::{EvaluationFlags, FirstMoveFlags, KeepInputFlag};
use crate::cli::path_check::CommandFiles;
use crate::cli::render::histogram;
use crate::cli::render::provenance::{announce_estimates, announce_lines, warn_of_scale};
use crate::evaluate::{Order, Results};
use crate::formats::FieldPolicy;
use crate::limit::parse_count;
use crate::text::{counted, grouped};

/// Evaluate every start of a set or file
///
/// Starts that the store already holds with the same engine, options and limit are not searched
/// again.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 eval --set antisym --nodes 1M -o antisym.csv\n  \
        fractal960 eval --from puzzles.csv --keep-input --skip-invalid -o evaluated.csv\n  \
        fractal960 eval --from book.epd --depth 12 --sort imbalance --count 20")]
pub(crate) struct EvalArgs {
    #[command(flatten)]
    pub evaluation: EvaluationFlags,
    /// Write only the first N starts
    #[arg(long, help_heading = "Output", value_name = "N", value_parser = parse_count::<usize>)]
    count: Option<usize>,
    #[command(flatten)]
    keep: KeepInputFlag,
    #[command(flatten)]
    first_moves: FirstMoveFlags,
}

impl EvalArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        self.evaluation.list_files(files, self.evaluation.output.may_overwrite_book(&self.keep));
    }
}

pub(super) async fn run(args: &EvalArgs) -> anyhow::Result<()> {
    let flags = &args.evaluation;
    let mut output =
        BookOutput::prepare(&flags.starts, &flags.output, &args.keep, FieldPolicy::Added)?;
    if args.evaluation.dry_run {
        return dry_run(&args.evaluation, None).await;
    }
    let mut session = SearchSession::begin(flags, None, &mut output).await?;
    let evaluated = session.evaluator.evaluate(&session.starts, session.limit).await?;

    let mut kept = evaluated.clone();
    let playable = args.first_moves.playable();
    let line_count = args.first_moves.lines;
    let sort_and_cut = |results: &mut Results| {
        results.sort(args.evaluation.sort);
        results.truncate(args.count.unwrap_or(usize::MAX));
    };
    let unplayable = session
        .evaluator
        .filter_and_add_lines(&mut kept, playable, line_count, sort_and_cut)
        .await?;
    if let Some(playable) = playable {
        note!("Left out {} without {playable}.", counted(unplayable, "start"));
    }
    // With --count, a row that has no evaluation is not among the first.
    let keeps_unevaluated = output.is_in_place() || (args.keep.keep_input && args.count.is_none());
    let unevaluated = keeps_unevaluated.then(|| session.undecided(&evaluated.starts()));
    output.write_results(&kept, flags.sort != Order::Input, unevaluated)?;
    announce_estimates(&kept);
    announce_lines(&kept)?;

    print_summary(&evaluated, session.evaluator.new_searches());
    output.announce();
    let unexamined = session.starts.len() - evaluated.len();
    session.finish(if keeps_unevaluated { 0 } else { unexamined }).await
}

fn print_summary(results: &Results, new_searches: u64) {
    note!(
        "{}: {} evaluated, {} of them searched now",
        results.settings(),
        counted(results.len(), "start"),
        grouped(new_searches.min(results.len() as u64))
    );
    // An evaluation has no band, so no value is marked as inside one.
    let values = results.values().flatten().map(|value| (value, false)).collect_vec();
    histogram::print(&values, "band");
    warn_of_scale(results);
}
