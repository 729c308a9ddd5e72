//! From a position to its verdict, given some way to read tables.

use shakmaty::{Chess, Move, Position};

use super::verdict::{Default, Entry};
use super::{Material, Prospect, Verdict};
use crate::rules::Rules;

/// Tables that are finished, or one that is being solved.
pub(super) trait Lookup {
    fn rules(&self) -> Rules;

    fn entry(&self, material: Material, index: usize) -> Option<Entry>;

    /// `None` if a table is lacking, or the position has castling rights. Repetition is not considered.
    fn verdict(&self, position: &Chess) -> Option<Verdict> {
        let board = position.board();
        if board.occupied() == board.kings() {
            return self
                .rules()
                .by_material(position)
                .map(|ending| Verdict::now(Prospect::of(ending.outcome, position.turn())));
        }
        let (material, swapped) = Material::of(board).filter(|_| position.castles().is_empty())?;
        // Tables hold no en passant rights, so look one ply ahead.
        if position.legal_ep_square().is_some() {
            let verdicts: Option<Vec<Verdict>> = position
                .legal_moves()
                .into_iter()
                .map(|played| self.verdict_of_move(position, played))
                .collect();
            return verdicts?.into_iter().max_by_key(|verdict| verdict.merit());
        }
        let entry = self.entry(material, material.index_of(board, position.turn(), swapped))?;
        Some(entry.verdict(Default::of(position, self.rules())))
    }

    fn verdict_of_move(&self, position: &Chess, played: Move) -> Option<Verdict> {
        let mut after = position.clone();
        after.play_unchecked(played);
        Some(self.verdict(&after)?.before(played.is_zeroing()))
    }
}
