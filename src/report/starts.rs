//! The starts that a page carries: some in detail, and where possible all in brief.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde::Serialize;
use shakmaty::Color;

use crate::band::Window;
use crate::evaluate::{Entry, Order, Results};
use crate::forecast::{Expectation, Forecast};
use crate::record::Row;
use crate::start::{BackRank, Castling};
use crate::store::StoreError;
use crate::text::excerpt;

/// A detailed start takes some 200 bytes of the page, and under 2,000 whatever its name, but for
/// the moves of an opening.
const MOST_DETAILED: usize = 4000;
/// A cell takes up to five bytes.
const MOST_CELLS: usize = 1_000_000;
const LINE_PLIES: usize = 8;

#[derive(Serialize)]
pub(super) struct Listing {
    evaluated: usize,
    /// Each value, and how many starts have it.
    distribution: Vec<(i32, usize)>,
    /// The mean forecast at each value that has one.
    forecasts: Vec<(i32, Expectation)>,
    details: Vec<Detail>,
    /// Present if there are too many starts for `details`, and they fit.
    grid: Option<Grid>,
}

#[derive(Serialize)]
struct Detail {
    id: String,
    fen: String,
    value: Option<i32>,
    error: Option<f64>,
    forecast: Option<Forecast>,
    score: String,
    wdl: Option<[u16; 3]>,
    line: String,
    chess960: bool,
    numbers: Option<(u16, u16)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<OpeningDetail>,
}

/// The first position of an opening, and its moves in SAN.
#[derive(Serialize)]
struct OpeningDetail {
    id: String,
    fen: String,
    chess960: bool,
    moves: String,
}

/// The value of every pairing of two ranks, White's rank first.
#[derive(Serialize)]
struct Grid {
    ranks: Vec<(String, Option<u16>)>,
    castling: bool,
    values: Vec<Option<i16>>,
}

impl Listing {
    pub(super) fn new(results: &Results, band: &Window) -> Result<Listing, StoreError> {
        let mut distribution = BTreeMap::new();
        results
            .entries
            .iter()
            .filter_map(|entry| entry.value)
            .for_each(|value| *distribution.entry(value).or_default() += 1);
        let mut detailed = results.clone();
        if results.len() > MOST_DETAILED {
            let (inside, outside): (Vec<Entry>, Vec<Entry>) = results
                .entries
                .iter()
                .partition(|entry| entry.value.is_some_and(|value| band.contains(value)));
            detailed.entries = evenly(&inside, MOST_DETAILED * 3 / 4);
            detailed.entries.extend(evenly(&outside, MOST_DETAILED - detailed.entries.len()));
            detailed.sort(Order::Input);
        }
        Ok(Listing {
            evaluated: results.len(),
            distribution: distribution.into_iter().collect(),
            forecasts: forecasts_by_value(results),
            details: detailed.rows().map_ok(|row| Detail::new(&row)).try_collect()?,
            grid: (results.len() > MOST_DETAILED).then(|| Grid::new(results)).flatten(),
        })
    }
}

fn forecasts_by_value(results: &Results) -> Vec<(i32, Expectation)> {
    let forecast =
        results.entries.iter().filter_map(|entry| Some((entry.value?, (entry.forecast()?, 1))));
    let groups = forecast.into_group_map().into_iter().sorted_by_key(|&(value, _)| value);
    groups.filter_map(|(value, forecasts)| Some((value, Expectation::of(forecasts)?))).collect()
}

fn evenly(entries: &[Entry], most: usize) -> Vec<Entry> {
    let count = most.min(entries.len());
    (0..count).map(|place| entries[place * entries.len() / count]).collect()
}

impl Detail {
    fn new(row: &Row) -> Detail {
        Detail {
            id: excerpt(&row.start.id()),
            fen: row.start.fen(Castling::Xfen),
            value: row.evaluation.value(),
            error: row.error.map(f64::round),
            forecast: row.forecast,
            score: row.evaluation.score().to_string(),
            wdl: row.evaluation.wdl().map(|wdl| [wdl.win, wdl.draw, wdl.loss]),
            line: row.line_in_san(LINE_PLIES),
            opening: row.start.opening().map(|opening| OpeningDetail {
                id: excerpt(&opening.start().id()),
                fen: opening.start().fen(Castling::Xfen),
                chess960: opening.start().needs_chess960(),
                moves: opening.in_san(),
            }),
            chess960: row.start.needs_chess960(),
            numbers: row.start.number(Color::White).zip(row.start.number(Color::Black)),
        }
    }
}

impl Grid {
    /// `None` unless every start is two ranks, and all or none can castle.
    fn new(results: &Results) -> Option<Grid> {
        let starts = results.starts();
        let castling = starts.iter().map(|start| start.has_castling()).all_equal_value().ok()?;
        let pairs: Vec<(BackRank, BackRank)> =
            starts.iter().map(|start| start.ranks()).collect::<Option<_>>()?;
        let ranks = pairs
            .iter()
            .flat_map(|&pair| <[_; 2]>::from(pair))
            .unique()
            .sorted_by_key(|rank| rank.number())
            .collect_vec();
        let places: HashMap<BackRank, usize> = ranks.iter().copied().zip(0..).collect();
        let mut values = vec![None; Some(ranks.len().pow(2)).filter(|&cells| cells <= MOST_CELLS)?];
        for ((white, black), entry) in pairs.iter().zip(&results.entries) {
            values[places[white] * ranks.len() + places[black]] =
                entry.value.and_then(|value| value.try_into().ok());
        }
        Some(Grid {
            ranks: ranks.iter().map(|rank| (rank.to_string(), rank.number())).collect(),
            castling,
            values,
        })
    }
}
