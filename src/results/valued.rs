//! Results together with the values of their starts.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::start_counts::StartCounts;
use super::{GameResults, LeftOut};
use crate::evaluate::{EvaluateError, Opened, Origin, SearchPurpose, Source, SourceError};
use crate::forecast::{Expectation, ForecastInput, Model};
use crate::record::Settings;
use crate::stats::{PairOutcomes, Share, StartSummary};

/// The size of value at which each class begins, in centipawns. The Fractal band and the tipping
/// point are each a class of their own.
const CLASS_BOUNDS: [u32; 9] = [0, 30, 51, 70, 90, 111, 131, 161, 201];

/// Results whose starts have been given values.
#[derive(Debug, Clone)]
pub struct ValuedResults<'a> {
    games: &'a GameResults,
    /// The value of each start, in the order of the starts in `games`.
    values: Vec<Option<ForecastInput>>,
    /// Whether each of those values is an estimate.
    is_estimate: Vec<bool>,
    /// The runs that the values come from, the main one first.
    settings: Vec<Settings>,
    model: Model,
}

/// The games from starts whose value has a certain size. Results are those on the board.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ValueRow {
    /// The smallest size, in centipawns.
    pub from: u32,
    /// The largest size, in centipawns.
    pub to: u32,
    /// The number of games.
    pub games: u64,
    /// The games that the favoured side won. At a value of 0, White counts as favoured.
    pub favoured_wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that the other side won.
    pub upsets: u64,
    /// What the model forecasts for these games between equal players, if it covers all their
    /// starts.
    pub forecast: Option<Expectation>,
}

/// The games from one start.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StartRow {
    /// The start and its results.
    #[serde(flatten)]
    pub summary: StartSummary,
    /// The start's value in centipawns, if it has one.
    pub value: Option<i32>,
    /// Whether the value is an [estimate](crate::Evaluation::is_estimate).
    pub estimated: bool,
    /// How its pairs of games ended, if [pairs were looked for](GameResults::pair_outcomes).
    #[serde(flatten)]
    pub pairs: PairOutcomes,
}

impl ValueRow {
    /// Returns the shares of the favoured side's wins, of draws and of upsets, with their
    /// intervals.
    pub fn shares(&self) -> [Share; 3] {
        [self.favoured_wins, self.draws, self.upsets]
            .map(|count| Share::of(count as f64, self.games))
    }
}

impl GameResults {
    /// Opens a source of values for these games' starts. Unlike a selection, the results can use an
    /// atlas that holds only some of the starts.
    ///
    /// # Errors
    ///
    /// Fails as [`Source::open`] does.
    pub async fn open_source(&self, source: &Source) -> Result<Opened, SourceError> {
        let starts = self.starts();
        match source.origin {
            Origin::Atlas => {
                let run = source.choose_run_or_estimates(&starts).await?;
                Ok(source.open_run(run.ok_or(SourceError::NotInAtlas)?))
            }
            _ => source.open(&starts).await,
        }
    }

    /// Gives the starts their values. With an engine, the starts that its store lacks are searched.
    /// With the atlas, a start that the chosen run lacks is taken from another run.
    ///
    /// # Errors
    ///
    /// Fails as [`Evaluator::evaluate`](crate::Evaluator::evaluate) does.
    pub async fn valued(&self, opened: &mut Opened) -> Result<ValuedResults<'_>, EvaluateError> {
        let starts = self.starts();
        let evaluator = &mut opened.evaluator;
        let mut summaries =
            evaluator.summarise(&starts, opened.limit, SearchPurpose::Requested).await?;
        let mut settings = vec![evaluator.settings(opened.limit)];

        if let Some(chosen) = &opened.run
            && chosen.is_atlas
        {
            let other_runs = chosen.passed_over.iter().filter(|other| other.is_atlas);
            // The run with the highest limit is asked first.
            for other in other_runs.sorted_by_key(|other| other.run.settings.limit).rev() {
                let held = other.store.summaries(&other.run.settings, &starts)?;
                if fill_gaps(&mut summaries, held) {
                    settings.push(other.run.settings.clone());
                }
            }
        }
        let is_estimate = summaries
            .iter()
            .map(|summary| summary.is_some_and(|known| known.is_estimate))
            .collect();
        let values = summaries.into_iter().map(|summary| summary?.forecast_input()).collect();
        let model = evaluator.model().clone();
        Ok(ValuedResults { games: self, values, is_estimate, settings, model })
    }
}

/// Fills each gap in `items` from the same index of `fallbacks`. Returns whether any was filled.
fn fill_gaps<T>(items: &mut [Option<T>], fallbacks: Vec<Option<T>>) -> bool {
    let mut has_filled = false;
    for (item, fallback) in items.iter_mut().zip(fallbacks) {
        if item.is_none() && fallback.is_some() {
            *item = fallback;
            has_filled = true;
        }
    }
    has_filled
}

impl ValuedResults<'_> {
    /// Returns the engine and limit of each run that the values come from, the main run first.
    pub fn settings(&self) -> &[Settings] {
        &self.settings
    }

    /// Returns how many of the starts have an [estimate](crate::Evaluation::is_estimate) as their
    /// value.
    pub fn estimates(&self) -> usize {
        self.is_estimate.iter().filter(|&&is_estimate| is_estimate).count()
    }

    /// Returns the model behind the rows' forecasts.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Returns the counts of every start, with its value if it has one.
    fn all_starts(&self) -> impl Iterator<Item = (&StartCounts, Option<ForecastInput>)> {
        self.games.starts.iter().zip(self.values.iter().copied())
    }

    /// Returns the counts and the value of each start that has a value.
    pub(super) fn starts_with_values(&self) -> impl Iterator<Item = (&StartCounts, ForecastInput)> {
        self.all_starts().filter_map(|(counts, input)| Some((counts, input?)))
    }

    /// Returns how many games [`Self::by_value`] and a fit leave out, for each reason that applies.
    pub fn left_out(&self) -> BTreeMap<LeftOut, u64> {
        let without_value: u64 = self
            .all_starts()
            .filter(|(_, input)| input.is_none())
            .map(|(counts, _)| counts.distinct_games())
            .sum();
        let mut left_out = self.games.left_out().clone();
        if without_value > 0 {
            left_out.insert(LeftOut::NoValue, without_value);
        }
        left_out
    }

    /// Returns the results by the size of the value, with a row for each class that has games.
    pub fn by_value(&self) -> Vec<ValueRow> {
        let mut classes: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (counts, input) in self.starts_with_values() {
            let size = input.value.unsigned_abs();
            let class = CLASS_BOUNDS.partition_point(|&from| from <= size) - 1;
            classes.entry(class).or_default().push((counts, input));
        }
        classes
            .into_iter()
            .map(|(class, starts)| self.value_row(class, &starts))
            .filter(|row| row.games > 0)
            .collect()
    }

    /// Returns the row for the `starts` of the class with this index.
    fn value_row(&self, class: usize, starts: &[(&StartCounts, ForecastInput)]) -> ValueRow {
        let mut favoured_wins = 0;
        let mut draws = 0;
        let mut upsets = 0;
        let mut largest_size = 0;
        for (counts, input) in starts {
            let [white_wins, drawn, black_wins] = counts.on_board();
            if input.value < 0 {
                favoured_wins += black_wins;
                upsets += white_wins;
            } else {
                favoured_wins += white_wins;
                upsets += black_wins;
            }
            draws += drawn;
            largest_size = largest_size.max(input.value.unsigned_abs());
        }
        let forecasts: Option<Vec<_>> = starts
            .iter()
            .map(|&(counts, input)| Some((self.model.forecast(input)?, counts.distinct_games())))
            .collect();
        ValueRow {
            from: CLASS_BOUNDS[class],
            // The last class has no upper bound, so its row ends at its largest value.
            to: CLASS_BOUNDS.get(class + 1).map_or(largest_size, |next| next - 1),
            games: favoured_wins + draws + upsets,
            favoured_wins,
            draws,
            upsets,
            forecast: forecasts.and_then(Expectation::of),
        }
    }

    /// Returns the results from each start, in the order in which the starts first came.
    pub fn by_start(&self) -> Vec<StartRow> {
        self.all_starts()
            .zip(&self.is_estimate)
            .zip(self.games.pair_outcomes())
            .map(|(((counts, input), &estimated), pairs)| StartRow {
                pairs,
                summary: StartSummary::new(&counts.start, &counts.colours),
                value: input.map(|input| input.value),
                estimated,
            })
            .collect()
    }
}
