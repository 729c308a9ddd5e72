//! What the values of a set have in common: by rank, and by where the pieces stand.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;
use shakmaty::{Color, Piece, Position, Square};

use crate::evaluate::Results;
use crate::formats::diagram::role_name;
use crate::start::BackRank;

/// Beyond this, neighbouring ranks share a row or column.
const MOST_LINES: usize = 40;
/// A rank's own mean orders it only if it rests on this many starts; fewer would draw a slope out
/// of noise.
const STARTS_TO_ORDER_BY: usize = 6;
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
struct HeatMap {
    /// The label of each row.
    white: Vec<String>,
    black: Vec<String>,
    grouped: bool,
    by_strength: bool,
    /// Mean values, row by row.
    cells: Vec<Vec<Option<i32>>>,
}

#[derive(Serialize)]
struct Placement {
    side: &'static str,
    piece: &'static str,
    square: String,
    starts: usize,
    /// How far the mean of these starts lies above that of all.
    effect: f64,
    /// Two standard errors of that.
    noise: f64,
}

#[derive(Default, Clone, Copy)]
struct Mean {
    sum: i64,
    count: usize,
}

impl Mean {
    fn add(&mut self, value: i32) {
        self.sum += i64::from(value);
        self.count += 1;
    }

    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

impl Patterns {
    pub(super) fn new(results: &Results) -> Patterns {
        let starts = results.starts();
        let valued = || {
            starts
                .iter()
                .zip(&results.entries)
                .filter_map(|(start, entry)| Some((start, entry.value?)))
        };
        let mut all = Mean::default();
        let mut squares = vec![[[Mean::default(); 64]; 6]; 2];
        for (start, value) in valued() {
            all.add(value);
            for (square, piece) in start.position().board().iter() {
                squares[piece.color as usize][piece.role as usize - 1][usize::from(square)]
                    .add(value);
            }
        }
        let mean = all.get().unwrap_or_default();
        let variance = valued().map(|(_, value)| (f64::from(value) - mean).powi(2)).sum::<f64>()
            / all.count.max(1) as f64;
        let pairs: Option<Vec<_>> =
            valued().map(|(start, value)| Some((start.ranks()?, value))).collect();
        let mirrored = pairs
            .as_ref()
            .is_some_and(|pairs| pairs.iter().all(|((white, black), _)| white == black));

        let placement = |(piece, square): (Piece, Square)| {
            let here = squares[piece.color as usize][piece.role as usize - 1][usize::from(square)];
            let tells = (FEWEST_FOR_PLACEMENT..all.count).contains(&here.count)
                && !(mirrored && piece.color.is_black());
            Some(Placement {
                side: piece.color.fold_wb("white", "black"),
                piece: role_name(piece.role),
                square: square.to_string(),
                starts: here.count,
                effect: here.get().filter(|_| tells)? - mean,
                noise: 2.0 * (variance * (1.0 / here.count as f64 - 1.0 / all.count as f64)).sqrt(),
            })
        };
        let pieces = Color::ALL
            .into_iter()
            .cartesian_product(shakmaty::Role::ALL)
            .map(|(color, role)| role.of(color));
        let placements = pieces.cartesian_product(Square::ALL).filter_map(placement).collect();
        Patterns {
            heat_map: pairs.as_deref().and_then(HeatMap::new),
            mean,
            mirrored,
            back_ranks: pairs.is_some(),
            placements,
        }
    }
}

type Pairs = [((BackRank, BackRank), i32)];

/// One side's ranks, and the row or column of each.
struct Axis {
    lines: HashMap<BackRank, usize>,
    labels: Vec<String>,
    by_strength: bool,
}

impl Axis {
    fn new(pairs: &Pairs, side: Color) -> Axis {
        let mut means: HashMap<BackRank, Mean> = HashMap::new();
        for &((white, black), value) in pairs {
            means.entry(side.fold_wb(white, black)).or_default().add(side.fold_wb(value, -value));
        }
        let by_strength = pairs.len() >= STARTS_TO_ORDER_BY * means.len();
        let weakness = |rank: &BackRank| {
            means[rank].get().filter(|_| by_strength).map(|mean| (-100.0 * mean) as i64)
        };
        let ranks = means
            .keys()
            .copied()
            .sorted_by_key(|rank| (weakness(rank), rank.number(), *rank))
            .collect_vec();
        let groups = ranks.chunks(ranks.len().div_ceil(MOST_LINES).max(1));
        let label = |group: &[BackRank]| {
            if group.len() > 1 {
                format!("{} +{}", group[0], group.len() - 1)
            } else {
                group[0].to_string()
            }
        };
        let lines = groups
            .clone()
            .zip(0..)
            .flat_map(|(group, line)| group.iter().map(move |&rank| (rank, line)))
            .collect();
        Axis { lines, labels: groups.map(label).collect(), by_strength }
    }
}

impl HeatMap {
    /// `None` where each rank meets only one other, as in Chess960.
    fn new(pairs: &Pairs) -> Option<HeatMap> {
        let (rows, columns) = (Axis::new(pairs, Color::White), Axis::new(pairs, Color::Black));
        if pairs.len() <= rows.lines.len().max(columns.lines.len()) {
            return None;
        }
        let mut cells = vec![vec![Mean::default(); columns.labels.len()]; rows.labels.len()];
        for ((white, black), value) in pairs {
            cells[rows.lines[white]][columns.lines[black]].add(*value);
        }
        Some(HeatMap {
            grouped: rows.lines.len().max(columns.lines.len()) > MOST_LINES,
            by_strength: rows.by_strength && columns.by_strength,
            cells: cells
                .iter()
                .map(|row| {
                    row.iter().map(|cell| cell.get().map(|mean| mean.round() as i32)).collect()
                })
                .collect(),
            white: rows.labels,
            black: columns.labels,
        })
    }
}
