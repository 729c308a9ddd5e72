//! Why evaluating fails.

use itertools::Itertools;

use crate::engine::{EngineError, Fault};
use crate::limit::Limit;
use crate::start::Start;
use crate::store::StoreError;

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

/// Why a [`Source`](super::Source) has no evaluations to give.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// The engine cannot do the work.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The store cannot be read.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The store has no run with this number.
    #[error("the store has no run {0}")]
    NoSuchRun(i64),
    /// No run of the store that fits holds any of the starts.
    #[error("the store holds none of these starts with these settings")]
    NotStored,
    /// The atlas lacks the starts.
    #[error(
        "the atlas lacks most of these starts; it has every set but dfrc, of which it has the set `tipping`"
    )]
    NotInAtlas,
    /// The starts are known, but only at other limits.
    #[error("these starts are not evaluated at {asked}, but at {}", .known.iter().join(" and "))]
    #[non_exhaustive]
    OtherLimit {
        /// The limit that was asked for.
        asked: Limit,
        /// The limits at which they are known.
        known: Vec<Limit>,
    },
    /// The engine's spec has a time control.
    #[error("tc= is for matches; to evaluate, give nodes=, depth= or movetime=")]
    TimeControl,
}
