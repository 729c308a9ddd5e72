//! Deciding which starts get a search at the full limit.
//!
//! A sample is searched at every limit, which shows what a cheap score is worth. To find the whole
//! band, only what is unlikely to be in it is then discarded. To find a given number of starts,
//! many may be missed, so only the best candidates are followed.

use super::screen::{Chances, Screen};
use super::spread::Spread;
use super::{Criteria, Searches};
use crate::band::Window;
use crate::evaluate::{EvaluateError, Evaluator};
use crate::limit::Limit;
use crate::start::Starts;

/// In a smaller set the sample would use up most of the saving.
const LARGE_SET: usize = 2000;
/// Each screen's share of the full limit. The first is too rough for finding the whole band.
const SCREENS: [f64; 3] = [1.0 / 160.0, 1.0 / 40.0, 1.0 / 10.0];
/// The share of the band that all screens together may be expected to lose.
const BAND_LOSS: f64 = 0.025;
/// For a count, a start is followed if it has this share of the best chance among the candidates. A
/// higher bar spends more on screens than it saves in full searches, and a lower one the reverse.
const COUNT_BAR: f64 = 0.74;
/// Just enough to fit a screen to, since these searches are mostly outside the band.
const COUNT_SAMPLE: usize = 48;
/// Batch sizes do not depend on the number of engines, so that results do not either.
const SMALLEST_BATCH: usize = 8;

/// Searches until there are `wanted` starts in the band, or all that can be found.
pub(super) async fn gather(
    searches: &mut Searches<'_>,
    criteria: &Criteria,
    wanted: Option<usize>,
) -> Result<(), EvaluateError> {
    let screened = !criteria.exhaustive && searches.starts.len() >= LARGE_SET;
    match wanted {
        Some(wanted) => {
            find_count(searches, &searches.starts.shuffled(criteria.seed), wanted, screened).await?
        }
        None if screened => {
            let sample_size = (searches.starts.len() / 30).clamp(100, 400);
            let sample = &searches.starts.shuffled(criteria.seed)[..sample_size].to_vec();
            let screening = Screening::learn(searches, sample, &SCREENS[1..]).await?;
            let candidates = screening.plausible_starts(searches).await?;
            searches.measure(&candidates, searches.limit).await?;
        }
        None => return take_all(searches).await,
    }
    if searches.has_gaps && !searches.evaluator.can_search() {
        // The store was filled some other way and no engine can add to it, so use what it holds.
        searches.clear();
        take_all(searches).await?;
    }
    Ok(())
}

async fn take_all(searches: &mut Searches<'_>) -> Result<(), EvaluateError> {
    let all: Vec<usize> = (0..searches.starts.len()).collect();
    searches.measure(&all, searches.limit).await.map(drop)
}

async fn find_count(
    searches: &mut Searches<'_>,
    order: &[usize],
    wanted: usize,
    screened: bool,
) -> Result<(), EvaluateError> {
    let (sample, rest) = order.split_at(if screened { COUNT_SAMPLE } else { 0 });
    let mut screening =
        Screening::learn(searches, sample, if screened { &SCREENS } else { &[] }).await?;
    let mut spread = Spread::new(searches.starts, wanted);
    let mut waiting = rest.iter().copied().peekable();
    while searches.in_band < wanted
        && waiting.peek().is_some()
        && (searches.evaluator.can_search() || !searches.has_gaps)
    {
        let lacking = wanted - searches.in_band;
        let wave = if screening.screens.is_empty() {
            lacking.max(SMALLEST_BATCH)
        } else {
            lacking.saturating_mul(10).clamp(200, 10_000)
        };
        let mut candidates: Vec<usize> = waiting.by_ref().take(wave).collect();
        spread.thin(searches, &mut candidates);
        let mut candidates = screening
            .narrow(searches, candidates, |chances| (COUNT_BAR * chances.best_chance()).max(1e-3))
            .await?;
        while searches.in_band < wanted && !candidates.is_empty() {
            search_next_batch(searches, &mut candidates, wanted / 10).await?;
            spread.thin(searches, &mut candidates);
        }
    }
    if searches.in_band < wanted {
        // The set is too small to be choosy in, so go back over what was passed by.
        searches.missed = 0.0;
        screening.screens.retain(|screen| screen.limit != searches.limit.scaled(SCREENS[0]));
        let plausible = screening.plausible_starts(searches).await?;
        let mut candidates: Vec<usize> =
            order.iter().copied().filter(|index| plausible.binary_search(index).is_ok()).collect();
        while searches.in_band < wanted && !candidates.is_empty() {
            let size = (wanted - searches.in_band).max(candidates.len() / 50);
            search_next_batch(searches, &mut candidates, size).await?;
        }
    }
    Ok(())
}

async fn search_next_batch(
    searches: &mut Searches<'_>,
    candidates: &mut Vec<usize>,
    size: usize,
) -> Result<(), EvaluateError> {
    let batch: Vec<usize> =
        candidates.drain(..size.max(SMALLEST_BATCH).min(candidates.len())).collect();
    searches.measure(&batch, searches.limit).await.map(drop)
}

/// The screens that a sample has calibrated, cheapest first.
struct Screening {
    screens: Vec<Screen>,
    window: Window,
}

/// Below these, preparing a search costs more than the search.
fn is_worth_a_search(limit: Limit) -> bool {
    limit.nodes.is_none_or(|nodes| nodes >= 500)
        && limit.depth.is_none_or(|depth| depth >= 3)
        && limit.movetime.is_none_or(|time| time >= 5)
}

impl Screening {
    async fn learn(
        searches: &mut Searches<'_>,
        sample: &[usize],
        shares: &[f64],
    ) -> Result<Screening, EvaluateError> {
        let full = searches.measure(sample, searches.limit).await?;
        if full.iter().all(Option::is_some) {
            searches.sample = full.iter().flatten().copied().collect();
        }
        let mut seen = full.clone();
        let mut screens = Vec::new();
        let full_limit = searches.limit;
        for limit in shares
            .iter()
            .map(|&share| full_limit.scaled(share))
            .filter(|&limit| is_worth_a_search(limit))
        {
            let cheap = searches.measure(sample, limit).await?;
            let examples: Vec<_> = cheap
                .iter()
                .zip(&full)
                .filter_map(|(&cheap, &full)| cheap?.cp.zip(full?.value))
                .collect();
            screens.extend(Screen::learn(limit, &examples));
            seen.extend(cheap);
        }
        // Win chances can be read off any search, but the errors that count are those of full ones.
        let examples =
            if searches.target.criteria.band.needs_win_chances() { &seen } else { &full };
        let is_mirrored =
            2 * full.iter().flatten().filter(|measure| measure.is_mirrored).count() > full.len();
        Ok(Screening {
            screens,
            window: searches.target.window(examples.iter().flatten(), is_mirrored),
        })
    }

    /// The starts, in set order, that are plausible and not yet searched at the full limit.
    async fn plausible_starts(
        &self,
        searches: &mut Searches<'_>,
    ) -> Result<Vec<usize>, EvaluateError> {
        let candidates = (0..searches.starts.len())
            .filter(|&index| !searches.is_fully_searched(index))
            .collect();
        self.narrow(searches, candidates, |chances| {
            chances.bar_losing(BAND_LOSS / self.screens.len() as f64)
        })
        .await
    }

    /// Passes the candidates through each screen, keeping those whose chance reaches the `bar`.
    async fn narrow(
        &self,
        searches: &mut Searches<'_>,
        mut candidates: Vec<usize>,
        bar: impl Fn(&Chances) -> f64,
    ) -> Result<Vec<usize>, EvaluateError> {
        for screen in &self.screens {
            let measures = searches.measure(&candidates, screen.limit).await?;
            let scores = || measures.iter().map(|&measure| measure?.cp);
            let chances = screen.chances(scores().flatten(), &self.window);
            let bar = bar(&chances);
            let mut each = scores().map(|score| score.map_or(0.0, |score| chances.chance(score)));
            candidates.retain(|_| {
                let chance = each.next().unwrap_or_default();
                searches.missed += if chance < bar { chance } else { 0.0 };
                chance >= bar
            });
        }
        Ok(candidates)
    }
}

/// The work of a selection, in searches at the full limit, estimated by screening a
/// sample at a fraction of the limit. `None` if that sample has no start in the band.
pub(crate) async fn estimate_share(
    evaluator: &mut Evaluator,
    starts: &Starts,
    limit: Limit,
    criteria: &Criteria,
) -> Result<Option<f64>, EvaluateError> {
    const SAMPLE: usize = 160;
    let screened = !criteria.exhaustive
        && starts.len() >= LARGE_SET
        && is_worth_a_search(limit.scaled(SCREENS[2]));
    if !screened && criteria.count.is_none() {
        return Ok(Some(starts.len() as f64));
    }
    // The scatter between two cheap limits stands in for that between a screen and the full limit.
    let sample: Vec<usize> = starts.shuffled(criteria.seed).into_iter().take(SAMPLE).collect();
    let cheap =
        if is_worth_a_search(limit.scaled(SCREENS[2])) { limit.scaled(SCREENS[2]) } else { limit };
    let mut searches = Searches::new(evaluator, starts, cheap, criteria);
    let screening = Screening::learn(&mut searches, &sample, &[SCREENS[1] / SCREENS[2]]).await?;
    let in_band = searches.in_band as f64 / sample.len() as f64;
    let bar = |chances: &Chances| {
        criteria
            .count
            .map_or_else(|| chances.bar_losing(BAND_LOSS), |_| COUNT_BAR * chances.best_chance())
    };
    let kept = screening.narrow(&mut searches, sample.clone(), bar).await?.len() as f64
        / sample.len() as f64;
    let (per_start, found) = match screened {
        true => (
            SCREENS[1] + kept * (1.0 + SCREENS[2]),
            in_band - searches.missed / sample.len() as f64,
        ),
        false => (1.0, in_band),
    };
    Ok(match criteria.count {
        None => Some(per_start * starts.len() as f64),
        Some(count) => {
            (found > 0.0).then(|| per_start * (count as f64 / found).min(starts.len() as f64))
        }
    })
}
