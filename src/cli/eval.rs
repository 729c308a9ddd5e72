use super::flags::{BookFlags, StartFlags};
use super::shard::ShardFlag;
use super::source::SourceFlags;
use super::{dry_run, histogram};
use crate::band::Window;
use crate::evaluate::Order;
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
    pub starts: StartFlags,
    #[command(flatten)]
    pub source: SourceFlags,
    /// Estimate the time from a few real searches, and stop
    #[arg(long, conflicts_with_all = ["atlas", "stored", "run"])]
    dry_run: bool,
    #[command(flatten)]
    pub book: BookFlags,
    /// The order of the output
    #[arg(long, value_name = "ORDER", default_value = "input", ignore_case = true)]
    sort: Order,
    #[command(flatten)]
    shard: ShardFlag,
    /// Write only the first N
    #[arg(long, value_name = "N", value_parser = parse_count::<usize>)]
    count: Option<usize>,
}

pub(super) async fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.book.prepare(&BookFlags::FORMATS)?;
    let all = args.source.starts(&args.starts)?;
    let starts = args.shard.part_of(&all);
    if args.dry_run {
        return dry_run::run(&args.source, &starts, None).await;
    }
    let mut source = args.source.open(starts, &args.shard).await?;
    let shard = source.begin_shard(&args.shard, &all, &args.starts, None)?;
    let mut results = source.evaluator.evaluate(&source.starts, source.limit).await?;
    let evaluated = results.len();
    let values: Vec<i32> = results.picks.iter().filter_map(|pick| pick.value).collect();
    results.sort(args.sort);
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
    source.finish(evaluated).await.and_then(|()| shard.finish())
}
