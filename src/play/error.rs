//! Why a match cannot be played, and what may make its results worth less.

use std::io;
use std::path::PathBuf;

use crate::engine::{EngineError, Warning};
use crate::shard::Unshardable;
use crate::store::StoreError;
use crate::tablebase::TableError;
use crate::text::counted;

/// Why the parts of a [`MatchConfig`](super::MatchConfig) do not go together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// It has no engine, no start or no pair of games.
    #[error("a match needs an engine, a start and a pair of games")]
    Empty,
    /// It has a sequential test, and not exactly two engines.
    #[error("a sequential test compares two engines")]
    SprtPlayers,
    /// It has a shard, and something that needs all results.
    #[error(transparent)]
    Unshardable(#[from] Unshardable),
    /// Engines are to resign at a score of 0.
    #[error("resigning needs a score above 0")]
    ResignAtZero,
    /// It has Syzygy tables and the Extreme rules.
    #[error("Syzygy tables hold results under the standard rules")]
    SyzygyUnderExtreme,
    /// It has draw adjudication and the Extreme rules.
    #[error("engines score endings as 0.00 that the Extreme rules make wins")]
    DrawsUnderExtreme,
    /// One colour has a time control, and a player has no limit for the other.
    #[error("the other colour has no time")]
    OneColourTimed,
    /// It is to be classical chess, and a start's castling is not.
    #[error("a start needs Chess960 castling, so the games cannot be classical")]
    NeedsChess960,
}

/// Why a match cannot begin or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The match cannot be as described.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// An engine cannot play.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The store cannot be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// Our own endgame tables cannot be built.
    #[error(transparent)]
    Tables(#[from] TableError),
    /// The Syzygy tables in this folder cannot be used.
    #[error("cannot use the Syzygy tables in {}: {}", .0.display(), .1)]
    Syzygy(PathBuf, io::Error),
    /// Openings are to be varied, and the first engine, named here, cannot search several lines.
    #[error(
        "varied openings need the option MultiPV, which {0} lacks; name an engine that has it first"
    )]
    NoMultiPv(String),
    /// The system has no thread for each of the games that are to be played at once.
    #[error("cannot start a thread for every game ({0})")]
    Thread(io::Error),
    /// The log cannot be written.
    #[error("cannot write the log: {0}")]
    Log(io::Error),
    /// The match is strict, and an engine did this. The game is stored.
    #[error("stopped at the first fault: {0}")]
    Strict(String),
}

/// Something to know before trusting a match's results.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MatchWarning {
    /// A doubt about an engine's files.
    #[error(transparent)]
    Engine(#[from] Warning),
    /// There are more pairs than these starts, and nothing makes their games differ.
    #[error(
        "under a node or depth limit a start always gives the same games, so pairs beyond {0} are copies"
    )]
    CopiedPairs(usize),
    /// An engine plays itself, and nothing makes the two games of a pair differ.
    #[error("in self-play under a node or depth limit the two games of a pair are copies")]
    CopiedGames,
    /// Only so many starts are played, and without a seed they are the first of their set.
    #[error("this plays the first {} in set order, which are much alike", counted(*.0, "start"))]
    UnshuffledStarts(u64),
    /// The front end plays without some of its endgame tables.
    #[error("the front end plays endings better once all tables are built")]
    MissingTables,
    /// The store lacks this match, but has one that is nearly the same.
    #[error("this is a new match, since it differs from match {other}: {}", .differences.join("; "))]
    #[non_exhaustive]
    NewMatch {
        /// That one's number.
        other: i64,
        /// What has changed since, in words.
        differences: Vec<String>,
    },
    /// It goes on [as it began](super::MatchConfig::as_first_release), unlike a new one.
    #[error(
        "this match goes on as release 0.1.0 began it: as Chess960, from the last positions of any book, and under the same names"
    )]
    AsFirstRelease,
}
