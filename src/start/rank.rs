//! One side's eight pieces, and their Chess960 number.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use shakmaty::{Board, File, Role, Square};

use super::StartError;

/// A back rank: a king, a queen and two each of rooks, bishops and knights, from file a to h.
///
/// ```
/// use fractal960::BackRank;
///
/// let classical: BackRank = "RNBQKBNR".parse()?;
/// assert_eq!(classical.number(), Some(518));
/// assert_eq!(BackRank::from_number(0).to_string(), "BBQNNRKR");
/// # Ok::<_, fractal960::StartError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BackRank([Role; 8]);

/// The inner symmetry of a back rank.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// It reads the same backwards once king and queen count as alike.
    Centre,
    /// The squares of the four minor pieces mirror around the king.
    King,
    /// The squares of the four minor pieces mirror around the queen.
    Queen,
}

const PIECES: [Role; 8] = {
    use Role::{Bishop, King, Knight, Queen, Rook};
    [Knight, Knight, Bishop, Bishop, Rook, Rook, Queen, King]
};

static NUMBERED: LazyLock<Vec<BackRank>> = LazyLock::new(|| {
    (0..u32::from(BackRank::CHESS960))
        .filter_map(|number| BackRank::on_board(&Board::chess960(number), shakmaty::Rank::First))
        .collect()
});

static NUMBERS: LazyLock<Vec<(u64, u16)>> = LazyLock::new(|| {
    let mut numbers: Vec<_> = NUMBERED.iter().map(|rank| rank.packed()).zip(0..).collect();
    numbers.sort_unstable();
    numbers
});

impl BackRank {
    /// How many ranks Chess960 has.
    pub(crate) const CHESS960: u16 = 960;
    /// The number of RNBQKBNR.
    pub(crate) const CLASSICAL: u16 = 518;

    /// The Chess960 rank with this number; 960 or more means its remainder.
    pub fn from_number(number: u16) -> BackRank {
        NUMBERED[usize::from(number % Self::CHESS960)]
    }

    /// The rank with these pieces, if they are the usual eight.
    pub(crate) fn from_roles(roles: [Role; 8]) -> Option<BackRank> {
        let census =
            |roles: &[Role; 8]| roles.iter().map(|&role| 1 << (4 * role as u32)).sum::<u32>();
        (census(&roles) == census(&PIECES)).then_some(BackRank(roles))
    }

    pub(super) fn on_board(board: &Board, rank: shakmaty::Rank) -> Option<BackRank> {
        let mut roles = PIECES;
        for (role, file) in roles.iter_mut().zip(File::ALL) {
            *role = board.role_at(Square::from_coords(file, rank))?;
        }
        BackRank::from_roles(roles)
    }

    /// The 960 ranks in number order.
    pub(crate) fn chess960() -> &'static [BackRank] {
        &NUMBERED
    }

    /// All 5,040 ways to order the eight pieces.
    pub(super) fn every() -> Vec<BackRank> {
        use itertools::Itertools;
        PIECES
            .into_iter()
            .permutations(8)
            .filter_map(|roles| roles.try_into().ok().map(BackRank))
            .sorted()
            .dedup()
            .collect()
    }

    /// Its Chess960 number, if the bishops differ in colour and the king is between the rooks.
    pub fn number(self) -> Option<u16> {
        let found = NUMBERS.binary_search_by_key(&self.packed(), |&(rank, _)| rank);
        found.ok().map(|index| NUMBERS[index].1)
    }

    fn packed(self) -> u64 {
        u64::from_be_bytes(self.0.map(|role| role as u8))
    }

    /// The pieces from file a to h.
    pub fn roles(self) -> [Role; 8] {
        self.0
    }

    /// The rank read backwards.
    #[must_use]
    pub fn reversed(mut self) -> BackRank {
        self.0.reverse();
        self
    }

    /// The files, counted from 0, on which `role` stands.
    pub(crate) fn files(self, role: Role) -> impl Iterator<Item = usize> {
        (0..8).filter(move |&file| self.0[file] == role)
    }

    fn file(self, role: Role) -> usize {
        self.files(role).next().unwrap_or_default()
    }

    pub(crate) fn king_on_a_side(self) -> bool {
        self.file(Role::King) < 4
    }

    pub(crate) fn has_in_corner(self, role: Role) -> bool {
        self.0[0] == role || self.0[7] == role
    }

    pub(super) fn king_between_rooks(self) -> bool {
        let king = self.file(Role::King);
        self.files(Role::Rook).filter(|&rook| rook < king).count() == 1
    }

    /// Its inner symmetry, if it has one.
    pub fn symmetry(self) -> Option<Symmetry> {
        let alike = self.0.map(|role| role.min(Role::Queen));
        let is_minor = |file: usize| matches!(self.0.get(file), Some(Role::Knight | Role::Bishop));
        let mirrors_around = |role| {
            let mirror = |file| (2 * self.file(role)).checked_sub(file);
            (0..8).all(|file| !is_minor(file) || mirror(file).is_some_and(is_minor))
        };
        if alike.iter().eq(alike.iter().rev()) {
            Some(Symmetry::Centre)
        } else if mirrors_around(Role::King) {
            Some(Symmetry::King)
        } else {
            mirrors_around(Role::Queen).then_some(Symmetry::Queen)
        }
    }

    /// Whether the bishops stand on opposite colours within files c-f, no knight is in a corner,
    /// and the rank has a [`Symmetry`].
    pub fn is_harmonious(self) -> bool {
        self.files(Role::Bishop).all(|file| (2..6).contains(&file))
            && self.files(Role::Bishop).sum::<usize>() % 2 == 1
            && !self.has_in_corner(Role::Knight)
            && self.symmetry().is_some()
    }
}

impl FromStr for BackRank {
    type Err = StartError;

    /// Reads eight piece letters in either case.
    fn from_str(text: &str) -> Result<BackRank, StartError> {
        let read = || {
            let letters: &[u8; 8] = text.as_bytes().try_into().ok()?;
            let mut roles = PIECES;
            for (role, &letter) in roles.iter_mut().zip(letters) {
                *role = Role::from_char(char::from(letter))?;
            }
            BackRank::from_roles(roles)
        };
        read().ok_or_else(|| StartError::NotARank(super::excerpt(text)))
    }
}

impl fmt::Display for BackRank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = self.0.map(|role| role.upper_char() as u8);
        f.pad(str::from_utf8(&letters).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for BackRank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Symmetry::Centre => "centre",
            Symmetry::King => "king",
            Symmetry::Queen => "queen",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(text: &str) -> BackRank {
        text.parse().unwrap()
    }

    #[test]
    fn numbers_go_both_ways() {
        for number in 0..960 {
            assert_eq!(BackRank::from_number(number).number(), Some(number));
        }
        assert_eq!(BackRank::from_number(959), rank("RKRNNQBB"));
        assert_eq!(BackRank::from_number(960 + 518), rank("rnbqkbnr"));
        assert_eq!(rank("KRRNNQBB").number(), None);
    }

    #[test]
    fn symmetry_is_named() {
        assert_eq!(rank("RNBQKBNR").symmetry(), Some(Symmetry::Centre));
        assert_eq!(rank("RNBKNBRQ").symmetry(), Some(Symmetry::King));
        assert_eq!(rank("RKBNQBNR").symmetry(), Some(Symmetry::Queen));
        assert_eq!(rank("BQNBNRKR").symmetry(), None);
    }

    #[test]
    fn other_pieces_are_no_rank() {
        for text in ["RNBQKBN", "RNBQQBNR", "PPPPPPPP", "RNBQKBNé", ""] {
            assert!(text.parse::<BackRank>().is_err(), "{text}");
        }
    }
}
