//! Where evaluations come from: an engine, a store alone, or the atlas.

use std::time::Duration;

use itertools::Itertools;

use super::{ChosenRun, Evaluator, SourceError};
use crate::engine::{EngineError, EngineSpec, Recogniser};
use crate::forecast::Model;
use crate::limit::Limit;
use crate::shard::Unshardable;
use crate::start::Starts;
use crate::store::{Run, Store, StoreLocation};

/// About two minutes for Chess960, with Stockfish on two cores.
const DEFAULT_NODES: u64 = 150_000;

/// What may answer for a [`Source`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The engine, with the store as its memory.
    Engine,
    /// The same, or what is [known](Origin::Known) if the engine is not installed.
    #[default]
    EngineOrKnown,
    /// What is known if that is all of the starts and no engine or limit is named, and else the
    /// engine.
    KnownOrEngine,
    /// The deepest run of the store or, unless an engine is named, of the atlas.
    Known,
    /// The deepest run of the store.
    Store,
    /// The store's run with this number.
    Run(i64),
    /// The deepest run of the atlas.
    Atlas,
}

/// Where evaluations are to come from.
///
/// ```
/// use fractal960::Set;
/// use fractal960::evaluate::{Origin, Source};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let starts = Set::Antisym.starts();
/// let mut opened = Source::new(Origin::Atlas).open(&starts).await?;
/// let results = opened.evaluator.evaluate(&starts, opened.limit).await?;
/// assert_eq!(results.len(), 72);
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Source {
    /// What may answer.
    pub origin: Origin,
    /// The engine to run, by default Stockfish. If it is named, only its runs are read.
    pub engine: Option<EngineSpec>,
    /// The limit to search to, unless the engine's spec has one. If either is named, only runs at
    /// that limit are read.
    pub limit: Option<Limit>,
    /// The store.
    pub store: StoreLocation,
    /// The longest wait for one search under a node or depth limit.
    pub timeout: Option<Duration>,
    /// How many engines search at once; by default enough to fill the CPUs.
    pub jobs: Option<usize>,
    /// How many starts to [search deeper](Evaluator::set_pilot) to correct the errors.
    pub pilot: usize,
    /// The model that forecasts come from.
    pub model: Model,
}

/// A source that is ready to evaluate.
#[non_exhaustive]
pub struct Opened {
    /// What gives the evaluations.
    pub evaluator: Evaluator,
    /// The limit to ask it for.
    pub limit: Limit,
    /// The run that it reads, if it has no engine.
    pub run: Option<ChosenRun>,
}

impl Source {
    /// The default engine, limit and store.
    pub fn new(origin: Origin) -> Source {
        Source { origin, ..Source::default() }
    }

    /// Whether it would start an engine that is installed.
    pub fn may_search(&self) -> bool {
        matches!(self.origin, Origin::Engine | Origin::EngineOrKnown | Origin::KnownOrEngine)
    }

    /// The engine that would search.
    pub fn spec(&self) -> EngineSpec {
        self.engine.clone().unwrap_or_default()
    }

    /// The limit to which it would search: the spec's, this source's, the profile's, or 150k nodes.
    pub fn search_limit(&self) -> Limit {
        self.named_limit().or(self.spec().default_limit).unwrap_or(Limit::nodes(DEFAULT_NODES))
    }

    fn named_limit(&self) -> Option<Limit> {
        self.engine.as_ref().and_then(|spec| spec.limit).or(self.limit)
    }

    /// Refuses what a shard of a job cannot do.
    pub fn check_shardable(&self) -> Result<(), Unshardable> {
        match (self.may_search(), self.pilot) {
            (false, _) => Err(Unshardable::NoSearch),
            (true, 1..) => Err(Unshardable::Pilot),
            (true, 0) => Ok(()),
        }
    }

    /// All the starts of the run that this source names, if it names one.
    ///
    /// # Errors
    ///
    /// If there is no such run, or the store cannot be read.
    pub fn run_starts(&self) -> Result<Option<Starts>, SourceError> {
        let Origin::Run(id) = self.origin else { return Ok(None) };
        let store = self.store.open_to_read()?;
        Ok(Some(store.starts(&numbered_run(&store, id)?)?))
    }

    /// Starts the engine, or finds the run to read `starts` from.
    ///
    /// # Errors
    ///
    /// If the engine cannot be used, or nothing that fits holds any of the starts.
    pub async fn open(&self, starts: &Starts) -> Result<Opened, SourceError> {
        if self.origin == Origin::KnownOrEngine
            && self.engine.is_none()
            && self.limit.is_none()
            && let Some(chosen) =
                self.choose(starts).await?.filter(|chosen| chosen.held == starts.len())
        {
            return Ok(self.read(chosen));
        }
        let chosen = match (self.origin, self.spec().program()) {
            (
                Origin::EngineOrKnown | Origin::KnownOrEngine,
                Err(not_found @ EngineError::NotFound(_)),
            ) => {
                match self.choose(starts).await {
                    // A few starts from the atlas would be no answer for a large set.
                    Ok(Some(chosen)) if !chosen.is_atlas || holds_most(&chosen, starts) => chosen,
                    Ok(_) | Err(SourceError::OtherLimit { .. }) => return Err(not_found.into()),
                    Err(error) => return Err(error),
                }
            }
            _ if self.may_search() => {
                let evaluator = self.start_engine(self.store.open()?).await?;
                return Ok(Opened { evaluator, limit: self.search_limit(), run: None });
            }
            (Origin::Atlas, _) => self
                .choose(starts)
                .await?
                .filter(|chosen| holds_most(chosen, starts))
                .ok_or(SourceError::NotInAtlas)?,
            _ => self.choose(starts).await?.ok_or(SourceError::NotStored)?,
        };
        Ok(self.read(chosen))
    }

    /// Like [`Source::open`] without an engine, for work that can do without evaluations: `None` if
    /// none is known, unless the store, the atlas or a run was asked for.
    ///
    /// # Errors
    ///
    /// If that holds none of the starts, if they are known only at other limits than the one that
    /// was named, or if the store cannot be read.
    pub async fn open_known(&self, starts: &Starts) -> Result<Option<Opened>, SourceError> {
        let known = self.known();
        match known.open(starts).await {
            Err(SourceError::NotStored) if known.origin == Origin::Known => Ok(None),
            opened => opened.map(Some),
        }
    }

    /// The same source, which starts no engine.
    pub(crate) fn known(&self) -> Source {
        let origin = if self.may_search() { Origin::Known } else { self.origin };
        Source { origin, ..self.clone() }
    }

    pub(crate) async fn start_engine(&self, store: Store) -> Result<Evaluator, SourceError> {
        let spec = self.spec();
        if spec.time_control.is_some() {
            return Err(SourceError::TimeControl);
        }
        let mut evaluator = Evaluator::with_timeout(&spec, store, self.timeout).await?;
        self.jobs.into_iter().for_each(|jobs| evaluator.set_jobs(jobs));
        evaluator.set_pilot(self.pilot);
        evaluator.set_model(self.model.clone());
        Ok(evaluator)
    }

    pub(crate) fn read(&self, chosen: ChosenRun) -> Opened {
        let settings = &chosen.run.settings;
        let mut evaluator = Evaluator::stored(settings.engine.clone(), chosen.store.clone());
        evaluator.set_pilot(self.pilot);
        evaluator.set_model(self.model.clone());
        Opened { evaluator, limit: settings.limit, run: Some(chosen) }
    }

    /// The best of the runs that fit. It is an error if all that hold the starts have another
    /// limit.
    pub(crate) async fn choose(&self, starts: &Starts) -> Result<Option<ChosenRun>, SourceError> {
        let runs = self.runs_of_engine().await?;
        let weigh = |is_wanted: &dyn Fn(&Run) -> bool| {
            let wanted = runs.iter().filter(|candidate| is_wanted(&candidate.run));
            wanted
                .map(|candidate| candidate.weigh(starts))
                .flatten_ok()
                .collect::<Result<Vec<_>, _>>()
        };
        let (Some(asked), false) = (self.named_limit(), matches!(self.origin, Origin::Run(_)))
        else {
            return Ok(ChosenRun::best(weigh(&|run| {
                run.requested || self.origin == Origin::Run(run.id)
            })?));
        };
        if let Some(best) = ChosenRun::best(weigh(&|run| run.settings.limit == asked)?) {
            return Ok(Some(best));
        }
        let others = weigh(&|run| run.requested)?;
        let known =
            others.iter().map(|other| other.run.settings.limit).sorted().dedup().collect_vec();
        if known.is_empty() { Ok(None) } else { Err(SourceError::OtherLimit { asked, known }) }
    }

    /// The runs that may be read, whatever their limit.
    async fn runs_of_engine(&self) -> Result<Vec<ChosenRun>, SourceError> {
        let store = match self.origin {
            Origin::Atlas => None,
            Origin::Store | Origin::Run(_) => Some(self.store.open_to_read()?),
            _ => self.store.open_if_present()?,
        };
        let has_atlas = match self.origin {
            Origin::Atlas => true,
            Origin::Store | Origin::Run(_) => false,
            _ => self.engine.is_none(),
        };
        let atlas = has_atlas.then(crate::atlas::store).transpose()?;
        let mut runs = Vec::new();
        for (store, is_atlas) in [(store, false), (atlas, true)] {
            let Some(store) = store else { continue };
            let held = match self.origin {
                Origin::Run(id) => vec![numbered_run(&store, id)?],
                _ => store.runs()?,
            };
            runs.extend(held.into_iter().map(|run| ChosenRun::candidate(&store, is_atlas, run)));
        }
        let Some(spec) = &self.engine else { return Ok(runs) };
        // A run from format 1 does not say what the engine's defaults are, so the engine has to.
        let lacks_defaults =
            runs.iter().any(|candidate| !candidate.is_atlas && candidate.run.offered.is_none());
        let recogniser = Recogniser::new(spec, lacks_defaults).await;
        let compare = |mut candidate: ChosenRun| {
            let run = &candidate.run;
            candidate.resemblance =
                recogniser.compare(&run.settings.engine, &run.origin, run.offered.as_deref())?;
            Some(candidate)
        };
        Ok(runs.into_iter().filter_map(compare).collect())
    }
}

fn holds_most(chosen: &ChosenRun, starts: &Starts) -> bool {
    2 * chosen.held > starts.len()
}

fn numbered_run(store: &Store, id: i64) -> Result<Run, SourceError> {
    store.run(id)?.ok_or(SourceError::NoSuchRun(id))
}
