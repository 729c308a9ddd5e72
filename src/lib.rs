//! Finds imbalanced Chess960 and double-Chess960 starts with UCI engines.
//!
//! [`Starts`] come from a [`Set`] or from [`read_starts`]. An [`Evaluator`] searches them with an
//! engine and keeps the results in a [`Store`], [`select()`] keeps those in a [`Band`], and an
//! [`Exporter`] writes them. A [`Referee`] tells how a game from such a start ends.
//!
//! This page lists only those main items. The rest are in a module for each job:
//!
//! | Module | Job |
//! |---|---|
//! | [`start`] | Starts, the named sets, filters and schedules |
//! | [`formats`] | Reading and writing files of starts |
//! | [`engine`] | Running one engine: analysing, playing and checking it |
//! | [`evaluate`] | Evaluations, from an engine, a store or the atlas |
//! | [`mod@select`] | Keeping the starts that lie in a band |
//! | [`atlas`], [`store`] | Reading evaluations without an engine |
//! | [`forecast`], [`results`] | How games from a start will end, and how real ones did |
//! | [`book`] | Openings some plies deep that end in a band |
//! | [`compare`] | How far two runs agree, and which book is better |
//! | [`cost`] | Estimating how long work will take |
//! | [`rules`] | The standard and the Extreme rules |
//! | [`play`] | Matches, with events for moves and games |
//! | [`stats`] | Elo and the sequential test |
//! | [`judge`] | Scoring recorded games |
//! | [`draw`] | Drawing starts and rounds, and proving a method fair |
//! | [`tablebase`], [`frontend`] | Endgame tables, and a UCI engine for the Extreme rules |
//! | `board` | A page for playing and analysing, with the feature `board` |
//! | [`cluster`] | Shards, merging stores, and Slurm |
//! | [`report`], [`handout`] | The HTML page of results, and the page for players |
//!
//! The library prints nothing. It needs a tokio runtime with time and I/O enabled. The default
//! feature `cli` adds the command line, and can be turned off. The examples that search need
//! Stockfish.
//!
//! ```
//! use fractal960::start::Castling;
//! use fractal960::{Criteria, EngineSpec, Evaluator, Exporter, Format, Limit, Set, Store};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut evaluator = Evaluator::new(&EngineSpec::default(), Store::in_memory()?).await?;
//! let criteria = Criteria::new("0.30..0.50".parse()?);
//! let starts = Set::Antisym.starts();
//! let selection = fractal960::select(&mut evaluator, &starts, Limit::nodes(5000), &criteria).await?;
//!
//! assert!(!selection.results.is_empty());
//! for row in selection.results.rows() {
//!     assert!(matches!(row?.evaluation.value(), Some(30..=50)));
//! }
//! Exporter::new(Format::Epd, Castling::Xfen).write_rows(&mut std::io::stdout(), selection.results.rows())?;
//! # Ok(())
//! # }
//! ```

// Terms
mod band;
mod clock;
pub mod forecast;
mod limit;
mod platform;
mod record;
pub mod rules;
mod score;
mod seed;
mod serde_text;
mod shard;
pub mod start;
mod text;

// Services
pub mod atlas;
pub mod engine;
pub mod formats;
mod pool;
pub mod stats;
pub mod store;
pub mod tablebase;
mod uci;

// Stages
#[cfg(feature = "board")]
pub mod board;
pub mod book;
pub mod cluster;
pub mod compare;
pub mod cost;
pub mod draw;
pub mod evaluate;
pub mod frontend;
pub mod handout;
pub mod judge;
pub mod play;
pub mod report;
pub mod results;
pub mod select;

/// The command line, which is public only for the sake of the binary and its tests.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
#[path = "../tests/fuzz/parsers.rs"]
pub mod fuzz;

pub use band::Band;
pub use engine::EngineSpec;
pub use evaluate::Evaluator;
pub use formats::{Exporter, Format, read_starts};
pub use limit::Limit;
pub use rules::{Referee, Rules};
pub use select::{Criteria, select};
/// The chess crate whose positions and moves appear in this crate's interface.
pub use shakmaty;
pub use start::{Set, Start, Starts};
pub use store::Store;
pub use text::ParseError;

// These items can be named from the root too, but are documented in their modules.
#[cfg_attr(not(interface_check), doc(hidden))]
pub use self::{
    engine::{EngineError, Fault, SpecError},
    evaluate::{
        EvaluateError, Evaluation, Failure, ForMover, Iteration, Order, Progress, Results, Row,
        Score, Wdl,
    },
    formats::{Output, ReadError, ReadOptions, StartFile, VariantTag},
    play::TimeControl,
    rules::{Ending, IllegalMove, Reason, RuleSet, Stalemate},
    select::{BandError, Basis, Firmness, Outlook, Selection, Side, Stats},
    start::{
        BackRank, Beacon, Castling, Filter, Opening, Schedule, Scheduled, StartError, Symmetry,
    },
    store::StoreError,
};
