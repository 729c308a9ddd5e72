//! A PGN file that grows as the games of a match end.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::PgnStyle;
use super::game_pgn::write_game;
use crate::formats::Output;
use crate::formats::pgn::OldGames;
use crate::platform::file_id;
use crate::play::MatchRecord;
use crate::record::Game;

/// Enough bytes for the PGN of most games.
const GAME_TEXT_CAPACITY: usize = 8 * 1024;

/// The PGN file of a match. Games are added as they end, and put in schedule order at the finish. A
/// packed file or a pipe gets its games only at the finish.
///
/// An existing file is replaced. If it has any game that the match lacks, it is first
/// [kept under another name](Self::take_backup).
#[derive(Debug)]
pub struct PgnFile {
    output: Output,
    style: PgnStyle,
    /// Whether the output is a plain file to which no write has failed.
    can_grow: bool,
    /// Whether the file keeps its other games.
    appends: bool,
    growing: Option<GrowingPgn>,
    backup: Option<PathBuf>,
}

impl PgnFile {
    /// Prepares to write to `output`, which is not touched until there is a game.
    pub fn new(output: Output, style: PgnStyle) -> PgnFile {
        PgnFile {
            can_grow: output.is_plain_file(),
            output,
            style,
            appends: false,
            growing: None,
            backup: None,
        }
    }

    /// Sets whether the games that the file already has, and the match lacks, stay at its
    /// beginning. The file then needs no backup.
    #[must_use]
    pub fn appending(self, appends: bool) -> PgnFile {
        PgnFile { appends, ..self }
    }

    /// Returns the file's path, unless the games go to standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.path()
    }

    /// Returns the name under which an earlier file was kept. Each name is returned only once.
    pub fn take_backup(&mut self) -> Option<PathBuf> {
        self.backup.take()
    }

    /// Adds a game that has just [finished](crate::play::Event::GameFinished). The first call also
    /// writes the match's earlier games.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written, or the game is damaged. The file then stops growing,
    /// and [`Self::finish`] tries again.
    pub fn add(&mut self, game: &Game, record: &MatchRecord) -> io::Result<()> {
        if !self.can_grow {
            return Ok(());
        }
        let added = self.append_or_begin(game, record);
        self.can_grow = added.is_ok();
        added
    }

    fn append_or_begin(&mut self, game: &Game, record: &MatchRecord) -> io::Result<()> {
        if let Some(growing) = &mut self.growing {
            return growing.append(game.number, &game_text(game, record, self.style)?);
        }
        let spans = self.rewrite(record)?;
        if let Some(path) = self.output.path() {
            let file = File::options().read(true).append(true).open(path)?;
            let length = spans.last_key_value().map_or(0, |(_, span)| span.end);
            self.growing = Some(GrowingPgn { file, id: file_id(path), spans, length });
        }
        Ok(())
    }

    /// Leaves the file with just the games that the record counts, in schedule order. Returns their
    /// number.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written, or the store cannot be read.
    pub fn finish(&mut self, record: &MatchRecord) -> io::Result<u64> {
        let intact =
            self.growing.take().filter(|file| self.can_grow && file.is_intact(self.path()));
        let Some(mut growing) = intact else { return Ok(self.rewrite(record)?.len() as u64) };

        let first_missing = record.counted_numbers().find(|&number| !growing.has_game(number));
        if let Some(first_missing) = first_missing {
            for game in record.games_from(first_missing) {
                let game = game.map_err(io::Error::other)?;
                growing.append(game.number, &game_text(&game, record, self.style)?)?;
            }
        }

        let wanted: Vec<Range<u64>> = record
            .counted_numbers()
            .filter_map(|number| growing.spans.get(&number).cloned())
            .collect();
        if wanted.len() == growing.spans.len() && wanted.is_sorted_by_key(|span| span.start) {
            growing.file.sync_all()?;
        } else {
            let other_games = 0..growing.spans.values().map(|span| span.start).min().unwrap_or(0);
            let all = [&[other_games], &wanted[..]].concat();
            self.output.write(|out| growing.copy_spans(&all, out))?;
        }
        Ok(wanted.len() as u64)
    }

    /// Replaces the file with all the games of the record, and returns the bytes that each takes
    /// up, by the game's number.
    fn rewrite(&mut self, record: &MatchRecord) -> io::Result<BTreeMap<u64, Range<u64>>> {
        let mut old_games = OldGames::of(&self.output);
        let mut spans = BTreeMap::new();
        let mut length = 0;
        self.backup = self.output.write(|out| {
            if self.appends && !old_games.are_all_crossed_off() {
                for game in record.games() {
                    let game = game.map_err(io::Error::other)?;
                    old_games.cross_off(&game_text(&game, record, self.style)?);
                }
                length = old_games.copy_the_rest(&self.output, out)?;
            }
            for game in record.games() {
                let game = game.map_err(io::Error::other)?;
                let text = game_text(&game, record, self.style)?;
                out.write_all(&text)?;
                old_games.cross_off(&text);
                spans.insert(game.number, length..length + text.len() as u64);
                length += text.len() as u64;
            }
            if old_games.are_all_crossed_off() { Ok(None) } else { self.output.keep_backup() }
        })?;
        Ok(spans)
    }
}

fn game_text(game: &Game, record: &MatchRecord, style: PgnStyle) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(GAME_TEXT_CAPACITY);
    write_game(&mut text, game, &record.plan().conditions, style)?;
    Ok(text)
}

/// An open PGN file to which games are appended, in any order.
#[derive(Debug)]
struct GrowingPgn {
    file: File,
    /// The id that the file had when it was opened.
    id: Option<[u64; 2]>,
    /// The bytes of the file that each game takes up, by the game's number.
    spans: BTreeMap<u64, Range<u64>>,
    /// The length of the file, unless another program has changed it.
    length: u64,
}

impl GrowingPgn {
    fn has_game(&self, number: u64) -> bool {
        self.spans.contains_key(&number)
    }

    /// Whether `path` still names this file, and no other program has changed its length.
    fn is_intact(&self, path: Option<&Path>) -> bool {
        let Some(path) = path else { return false };
        let Ok(named) = path.metadata() else { return false };
        let Ok(open) = self.file.metadata() else { return false };
        file_id(path) == self.id && named.len() == open.len() && open.len() == self.length
    }

    /// Appends the `text` of the game with this number, unless the file already has that game.
    fn append(&mut self, number: u64, text: &[u8]) -> io::Result<()> {
        if self.has_game(number) {
            return Ok(());
        }
        if let Err(error) = self.file.write_all(text) {
            // Half a game must not stay behind.
            let _ = self.file.set_len(self.length);
            return Err(error);
        }
        let end = self.length + text.len() as u64;
        self.spans.insert(number, self.length..end);
        self.length = end;
        Ok(())
    }

    /// Writes these parts of the file to `out`, in the given order. The file is closed afterwards,
    /// because Windows cannot replace an open file.
    fn copy_spans(mut self, spans: &[Range<u64>], out: &mut dyn Write) -> io::Result<()> {
        for span in spans {
            self.file.seek(SeekFrom::Start(span.start))?;
            io::copy(&mut (&self.file).take(span.end - span.start), out)?;
        }
        Ok(())
    }
}
