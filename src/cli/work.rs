//! What `eval` and `select` have in common: their flags, and how they begin and end.

use anyhow::bail;

use super::dry_run;
use super::exit::wrong_call;
use super::flags::{BookFlags, StartFlags};
use super::shard::{Begun, ShardFlag};
use super::source::{Source, SourceFlags};
use crate::evaluate::Order;
use crate::select::Criteria;
use crate::text::{counted, excerpt, grouped};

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
    pub source: Source,
    shard: Begun,
}

impl WorkFlags {
    pub(super) async fn estimate(&self, criteria: Option<&Criteria>) -> anyhow::Result<()> {
        dry_run::run(&self.source, &self.shard.part_of(&self.source.starts(&self.starts)?), criteria).await
    }

    /// `task` tells this work from other work on the same starts, whose shards must not be joined with it.
    pub(super) async fn begin(&self, task: &str) -> anyhow::Result<Work> {
        let all = self.source.starts(&self.starts)?;
        let source = match self.shard.shard {
            None => self.source.open(all.clone()).await?,
            Some(_) if self.source.forbids_engine() || self.source.pilot.is_some() => {
                return wrong_call(
                    "a shard only searches; use --atlas, --stored, --run and --pilot without --shard",
                );
            }
            Some(_) => self.source.open_engine(self.shard.part_of(&all)).await?,
        };
        let shard = self.shard.begin(source.evaluator.store(), source.starts.len() as u64, || {
            let settings = source.evaluator.settings(source.limit);
            let description =
                format!("{task} of {} by {settings} (build {})", self.starts.name(), settings.engine.build());
            ((task, settings, all.fingerprint()), description)
        })?;
        Ok(Work { source, shard })
    }
}

impl Work {
    /// Ends the engines, after the results have been written. Fails if any start did. `unexamined`
    /// starts were wanted and have no result.
    pub(super) async fn finish(self, unexamined: usize) -> anyhow::Result<()> {
        let Source { mut evaluator, starts, limit } = self.source;
        evaluator.close().await;
        if !evaluator.can_search() && unexamined > 0 {
            note!(
                "note: {} of {} are not stored at {limit}, and were left out",
                grouped(unexamined),
                counted(starts.len(), "start")
            );
        }
        let mut failures: Vec<_> = evaluator.failures().iter().collect();
        failures.sort_by_cached_key(|failure| failure.start.id());
        for failure in &failures {
            note!("Start {} failed on every attempt: {}", excerpt(&failure.start.id()), failure.fault);
        }
        if !failures.is_empty() {
            bail!(
                "{} could not be evaluated; the others are kept, and the same command tries again",
                counted(failures.len(), "start")
            );
        }
        self.shard.finish()
    }
}
