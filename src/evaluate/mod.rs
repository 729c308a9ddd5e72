//! Evaluating starts: from the store where it has them, and with engines where it has not.

mod calibration;
mod results;

use std::time::Duration;

pub(crate) use calibration::{Calibration, DEEPER};
pub(crate) use results::{Level, Pick};
pub use results::{Order, Results};

use crate::engine::{EngineError, EngineSpec, Fault, FaultKind};
use crate::limit::Limit;
use crate::pool::{Attempts, Pool, Seat, available_cpus};
use crate::record::{Evaluation, Identity, Measure, Settings};
use crate::start::{Start, Starts};
use crate::store::{Recorder, Store, StoreError};

/// If this many starts fail before any succeeds, the fault is not with the starts.
const HOPELESS: usize = 12;

/// An engine and a store, which together give the evaluation of any start.
///
/// Its futures may be dropped at any point: finished searches are saved, and engines are killed.
pub struct Evaluator {
    store: Store,
    identity: Identity,
    origin: String,
    /// A model for the seats; `None` if only the store answers.
    engine: Option<Seat>,
    idle: Vec<Seat>,
    jobs: usize,
    pilot: usize,
    on_progress: Box<dyn FnMut(Progress) + Send>,
    failures: Vec<Failure>,
    searches: u64,
    nodes: u64,
}

/// How far a batch of searches has come.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The limit of these searches.
    pub limit: Limit,
    /// Starts that are settled, those from the store included.
    pub done: usize,
    /// Starts in the batch.
    pub total: usize,
}

/// A start that no attempt could evaluate.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Failure {
    /// The start.
    pub start: Start,
    /// What the engine did at the last attempt.
    pub fault: Fault,
}

/// Why evaluating had to stop.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EvaluateError {
    /// The engine cannot do the work.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The store cannot be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Whether a user asked for a limit, or it only serves to screen or confirm one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Requested,
    Supporting,
}

impl Evaluator {
    /// Starts the engine to learn who it is. Each search gets a generous time for its limit.
    ///
    /// # Errors
    ///
    /// If the engine is not found, does not start, or refuses an option.
    pub async fn new(engine: &EngineSpec, store: Store) -> Result<Evaluator, EngineError> {
        Evaluator::with_timeout(engine, store, None).await
    }

    /// Like [`Evaluator::new`], with the longest wait for one search under a node or depth limit.
    pub async fn with_timeout(
        engine: &EngineSpec,
        store: Store,
        timeout: Option<Duration>,
    ) -> Result<Evaluator, EngineError> {
        let (seat, identity) = Seat::open(engine, timeout).await?;
        let threads = identity.threads().unwrap_or(1);
        Ok(Evaluator {
            origin: engine.origin.clone(),
            engine: Some(seat.another()),
            idle: vec![seat],
            jobs: (available_cpus() / threads).max(1),
            ..Evaluator::stored(identity, store)
        })
    }

    /// Answers only from what the store holds for this engine.
    pub(crate) fn stored(identity: Identity, store: Store) -> Evaluator {
        Evaluator {
            store,
            identity,
            origin: String::new(),
            engine: None,
            idle: Vec::new(),
            jobs: 1,
            pilot: 0,
            on_progress: Box::new(|_| {}),
            failures: Vec::new(),
            searches: 0,
            nodes: 0,
        }
    }

    /// Sets how many engines search at once. The default uses every CPU that is available.
    pub fn set_jobs(&mut self, jobs: usize) {
        self.jobs = jobs.max(1);
    }

    /// Has errors measured directly, by searching this many starts of each set five times as deep.
    /// Without that they are estimated from how far each search's own value moved.
    pub fn set_pilot(&mut self, starts: usize) {
        self.pilot = starts;
    }

    /// Has `listener` called before each batch of searches, and after each search.
    pub fn on_progress(&mut self, listener: impl FnMut(Progress) + Send + 'static) {
        self.on_progress = Box::new(listener);
    }

    /// The name that the engine gives itself.
    pub fn engine_name(&self) -> &str {
        &self.identity.name
    }

    /// The starts that could not be evaluated so far. They are left out of all results.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// Lets the engines quit in their own way. Dropping the evaluator kills them.
    pub async fn close(&mut self) {
        for seat in &mut self.idle {
            seat.close().await;
        }
    }

    pub(crate) fn can_search(&self) -> bool {
        self.engine.is_some()
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs
    }

    /// The searches that this evaluator ran itself, and their nodes.
    pub(crate) fn searched(&self) -> (u64, u64) {
        (self.searches, self.nodes)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn settings(&self, limit: Limit) -> Settings {
        Settings { engine: self.identity.clone(), limit }
    }

    /// Evaluates every start that the store does not hold at this limit.
    ///
    /// # Errors
    ///
    /// If the engine cannot work at all, or the store fails. A start that alone keeps failing is
    /// no error, but one of the [`failures`](Self::failures).
    pub async fn evaluate(&mut self, starts: &Starts, limit: Limit) -> Result<Results, EvaluateError> {
        let measures = self.measure(starts, limit, Use::Requested).await?;
        let measured =
            || measures.iter().enumerate().filter_map(|(index, measure)| Some((index, (*measure)?)));
        let calibration = self.calibrate(starts, measured(), limit).await?.0;
        let picks = measured().map(|(index, measure)| Pick::new(index, 0, &measure, None)).collect();
        Ok(Results::new(
            &self.store,
            starts,
            vec![Level { settings: self.settings(limit), calibration }],
            picks,
        ))
    }

    /// Learns how far the values of the `measured` starts can be trusted. Also gives the measures
    /// of the pilot searches that this took.
    pub(crate) async fn calibrate(
        &mut self,
        starts: &Starts,
        measured: impl Iterator<Item = (usize, Measure)> + Clone,
        limit: Limit,
    ) -> Result<(Option<Calibration>, Vec<Measure>), EvaluateError> {
        let measures = measured.clone().map(|(_, measure)| measure);
        if self.pilot == 0 {
            return Ok((Calibration::from_histories(measures), Vec::new()));
        }
        let candidates = starts.pick(measured.map(|(index, _)| index));
        let pilot = candidates.pick(candidates.shuffled(0).into_iter().take(self.pilot));
        let shallow = self.store.measures(&self.settings(limit), &pilot)?;
        let deep = self.measure(&pilot, limit.scaled(DEEPER), Use::Supporting).await?;
        let pairs = shallow.iter().zip(&deep).filter_map(|(&shallow, &deep)| shallow?.value.zip(deep?.value));
        Ok((Calibration::from_pilot(measures, pairs), deep.iter().flatten().copied().collect()))
    }

    /// The measure of each start; `None` where it failed, or is not stored and there is no engine.
    pub(crate) async fn measure(
        &mut self,
        starts: &Starts,
        limit: Limit,
        purpose: Use,
    ) -> Result<Vec<Option<Measure>>, EvaluateError> {
        let settings = self.settings(limit);
        let mut measures = self.store.measures(&settings, starts)?;
        let missing =
            starts.pick((0..starts.len()).filter(|&index| measures[index].is_none())).distinct_keys();
        if self.can_search() && !missing.is_empty() {
            drop(measures);
            let run = self.store.begin_run(&settings, &self.origin, purpose == Use::Requested)?;
            self.search(
                &missing,
                run,
                Progress { limit, done: starts.len() - missing.len(), total: starts.len() },
            )
            .await?;
            // Read back, so that a run gives the same as its repeat even if another process saved first.
            measures = self.store.measures(&settings, starts)?;
        }
        Ok(measures)
    }

    async fn search(
        &mut self,
        starts: &Starts,
        run: i64,
        mut progress: Progress,
    ) -> Result<(), EvaluateError> {
        let Some(model) = &self.engine else { return Ok(()) };
        let mut seats = std::mem::take(&mut self.idle);
        seats.resize_with(self.jobs.min(starts.len()).max(seats.len()), || model.another());
        seats[0].engine().await?.require_castling(starts.iter())?;
        let mut pool = Pool::new(seats, Vec::new());
        let store = self.store.clone();
        let mut recorder = Recorder::new(move |batch| store.save_evaluations(run, &batch));
        let (limit, has_held) = (progress.limit, progress.done > 0);
        let mut waiting = starts.iter();
        loop {
            pool.fill(&mut waiting, |mut seat, start| async move {
                let outcome = attempt(&mut seat, &start, limit).await;
                (seat, (start, outcome))
            });
            (self.on_progress)(progress);
            let Some((start, outcome)) = pool.next().await else { break };
            progress.done += 1;
            match outcome? {
                Ok(evaluation) => {
                    self.searches += 1;
                    self.nodes = self.nodes.saturating_add(evaluation.nodes());
                    recorder.record((start.key(), evaluation))?;
                }
                Err(fault) if self.searches == 0 && !has_held && self.failures.len() + 1 >= HOPELESS => {
                    let name = &self.identity.name;
                    return Err(EngineError::Unsuitable(format!(
                        "{name} failed on each of the first {HOPELESS} starts. At {start}, {fault}"
                    ))
                    .into());
                }
                Err(fault) => self.failures.push(Failure { start, fault }),
            }
        }
        self.idle = pool.take_idle();
        Ok(recorder.finish()?)
    }
}

/// The outer error ends the run; the inner one costs only this start.
async fn attempt(
    seat: &mut Seat,
    start: &Start,
    limit: Limit,
) -> Result<Result<Evaluation, Fault>, EngineError> {
    let position = start.key().start().position();
    let timeout = seat.timeout();
    let mut attempts = Attempts::default();
    loop {
        let engine = attempts.engine(seat).await?;
        match engine.evaluate(&position, limit, timeout).await {
            Ok(evaluation) => return Ok(Ok(evaluation)),
            Err(Fault { kind: kind @ FaultKind::IgnoresLimit(..), .. }) => {
                return Err(EngineError::Unsuitable(format!(
                    "{} cannot search to {limit}: {kind}",
                    engine.greeting().name
                )));
            }
            Err(fault) => {
                if let Err(last) = attempts.failed(seat, fault) {
                    return Ok(Err(last));
                }
            }
        }
    }
}
