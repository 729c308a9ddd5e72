//! Evaluated starts, read from the store as they are needed.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Calibration;
use crate::record::{Measure, Row, Settings};
use crate::start::Starts;
use crate::store::{Store, StoreError};

const ROWS_AT_ONCE: usize = 2000;

/// Evaluated starts in order. It holds a few bytes for each, and reads the rest from the store.
#[derive(Debug, Clone)]
pub struct Results {
    store: Store,
    starts: Starts,
    /// The limit that was asked for, then any deeper ones that doubtful starts were taken to.
    pub(crate) levels: Vec<Level>,
    pub(crate) picks: Vec<Pick>,
}

#[derive(Debug, Clone)]
pub(crate) struct Level {
    pub settings: Settings,
    pub calibration: Option<Calibration>,
}

/// One result: which start, at which level.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pick {
    pub index: u32,
    pub level: u8,
    pub value: Option<i32>,
    pub chance: Option<f32>,
}

/// An order for results. Mates come last, and ties go by position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Order {
    /// As in the set or file
    #[default]
    Input,
    /// By Chess960 numbers, and other positions by FEN
    Id,
    /// Lowest value for White first
    Value,
    /// Highest value for White first
    ValueDesc,
    /// Furthest from level first
    Imbalance,
    /// Surest to lie in the band first
    Chance,
}

impl Pick {
    pub(crate) fn new(index: usize, level: usize, measure: &Measure, chance: Option<f64>) -> Pick {
        Pick {
            index: index as u32,
            level: level as u8,
            value: measure.value,
            chance: chance.map(|chance| chance as f32),
        }
    }
}

impl Results {
    pub(crate) fn new(store: &Store, starts: &Starts, levels: Vec<Level>, picks: Vec<Pick>) -> Results {
        Results { store: store.clone(), starts: starts.clone(), levels, picks }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.picks.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.picks.is_empty()
    }

    /// Their starts, in order.
    pub fn starts(&self) -> Starts {
        self.starts_of(&self.picks)
    }

    fn starts_of<'a>(&self, picks: impl IntoIterator<Item = &'a Pick>) -> Starts {
        self.starts.pick(picks.into_iter().map(|pick| pick.index as usize))
    }

    /// Puts them in another order.
    pub fn sort(&mut self, order: Order) {
        if order == Order::Input {
            return self.picks.sort_unstable_by_key(|pick| pick.index);
        }
        self.picks.sort_by_cached_key(|pick| {
            let first = match order {
                Order::Input | Order::Id => Some(0),
                Order::Value => pick.value,
                Order::ValueDesc => pick.value.map(|value| -value),
                Order::Imbalance => pick.value.map(|value| -value.abs()),
                Order::Chance => pick.chance.map(|chance| (-1e6 * chance) as i32),
            };
            let start = self.starts.at(pick.index as usize);
            let numbers = start.ranks().and_then(|(white, black)| white.number().zip(black.number()));
            let rest =
                numbers.filter(|_| start.has_castling()).ok_or_else(|| start.to_string().into_boxed_str());
            (Reverse(first.is_some()), first, rest)
        });
    }

    /// Their measures at the limit that was asked for.
    pub(crate) fn measures(&self) -> Result<Vec<Measure>, StoreError> {
        Ok(self.store.measures(&self.levels[0].settings, &self.starts())?.into_iter().flatten().collect())
    }

    /// Keeps only the first `count`.
    pub fn truncate(&mut self, count: usize) {
        self.picks.truncate(count);
    }

    /// Each result in order.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row, StoreError>> + '_ {
        self.picks.chunks(ROWS_AT_ONCE).flat_map(|picks| match self.read(picks) {
            Ok(rows) => rows.into_iter().flatten().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    fn read(&self, picks: &[Pick]) -> Result<Vec<Option<Row>>, StoreError> {
        let mut rows = vec![None; picks.len()];
        for (number, level) in self.levels.iter().enumerate() {
            let places: Vec<usize> =
                (0..picks.len()).filter(|&place| usize::from(picks[place].level) == number).collect();
            let starts = self.starts_of(places.iter().map(|&place| &picks[place]));
            let engine: Arc<str> = level.settings.engine.name.as_str().into();
            let evaluations = self.store.evaluations(&level.settings, &starts)?;
            for ((place, start), evaluation) in places.into_iter().zip(starts.iter()).zip(evaluations) {
                rows[place] = evaluation.map(|evaluation| Row {
                    start,
                    error: evaluation.value().and(level.calibration).map(|calibration| calibration.error),
                    chance: picks[place].chance.map(f64::from),
                    evaluation,
                    engine: Arc::clone(&engine),
                    limit: level.settings.limit,
                });
            }
        }
        Ok(rows)
    }
}
