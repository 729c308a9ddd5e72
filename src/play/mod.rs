//! Engine matches.
//!
//! A [`MatchConfig`] says what to play, and a [`Match`] plays the games that the store lacks. A
//! [`MatchRecord`] has the results, and can be read from a store without any engine.
//!
//! A *pairing* is two players who meet. They play each start as a *pair* of games, with colours
//! reversed. In a *round*, every pairing plays one pair from the same start. Under a node or depth
//! limit engines can repeat a game move for move. Such a *copy* counts in the standings, but in no
//! statistic.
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

mod compat;
mod error;
mod event;
mod export;
mod game;
mod run;
mod setup;
mod tally;

pub use error::{ConfigError, MatchWarning, PlayError};
pub use event::Event;
pub(crate) use export::{EVENT_NAME, START_TAG};
pub use export::{Exported, GamePosition, PgnFile, PgnStyle};
pub use run::{Match, TimeBasis, TimeEstimate};
#[cfg(feature = "board")]
pub(crate) use setup::behind_front_end;
pub use setup::{
    Adjudication, Conditions, Counting, MatchConfig, NextStart, Plan, Player, StartOrder, Streak,
    Variant, Variety,
};
pub(crate) use tally::CopyFinder;
pub use tally::{EngineSummary, Faults, MatchListing, MatchRecord, Summary};

pub use crate::clock::TimeControl;
pub use crate::record::{Game, Incident, IncidentKind, MoveInfo, Ply, Termination, Transcript};
pub use crate::stats::PairingSummary;
