//! Ending games by Syzygy tables.
//!
//! The tables are checked as they are loaded, so that a damaged file is refused before any game.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use shakmaty::{Board, CastlingMode, Chess, Color, KnownOutcome, Position, Role, Setup, Square};
use shakmaty_syzygy::{SyzygyError, Tablebase, Wdl};

use crate::play::PlayError;

/// Tables of up to this many men are checked by probing a position. Larger tables are numerous and
/// slow to open, so only their first bytes are checked.
const MAX_MEN_PROBED: usize = 5;
/// The squares of each side's men in a test position, the king's first. From these squares no man
/// attacks the other side's king.
const WHITE_SQUARES: [Square; 4] = [Square::A1, Square::B3, Square::C2, Square::E2];
const BLACK_SQUARES: [Square; 4] = [Square::H8, Square::G6, Square::F7, Square::D7];

/// The Syzygy tables of a match.
pub(super) struct SyzygyTables {
    tables: Tablebase<Chess>,
    /// The folders as the user listed them, for messages.
    folders: PathBuf,
    /// The most men with which the user wants a game to be ended.
    men_allowed: Option<usize>,
}

impl SyzygyTables {
    /// Loads and checks the tables in `folders`, which are listed as in `PATH`.
    pub(super) fn load(
        folders: &Path,
        men_allowed: Option<usize>,
    ) -> Result<SyzygyTables, PlayError> {
        let mut syzygy =
            SyzygyTables { tables: Tablebase::new(), folders: folders.to_owned(), men_allowed };
        let mut wdl_files = Vec::new();
        for folder in std::env::split_paths(folders) {
            let added = syzygy.add_folder(&folder).map_err(|error| syzygy.error(error))?;
            wdl_files.extend(added);
        }
        if wdl_files.is_empty() {
            let cause = "there are no .rtbw files, which hold the wins, draws and losses";
            return Err(syzygy.error(io::Error::new(io::ErrorKind::NotFound, cause)));
        }
        for file in &wdl_files {
            if let Some(ending) = file.file_stem().and_then(|stem| stem.to_str())
                && let Some(position) = test_position(ending)
            {
                syzygy.result(&position)?;
            }
        }
        Ok(syzygy)
    }

    fn error(&self, cause: io::Error) -> PlayError {
        PlayError::Syzygy(self.folders.clone(), cause)
    }

    /// Adds the tables in `folder`, and returns the paths of its win/draw/loss tables.
    fn add_folder(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut wdl_files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().display();
            match self.tables.add_file(&path) {
                Ok(()) => {}
                // The entry is not a file with the name of a table.
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => continue,
                Err(error) => return Err(damaged(format!("{name}: {error}"))),
            }
            if path.extension().is_some_and(|extension| extension == "rtbw") {
                if !has_wdl_magic(&path)? {
                    return Err(damaged(format!("{name} is no Syzygy table")));
                }
                wdl_files.push(path);
            }
        }
        Ok(wdl_files)
    }

    /// Returns the most men with which the tables end a game.
    pub(super) fn max_men(&self) -> usize {
        self.tables.max_pieces().min(self.men_allowed.unwrap_or(usize::MAX))
    }

    /// Returns the result of `position` with best play, if the tables have it.
    pub(super) fn result(&self, position: &Chess) -> Result<Option<KnownOutcome>, PlayError> {
        // Win, draw and loss are exact only just after a capture or pawn move, and every game
        // enters a table by such a move.
        if position.halfmoves() > 0 || position.board().occupied().count() > self.max_men() {
            return Ok(None);
        }
        let winner = match self.tables.probe_wdl_after_zeroing(position) {
            Ok(Wdl::Win) => Some(position.turn()),
            Ok(Wdl::Loss) => Some(!position.turn()),
            Ok(Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss) => None,
            Err(error @ SyzygyError::ProbeFailed { .. }) => return Err(self.error(damaged(error))),
            Err(_) => return Ok(None),
        };
        Ok(Some(KnownOutcome::from_winner(winner)))
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("{cause}; get that table again"))
}

/// Whether the file begins with the four bytes that mark a win/draw/loss table.
fn has_wdl_magic(path: &Path) -> io::Result<bool> {
    let mut magic = [0; 4];
    File::open(path)?.read_exact(&mut magic)?;
    Ok(magic == <Chess as shakmaty_syzygy::Syzygy>::TBW.magic)
}

/// Returns a legal position of an ending such as `KRvKP`, unless the ending is too large to probe.
fn test_position(ending: &str) -> Option<Chess> {
    let (white, black) = ending.split_once('v')?;
    if white.len() + black.len() > MAX_MEN_PROBED {
        return None;
    }
    let white = white.chars().zip(WHITE_SQUARES);
    let black = black.chars().zip(BLACK_SQUARES);
    let mut board = Board::empty();
    for (side, men) in [(Color::White, white), (Color::Black, black)] {
        for (letter, square) in men {
            board.set_piece_at(square, Role::from_char(letter)?.of(side));
        }
    }
    Setup { board, ..Setup::empty() }.position(CastlingMode::Standard).ok()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_small_ending_has_a_test_position() {
        let kings = 2;
        for count in 1..=MAX_MEN_PROBED - kings {
            for men in itertools::repeat_n("QRBNP".chars(), count).multi_cartesian_product() {
                for white_count in 1..=count {
                    let (white, black) = men.split_at(white_count);
                    let ending = format!("K{}vK{}", white.iter().join(""), black.iter().join(""));
                    let position = test_position(&ending).expect(&ending);
                    assert_eq!(position.board().occupied().count(), count + kings, "{ending}");
                }
            }
        }
    }
}
