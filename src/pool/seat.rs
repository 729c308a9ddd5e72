//! The place of one engine, which outlasts the engine's faults.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::engine::{Engine, EngineError, EngineSpec, Fault, identify};
use crate::record::Identity;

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
