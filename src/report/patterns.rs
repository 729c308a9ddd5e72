//! What the values of a set have in common: by rank, and by where the pieces stand.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use shakmaty::{Board, Color, Position, Role, Square};

use super::heat_map::HeatMap;
use crate::evaluate::Results;
use crate::formats::diagram::role_name;
use crate::start::{BackRank, Start};

const FEWEST_FOR_PLACEMENT: usize = 3;

#[derive(Serialize)]
pub(super) struct Patterns {
    heat_map: Option<HeatMap>,
    mean: f64,
    /// Black's pieces always face their like, so only White's are listed.
    mirrored: bool,
    /// Every start is two back ranks.
    back_ranks: bool,
    placements: Vec<Placement>,
}

#[derive(Serialize)]
struct Placement {
    side: &'static str,
    piece: &'static str,
    square: String,
    starts: usize,
    /// How far the mean of the samples that have it lies above that of all.
    effect: f64,
    /// Two standard deviations of that, if samples had it by chance.
    noise: f64,
}

/// One piece of evidence on one side's pieces. Starts that share a back rank share its strength, so
/// together they are only one.
struct Sample {
    board: Board,
    starts: usize,
    value: f64,
}

impl Patterns {
    pub(super) fn new(results: &Results) -> Patterns {
        let starts = results.starts();
        let valued = || {
            starts.iter().zip(results.values()).filter_map(|(start, value)| Some((start, value?)))
        };
        let pairs: Option<Vec<_>> =
            valued().map(|(start, value)| Some((start.ranks()?, value))).collect();
        let mirrored = pairs
            .as_ref()
            .is_some_and(|pairs| pairs.iter().all(|((white, black), _)| white == black));
        let of_side = |side: Color| match &pairs {
            Some(pairs) => placements(side, by_rank(pairs, side)),
            None => placements(
                side,
                valued().map(|(start, value)| Sample {
                    board: board(&start),
                    starts: 1,
                    value: value.into(),
                }),
            ),
        };
        let sides = Color::ALL.into_iter().filter(|side| side.is_white() || !mirrored);
        let values = results.values().flatten();
        let (sum, count) =
            values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
        Patterns {
            heat_map: pairs.as_deref().and_then(HeatMap::new),
            mean: sum / f64::max(count, 1.0),
            mirrored,
            back_ranks: pairs.is_some(),
            placements: sides.flat_map(of_side).collect(),
        }
    }
}

fn board(start: &Start) -> Board {
    start.position().board().clone()
}

fn by_rank(pairs: &[((BackRank, BackRank), i32)], side: Color) -> impl Iterator<Item = Sample> {
    let mut totals: BTreeMap<BackRank, (usize, f64)> = BTreeMap::new();
    for &((white, black), value) in pairs {
        let total = totals.entry(side.fold_wb(white, black)).or_default();
        *total = (total.0 + 1, total.1 + f64::from(value));
    }
    totals.into_iter().map(|(rank, (starts, sum))| Sample {
        board: board(&Start::from_ranks(rank, rank)),
        starts,
        value: sum / starts as f64,
    })
}

#[derive(Default, Clone, Copy)]
struct Sums {
    samples: f64,
    starts: usize,
    values: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, sample: &Sample) {
        self.samples += 1.0;
        self.starts += sample.starts;
        self.values += sample.value;
        self.squares += sample.value.powi(2);
    }
}

fn placements(side: Color, samples: impl Iterator<Item = Sample>) -> Vec<Placement> {
    let (mut all, mut places) = (Sums::default(), [[Sums::default(); 64]; 6]);
    for sample in samples {
        all.add(&sample);
        for (square, piece) in sample.board.iter().filter(|(_, piece)| piece.color == side) {
            places[piece.role as usize - 1][usize::from(square)].add(&sample);
        }
    }
    let mean = all.values / all.samples;
    let variance = ((all.squares - mean * all.values) / (all.samples - 1.0)).max(0.0);
    let placement = |(role, square): (Role, Square)| {
        let here = places[role as usize - 1][usize::from(square)];
        (FEWEST_FOR_PLACEMENT..all.starts).contains(&here.starts).then(|| Placement {
            side: side.fold_wb("white", "black"),
            piece: role_name(role),
            square: square.to_string(),
            starts: here.starts,
            effect: here.values / here.samples - mean,
            noise: 2.0 * (variance * (here.samples.recip() - all.samples.recip())).sqrt(),
        })
    };
    Role::ALL.into_iter().cartesian_product(Square::ALL).filter_map(placement).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;
    use crate::start::Set;

    /// How many of White's placements are beyond their noise, and how many there are.
    fn beyond_chance(strength: impl Fn(BackRank) -> i32) -> (usize, usize) {
        let pair = |start: Start| {
            start.ranks().map(|(white, black)| ((white, black), strength(white) - strength(black)))
        };
        let pairs = Set::Dfrc.starts().sample(20_000, 1).iter().filter_map(pair).collect_vec();
        let all = placements(Color::White, by_rank(&pairs, Color::White));
        (all.iter().filter(|found| found.effect.abs() > found.noise).count(), all.len())
    }

    #[test]
    fn ranks_of_random_strength_show_about_one_placement_in_twenty() {
        let with_seed = |seed| {
            beyond_chance(|rank| (Seed(seed).hash(rank.to_string().as_bytes()) % 200) as i32)
        };
        let (beyond, all) = (0..4).map(with_seed).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        assert_eq!(all, 4 * 38);
        assert!(beyond <= 15, "{beyond}");
    }

    #[test]
    fn a_real_effect_is_found() {
        assert!(beyond_chance(|rank| 50 * i32::from(rank.to_string().starts_with('Q'))).0 >= 8);
    }
}
