//! Deciding which starts get a search at the full limit.
//!
//! A pilot sample is searched at every limit, which shows what a cheap score is worth. A *sweep*
//! then discards only what is unlikely to be in the band. A *hunt* for a given number of starts
//! can afford to miss many, and follows only the best candidates.

use super::screen::{Screen, Tally};
use super::spread::Spread;
use super::{Criteria, Ledger};
use crate::band::Window;
use crate::evaluate::{EvaluateError, Evaluator};
use crate::limit::Limit;
use crate::start::Starts;

/// In a smaller set the pilot would use up most of the saving.
const LARGE_SET: usize = 2000;
/// Each screen's share of the full limit. A sweep leaves out the first.
const SCREENS: [f64; 3] = [1.0 / 160.0, 1.0 / 40.0, 1.0 / 10.0];
/// The share of the band that all screens of a sweep may be expected to lose.
const SWEEP_LOSS: f64 = 0.025;
/// A hunt follows starts with at least this share of the best chance among them.
const HUNT_BAR: f64 = 0.74;
const HUNT_PILOT: usize = 48;
/// Batch sizes do not depend on the number of engines, so that results do not either.
const SMALLEST_BATCH: usize = 8;

/// Searches until the ledger holds `wanted` starts in the band, or all that can be found.
pub(super) async fn gather(
    ledger: &mut Ledger<'_>,
    criteria: &Criteria,
    wanted: Option<usize>,
) -> Result<(), EvaluateError> {
    let screened = !criteria.exhaustive && ledger.starts.len() >= LARGE_SET;
    match wanted {
        Some(wanted) => hunt(ledger, &ledger.starts.shuffled(criteria.seed), wanted, screened).await?,
        None if screened => {
            let pilot_size = (ledger.starts.len() / 30).clamp(100, 400);
            let pilot = &ledger.starts.shuffled(criteria.seed)[..pilot_size].to_vec();
            let funnel = Funnel::learn(ledger, pilot, &SCREENS[1..]).await?;
            let candidates = funnel.sweep(ledger).await?;
            ledger.measure(&candidates, ledger.limit).await?;
        }
        None => return take_all(ledger).await,
    }
    if ledger.has_gaps && !ledger.evaluator.can_search() {
        // The store was filled some other way and no engine can add to it, so use what it holds.
        ledger.clear();
        take_all(ledger).await?;
    }
    Ok(())
}

async fn take_all(ledger: &mut Ledger<'_>) -> Result<(), EvaluateError> {
    let all: Vec<usize> = (0..ledger.starts.len()).collect();
    ledger.measure(&all, ledger.limit).await.map(drop)
}

async fn hunt(
    ledger: &mut Ledger<'_>,
    order: &[usize],
    wanted: usize,
    screened: bool,
) -> Result<(), EvaluateError> {
    let (pilot, rest) = order.split_at(if screened { HUNT_PILOT } else { 0 });
    let mut funnel = Funnel::learn(ledger, pilot, if screened { &SCREENS } else { &[] }).await?;
    let mut spread = Spread::new(ledger.starts, wanted);
    let mut waiting = rest.iter().copied().peekable();
    while ledger.in_band < wanted
        && waiting.peek().is_some()
        && (ledger.evaluator.can_search() || !ledger.has_gaps)
    {
        let lacking = wanted - ledger.in_band;
        let wave = if funnel.screens.is_empty() {
            lacking.max(SMALLEST_BATCH)
        } else {
            lacking.saturating_mul(10).clamp(200, 10_000)
        };
        let mut candidates: Vec<usize> = waiting.by_ref().take(wave).collect();
        spread.thin(ledger, &mut candidates);
        let mut candidates =
            funnel.narrow(ledger, candidates, |tally| (HUNT_BAR * tally.best_chance()).max(1e-3)).await?;
        while ledger.in_band < wanted && !candidates.is_empty() {
            search_next_batch(ledger, &mut candidates, wanted / 10).await?;
            spread.thin(ledger, &mut candidates);
        }
    }
    if ledger.in_band < wanted {
        // The set is too small to be choosy in, so go back over what was passed by.
        ledger.missed = 0.0;
        funnel.screens.retain(|screen| screen.limit != ledger.limit.scaled(SCREENS[0]));
        let plausible = funnel.sweep(ledger).await?;
        let mut candidates: Vec<usize> =
            order.iter().copied().filter(|index| plausible.binary_search(index).is_ok()).collect();
        while ledger.in_band < wanted && !candidates.is_empty() {
            let size = (wanted - ledger.in_band).max(candidates.len() / 50);
            search_next_batch(ledger, &mut candidates, size).await?;
        }
    }
    Ok(())
}

async fn search_next_batch(
    ledger: &mut Ledger<'_>,
    candidates: &mut Vec<usize>,
    size: usize,
) -> Result<(), EvaluateError> {
    let batch: Vec<usize> = candidates.drain(..size.max(SMALLEST_BATCH).min(candidates.len())).collect();
    ledger.measure(&batch, ledger.limit).await.map(drop)
}

/// The screens that a pilot has calibrated, cheapest first.
struct Funnel {
    screens: Vec<Screen>,
    window: Window,
}

/// Below these, preparing a search costs more than the search.
fn is_worth_a_search(limit: Limit) -> bool {
    limit.nodes.is_none_or(|nodes| nodes >= 500)
        && limit.depth.is_none_or(|depth| depth >= 3)
        && limit.movetime.is_none_or(|time| time >= 5)
}

impl Funnel {
    async fn learn(
        ledger: &mut Ledger<'_>,
        pilot: &[usize],
        shares: &[f64],
    ) -> Result<Funnel, EvaluateError> {
        let full = ledger.measure(pilot, ledger.limit).await?;
        let mut seen = full.clone();
        let mut screens = Vec::new();
        let full_limit = ledger.limit;
        for limit in
            shares.iter().map(|&share| full_limit.scaled(share)).filter(|&limit| is_worth_a_search(limit))
        {
            let cheap = ledger.measure(pilot, limit).await?;
            let examples: Vec<_> =
                cheap.iter().zip(&full).filter_map(|(&cheap, &full)| cheap?.cp.zip(full?.value)).collect();
            screens.extend(Screen::learn(limit, &examples));
            seen.extend(cheap);
        }
        Ok(Funnel { screens, window: ledger.band.window(seen.iter().flatten()) })
    }

    /// The starts, in set order, that are plausible and not yet searched at the full limit.
    async fn sweep(&self, ledger: &mut Ledger<'_>) -> Result<Vec<usize>, EvaluateError> {
        let candidates = (0..ledger.starts.len()).filter(|&index| !ledger.is_fully_searched(index)).collect();
        self.narrow(ledger, candidates, |tally| tally.bar_losing(SWEEP_LOSS / self.screens.len() as f64))
            .await
    }

    /// Passes the candidates through each screen, keeping those whose chance reaches the `bar`.
    async fn narrow(
        &self,
        ledger: &mut Ledger<'_>,
        mut candidates: Vec<usize>,
        bar: impl Fn(&Tally) -> f64,
    ) -> Result<Vec<usize>, EvaluateError> {
        for screen in &self.screens {
            let measures = ledger.measure(&candidates, screen.limit).await?;
            let scores = || measures.iter().map(|&measure| measure?.cp);
            let tally = screen.tally(scores().flatten(), &self.window);
            let bar = bar(&tally);
            let mut chances = scores().map(|score| score.map_or(0.0, |score| tally.chance(score)));
            candidates.retain(|_| {
                let chance = chances.next().unwrap_or_default();
                ledger.missed += if chance < bar { chance } else { 0.0 };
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
    let screened =
        !criteria.exhaustive && starts.len() >= LARGE_SET && is_worth_a_search(limit.scaled(SCREENS[2]));
    if !screened && criteria.count.is_none() {
        return Ok(Some(starts.len() as f64));
    }
    // The scatter between two cheap limits stands in for that between a screen and the full limit.
    let sample: Vec<usize> = starts.shuffled(criteria.seed).into_iter().take(SAMPLE).collect();
    let cheap = if is_worth_a_search(limit.scaled(SCREENS[2])) { limit.scaled(SCREENS[2]) } else { limit };
    let mut ledger = Ledger::new(evaluator, starts, cheap, criteria.band);
    let funnel = Funnel::learn(&mut ledger, &sample, &[SCREENS[1] / SCREENS[2]]).await?;
    let in_band = ledger.in_band as f64 / sample.len() as f64;
    let bar = |tally: &Tally| {
        criteria.count.map_or_else(|| tally.bar_losing(SWEEP_LOSS), |_| HUNT_BAR * tally.best_chance())
    };
    let kept = funnel.narrow(&mut ledger, sample.clone(), bar).await?.len() as f64 / sample.len() as f64;
    let (per_start, found) = match screened {
        true => (SCREENS[1] + kept * (1.0 + SCREENS[2]), in_band - ledger.missed / sample.len() as f64),
        false => (1.0, in_band),
    };
    Ok(match criteria.count {
        None => Some(per_start * starts.len() as f64),
        Some(count) => (found > 0.0).then(|| per_start * (count as f64 / found).min(starts.len() as f64)),
    })
}
