//! Counting what a table holds.

use shakmaty::{ByColor, Position};

use super::probe::Lookup;
use super::solve::position_at;
use super::verdict::Default;
use super::{Material, Prospect, Tables};

/// The positions of an ending with one side to move, up to mirroring. Results are White's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The most plies that anything forced takes: a win until its next capture or pawn move, or
    /// the capture of a lone minor piece, even one that would come too late.
    pub longest: u32,
}

impl Tables {
    /// By the side to move; `None` if the table is lacking.
    pub(crate) fn census(&self, material: Material) -> Option<ByColor<Census>> {
        let mut counts = ByColor::<Census>::default();
        for index in 0..material.positions() {
            let Some(position) = position_at(material, index) else { continue };
            let (entry, census) = (self.entry(material, index)?, &mut counts[position.turn()]);
            let prospect = entry.verdict(Default::of(&position, self.rules)).prospect;
            *match position.turn().fold_wb(prospect, -prospect) {
                Prospect::Win => &mut census.wins,
                Prospect::Draw => &mut census.draws,
                Prospect::Loss => &mut census.losses,
            } += 1;
            census.longest = census.longest.max(entry.plies().unwrap_or_default());
        }
        Some(counts)
    }
}
