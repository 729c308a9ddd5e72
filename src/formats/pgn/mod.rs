//! Reading and writing Portable Game Notation.
//!
//! Reading is a measured hot path. It works on bytes, and does only as much as its caller needs:
//!
//! 1. `split` cuts a stream into one [`GameText`] for each game, and `parallel` hands those to all
//!    cores.
//! 2. [`GameText::parse`] reads the tags and finds the result, which gives a [`PgnGame`].
//! 3. [`PgnGame::replay`] plays the moves to a [`MoveVisitor`]. `main_line` finds the words that
//!    are meant as moves. `plain_move` reads the usual ones quickly, and `move_spelling` reads the
//!    rest.
//!
//! All three steps use the tokenizer in `tokens`, so they agree on where each comment and tag ends.

mod award;
mod book_end;
#[cfg(feature = "board")]
mod editable_file;
#[cfg(feature = "board")]
mod editable_game;
mod game_text;
mod main_line;
mod move_spelling;
mod move_visitor;
mod old_games;
mod parallel;
mod parsed_game;
mod plain_move;
mod players;
mod recorded_result;
#[cfg(test)]
mod round_trip;
mod split;
mod tags;
mod termination;
mod tokens;
mod variant;
mod whitespace;
mod write;

pub use award::Award;
pub(crate) use award::is_bye_name;
#[cfg(feature = "board")]
pub(crate) use editable_file::{EditableFile, SaveError};
#[cfg(feature = "board")]
pub(crate) use editable_game::{EditableGame, read_typed_move};
pub(crate) use game_text::GameText;
pub(crate) use move_visitor::{MoveCollector, MoveVisitor};
pub(crate) use old_games::OldGames;
#[cfg(feature = "cli")]
pub(crate) use old_games::holds_played_games;
pub(crate) use parallel::{PgnSource, read_in_parallel};
pub(crate) use parsed_game::{FenReader, PgnGame, ReplayError, tag_spans};
pub(crate) use recorded_result::is_result;
pub(crate) use split::looks_like_pgn;
pub(crate) use tags::{BOARD_RESULT_TAG, ENDING_TAG, RESULT_ONLY_TAG, RULES_TAG};
pub(crate) use whitespace::with_line_feeds;
pub use write::VariantTag;
pub(crate) use write::{Movetext, escape, start_tags, tag_pair, write_game, write_tags};
