//! Workers that each own their engines and do one job at a time.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::task::JoinSet;

use crate::engine::{Engine, EngineError, EngineSpec, Fault, identify};
use crate::record::Identity;

/// The CPUs that this process may really use. Slurm does not always confine a task to its share.
pub(crate) fn available_cpus() -> usize {
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    let granted = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"]
        .iter()
        .find_map(|name| std::env::var(name).ok()?.parse().ok());
    granted.map_or(allowed, |granted: usize| granted.clamp(1, allowed))
}

/// A place for one engine, which is started when needed and replaced after a fault.
#[derive(Debug)]
pub(crate) struct Seat {
    spec: Arc<EngineSpec>,
    timeout: Option<Duration>,
    /// When the program was last changed, as of the first start.
    built: Option<SystemTime>,
    engine: Option<Engine>,
}

fn last_changed(spec: &EngineSpec) -> Option<SystemTime> {
    spec.program().ok()?.metadata().ok()?.modified().ok()
}

impl Seat {
    /// Starts an engine at once, to learn who it is.
    pub(crate) async fn open(
        spec: &EngineSpec,
        timeout: Option<Duration>,
    ) -> Result<(Seat, Identity), EngineError> {
        let built = last_changed(spec);
        let engine = Engine::start(spec, timeout).await?;
        let identity = identify(spec, &engine)?;
        Ok((Seat { spec: Arc::new(spec.clone()), timeout, built, engine: Some(engine) }, identity))
    }

    /// An empty seat for the same engine.
    pub(crate) fn another(&self) -> Seat {
        Seat { spec: Arc::clone(&self.spec), engine: None, ..*self }
    }

    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    pub(crate) async fn engine(&mut self) -> Result<&mut Engine, EngineError> {
        let engine = match self.engine.take() {
            Some(engine) => engine,
            None if last_changed(&self.spec) != self.built => {
                let origin = &self.spec.origin;
                return Err(EngineError::Unsuitable(format!(
                    "`{origin}` was changed during the run, and results of two builds are never mixed; run a copy of it"
                )));
            }
            None => Engine::start(&self.spec, self.timeout).await?,
        };
        Ok(self.engine.insert(engine))
    }

    /// The engine, if it is running.
    pub(crate) fn running(&mut self) -> Option<&mut Engine> {
        self.engine.as_mut()
    }

    /// The error for an engine that fails before a game on every attempt.
    pub(crate) fn unready(&self, fault: Fault) -> EngineError {
        EngineError::DidNotStart(self.spec.origin.clone(), fault)
    }

    /// Kills the engine, as is due after any fault.
    pub(crate) fn discard(&mut self) {
        self.engine = None;
    }

    pub(crate) async fn close(&mut self) {
        if let Some(engine) = self.engine.take() {
            engine.quit().await;
        }
    }
}

/// Counts the tries at one task, each of which gets a fresh engine.
#[derive(Debug, Default)]
pub(crate) struct Attempts(usize);

impl Attempts {
    const MOST: usize = 3;

    /// The seat's engine. A start that fails counts as a try.
    pub(crate) async fn engine<'a>(&mut self, seat: &'a mut Seat) -> Result<&'a mut Engine, EngineError> {
        while let Err(error) = seat.engine().await {
            self.0 += 1;
            if self.0 >= Attempts::MOST || !matches!(error, EngineError::DidNotStart(..)) {
                return Err(error);
            }
        }
        seat.engine().await
    }

    /// Discards the engine, and gives the fault back if that was the last try.
    pub(crate) fn failed(&mut self, seat: &mut Seat, fault: Fault) -> Result<(), Fault> {
        seat.discard();
        self.0 += 1;
        if self.0 < Attempts::MOST { Ok(()) } else { Err(fault) }
    }
}

/// Workers of type `W`, whose jobs each yield a `T`. Dropping it cancels the running jobs.
#[derive(Debug)]
pub(crate) struct Pool<W, T> {
    idle: Vec<W>,
    busy: JoinSet<(W, T)>,
}

impl<W: Send + 'static, T: Send + 'static> Pool<W, T> {
    /// The first workers are given jobs first.
    pub(crate) fn new(mut workers: Vec<W>) -> Pool<W, T> {
        workers.reverse();
        Pool { idle: workers, busy: JoinSet::new() }
    }

    /// Hands jobs to idle workers for as long as there are both. A job gives its worker back.
    pub(crate) fn fill<J, F>(&mut self, jobs: &mut impl Iterator<Item = J>, mut work: impl FnMut(W, J) -> F)
    where
        F: Future<Output = (W, T)> + Send + 'static,
    {
        while !self.idle.is_empty()
            && let Some(job) = jobs.next()
            && let Some(worker) = self.idle.pop()
        {
            self.busy.spawn(work(worker, job));
        }
    }

    /// The result of the next job to finish; `None` if none is running.
    pub(crate) async fn next(&mut self) -> Option<T> {
        match self.busy.join_next().await? {
            Ok((worker, result)) => {
                self.idle.push(worker);
                Some(result)
            }
            Err(error) => std::panic::resume_unwind(error.try_into_panic().ok()?),
        }
    }

    /// The workers that have no job. Running jobs are cancelled, and their workers dropped.
    pub(crate) fn into_idle(mut self) -> Vec<W> {
        self.idle.reverse();
        self.idle
    }
}
