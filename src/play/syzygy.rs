//! Ending games by Syzygy tables, which are checked first.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use shakmaty::{Board, CastlingMode, Chess, Color, KnownOutcome, Position, Role, Setup, Square};
use shakmaty_syzygy::{SyzygyError, Tablebase, Wdl};

use super::PlayError;

/// Larger tables are many, and opening each takes long. Only their first bytes are checked.
const MOST_MEN_PROBED: usize = 5;

pub(super) struct Syzygy {
    tables: Tablebase<Chess>,
    folders: PathBuf,
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("{}; get that table again", cause.to_string()),
    )
}

impl Syzygy {
    /// `folders` are listed as in `PATH`.
    pub(super) fn load(folders: &Path) -> Result<Syzygy, PlayError> {
        let mut syzygy = Syzygy { tables: Tablebase::new(), folders: folders.to_owned() };
        let added = std::env::split_paths(folders)
            .map(|folder| syzygy.add(&folder))
            .collect::<io::Result<Vec<_>>>();
        let files = added.map_err(|error| syzygy.error(error))?.concat();
        if files.is_empty() {
            let why = "there are no .rtbw files there, which are those with the results";
            return Err(syzygy.error(io::Error::new(io::ErrorKind::NotFound, why)));
        }
        for position in files.iter().filter_map(|file| example(file.file_stem()?.to_str()?)) {
            syzygy.result(&position)?;
        }
        Ok(syzygy)
    }

    fn error(&self, cause: io::Error) -> PlayError {
        PlayError::Syzygy(self.folders.clone(), cause)
    }

    /// Gives the folder's tables of results.
    fn add(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().display();
            match self.tables.add_file(&path) {
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => {}
                Err(error) => return Err(damaged(format!("{name}: {error}"))),
                Ok(()) if path.extension().is_some_and(|extension| extension == "rtbw") => {
                    let mut magic = [0; 4];
                    File::open(&path)?.read_exact(&mut magic)?;
                    if magic != <Chess as shakmaty_syzygy::Syzygy>::TBW.magic {
                        return Err(damaged(format!("{name} is no Syzygy table")));
                    }
                    files.push(path);
                }
                Ok(()) => {}
            }
        }
        Ok(files)
    }

    /// The most men that the tables cover.
    pub(super) fn men(&self) -> usize {
        self.tables.max_pieces()
    }

    /// The result with best play, if the tables have it.
    pub(super) fn result(&self, position: &Chess) -> Result<Option<KnownOutcome>, PlayError> {
        // Win, draw and loss are exact only just after a capture or pawn move, and every game
        // enters a table by one.
        if position.halfmoves() > 0 || position.board().occupied().count() > self.men() {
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

/// A position of a small ending such as `KRvKP`.
fn example(ending: &str) -> Option<Chess> {
    let (white, black) = ending.split_once('v').filter(|_| ending.len() <= MOST_MEN_PROBED + 1)?;
    // No man on one side's squares attacks the other side's king, which comes first.
    let white = white.chars().zip([Square::A1, Square::B3, Square::C2, Square::E2]);
    let black = black.chars().zip([Square::H8, Square::G6, Square::F7, Square::D7]);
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
    fn every_small_ending_has_an_example() {
        for men in (1..=3)
            .flat_map(|count| itertools::repeat_n("QRBNP".chars(), count).multi_cartesian_product())
        {
            for (white, black) in (1..=men.len()).map(|place| men.split_at(place)) {
                let ending = format!("K{}vK{}", white.iter().join(""), black.iter().join(""));
                assert_eq!(
                    example(&ending).map(|position| position.board().occupied().count()),
                    Some(men.len() + 2),
                    "{ending}"
                );
            }
        }
    }
}
