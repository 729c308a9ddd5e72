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
    /// The match has no engine, no start or no pair of games.
    #[error("a match needs at least one engine, one start and one pair of games")]
    Empty,
    /// The match has a sequential test, but not exactly two engines.
    #[error("a sequential test compares two engines")]
    SprtPlayers,
    /// The match is split into shards, but has a setting that needs the results of all games.
    #[error(transparent)]
    Unshardable(#[from] Unshardable),
    /// Engines are to resign at a score of 0.
    #[error("resigning needs a score above 0")]
    ResignAtZero,
    /// The match uses Syzygy tables under the Extreme rules.
    #[error("Syzygy tables hold results only for the standard rules")]
    SyzygyUnderExtreme,
    /// The match uses draw adjudication under the Extreme rules.
    #[error("engines give a score of 0.00 to some endings that the Extreme rules count as wins")]
    DrawsUnderExtreme,
    /// One colour has a time control, and a player has no limit when it plays the other colour.
    #[error("only one colour has a time control, and the other has no limit at all")]
    OneColourTimed,
    /// The games are to be classical chess, but a start needs Chess960 castling.
    #[error("a start needs Chess960 castling, so the games cannot be classical")]
    NeedsChess960,
    /// A draw is to be adjudicated by the scores of one engine.
    #[error("a draw always needs the scores of both engines")]
    OneSidedDraw,
    /// Openings are to be varied, and the games of a round have different starts.
    #[error("varied openings need all games of a round to have one start")]
    VarietyWithoutRounds,
}

/// Why a match cannot begin or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The parts of the configuration do not go together.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// An engine cannot play.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The store cannot be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// This crate's own endgame tables cannot be built.
    #[error(transparent)]
    Tables(#[from] TableError),
    /// The Syzygy tables in this folder cannot be used.
    #[error("cannot use the Syzygy tables in {}: {}", .0.display(), .1)]
    Syzygy(PathBuf, io::Error),
    /// Openings are to be varied, and the first engine, named here, cannot search several lines.
    #[error(
        "varied openings need the option MultiPV, which {0} lacks; \
         put an engine with that option first"
    )]
    NoMultiPv(String),
    /// The system cannot start a thread for each of the games that are to be played at once.
    #[error("cannot start a thread for every game ({0})")]
    Thread(io::Error),
    /// The log cannot be written.
    #[error("cannot write the log: {0}")]
    Log(io::Error),
    /// The match is strict, and an engine had the incident described here, in this run or in an
    /// earlier one. The game is stored.
    #[error("the match has failed by its first fault: {0}")]
    Strict(String),
}

/// Something to know before trusting a match's results.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MatchWarning {
    /// There is a doubt about an engine's files.
    #[error(transparent)]
    Engine(#[from] Warning),
    /// The match has more pairs than starts, whose number is given here, and nothing makes the
    /// games from one start differ.
    #[error(
        "under a node or depth limit a start gives the same games each time, so pairs beyond {0} \
         are copies, unless an engine plays at random"
    )]
    CopiedPairs(usize),
    /// An engine plays itself, and nothing makes the two games of a pair differ.
    #[error(
        "in self-play under a node or depth limit the two games of a pair are copies, unless the \
         engine plays at random"
    )]
    CopiedGames,
    /// Only this many starts are played, and without a seed they are the first of their set.
    #[error(
        "this match plays the first {} in set order, which are much alike",
        counted(*.0, "start")
    )]
    UnshuffledStarts(u64),
    /// The front end plays without some of its endgame tables.
    #[error("the front end plays endings better once all tables are built")]
    MissingTables,
    /// The store lacks this match, but has one that is nearly the same.
    #[error(
        "this is a new match, since it differs from match {other}: {}",
        .differences.join("; ")
    )]
    #[non_exhaustive]
    NewMatch {
        /// The number of the stored match.
        other: i64,
        /// Each setting that differs from the stored match, in words.
        differences: Vec<String>,
    },
    /// The match was begun in store format 1. It goes on [as it
    /// began](super::MatchConfig::as_first_release), which is not how a new match would be played.
    #[error(
        "this match was begun in store format 1, and goes on as it began: as Chess960, from the \
         last positions of any book, and with the same player names"
    )]
    AsFirstRelease,
    /// The store holds the match from a version in which adjudication took no notice of the move
    /// number in a FEN. It goes on in that way.
    #[error(
        "this match was begun when adjudication counted only the moves played, whatever move \
         number a FEN had, and it goes on as it began"
    )]
    CountsFromStart,
}
