//! Giving each start in the band its chance, and searching the doubtful ones deeper.

use super::{Criteria, Ledger, Selection, Stats};
use crate::band::Window;
use crate::engine::EngineError;
use crate::evaluate::{Calibration, DEEPER, EvaluateError, Level, Order, Pick, Results};
use crate::limit::Limit;
use crate::record::Measure;

/// Enough full searches to calibrate on.
pub(super) const FEWEST: usize = 30;
/// A start with a lower chance is not worth a deeper search.
const HOPELESS: f64 = 0.25;

pub(super) async fn conclude(
    mut ledger: Ledger<'_>,
    criteria: &Criteria,
) -> Result<Selection, EvaluateError> {
    let full = std::mem::take(&mut ledger.full);
    let measured = || full.iter().map(|&(index, measure)| (index as usize, measure));
    let full_nodes =
        full.iter().map(|(_, measure)| measure.nodes as f64).sum::<f64>() / full.len().max(1) as f64;
    let window = criteria.band.window(full.iter().map(|(_, measure)| measure));
    let (calibration, pilot) = ledger.evaluator.calibrate(ledger.starts, measured(), ledger.limit).await?;
    pilot.iter().for_each(|measure| ledger.count(measure));

    let mut levels = vec![Level { settings: ledger.evaluator.settings(ledger.limit), calibration }];
    let mut picks: Vec<Pick> = match (criteria.confidence, calibration) {
        (None, _) => {
            let chance = |measure: &Measure| Some(calibration?.chance(measure.value?, &window));
            let in_band = measured().filter(|(_, measure)| criteria.band.contains(measure));
            in_band.map(|(index, measure)| Pick::new(index, 0, &measure, chance(&measure))).collect()
        }
        (Some(confidence), Some(calibration)) => {
            let mut confirmation =
                Confirmation { criteria, confidence, window: &window, calibration, levels: &mut levels };
            confirmation.run(&mut ledger, measured().collect()).await?
        }
        (Some(_), None) => {
            let why = format!(
                "errors are unknown, so no start has a known chance; a confidence needs {FEWEST} starts or more, and --pilot {FEWEST} if the engine reports no iterations"
            );
            return Err(EngineError::Unsuitable(why).into());
        }
    };
    if let Some(count) = criteria.count.filter(|&count| count < picks.len()) {
        // The same ones as a seeded search that stops early would come to first.
        let order = ledger.starts.pick(picks.iter().map(|pick| pick.index as usize)).shuffled(criteria.seed);
        picks = order.into_iter().take(count).map(|place| picks[place]).collect();
    }

    let found_share = if ledger.missed > 0.0 {
        ledger.in_band as f64 / (ledger.in_band as f64 + ledger.missed)
    } else {
        1.0
    };
    let examined = ledger.examined();
    let unscreened_share = if criteria.count.is_some() && ledger.in_band > 0 { found_share } else { 1.0 };
    let stats = Stats {
        starts: ledger.starts.len(),
        examined,
        fully_searched: full.len(),
        in_band: ledger.in_band,
        selected: picks.len(),
        searches: ledger.searches,
        nodes: ledger.nodes,
        unscreened_nodes: (examined as f64 * unscreened_share * full_nodes).round() as u64,
        missed_share: 1.0 - found_share,
        expected_to_hold: picks.iter().map(|pick| pick.chance.map(f64::from)).sum(),
    };
    let mut results = Results::new(ledger.evaluator.store(), ledger.starts, levels, picks);
    results.sort(Order::Input);
    Ok(Selection {
        results,
        stats,
        values: full.iter().filter_map(|(_, measure)| measure.value).collect(),
        window,
    })
}

struct Confirmation<'a> {
    criteria: &'a Criteria,
    confidence: f64,
    window: &'a Window,
    calibration: Calibration,
    levels: &'a mut Vec<Level>,
}

impl Confirmation<'_> {
    /// The starts that are sure enough, each at the first level at which it is.
    async fn run(
        &mut self,
        ledger: &mut Ledger<'_>,
        mut open: Vec<(usize, Measure)>,
    ) -> Result<Vec<Pick>, EvaluateError> {
        let mut sure = Vec::new();
        let mut deeper = deeper_limits(ledger.limit, self.criteria.max_nodes).into_iter();
        loop {
            let mut doubtful = Vec::new();
            for (index, measure) in open {
                let chance = measure.value.map_or(0.0, |value| self.calibration.chance(value, self.window));
                if chance >= self.confidence && self.criteria.band.contains(&measure) {
                    sure.push(Pick::new(index, self.levels.len() - 1, &measure, Some(chance)));
                } else if chance >= HOPELESS.min(self.confidence) {
                    doubtful.push(index);
                }
            }
            let has_enough = self.criteria.count.is_some_and(|count| sure.len() >= count);
            let Some(limit) = deeper.next().filter(|_| !has_enough && !doubtful.is_empty()) else {
                return Ok(sure);
            };
            let measures = ledger.measure(&doubtful, limit).await?;
            // With too few to calibrate on, the shallower level's larger error stands in.
            self.calibration =
                Calibration::from_histories(measures.iter().flatten().copied()).unwrap_or(self.calibration);
            self.levels.push(Level {
                settings: ledger.evaluator.settings(limit),
                calibration: Some(self.calibration),
            });
            open = doubtful
                .into_iter()
                .zip(measures)
                .filter_map(|(index, measure)| Some((index, measure?)))
                .collect();
        }
    }
}

/// Each limit has five times the work of the one before, and the last is `max_nodes`.
fn deeper_limits(limit: Limit, max_nodes: Option<u64>) -> Vec<Limit> {
    let most = max_nodes.zip(limit.nodes).map_or(DEEPER * DEEPER, |(most, nodes)| most as f64 / nodes as f64);
    let factors = (0..).map(|step| DEEPER.powi(step)).take_while(|&factor| factor < most);
    factors.map(|factor| limit.scaled((factor * DEEPER).min(most))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deeper_limits_end_at_the_most_nodes() {
        let limits = |most| deeper_limits(Limit::nodes(1000), most);
        assert_eq!(limits(None), [5000, 25_000].map(Limit::nodes));
        assert_eq!(limits(Some(8000)), [5000, 8000].map(Limit::nodes));
        assert_eq!(limits(Some(1000)), []);
    }
}
