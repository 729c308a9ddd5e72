//! What a table says of a position.

use std::ops::Neg;

use shakmaty::{Chess, Color, KnownOutcome, Position};

use crate::rules::{FIFTY_MOVE_PLIES, MINOR_PIECE_PLIES, Rules};

/// The result on the board for one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GameValue {
    /// The other side wins.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// This side wins.
    Win,
}

/// The result for the side to move, with best play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// The result on the board.
    pub value: GameValue,
    /// Plies until the game ends, or a capture or pawn move resets the fifty-move counter. A plain
    /// draw has 0.
    pub plies: u32,
}

impl GameValue {
    pub(crate) fn of(outcome: KnownOutcome, side: Color) -> GameValue {
        outcome.winner().map_or(GameValue::Draw, |winner| {
            if winner == side { GameValue::Win } else { GameValue::Loss }
        })
    }

    /// The result of the game, if this is the value for `side`.
    pub fn outcome(self, side: Color) -> KnownOutcome {
        KnownOutcome::from_winner(
            Some(side ^ (self == GameValue::Loss)).filter(|_| self != GameValue::Draw),
        )
    }
}

impl Neg for GameValue {
    type Output = GameValue;

    fn neg(self) -> GameValue {
        match self {
            GameValue::Loss => GameValue::Win,
            GameValue::Draw => GameValue::Draw,
            GameValue::Win => GameValue::Loss,
        }
    }
}

impl Probe {
    pub(crate) fn now(value: GameValue) -> Probe {
        Probe { value, plies: 0 }
    }

    /// This result as the side that has just moved sees its move.
    pub(crate) fn before(self, zeroing: bool) -> Probe {
        Probe { value: -self.value, plies: if zeroing { 1 } else { self.plies + 1 } }
    }

    /// Larger is better: quick wins first, and slow losses before quick ones.
    pub(crate) fn merit(self) -> (GameValue, i64) {
        let haste = GameValue::Draw.cmp(&self.value) as i64;
        (self.value, haste * i64::from(self.plies))
    }
}

/// What happens if nothing does: a draw after fifty moves, or a lone minor piece's win after three.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fallback {
    pub value: GameValue,
    plies_left: u32,
}

/// One byte of a table: which side can force something better for itself than the [`Fallback`], and
/// in how many plies. That one form serves both kinds of fallback, and every value of the counter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry(pub i8);

impl Fallback {
    pub(super) fn of(position: &Chess, rules: Rules) -> Fallback {
        let survivor = rules.lone_minor(position.board());
        let plies = if survivor.is_some() { MINOR_PIECE_PLIES } else { FIFTY_MOVE_PLIES };
        Fallback {
            value: GameValue::of(KnownOutcome::from_winner(survivor), position.turn()),
            plies_left: plies.saturating_sub(position.halfmoves()),
        }
    }
}

impl Entry {
    pub(super) const NOTHING_FORCED: Entry = Entry(0);

    pub(super) fn mover_forces(plies: u32) -> Entry {
        Entry(plies as i8 + 1)
    }

    pub(super) fn opponent_forces(plies: u32) -> Entry {
        Entry(-(plies as i8) - 1)
    }

    pub(super) fn plies(self) -> Option<u32> {
        u32::from(self.0.unsigned_abs()).checked_sub(1)
    }

    pub(super) fn read(self, fallback: Fallback) -> Probe {
        match (self.plies().filter(|&plies| plies <= fallback.plies_left), fallback.value) {
            (Some(plies), GameValue::Draw) => {
                Probe { value: if self.0 > 0 { GameValue::Win } else { GameValue::Loss }, plies }
            }
            (Some(plies), _) => Probe { value: GameValue::Draw, plies },
            (None, GameValue::Draw) => Probe::now(GameValue::Draw),
            (None, value) => Probe { value, plies: fallback.plies_left },
        }
    }
}
