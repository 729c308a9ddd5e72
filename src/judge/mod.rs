//! Replaying recorded games, and scoring them under a set of rules.
//!
//! ```
//! use fractal960::judge::Judge;
//! use fractal960::{Reason, RuleSet, Rules};
//!
//! let pgn = "[FEN \"4k3/4P3/3K4/8/8/8/8/8 w - - 0 1\"]\n\n1. Ke6 1/2-1/2\n";
//! let mut judge = Judge::new(Rules::new(RuleSet::Extreme));
//! judge.read("example", pgn.as_bytes(), |game| {
//!     let verdict = game.verdict.unwrap();
//!     assert_eq!((verdict.result.as_str(), verdict.reason), ("1-0", Some(Reason::Stalemate)));
//!     Ok(())
//! })?;
//! assert_eq!(judge.totals().changed, 1);
//! # Ok::<_, fractal960::judge::JudgeError>(())
//! ```

mod assigned;
mod game;
mod reader;
mod rescored;

pub use game::Verdict;
pub use reader::{Judge, JudgeError, JudgedGame, Totals, Unreplayable};

pub use crate::formats::pgn::Award;
