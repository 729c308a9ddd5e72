//! What a table says of a position.

use std::ops::Neg;

use shakmaty::{Chess, Color, KnownOutcome, Position};

use crate::rules::{FIFTY_MOVE_PLIES, MINOR_PIECE_PLIES, Rules};

/// The result on the board for one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Prospect {
    Loss,
    Draw,
    Win,
}

/// The result for the side to move, with best play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub prospect: Prospect,
    /// Plies until the game ends, or a capture or pawn move resets the fifty-move counter. A plain draw has 0.
    pub plies: u32,
}

impl Prospect {
    pub(crate) fn of(outcome: KnownOutcome, side: Color) -> Prospect {
        outcome
            .winner()
            .map_or(Prospect::Draw, |winner| if winner == side { Prospect::Win } else { Prospect::Loss })
    }

    pub(crate) fn outcome(self, side: Color) -> KnownOutcome {
        KnownOutcome::from_winner(Some(side ^ (self == Prospect::Loss)).filter(|_| self != Prospect::Draw))
    }
}

impl Neg for Prospect {
    type Output = Prospect;

    fn neg(self) -> Prospect {
        match self {
            Prospect::Loss => Prospect::Win,
            Prospect::Draw => Prospect::Draw,
            Prospect::Win => Prospect::Loss,
        }
    }
}

impl Verdict {
    pub(crate) fn now(prospect: Prospect) -> Verdict {
        Verdict { prospect, plies: 0 }
    }

    /// This verdict as the side that has just moved sees its move.
    pub(crate) fn before(self, zeroing: bool) -> Verdict {
        Verdict { prospect: -self.prospect, plies: if zeroing { 1 } else { self.plies + 1 } }
    }

    /// Larger is better: quick wins first, and slow losses before quick ones.
    pub(crate) fn merit(self) -> (Prospect, i64) {
        let haste = Prospect::Draw.cmp(&self.prospect) as i64;
        (self.prospect, haste * i64::from(self.plies))
    }
}

/// What happens if nothing does: a draw after fifty moves, or a lone minor piece's win after three.
#[derive(Debug, Clone, Copy)]
pub(super) struct Default {
    pub prospect: Prospect,
    plies_left: u32,
}

/// One byte of a table: which side can force something better for itself than the [`Default`], and
/// in how many plies. That one form serves both kinds of default, and every value of the counter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry(pub i8);

impl Default {
    pub(super) fn of(position: &Chess, rules: Rules) -> Default {
        let survivor = rules.lone_minor(position.board());
        let plies = if survivor.is_some() { MINOR_PIECE_PLIES } else { FIFTY_MOVE_PLIES };
        Default {
            prospect: Prospect::of(KnownOutcome::from_winner(survivor), position.turn()),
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

    pub(super) fn verdict(self, default: Default) -> Verdict {
        match (self.plies().filter(|&plies| plies <= default.plies_left), default.prospect) {
            (Some(plies), Prospect::Draw) => {
                Verdict { prospect: if self.0 > 0 { Prospect::Win } else { Prospect::Loss }, plies }
            }
            (Some(plies), _) => Verdict { prospect: Prospect::Draw, plies },
            (None, Prospect::Draw) => Verdict::now(Prospect::Draw),
            (None, prospect) => Verdict { prospect, plies: default.plies_left },
        }
    }
}
