//! The named sets of starts.

use itertools::Itertools;

use super::back_rank::BackRank;
use super::position::Start;
use super::starts::Starts;

/// A named set of starts.
///
/// ```
/// use fractal960::Set;
///
/// assert_eq!(Set::Dfrc.starts().len(), 921_600);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Set {
    /// The 960 starts in which Black mirrors White
    #[default]
    #[cfg_attr(feature = "cli", value(aliases = ["freestyle", "960", "frc", "fischer-random", "fischerandom"]))]
    Chess960,
    /// Any two Chess960 ranks: 921,600 starts
    #[cfg_attr(feature = "cli", value(alias = "double"))]
    Dfrc,
    /// Any two ranks with kings and rooks on their classical squares: 324 starts
    Chess324,
    /// Any two of the 12 core ranks, without castling: 72 starts
    Antisym,
    /// Any two harmonious Chess960 ranks, without castling: 200 starts
    AntisymWide,
    /// Any two harmonious ranks, without castling: 800 starts
    AntisymAll,
    /// A Chess960 rank against itself read backwards, without castling: 480 starts
    Reversed,
    /// Double starts in which either side is 0.90 to 1.10 ahead, for decisive games: 2,000 starts
    Tipping,
}

/// The core ranks, without their reverses. The Anti-Symmetry proposal names the last five. Together
/// with the classical rank and every reverse, they give the 72 starts that the proposal speaks of.
const CORE_RANKS: [&str; 6] =
    ["RNBQKBNR", "RKBNQBNR", "RKNBBNQR", "RNKBBQNR", "RKBNNBQR", "RNBKNBRQ"];

impl Set {
    /// Returns the starts of the set, ordered by White's rank and then by Black's.
    pub fn starts(self) -> Starts {
        let ranks = BackRank::chess960().iter().copied();
        match self {
            Set::Chess960 => ranks.map(|rank| Start::from_ranks(rank, rank)).collect(),
            Set::Dfrc => Starts::double_chess960(),
            Set::Chess324 => {
                all_pairs(ranks.filter(|rank| rank.has_classical_castling())).collect()
            }
            Set::Antisym => {
                let core_ranks = ranks.filter(|&rank| is_core(rank));
                without_castling_or_reflections(all_pairs(core_ranks))
            }
            Set::AntisymWide => {
                let harmonious_ranks = ranks.filter(|rank| rank.is_harmonious());
                without_castling_or_reflections(all_pairs(harmonious_ranks))
            }
            Set::AntisymAll => {
                without_castling_or_reflections(all_pairs(all_harmonious_ranks().into_iter()))
            }
            Set::Reversed => {
                let starts = ranks.map(|rank| Start::from_ranks(rank, rank.reversed()));
                without_castling_or_reflections(starts)
            }
            Set::Tipping => tipping_starts(),
        }
    }
}

fn is_core(rank: BackRank) -> bool {
    [rank, rank.reversed()].iter().any(|rank| CORE_RANKS.contains(&rank.to_string().as_str()))
}

/// Returns the harmonious Chess960 ranks in the order of their numbers, and then the harmonious
/// ranks that have no number.
fn all_harmonious_ranks() -> Vec<BackRank> {
    let mut ranks = BackRank::all_arrangements();
    ranks.retain(|rank| rank.is_harmonious());
    ranks.sort_by_key(|rank| rank.number().unwrap_or(u16::MAX));
    ranks
}

/// Returns a start for every way to give White and Black one of `ranks` each.
fn all_pairs(ranks: impl Iterator<Item = BackRank> + Clone) -> impl Iterator<Item = Start> {
    ranks.clone().cartesian_product(ranks).map(|(white, black)| Start::from_ranks(white, black))
}

/// Removes the castling rights. Each start is then the same game as its reflection, so only the
/// version that engines search is kept.
fn without_castling_or_reflections(starts: impl Iterator<Item = Start>) -> Starts {
    starts.map(|start| start.without_castling()).filter(|start| !start.is_reflected()).collect()
}

/// Reads the bundled book of tipping starts. The only quoted text on each line is the start's id.
fn tipping_starts() -> Starts {
    let book = include_str!("../../positions/DFRC_tipping_2000.epd");
    let ids = book.lines().filter_map(|line| line.split('"').nth(1));
    ids.filter_map(|id| id.parse::<Start>().ok()).collect()
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::start::Castling;

    #[test]
    fn sets_have_their_sizes() {
        let sizes: Vec<_> = Set::VARIANTS.iter().map(|set| set.starts().len()).collect();
        assert_eq!(sizes, [960, 921_600, 324, 72, 200, 800, 480, 2000]);
    }

    #[test]
    fn antisym_holds_the_five_starts_of_the_proposal() {
        let fens: Vec<_> =
            Set::Antisym.starts().iter().map(|start| start.fen(Castling::Xfen)).collect();
        for (black, white) in [
            ("rnbqnbkr", "RKBNQBNR"),
            ("rqnbbnkr", "RKNBBNQR"),
            ("rnqbbknr", "RNKBBQNR"),
            ("rqbnnbkr", "RKBNNBQR"),
            ("qrbnkbnr", "RNBKNBRQ"),
        ] {
            assert!(fens.contains(&format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w - - 0 1")));
        }
    }

    #[test]
    fn dfrc_is_ordered_by_white_then_black() {
        assert_eq!(Set::Dfrc.starts().get(518 * 960 + 534).unwrap().id(), "518/534");
    }
}
