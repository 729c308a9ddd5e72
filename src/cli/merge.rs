use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;

use super::flags::StoreFlag;
use super::progress::Meter;
use crate::cluster::gaps;
use crate::store::Store;
use crate::text::{counted, grouped};

/// Join stores, such as the shards of a job, into the one that --db names
///
/// It changes all or nothing, and may be repeated. Unlike engines or settings stay separate runs.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  fractal960 merge shards/*.db --db all.db")]
pub(super) struct Args {
    /// Stores, or folders whose .db files are all meant
    #[arg(required = true, value_name = "STORE")]
    sources: Vec<PathBuf>,
    /// Merge although shards are missing or unfinished
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    store: StoreFlag,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let target = args.store.path()?;
    let mut sources: Vec<PathBuf> = args.sources.iter().map(stores_at).flatten_ok().try_collect()?;
    // A wildcard may well take in the store that an earlier merge made.
    if let Ok(target) = target.canonicalize() {
        sources.retain(|source| !source.canonicalize().is_ok_and(|source| source == target));
    }
    let notes: Vec<_> =
        sources.iter().map(|path| Store::open_existing(path)?.shard_notes()).flatten_ok().try_collect()?;
    let held = if target.exists() { Store::open(&target)?.shard_notes()? } else { Vec::new() };
    let gaps = gaps(&notes, &held);
    if !gaps.is_empty() && !args.partial {
        let unlike = if gaps.len() > 1 {
            " Shards that ran with another engine, settings or starts count as another job."
        } else {
            ""
        };
        bail!(
            "nothing was merged.{unlike} Run these shards again, or add --partial:\n  {}",
            gaps.join("\n  ")
        );
    }
    gaps.iter().for_each(|gap| note!("warning: {gap}"));

    let (mut meter, mut done) = (Meter::new("Merging", 0, sources.len()), 0);
    let merged = Store::open(&target)?.merge(&sources, || {
        done += 1;
        meter.advance(done, String::new);
    })?;
    drop(meter);
    note!(
        "Merged {} into {}: {} and {} added, {} already held",
        counted(sources.len(), "store"),
        target.display(),
        counted(merged.evaluations, "evaluation"),
        counted(merged.games, "game"),
        grouped(merged.already_held),
    );
    Ok(())
}

fn stores_at(path: &PathBuf) -> anyhow::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.clone()]);
    }
    let entries = std::fs::read_dir(path).with_context(|| path.display().to_string())?;
    let files: Vec<PathBuf> = entries
        .map_ok(|entry| entry.path())
        .filter_ok(|file| file.extension().is_some_and(|extension| extension == "db"))
        .try_collect()?;
    ensure!(!files.is_empty(), "{} holds no .db files", path.display());
    Ok(files.into_iter().sorted().collect())
}
