//! Telling whether replacing a PGN file would lose any of its games.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, Write};
use std::path::Path;

use super::game_text::MAX_GAME_BYTES;
#[cfg(feature = "cli")]
use super::{GameText, split::GameSplitter};
use crate::formats::Output;
use crate::formats::input::{Input, read_line};

/// The games of a file that is about to be replaced, which the new file has not repeated yet.
pub(crate) struct OldGames {
    /// A hash of each game, from one `Event` tag to the next. This is `None` if the file cannot be
    /// read, and so may hold anything.
    hashes: Option<HashSet<u64>>,
}

impl OldGames {
    /// Reads the games that writing to `output` would replace.
    pub(crate) fn of(output: &Output) -> OldGames {
        let hashes = match output.existing_file() {
            Some(path) => hash_file(path).ok(),
            None => Some(HashSet::new()),
        };
        OldGames { hashes }
    }

    /// Notes that the new file has this game too.
    pub(crate) fn cross_off(&mut self, game: &[u8]) {
        if let Some(hashes) = &mut self.hashes
            && !hashes.is_empty()
        {
            hashes.remove(&hash_game(game));
        }
    }

    /// Copies the games that are not crossed off from the file of `output` to `out`, and crosses
    /// them off. Returns the number of bytes that were written.
    pub(crate) fn copy_the_rest(
        &mut self,
        output: &Output,
        out: &mut dyn Write,
    ) -> io::Result<u64> {
        let Some(hashes) = &mut self.hashes else { return Ok(0) };
        let Some(path) = output.existing_file() else { return Ok(0) };
        let mut length = 0;
        for_each_game(path, &mut |game| {
            if hashes.contains(&hash_game(game)) {
                let text = [game.trim_ascii(), b"\n\n"].concat();
                out.write_all(&text)?;
                length += text.len() as u64;
            }
            Ok(())
        })?;
        hashes.clear();
        Ok(length)
    }

    /// Returns whether the new file is known to have every old game.
    pub(crate) fn are_all_crossed_off(&self) -> bool {
        self.hashes.as_ref().is_some_and(HashSet::is_empty)
    }
}

fn hash_file(path: &Path) -> io::Result<HashSet<u64>> {
    let mut hashes = HashSet::new();
    for_each_game(path, &mut |game| {
        hashes.insert(hash_game(game));
        Ok(())
    })?;
    Ok(hashes)
}

/// A function that is given the text from one `Event` tag to the next.
type GameVisitor<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

fn for_each_game(path: &Path, visit: GameVisitor<'_>) -> io::Result<()> {
    Input::open(path)?.for_each_text(|_, text| split_at_events(text, visit))?
}

fn split_at_events(text: &mut dyn BufRead, visit: GameVisitor<'_>) -> io::Result<()> {
    let mut game = Vec::new();
    let mut line = Vec::new();
    loop {
        let is_end = read_line(text, &mut line)? == 0;
        if (is_end || line.starts_with(b"[Event ")) && !game.trim_ascii().is_empty() {
            visit(&game)?;
            game.clear();
        }
        if is_end {
            return Ok(());
        }
        if game.len() > MAX_GAME_BYTES {
            return Err(io::ErrorKind::InvalidData.into());
        }
        game.append(&mut line);
    }
}

fn hash_game(game: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    game.trim_ascii().hash(&mut hasher);
    hasher.finish()
}

/// Returns whether one of the first games in a file has a result, so that the file is more than a
/// book of openings.
#[cfg(feature = "cli")]
pub(crate) fn holds_played_games(path: &Path) -> bool {
    const GAMES_CHECKED: usize = 100;

    let Ok(mut input) = Input::open(path) else { return false };
    // The visitor ends the search at the first played game by returning an error.
    let search = input.for_each_text(|_, text| {
        let mut games = GameSplitter::new(text).map_while(Result::ok).take(GAMES_CHECKED);
        if games.any(|game| has_result(&game)) { Err(()) } else { Ok(()) }
    });
    matches!(search, Ok(Err(())))
}

#[cfg(feature = "cli")]
fn has_result(text: &GameText) -> bool {
    let Ok(game) = text.parse() else { return false };
    game.result().is_ok_and(|result| result.half_points().is_some())
}
