//! Retrograde analysis of one ending.
//!
//! Positions with the same pawns form a slice. Captures and pawn moves leave it, for slices and
//! endings that are already solved; all other moves stay inside, and are followed backwards from
//! what is known, one ply at a time.

use std::cmp::Ordering;
use std::ops::Range;

use itertools::Itertools;
use shakmaty::{
    Bitboard, Board, CastlingMode, Chess, Color, Position, PositionError, Role, Setup, attacks,
};

use super::entry::{Entry, Fallback};
use super::lookup::Lookup;
use super::{GameValue, Material};
use crate::rules::{FIFTY_MOVE_PLIES, Rules};

/// In `open_moves`: the position is illegal or decided.
const CLOSED: u8 = 0;

struct Solver<'a, L> {
    material: Material,
    smaller: &'a L,
    entries: Vec<Entry>,
    /// For each position, how many moves have not yet been shown to let the opponent force
    /// something.
    open_moves: Vec<u8>,
}

impl<L: Lookup> Lookup for Solver<'_, L> {
    fn rules(&self) -> Rules {
        self.smaller.rules()
    }

    fn entry(&self, material: Material, index: usize) -> Option<Entry> {
        if material == self.material {
            Some(self.entries[index])
        } else {
            self.smaller.entry(material, index)
        }
    }
}

/// The entries of an ending; `None` if one of its successors is not in `smaller`.
pub(super) fn solve(
    material: Material,
    smaller: &impl Lookup,
    on_solved: impl Fn(usize),
) -> Option<Vec<Entry>> {
    let positions = material.positions();
    let mut solver = Solver {
        material,
        smaller,
        entries: vec![Entry::NOTHING_FORCED; positions],
        open_moves: vec![CLOSED; positions],
    };
    for slice in slices(material) {
        let frontiers = solver.look_forward(slice.clone())?;
        solver.work_backward(frontiers);
        on_solved(slice.len());
    }
    Some(solver.entries)
}

/// Slices with pawns further up the board come first.
fn slices(material: Material) -> impl Iterator<Item = Range<usize>> {
    let pawns = material.pawns();
    let size = material.positions().min(2 << (6 * (material.men().len() - pawns)));
    let steps_left = |&first: &usize| -> u32 {
        let squares = material.placement(first).0;
        (0..pawns)
            .map(|pawn| {
                7 - u32::from(material.men()[pawn].color.relative_rank(squares[pawn].rank()))
            })
            .sum()
    };
    (0..material.positions())
        .step_by(size)
        .sorted_by_key(steps_left)
        .map(move |first| first..first + size)
}

/// The position at an index, if it is legal.
pub(super) fn position_at(material: Material, index: usize) -> Option<Chess> {
    let (squares, turn) = material.placement(index);
    let mut board = Board::empty();
    squares
        .into_iter()
        .zip(material.men())
        .for_each(|(square, &piece)| board.set_piece_at(square, piece));
    if board.occupied().count() < material.men().len() {
        return None;
    }
    Setup { board, turn, ..Setup::empty() }
        .position(CastlingMode::Standard)
        .or_else(PositionError::ignore_impossible_check)
        .ok()
}

impl<L: Lookup> Solver<'_, L> {
    /// Tries every move once. Gives the positions that are decided at once, and those decided in
    /// one ply.
    fn look_forward(&mut self, slice: Range<usize>) -> Option<[Vec<u32>; 2]> {
        let mut frontiers = [Vec::new(), Vec::new()];
        for index in slice {
            let Some(position) = position_at(self.material, index) else { continue };
            let (entry, open_moves) = self.first_look(&position)?;
            (self.entries[index], self.open_moves[index]) = (entry, open_moves);
            if let Some(plies) = entry.plies() {
                frontiers[plies as usize].push(index as u32);
            }
        }
        Some(frontiers)
    }

    fn first_look(&self, position: &Chess) -> Option<(Entry, u8)> {
        let fallback = Fallback::of(position, self.rules()).value;
        let moves = position.legal_moves();
        let ending = if moves.is_empty() {
            Some(self.rules().without_moves(position))
        } else {
            self.rules().by_material(position)
        };
        if let Some(ending) = ending {
            let entry = match GameValue::of(ending.outcome, position.turn()).cmp(&fallback) {
                Ordering::Greater => Entry::mover_forces(0),
                Ordering::Less => Entry::opponent_forces(0),
                Ordering::Equal => Entry::NOTHING_FORCED,
            };
            return Some((entry, CLOSED));
        }
        let mut open_moves = moves.len() as u8;
        for &played in moves.iter().filter(|played| played.is_zeroing()) {
            match self.look_up_move(position, played)?.value.cmp(&fallback) {
                Ordering::Greater => return Some((Entry::mover_forces(1), CLOSED)),
                Ordering::Less => open_moves -= 1,
                Ordering::Equal => {}
            }
        }
        Some((
            if open_moves == 0 { Entry::opponent_forces(1) } else { Entry::NOTHING_FORCED },
            open_moves,
        ))
    }

    /// What takes longer than fifty moves is never forced, so the work stops there.
    fn work_backward(&mut self, [mut frontier, mut next]: [Vec<u32>; 2]) {
        let material = self.material;
        for plies in 1..=FIFTY_MOVE_PLIES {
            for index in frontier.drain(..) {
                let is_good_to_reach = self.entries[index as usize].0 < 0;
                for_each_predecessor(&material, index as usize, |earlier| {
                    let open_moves = &mut self.open_moves[earlier];
                    if *open_moves == CLOSED {
                        return;
                    }
                    *open_moves = if is_good_to_reach { CLOSED } else { *open_moves - 1 };
                    if *open_moves == CLOSED {
                        self.entries[earlier] = if is_good_to_reach {
                            Entry::mover_forces(plies)
                        } else {
                            Entry::opponent_forces(plies)
                        };
                        next.push(earlier as u32);
                    }
                });
            }
            // In index order, the next round reads memory mostly in order too.
            next.sort_unstable();
            std::mem::swap(&mut frontier, &mut next);
        }
    }
}

/// Takes back each move that is no capture or pawn move. Some of the results are illegal.
fn for_each_predecessor(material: &Material, index: usize, mut visit: impl FnMut(usize)) {
    let (squares, turn) = material.placement(index);
    let mover: Color = !turn;
    let occupied: Bitboard = squares[..material.men().len()].iter().copied().collect();
    for (man, &piece) in material
        .men()
        .iter()
        .enumerate()
        .filter(|(_, piece)| piece.color == mover && piece.role != Role::Pawn)
    {
        let mut earlier = squares;
        for from in attacks::attacks(squares[man], piece, occupied) & !occupied {
            earlier[man] = from;
            visit(material.index(earlier, mover));
        }
    }
}
