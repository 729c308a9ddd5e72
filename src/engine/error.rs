//! How engines fail.

use std::fmt;
use std::time::Duration;

use crate::text::span;

/// Why an engine cannot be used at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// No such program.
    #[error(
        "cannot find the engine `{0}`; install it (engines/install.sh installs Stockfish), or give its path with --engine. `fractal960 engines` lists what is found"
    )]
    NotFound(String),
    /// It did not come through the UCI handshake.
    #[error("the engine `{0}` did not start: {1}")]
    DidNotStart(String, Fault),
    /// It cannot do what was asked of it. The text names the engine and a remedy.
    #[error("{0}")]
    Unsuitable(String),
}

/// Something that an engine did wrong. It is never used again afterwards.
#[derive(Debug, Clone)]
pub struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) last_words: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum FaultKind {
    #[error("it cannot be run: {0}")]
    CannotRun(String),
    #[error("it ended ({0})")]
    Ended(String),
    #[error("it gave no answer within {}", span(*.0))]
    Stalled(Duration),
    #[error("it wrote a line of more than 1 MB")]
    LineTooLong,
    #[error("it reported a critical error")]
    CriticalError,
    #[error("it answered with the illegal move `{0}`")]
    IllegalMove(String),
    #[error("it gave no exact score")]
    NoScore,
    #[error("it ignores {0}; try {1}")]
    IgnoresLimit(&'static str, &'static str),
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Fault {
        Fault { kind, last_words: Vec::new() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        if !self.last_words.is_empty() {
            f.write_str(". Its last words:")?;
        }
        self.last_words.iter().try_for_each(|line| write!(f, "\n    {line}"))
    }
}

impl std::error::Error for Fault {}
