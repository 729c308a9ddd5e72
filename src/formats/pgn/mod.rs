//! Portable Game Notation.

mod game;
mod main_line;
mod old_games;
mod parallel;
mod split;
mod tags;
mod write;

pub(crate) use game::{Follower, Game, GameText};
pub(crate) use old_games::OldGames;
pub(crate) use parallel::PgnSource;
pub(crate) use split::{Games, begins};
pub(crate) use tags::Tags;
pub use write::VariantTag;
pub(crate) use write::{Movetext, start_tags, write_game, write_tags};

/// The most bytes in one game.
const LONGEST_GAME: usize = 16 << 20;

/// Our tag for the rules under which a game was scored.
pub(crate) const RULES: &str = "Rules";
/// Our tag for the draw on the board, where Armageddon made it a win for Black.
pub(crate) const BOARD_RESULT: &str = "BoardResult";
/// Our tag for what ended a game, which is more exact than `Termination`.
pub(crate) const ENDING: &str = "Ending";
