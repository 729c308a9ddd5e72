//! Estimating the time of `eval` or `select`, leaving the store as it is.

use std::time::{Duration, Instant};

use anyhow::Context;

use super::source::SourceFlags;
use crate::evaluate::{DEEPER, Use};
use crate::formats::Output;
use crate::select::{Criteria, estimate_share};
use crate::start::Starts;
use crate::store::Store;
use crate::text::{counted, grouped, span};

/// Larger node limits are tried at this size, and their time is scaled up.
const MOST_NODES: u64 = 300_000;

pub(super) async fn run(
    flags: &SourceFlags,
    starts: &Starts,
    criteria: Option<&Criteria>,
) -> anyhow::Result<()> {
    let limit = flags.limit();
    let scale = limit
        .nodes
        .filter(|_| limit.depth.is_none() && limit.movetime.is_none())
        .map_or(1.0, |nodes| (nodes as f64 / MOST_NODES as f64).max(1.0));
    let trial = limit.scaled(1.0 / scale);
    let mut evaluator = flags.start_engine(Store::in_memory()?).await?;
    let jobs = evaluator.jobs().min(starts.len());

    // The first searches also start the engines, so they are not timed.
    let sample = starts.sample(4 * jobs, 0);
    evaluator.measure(&sample, trial.scaled(0.05), Use::Supporting).await?;
    let begun = Instant::now();
    let timed = evaluator.measure(&sample, trial, Use::Supporting).await?.iter().flatten().count();
    let each = begun.elapsed().as_secs_f64() * scale * jobs as f64 / sample.len() as f64;
    if let Some(failure) = evaluator.failures().first().filter(|_| timed == 0) {
        anyhow::bail!("no trial search succeeded: {}", failure.fault);
    }

    let work = match criteria {
        Some(criteria) => estimate_share(&mut evaluator, starts, trial, criteria).await?.context("no start of a small sample lies in the band, so there is no telling how long finding some would take")?,
        None => starts.len() as f64,
    };
    let settings = evaluator.settings(limit);
    let stored = flags.store.path()?.exists().then(|| flags.store.open()).transpose()?;
    let held = stored
        .map(|store| store.measures(&settings, starts))
        .transpose()?
        .unwrap_or_default()
        .iter()
        .flatten()
        .count();
    let work = (work - held as f64).max(0.0) + DEEPER * flags.pilot.unwrap_or_default() as f64;
    evaluator.close().await;

    let time = |seconds: f64| span(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    Ok(Output::Stdout.write(|out| {
        writeln!(out, "{settings}: {each:.3} s for one search, timed on {}", grouped(timed))?;
        writeln!(
            out,
            "{}, {} already stored: the work of about {}",
            counted(starts.len(), "start"),
            grouped(held),
            counted(work.round() as u64, "full search")
        )?;
        writeln!(
            out,
            "Estimated time: {} with {} ({} of CPU time)",
            time(work * each / jobs as f64),
            counted(jobs, "engine"),
            time(work * each)
        )?;
        if criteria.is_some_and(|criteria| criteria.confidence.is_some()) {
            writeln!(out, "The deeper searches for --confidence come on top")?;
        }
        Ok(())
    })?)
}
