//! What a match tells its listener.

use shakmaty::ByColor;

use super::MatchRecord;
use crate::record::{Game, Ply};
use crate::start::Start;

/// Something that has happened in a match. The events of one game come in order, and those of games
/// that are played at once are mixed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A game has begun.
    #[non_exhaustive]
    GameStarted {
        /// Its place in the schedule, from 0.
        number: u64,
        /// Its start.
        start: Start,
        /// The players' places in the match's list.
        players: ByColor<usize>,
    },
    /// A move was made.
    #[non_exhaustive]
    Move {
        /// The number of its game.
        number: u64,
        /// The move.
        ply: Ply,
    },
    /// This process was stopped during a timed game, which therefore begins again.
    #[non_exhaustive]
    GameRestarted {
        /// The number of the game.
        number: u64,
    },
    /// Another process plays the same match. Where it stores a game first, its game counts. This is
    /// told once.
    OtherProcess,
    /// The files about an engine's fault could not be written. The store has all that they hold.
    ReportFailed(&'a std::io::Error),
    /// A game has ended, and is in the store.
    #[non_exhaustive]
    GameFinished {
        /// The game.
        game: &'a Game,
        /// The match so far, this game included.
        record: &'a MatchRecord,
    },
}
