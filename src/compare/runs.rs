//! Measuring how far two runs agree on the starts that both hold.

use std::cmp::Reverse;

use itertools::{Itertools, izip};

use crate::band::Band;
use crate::evaluate::{ChosenRun, Origin, Source, SourceError};
use crate::forecast::scale_of;
use crate::record::EvalSummary;
use crate::start::{Start, Starts};
use crate::store::{Store, StoreError};

/// Two runs side by side.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Comparison {
    /// The runs.
    pub runs: [ChosenRun; 2],
    /// The starts to which both runs give a value.
    pub pairs: Vec<Pair>,
    /// How many of the starts that were asked about lack a value in one run or both.
    pub left_out: usize,
}

/// One start in both runs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The start.
    pub start: Start,
    /// The start's value in each run, in centipawns.
    pub values: [i32; 2],
    /// Whether each run puts the start in the band.
    pub in_band: [bool; 2],
    /// Whether each value is an [estimate](crate::Evaluation::is_estimate).
    pub estimated: [bool; 2],
}

/// Why two runs cannot be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CompareError {
    /// One of the runs cannot be found.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// A store cannot be read.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// No start has a value in both runs.
    #[error("the two runs have no evaluated start in common")]
    NothingInCommon,
    /// The band is in win chances, and the engine with this name reports none.
    #[error("{0} reports no win chances; give the band in pawns, such as 0.90..1.10")]
    NoWinChances(String),
}

impl Pair {
    /// Returns `None` if either search ended in a mate.
    fn new(start: Start, first: EvalSummary, second: EvalSummary, band: Band) -> Option<Pair> {
        Some(Pair {
            start,
            values: [first.value?, second.value?],
            in_band: [band.contains(&first), band.contains(&second)],
            estimated: [first.is_estimate, second.is_estimate],
        })
    }

    /// Returns the second value minus the first.
    pub fn difference(&self) -> i32 {
        self.values[1].saturating_sub(self.values[0])
    }

    /// Returns whether only one of the runs puts the start in the band.
    pub fn crosses(&self) -> bool {
        self.in_band[0] != self.in_band[1]
    }
}

/// Compares the stored evaluations that two sources have of `starts`. No engine searches.
///
/// Without `starts`, all the starts of a [numbered run](crate::evaluate::Origin::Run) are compared.
/// If both sources name a run, the starts are those of the second.
///
/// # Errors
///
/// Fails if a run cannot be found, if the two runs have no start in common, or if the band is in
/// win chances and a run has none.
pub async fn compare(
    sources: [&Source; 2],
    starts: Option<&Starts>,
    band: Band,
) -> Result<Comparison, CompareError> {
    let starts = match starts {
        Some(starts) => starts.clone(),
        None => starts_of_numbered_run(sources)?,
    };
    let first = choose_side(sources[0], &starts).await?;
    let second = choose_side(sources[1], &starts).await?;
    let first_summaries = read_summaries(&first, &starts, band)?;
    let second_summaries = read_summaries(&second, &starts, band)?;

    let pairs: Vec<Pair> = izip!(starts.iter(), first_summaries, second_summaries)
        .filter_map(|(start, first, second)| Pair::new(start, first?, second?, band))
        .collect();
    if pairs.is_empty() {
        return Err(CompareError::NothingInCommon);
    }
    Ok(Comparison { runs: [first, second], left_out: starts.len() - pairs.len(), pairs })
}

/// Chooses the run that stands for one side of the comparison.
async fn choose_side(source: &Source, starts: &Starts) -> Result<ChosenRun, CompareError> {
    let mut source = source.clone();
    if source.origin == Origin::Atlas {
        // The store's searches must not replace estimates here, or a run of the store would be
        // compared with itself.
        source.store = Store::in_memory()?.into();
    }
    source.choose_run_or_estimates(starts).await?.ok_or(CompareError::NothingInCommon)
}

/// Returns the starts of the last source that names a run by its number.
fn starts_of_numbered_run(sources: [&Source; 2]) -> Result<Starts, CompareError> {
    for source in sources.into_iter().rev() {
        if let Some(starts) = source.run_starts()? {
            return Ok(starts);
        }
    }
    Err(CompareError::NothingInCommon)
}

/// Returns what the run holds for each start. Fails if `band` needs win chances and the run has
/// none.
fn read_summaries(
    chosen: &ChosenRun,
    starts: &Starts,
    band: Band,
) -> Result<Vec<Option<EvalSummary>>, CompareError> {
    let settings = &chosen.run.settings;
    let summaries = chosen.store.summaries(settings, starts)?;
    let lacks_win_chances =
        chosen.has_estimates() || summaries.iter().flatten().all(|summary| summary.wdl.is_none());
    if band.needs_win_chances() && lacks_win_chances {
        return Err(CompareError::NoWinChances(settings.engine.name.clone()));
    }
    Ok(summaries)
}

impl Comparison {
    /// Returns the mean of `term` over the pairs.
    fn mean(&self, term: impl Fn(&Pair) -> f64) -> f64 {
        self.pairs.iter().map(term).sum::<f64>() / self.pairs.len() as f64
    }

    /// Returns Pearson's correlation of the values, or `None` if all the values of a run are equal.
    pub fn correlation(&self) -> Option<f64> {
        let means = [0, 1].map(|run| self.mean(|pair| pair.values[run].into()));
        let deviation = |pair: &Pair, run: usize| f64::from(pair.values[run]) - means[run];
        let variances = [0, 1].map(|run| self.mean(|pair| deviation(pair, run).powi(2)));
        let covariance = self.mean(|pair| deviation(pair, 0) * deviation(pair, 1));
        let correlation = covariance / (variances[0] * variances[1]).sqrt();
        correlation.is_finite().then_some(correlation)
    }

    /// Returns the mean of the second value minus the first, in centipawns.
    pub fn mean_difference(&self) -> f64 {
        self.mean(|pair| pair.difference().into())
    }

    /// Returns the root mean square of the difference between the values, in centipawns.
    pub fn rms_difference(&self) -> f64 {
        self.mean(|pair| f64::from(pair.difference()).powi(2)).sqrt()
    }

    /// Returns how many starts have this [`Pair::in_band`]. For example, `[true, false]` counts the
    /// starts that only the first run puts in the band.
    pub fn in_band(&self, in_band: [bool; 2]) -> usize {
        self.pairs.iter().filter(|pair| pair.in_band == in_band).count()
    }

    /// Returns the pairs, with the largest absolute difference first.
    pub fn by_difference(&self) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().sorted_by_key(|pair| Reverse(pair.difference().unsigned_abs()))
    }

    /// Returns whether the two engines are known to mean the same by a centipawn.
    pub fn has_one_scale(&self) -> bool {
        let [first, second] = &self.runs;
        scale_of(&first.run.settings.engine.name) == scale_of(&second.run.settings.engine.name)
    }
}
