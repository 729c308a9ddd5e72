//! A PGN file that grows as the games of a match end.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::pgn::write_game;
use super::{MatchRecord, PgnStyle};
use crate::formats::Output;
use crate::formats::pgn::OldGames;
use crate::record::Game;

/// The PGN of a match. Games are added as they end, and put in schedule order at the finish. A
/// packed file or a pipe gets them only then.
///
/// A file that is there already is replaced. If it has any game that the match lacks, it is first
/// [kept under another name](Self::take_backup).
#[derive(Debug)]
pub struct PgnFile {
    output: Output,
    style: PgnStyle,
    can_grow: bool,
    growing: Option<Growing>,
    backup: Option<PathBuf>,
}

#[derive(Debug)]
struct Growing {
    file: File,
    /// The bytes of each game, by its number.
    places: BTreeMap<u64, Range<u64>>,
    length: u64,
}

impl PgnFile {
    /// Touches nothing until there is a game.
    pub fn new(output: Output, style: PgnStyle) -> PgnFile {
        PgnFile { can_grow: output.is_plain_file(), output, style, growing: None, backup: None }
    }

    /// Its path, unless it is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.path()
    }

    /// The name under which an earlier file was kept, once.
    pub fn take_backup(&mut self) -> Option<PathBuf> {
        self.backup.take()
    }

    /// Adds a game that has just [finished](super::Event::GameFinished). The first call also writes
    /// the match's earlier games.
    ///
    /// # Errors
    ///
    /// If writing fails. The file then stops growing, and [`Self::finish`] tries again.
    pub fn add(&mut self, game: &Game, record: &MatchRecord) -> io::Result<()> {
        let added = match &mut self.growing {
            _ if !self.can_grow => Ok(()),
            Some(growing) => growing.append(&text_of(game, record, self.style)?, game.number),
            None => self.write_anew(record).map(drop),
        };
        self.can_grow &= added.is_ok();
        added
    }

    /// Leaves the file with just the games that the record counts, in order. Gives their number.
    ///
    /// # Errors
    ///
    /// If writing fails, or the store cannot be read.
    pub fn finish(&mut self, record: &MatchRecord) -> io::Result<u64> {
        let is_intact = |growing: &Growing| {
            let [named, open] = [
                self.output.path().and_then(|path| path.metadata().ok()),
                growing.file.metadata().ok(),
            ]
            .map(|file| file.map(|file| (crate::platform::file_id(&file), file.len())));
            self.can_grow
                && named == open
                && open.is_some_and(|(_, length)| length == growing.length)
        };
        let Some(mut growing) = self.growing.take().filter(is_intact) else {
            return self.write_anew(record);
        };
        if let Some(first) = record.counted().find(|number| !growing.places.contains_key(number)) {
            for game in record.games_from(first) {
                let game = game.map_err(io::Error::other)?;
                growing.append(&text_of(&game, record, self.style)?, game.number)?;
            }
        }
        let wanted: Vec<_> =
            record.counted().filter_map(|number| growing.places.get(&number).cloned()).collect();
        if wanted.len() == growing.places.len() && wanted.is_sorted_by_key(|place| place.start) {
            growing.file.sync_all()?;
        } else {
            self.output
                .write(|out| wanted.iter().try_for_each(|place| growing.copy(place, out)))?;
        }
        Ok(wanted.len() as u64)
    }

    fn write_anew(&mut self, record: &MatchRecord) -> io::Result<u64> {
        let (mut old, mut places, mut length) = (OldGames::of(&self.output), BTreeMap::new(), 0);
        self.backup = self.output.write(|out| {
            for game in record.games() {
                let game = game.map_err(io::Error::other)?;
                let text = text_of(&game, record, self.style)?;
                out.write_all(&text)?;
                old.cross_off(&text);
                places.insert(game.number, length..length + text.len() as u64);
                length += text.len() as u64;
            }
            if old.are_all_crossed_off() { Ok(None) } else { self.output.keep_copy() }
        })?;
        let count = places.len() as u64;
        if let Some(path) = self.output.path().filter(|_| self.can_grow) {
            self.growing = Some(Growing {
                file: File::options().read(true).append(true).open(path)?,
                places,
                length,
            });
        }
        Ok(count)
    }
}

fn text_of(game: &Game, record: &MatchRecord, style: PgnStyle) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(8 << 10);
    write_game(&mut text, game, &record.plan().conditions, style).map(|()| text)
}

impl Growing {
    fn append(&mut self, text: &[u8], number: u64) -> io::Result<()> {
        if !self.places.contains_key(&number) {
            // Half a game must not stay behind.
            self.file.write_all(text).inspect_err(|_| drop(self.file.set_len(self.length)))?;
            self.places.insert(number, self.length..self.length + text.len() as u64);
            self.length += text.len() as u64;
        }
        Ok(())
    }

    fn copy(&mut self, place: &Range<u64>, out: &mut dyn Write) -> io::Result<()> {
        let mut text = vec![0; (place.end - place.start) as usize];
        self.file.seek(SeekFrom::Start(place.start))?;
        self.file.read_exact(&mut text)?;
        out.write_all(&text)
    }
}
