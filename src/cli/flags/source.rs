//! Where evaluations come from: an engine, a store alone, or the atlas.

use itertools::Itertools;

use super::{ModelFlag, SearchFlags, StoreFlag};
use crate::engine::EngineSpec;
use crate::evaluate::{ChosenRun, Origin, Source};
use crate::limit::parse_count;
use crate::text::counted;

/// How many of the runs that were not chosen are named.
const OTHERS_SHOWN: usize = 3;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Evaluations")]
pub(in crate::cli) struct SourceFlags {
    /// A profile, profile file or program, then any of ,nodes=N ,depth=D ,option.Hash=64 [default:
    /// stockfish]
    #[arg(long, value_name = "SPEC")]
    engine: Option<EngineSpec>,
    #[command(flatten)]
    search: SearchFlags,
    /// Check and correct the errors, by searching N of the starts five times as deep
    #[arg(long, value_name = "N", value_parser = parse_count::<usize>)]
    pilot: Option<usize>,
    #[command(flatten)]
    store: StoreFlag,
    /// Start no engine, and use what the store holds
    #[arg(long)]
    stored: bool,
    /// Start no engine, and use this run of the store, as numbered by `runs`
    #[arg(long, value_name = "ID", conflicts_with_all = ["engine", "nodes", "depth", "movetime"])]
    run: Option<i64>,
    /// Start no engine, and use the evaluations that come with fractal960
    #[arg(long, conflicts_with_all = ["engine", "stored", "run"])]
    atlas: bool,
    #[command(flatten)]
    model: ModelFlag,
}

impl SourceFlags {
    pub(in crate::cli) fn source(&self) -> Source {
        let origin = match self.run {
            Some(id) => Origin::Run(id),
            None if self.atlas => Origin::Atlas,
            None if self.stored => Origin::Store,
            None => Origin::EngineOrKnown,
        };
        Source {
            origin,
            engine: self.engine.clone(),
            limit: self.search.limit(),
            store: self.store.location(),
            timeout: self.search.timeout,
            jobs: self.search.jobs.map(usize::from),
            pilot: self.pilot.unwrap_or_default(),
            model: self.model.model.clone(),
        }
    }
}

/// Says which run is read, and which of the store's could have been.
pub(in crate::cli) fn announce_run(chosen: &ChosenRun) {
    note!("Using {chosen}");
    chosen.warning().into_iter().for_each(|warning| note!("warning: {warning}"));
    let others = chosen.passed_over.iter().filter(|other| !other.is_atlas).collect_vec();
    let describe = |other: &&ChosenRun| {
        format!(
            "run {} ({}, {})",
            other.run.id,
            other.run.settings.limit,
            counted(other.held, "start")
        )
    };
    if !others.is_empty() {
        let more = if others.len() > OTHERS_SHOWN { " and more" } else { "" };
        let shown = others.iter().rev().take(OTHERS_SHOWN).map(describe).join(", ");
        note!("note: the store also has {shown}{more}; --run ID chooses one");
    }
}
