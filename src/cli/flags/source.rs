//! Where evaluations come from: an engine, a store alone, or the atlas.

use anyhow::Context;

use super::exit::wrong_call;
use super::flags::{SearchFlags, StartFlags, StoreFlag};
use super::progress;
use crate::engine::{EngineError, EngineSpec};
use crate::evaluate::Evaluator;
use crate::limit::{Limit, parse_count};
use crate::start::Starts;
use crate::store::{Run, Store};

/// About two minutes for Chess960, with Stockfish on two cores.
const DEFAULT_NODES: u64 = 150_000;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Evaluations")]
pub(super) struct SourceFlags {
    /// A profile, profile file or program, then any of ,nodes=N ,depth=D ,option.Hash=64 [default: stockfish]
    #[arg(long, value_name = "SPEC")]
    engine: Option<EngineSpec>,
    #[command(flatten)]
    pub search: SearchFlags,
    /// Measure errors directly, by searching N of the starts five times as deep
    #[arg(long, value_name = "N", value_parser = parse_count::<usize>)]
    pub pilot: Option<usize>,
    #[command(flatten)]
    pub store: StoreFlag,
    /// Start no engine, and use what the store holds
    #[arg(long)]
    stored: bool,
    /// Start no engine, and use this run of the store, as numbered by `runs`
    #[arg(long, value_name = "ID", conflicts_with_all = ["engine", "nodes", "depth", "movetime"])]
    run: Option<i64>,
    /// Start no engine, and use the evaluations that come with fractal960
    #[arg(long, conflicts_with_all = ["engine", "stored", "run"])]
    atlas: bool,
}

/// Starts, and the means to evaluate them.
pub(super) struct Source {
    pub evaluator: Evaluator,
    pub starts: Starts,
    pub limit: Limit,
}

/// A run, and how many of the wanted starts it holds.
pub(super) struct Holding {
    pub store: Store,
    pub run: Run,
    pub held: usize,
}

impl SourceFlags {
    pub(super) fn forbids_engine(&self) -> bool {
        self.stored || self.atlas || self.run.is_some()
    }

    fn named_limit(&self) -> Option<Limit> {
        self.engine.as_ref().and_then(|spec| spec.limit).or(self.search.limit())
    }

    pub(super) fn spec(&self) -> EngineSpec {
        self.engine.clone().unwrap_or_default()
    }

    /// The limit for searches by the engine.
    pub(super) fn limit(&self) -> Limit {
        self.named_limit().or(self.spec().default_limit).unwrap_or(Limit::nodes(DEFAULT_NODES))
    }

    /// The starts that the flags name. With `--run` alone, those are all that the run holds.
    pub(super) fn starts(&self, flags: &StartFlags) -> anyhow::Result<Starts> {
        let Some(id) = self.run.filter(|_| !flags.has_source()) else { return flags.load_some() };
        let store = self.store.open_to_read()?;
        Ok(flags.narrow(store.positions(&numbered_run(&store, id)?.settings)?.into_iter().collect()))
    }

    /// Uses the engine if that is allowed and it is installed, and otherwise what is known.
    pub(super) async fn open(&self, starts: Starts) -> anyhow::Result<Source> {
        if self.forbids_engine() {
            return Ok(self.reading(self.explicit_holding(&starts)?, starts));
        }
        if let Err(not_found @ EngineError::NotFound(_)) = self.spec().program() {
            let Some(holding) = self
                .any_holding(&starts)?
                .filter(|holding| holding.is_store() || 2 * holding.held > starts.len())
            else {
                return Err(not_found.into());
            };
            note!("note: `{}` is not installed, so this uses {}", self.spec().origin, holding.describe());
            return Ok(self.reading(holding, starts));
        }
        self.open_engine(starts).await
    }

    pub(super) async fn open_engine(&self, starts: Starts) -> anyhow::Result<Source> {
        Ok(Source { evaluator: self.start_engine(self.store.open()?).await?, starts, limit: self.limit() })
    }

    /// Uses only what is known, for commands that never search.
    pub(super) fn open_known(&self, starts: Starts) -> anyhow::Result<Option<Source>> {
        let holding = if self.forbids_engine() {
            Some(self.explicit_holding(&starts)?)
        } else {
            self.any_holding(&starts)?
        };
        Ok(holding
            .inspect(|holding| note!("Using {}", holding.describe()))
            .map(|holding| self.reading(holding, starts)))
    }

    pub(super) fn is_atlas(&self) -> bool {
        self.atlas
    }

    pub(super) async fn start_engine(&self, store: Store) -> anyhow::Result<Evaluator> {
        let spec = self.spec();
        if spec.time_control.is_some() {
            return wrong_call("tc= is for matches; to evaluate, give nodes=, depth= or movetime=");
        }
        let mut evaluator = Evaluator::with_timeout(&spec, store, self.search.timeout).await?;
        if let Some(jobs) = self.search.jobs {
            evaluator.set_jobs(jobs.into());
        }
        evaluator.set_pilot(self.pilot.unwrap_or_default());
        evaluator.on_progress(progress::for_searches());
        Ok(evaluator)
    }

    fn reading(&self, holding: Holding, starts: Starts) -> Source {
        let mut evaluator = Evaluator::stored(holding.run.settings.engine, holding.store);
        evaluator.set_pilot(self.pilot.unwrap_or_default());
        Source { evaluator, starts, limit: holding.run.settings.limit }
    }

    /// What `--atlas`, `--run` or `--stored` asks for.
    fn explicit_holding(&self, starts: &Starts) -> anyhow::Result<Holding> {
        if self.atlas {
            let holding = fullest(crate::atlas::open()?, starts, |run| {
                self.named_limit().is_none_or(|limit| limit == run.settings.limit)
            })?;
            let holding = holding.filter(|holding| 2 * holding.held > starts.len());
            return holding.context("the atlas lacks most of these starts at this limit; it has every set but dfrc, and `fractal960 runs --atlas` gives the limits");
        }
        let store = self.store.open_to_read()?;
        let holding = match self.run {
            Some(id) => numbered_run(&store, id).and_then(|_| fullest(store, starts, |run| run.id == id))?,
            None => self.stored_holding(store, starts)?,
        };
        holding.context(
            "the store holds none of these starts with these settings; `fractal960 runs` lists what it has",
        )
    }

    /// The store's best run, or the atlas if that has more and no engine was named.
    pub(super) fn any_holding(&self, starts: &Starts) -> anyhow::Result<Option<Holding>> {
        let stored = match self.store.path() {
            Ok(path) if path.exists() => self.stored_holding(Store::open(path)?, starts)?,
            _ => None,
        };
        if self.engine.is_some()
            || stored
                .as_ref()
                .is_some_and(|stored| stored.held == starts.len() || self.named_limit().is_some())
        {
            return Ok(stored);
        }
        Ok(fullest(crate::atlas::open()?, starts, |_| true)?
            .into_iter()
            .chain(stored)
            .max_by_key(|holding| holding.held))
    }

    fn stored_holding(&self, store: Store, starts: &Starts) -> anyhow::Result<Option<Holding>> {
        let fits_engine = |run: &Run| {
            self.engine.as_ref().is_none_or(|spec| spec.may_be(&run.origin, &run.settings.engine))
        };
        fullest(store, starts, |run| {
            fits_engine(run) && self.named_limit().map_or(run.requested, |limit| limit == run.settings.limit)
        })
    }
}

fn numbered_run(store: &Store, id: i64) -> anyhow::Result<Run> {
    let run = store.runs()?.into_iter().find(|run| run.id == id);
    run.with_context(|| format!("the store has no run {id}; `fractal960 runs` lists those it has"))
}

/// Of the runs that `fit`, the one that holds most of `starts`; among equals the deepest, then the latest.
pub(super) fn fullest(
    store: Store,
    starts: &Starts,
    fits: impl Fn(&Run) -> bool,
) -> anyhow::Result<Option<Holding>> {
    let mut best: Option<((usize, u64), Run)> = None;
    for run in store.runs()?.into_iter().filter(fits) {
        let measures = store.measures(&run.settings, starts)?;
        let merit = measures
            .iter()
            .flatten()
            .fold((0, 0u64), |(held, nodes), measure| (held + 1, nodes.saturating_add(measure.nodes)));
        if merit.0 > 0 && best.as_ref().is_none_or(|(best, _)| merit >= *best) {
            best = Some((merit, run));
        }
    }
    Ok(best.map(|((held, _), run)| Holding { store, run, held }))
}

impl Holding {
    fn is_store(&self) -> bool {
        self.store.path().exists()
    }

    pub(super) fn describe(&self) -> String {
        let place = if self.is_store() {
            format!("run {} of the store", self.run.id)
        } else {
            "the bundled atlas".into()
        };
        format!("{place}: {}", self.run.settings)
    }
}
