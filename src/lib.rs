//! Finds imbalanced Chess960 and double-Chess960 starts with UCI engines.
//!
//! [`Starts`] come from a [`Set`] or from [`read_starts`]. An [`Evaluator`] searches them with an
//! engine and keeps the results in a [`Store`], [`select`] keeps those in a [`Band`], and an
//! [`Exporter`] writes them. A [`Referee`] tells how a game from such a start ends.
//!
//! The library prints nothing. It needs a tokio runtime with time and I/O enabled, and this
//! example needs Stockfish.
//!
//! ```
//! use fractal960::{Castling, Criteria, EngineSpec, Evaluator, Exporter, Format, Limit, Set, Store};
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
mod limit;
mod platform;
mod record;
mod rules;
mod score;
mod seed;
mod shard;
mod start;
mod text;

// Services
mod atlas;
mod engine;
mod formats;
mod pool;
mod stats;
mod store;
mod tablebase;
mod uci;

// Stages
mod cluster;
mod draw;
mod evaluate;
mod frontend;
mod judge;
mod play;
mod report;
mod select;

/// The command line, which is public only for the binary's sake.
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
#[path = "../tests/fuzz/parsers.rs"]
pub mod fuzz;

pub use band::{Band, BandError, Side};
pub use engine::{EngineError, EngineSpec, Fault, SpecError};
pub use evaluate::{EvaluateError, Evaluator, Failure, Order, Progress, Results};
pub use formats::{Exporter, Format, ReadError, read_starts};
pub use limit::Limit;
pub use record::{Evaluation, Iteration, Row};
pub use rules::{Ending, Reason, Referee, RuleSet, Rules, Stalemate};
pub use score::{Score, Wdl};
pub use select::{Criteria, Selection, Stats, select};
/// The chess crate whose positions and moves appear in this one's interface.
pub use shakmaty;
pub use start::{BackRank, Castling, Filter, Set, Start, StartError, Starts, Symmetry};
pub use store::{Store, StoreError};
