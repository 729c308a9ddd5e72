//! What a page says of a start beyond its value, which it can afford only for some.

use itertools::Itertools;
use serde::Serialize;

use crate::evaluate::{Evaluator, Results};
use crate::forecast::Forecast;
use crate::record::Row;
use crate::store::StoreError;

/// Each takes some 250 bytes of the page.
pub(super) const MOST_DETAILED: usize = 4000;
const LINE_PLIES: usize = 8;
const FIRST_MOVES: usize = 5;

#[derive(Serialize)]
pub(super) struct Details {
    /// Each with its place among the page's starts.
    details: Vec<(usize, Detail)>,
    /// Whose the first moves are, if there are any.
    first_moves_source: Option<String>,
}

#[derive(Serialize)]
struct Detail {
    error: Option<f64>,
    forecast: Option<Forecast>,
    score: String,
    line: String,
    first_moves: Option<String>,
}

impl Details {
    /// `listed` has the place among the `results` of each of the page's starts. Three quarters of
    /// the room go to those that are inside the band.
    pub(super) fn new(
        evaluator: &Evaluator,
        results: &Results,
        listed: &[usize],
        is_inside: impl Fn(usize) -> bool,
    ) -> Result<Details, StoreError> {
        let (inside, outside): (Vec<usize>, Vec<usize>) =
            (0..listed.len()).partition(|&place| is_inside(listed[place]));
        let mut chosen = evenly(&inside, MOST_DETAILED - outside.len().min(MOST_DETAILED / 4));
        chosen.extend(evenly(&outside, MOST_DETAILED - chosen.len()));
        let mut detailed = results.clone();
        detailed.entries = chosen.iter().map(|&place| results.entries[listed[place]]).collect();
        evaluator.add_stored_lines(&mut detailed, FIRST_MOVES)?;
        let details: Vec<_> = detailed.rows().map_ok(|row| Detail::new(&row)).try_collect()?;
        Ok(Details {
            details: chosen.into_iter().zip(details).collect(),
            first_moves_source: detailed.lines_settings().map(ToString::to_string),
        })
    }
}

fn evenly(places: &[usize], most: usize) -> Vec<usize> {
    let count = most.min(places.len());
    (0..count).map(|place| places[place * places.len() / count]).collect()
}

impl Detail {
    fn new(row: &Row) -> Detail {
        Detail {
            error: row.error.map(f64::round),
            forecast: row.forecast,
            score: row.evaluation.score().to_string(),
            line: row.line_in_san(LINE_PLIES),
            first_moves: row.first_moves_in_words(),
        }
    }
}
