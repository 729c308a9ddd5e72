use super::flags::BookFlags;
use super::histogram;
use super::work::WorkFlags;
use crate::band::Window;
use crate::limit::parse_count;
use crate::text::{counted, grouped};

/// Evaluate every start of a set or file
///
/// Starts that the store already holds with the same engine, options and limit are not searched again.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fractal960 eval --set antisym --nodes 1M -o antisym.csv\n  fractal960 eval --from book.epd --depth 12 --sort imbalance --count 20"
)]
pub(super) struct Args {
    #[command(flatten)]
    pub work: WorkFlags,
    /// Write only the first N
    #[arg(long, help_heading = "Output", value_name = "N", value_parser = parse_count::<usize>)]
    count: Option<usize>,
}

pub(super) async fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.work.book.prepare(&BookFlags::FORMATS)?;
    if args.work.dry_run {
        return args.work.estimate(None).await;
    }
    let mut work = args.work.begin("eval").await?;
    let source = &mut work.source;
    let mut results = source.evaluator.evaluate(&source.starts, source.limit).await?;
    let evaluated = results.len();
    let values: Vec<i32> = results.picks.iter().filter_map(|pick| pick.value).collect();
    results.sort(args.work.sort);
    results.truncate(args.count.unwrap_or(usize::MAX));
    destination.write_results(&results)?;

    let searches = source.evaluator.searched().0;
    note!(
        "{}: {} evaluated, {} of them searched now",
        results.levels[0].settings,
        counted(evaluated, "start"),
        grouped(searches.min(evaluated as u64))
    );
    histogram::print(&values, &Window(Vec::new()));
    destination.announce(&counted(results.len(), "start"));
    let unexamined = source.starts.len() - evaluated;
    work.finish(unexamined).await
}
