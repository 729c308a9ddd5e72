//! The named sets of starts.

use itertools::Itertools;
use shakmaty::Role;

use super::{BackRank, Start, Starts};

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
    Chess960,
    /// Any two Chess960 ranks: 921,600 starts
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

/// The Anti-Symmetry proposal names the last five. With the classical rank and every reverse they
/// give the 72 starts that it speaks of.
const CORE_RANKS: [&str; 6] =
    ["RNBQKBNR", "RKBNQBNR", "RKNBBNQR", "RNKBBQNR", "RKBNNBQR", "RNBKNBRQ"];

impl Set {
    /// Its starts, ordered by White's rank and then Black's.
    pub fn starts(self) -> Starts {
        let numbered = || BackRank::chess960().iter().copied();
        match self {
            Set::Chess960 => numbered().map(|rank| Start::from_ranks(rank, rank)).collect(),
            Set::Dfrc => Starts::double_chess960(),
            Set::Chess324 => {
                pairs(numbered().filter(|&rank| has_classical_castling(rank))).collect()
            }
            Set::Antisym => one_of_each_reflection(pairs(numbered().filter(|&rank| is_core(rank)))),
            Set::AntisymWide => {
                one_of_each_reflection(pairs(numbered().filter(|rank| rank.is_harmonious())))
            }
            Set::AntisymAll => {
                let harmonious = BackRank::every().into_iter().filter(|rank| rank.is_harmonious());
                one_of_each_reflection(pairs(
                    harmonious.sorted_by_key(|rank| rank.number().unwrap_or(u16::MAX)),
                ))
            }
            Set::Reversed => one_of_each_reflection(
                numbered().map(|rank| Start::from_ranks(rank, rank.reversed())),
            ),
            Set::Tipping => {
                let book = include_str!("../../positions/DFRC_tipping_2000.epd");
                book.lines()
                    .filter_map(|line| line.split('"').nth(1)?.parse::<Start>().ok())
                    .collect()
            }
        }
    }
}

pub(super) fn has_classical_castling(rank: BackRank) -> bool {
    matches!(rank.roles(), [Role::Rook, _, _, _, Role::King, _, _, Role::Rook])
}

fn is_core(rank: BackRank) -> bool {
    [rank, rank.reversed()].iter().any(|rank| CORE_RANKS.contains(&rank.to_string().as_str()))
}

fn pairs(ranks: impl Iterator<Item = BackRank> + Clone) -> impl Iterator<Item = Start> {
    ranks.clone().cartesian_product(ranks).map(|(white, black)| Start::from_ranks(white, black))
}

fn one_of_each_reflection(starts: impl Iterator<Item = Start>) -> Starts {
    starts.map(|start| start.without_castling()).filter(|start| !start.is_reflected()).collect()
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
    fn antisym_holds_the_five_printed_starts() {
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
