//! Engine matches.
//!
//! A [`MatchConfig`] says what to play, and a [`Match`] plays the games that the store lacks. A
//! [`MatchRecord`] has the results, and can be read from a store without any engine.
//!
//! ```
//! use fractal960::play::{Event, Match, MatchConfig};
//! use fractal960::{EngineSpec, Limit, Set, Store};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let deep = EngineSpec::default().with_name("Deep").with_limit(Limit::depth(3));
//! let shallow = EngineSpec::default().with_name("Shallow").with_limit(Limit::depth(1));
//! let config = MatchConfig::new([deep, shallow], Set::Antisym.starts().sample(2, 1));
//!
//! let mut contest = Match::open(config, &Store::in_memory()?).await?;
//! contest.play(|event| {
//!     if let Event::GameFinished { game, .. } = event {
//!         println!("{}: {}", game.id, game.on_board);
//!     }
//! })
//! .await?;
//! assert_eq!(contest.record().summary().games, 4);
//! # Ok(())
//! # }
//! ```

mod adjudicate;
mod changes;
mod conduct;
mod config;
mod duration;
mod endgames;
mod error;
mod event;
mod export;
mod game;
mod opening;
mod pgn;
mod pgn_file;
mod plan;
mod players;
mod record;
mod reports;
mod resume;
mod runner;
mod saving;
mod scoreboard;
mod summary;
mod syzygy;
mod unrecorded;

pub use adjudicate::{Adjudication, Streak};
pub use conduct::{EngineSummary, Faults};
pub use config::{MatchConfig, Variant};
pub use duration::{TimeBasis, TimeEstimate};
pub use error::{ConfigError, MatchWarning, PlayError};
pub use event::Event;
pub use export::{Exported, GamePosition};
pub use pgn::PgnStyle;
pub use pgn_file::PgnFile;
pub use plan::{Conditions, Plan, Player, Variety};
pub use record::{MatchListing, MatchRecord};
pub use runner::Match;
pub use summary::Summary;

pub use crate::record::{Game, Incident, IncidentKind, MoveInfo, Ply, Termination, Transcript};
pub use crate::stats::PairingSummary;
