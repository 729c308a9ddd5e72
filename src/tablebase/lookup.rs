//! From a position to its result, given some way to read tables.

use shakmaty::{Chess, Move, Position};

use super::entry::{Entry, Fallback};
use super::{GameValue, Material, Probe};
use crate::rules::Rules;

/// Tables that are finished, or one that is being solved.
pub(super) trait Lookup {
    fn rules(&self) -> Rules;

    fn entry(&self, material: Material, index: usize) -> Option<Entry>;

    /// `None` if a table is lacking, or the position has castling rights. Repetition is not
    /// considered.
    fn look_up(&self, position: &Chess) -> Option<Probe> {
        let board = position.board();
        if board.occupied() == board.kings() {
            return self
                .rules()
                .by_material(position)
                .map(|ending| Probe::now(GameValue::of(ending.outcome, position.turn())));
        }
        let (material, swapped) = Material::of(board).filter(|_| position.castles().is_empty())?;
        // Tables hold no en passant rights, so look one ply ahead.
        if position.legal_ep_square().is_some() {
            let probes: Option<Vec<Probe>> = position
                .legal_moves()
                .into_iter()
                .map(|played| self.look_up_move(position, played))
                .collect();
            return probes?.into_iter().max_by_key(|probe| probe.merit());
        }
        let entry = self.entry(material, material.index_of(board, position.turn(), swapped))?;
        Some(entry.read(Fallback::of(position, self.rules())))
    }

    fn look_up_move(&self, position: &Chess, played: Move) -> Option<Probe> {
        let mut after = position.clone();
        after.play_unchecked(played);
        Some(self.look_up(&after)?.before(played.is_zeroing()))
    }
}
