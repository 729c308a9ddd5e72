//! What `eval` and `select` have in common: their flags, and how they begin and end.

use anyhow::bail;

use super::flags::{BookFlags, ShardFlag, SourceFlags, StartFlags, announce_run};
use super::progress;
use crate::cluster::ShardedSearch;
use crate::cost;
use crate::evaluate::{Evaluator, Opened, Order, Origin, Source};
use crate::formats::Output;
use crate::limit::Limit;
use crate::select::Criteria;
use crate::start::Starts;
use crate::text::{counted, excerpt, grouped, span};

#[derive(Debug, clap::Args)]
pub(super) struct WorkFlags {
    #[command(flatten)]
    pub starts: StartFlags,
    #[command(flatten)]
    pub source: SourceFlags,
    /// Estimate the time from a few real searches, and stop
    #[arg(long, conflicts_with_all = ["atlas", "stored", "run"])]
    pub dry_run: bool,
    #[command(flatten)]
    pub book: BookFlags,
    /// The order of the output
    #[arg(long, value_name = "ORDER", default_value = "input", ignore_case = true)]
    pub sort: Order,
    #[command(flatten)]
    pub shard: ShardFlag,
}

/// Work that has begun.
pub(super) struct Work {
    pub evaluator: Evaluator,
    pub starts: Starts,
    pub limit: Limit,
    shard: Option<ShardedSearch>,
}

impl WorkFlags {
    /// All the starts, and those that this call works on.
    fn starts(&self) -> anyhow::Result<(Starts, Starts)> {
        let all = self.starts.load_or_of_run(&self.source.source())?;
        Ok((all.clone(), self.shard.shard.map_or(all.clone(), |shard| all.shard(shard))))
    }

    pub(super) async fn estimate(&self, criteria: Option<&Criteria>) -> anyhow::Result<()> {
        let (_, starts) = self.starts()?;
        let estimate = cost::estimate(&self.source.source(), &starts, criteria).await?;
        Ok(Output::Stdout.write(|out| {
            let (each, timed) = (estimate.search_time.as_secs_f64(), grouped(estimate.timed));
            writeln!(out, "{}: {each:.3} s for one search, timed on {timed}", estimate.settings)?;
            let (stored, work) = (
                grouped(estimate.stored),
                counted(estimate.searches.round() as u64, "full search"),
            );
            writeln!(
                out,
                "{}, {stored} already stored: the work of about {work}",
                counted(starts.len(), "start")
            )?;
            let (time, engines) = (span(estimate.time()), counted(estimate.jobs, "engine"));
            writeln!(
                out,
                "Estimated time: {time} with {engines} ({} of CPU time)",
                span(estimate.cpu_time())
            )?;
            if criteria.is_some_and(|criteria| criteria.confidence.is_some()) {
                writeln!(out, "The deeper searches for --confidence come on top")?;
            }
            Ok(())
        })?)
    }

    /// Begins an evaluation, or with `criteria` a selection.
    pub(super) async fn begin(&self, criteria: Option<&Criteria>) -> anyhow::Result<Work> {
        let mut source = self.source.source();
        if self.shard.shard.is_some() {
            source.check_shardable()?;
            criteria.map_or(Ok(()), Criteria::check_shardable)?;
            source.origin = Origin::Engine;
        }
        let (all, starts) = self.starts()?;
        let mut opened = source.open(&starts).await?;
        announce(&source, &mut opened);
        let Opened { evaluator, limit, .. } = opened;
        let begin = |shard| {
            ShardedSearch::begin(shard, &evaluator, limit, &all, &self.starts.name(), criteria)
        };
        let shard = self.shard.shard.map(begin).transpose()?;
        Ok(Work { evaluator, starts, limit, shard })
    }
}

/// Says what was chosen, and gives searches a progress bar.
pub(super) fn announce(source: &Source, opened: &mut Opened) {
    if let Some(chosen) = &opened.run {
        if source.may_search() && source.spec().program().is_err() {
            note!("note: `{}` is not installed", source.spec().origin);
        }
        announce_run(chosen);
    }
    opened.evaluator.on_progress(progress::for_searches());
    warn(&mut opened.evaluator);
}

fn warn(evaluator: &mut Evaluator) {
    evaluator.take_warnings().iter().for_each(|warning| note!("warning: {warning}"));
}

impl Work {
    /// Ends the engines, after the results have been written. Fails if any start did. `unexamined`
    /// starts were wanted and have no result.
    pub(super) async fn finish(self, unexamined: usize) -> anyhow::Result<()> {
        let Work { mut evaluator, starts, limit, shard } = self;

        if !evaluator.can_search() && unexamined > 0 {
            let (unexamined, all) = (grouped(unexamined), counted(starts.len(), "start"));
            note!("note: {unexamined} of {all} are not stored at {limit}, and were left out");
        }

        finish_engines(&mut evaluator).await?;
        Ok(shard.map_or(Ok(()), ShardedSearch::finish)?)
    }
}

/// Ends the engines, and fails if any start did.
pub(super) async fn finish_engines(evaluator: &mut Evaluator) -> anyhow::Result<()> {
    evaluator.close().await;
    warn(evaluator);
    let mut failures: Vec<_> = evaluator.failures().iter().collect();
    failures.sort_by_cached_key(|failure| failure.start.id());
    for failure in &failures {
        note!("Start {} failed on every attempt: {}", excerpt(&failure.start.id()), failure.fault);
    }
    if !failures.is_empty() {
        let failed = counted(failures.len(), "start");
        bail!(
            "{failed} could not be evaluated; the others are kept, and the same command tries again"
        );
    }
    Ok(())
}
