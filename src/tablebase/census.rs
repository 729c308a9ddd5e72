//! Counting what a table holds.

use shakmaty::{ByColor, Position};

use super::entry::Fallback;
use super::lookup::Lookup;
use super::solve::position_at;
use super::{GameValue, Material, TableError, Tables};

/// The positions of an ending with one side to move, up to mirroring. Results are White's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Positions that White wins.
    pub wins: u64,
    /// Positions that are drawn.
    pub draws: u64,
    /// Positions that Black wins.
    pub losses: u64,
    /// The most plies that anything forced takes: a win until its next capture or pawn move, or
    /// the capture of a lone minor piece, even one that would come too late.
    pub longest: u32,
}

impl Tables {
    /// Counts the results of an ending, by the side to move.
    ///
    /// # Errors
    ///
    /// If its table is not built.
    pub fn census(&self, material: Material) -> Result<ByColor<Census>, TableError> {
        let mut counts = ByColor::<Census>::default();
        for index in 0..material.positions() {
            let Some(position) = position_at(material, index) else { continue };
            let (entry, census) = (
                self.entry(material, index).ok_or(TableError::Missing(material))?,
                &mut counts[position.turn()],
            );
            let value = entry.read(Fallback::of(&position, self.rules)).value;
            *match position.turn().fold_wb(value, -value) {
                GameValue::Win => &mut census.wins,
                GameValue::Draw => &mut census.draws,
                GameValue::Loss => &mut census.losses,
            } += 1;
            census.longest = census.longest.max(entry.plies().unwrap_or_default());
        }
        Ok(counts)
    }
}
