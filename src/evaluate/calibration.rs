//! How far a value is likely to be from that of a deeper search.

use crate::band::Window;
use crate::record::Measure;

/// Errors and chances refer to a search with this many times the nodes.
pub(crate) const DEEPER: f64 = 5.0;
/// With fewer starts, the error's own error is too large to report it.
const FEWEST_STARTS: usize = 30;
/// Nine in ten normally distributed values lie within this many deviations.
const NINE_IN_TEN: f64 = 1.645;

/// The noise in one run's values, as measured on them. It does not depend on their order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Calibration {
    /// In centipawns.
    pub error: f64,
    /// How many starts the error was measured on.
    pub starts: usize,
    /// Whether those were searched again, deeper.
    pub from_pilot: bool,
    mean: f64,
    variance: f64,
}

impl Calibration {
    /// Takes the way that values moved late in their own searches for the way they would move next.
    pub(crate) fn from_histories(measures: impl Iterator<Item = Measure> + Clone) -> Option<Calibration> {
        let moves = |measure: Measure| {
            measure.earlier.into_iter().filter_map(move |earlier| measure.value.zip(earlier))
        };
        let starts = measures.clone().filter(|&measure| moves(measure).next().is_some()).count();
        Calibration::new(measures.clone(), measures.flat_map(moves), starts, false)
    }

    /// `pairs` are the values of a sample at the run's limit and at a [`DEEPER`] one.
    pub(crate) fn from_pilot(
        measures: impl Iterator<Item = Measure>,
        pairs: impl Iterator<Item = (i32, i32)> + Clone,
    ) -> Option<Calibration> {
        Calibration::new(measures, pairs.clone(), pairs.count(), true)
    }

    fn new(
        measures: impl Iterator<Item = Measure>,
        pairs: impl Iterator<Item = (i32, i32)>,
        starts: usize,
        from_pilot: bool,
    ) -> Option<Calibration> {
        if starts < FEWEST_STARTS {
            return None;
        }
        // A percentile, unlike a variance, is not thrown by the few searches that find a tactic.
        let mut distances: Vec<u32> = pairs.map(|(a, b)| a.abs_diff(b)).collect();
        let ninetieth = distances.len() * 9 / 10;
        let error = f64::from(*distances.select_nth_unstable(ninetieth).1) / NINE_IN_TEN;
        // Whole-number sums come out the same in any order.
        let (count, sum, squares) = measures
            .filter_map(|measure| measure.value.map(i128::from))
            .fold((0, 0, 0), |(count, sum, squares), value| {
                (count + 1, sum + value, squares + value * value)
            });
        let mean = sum as f64 / f64::from(count);
        let variance = (squares as f64 / f64::from(count) - mean * mean).max(0.0);
        Some(Calibration { error, starts, from_pilot, mean, variance })
    }

    /// The chance that a deeper search puts a start with this value inside `window`.
    ///
    /// An unusual value is partly luck, so the deeper one is expected nearer the mean. The pull
    /// is the share of the values' variance that is noise, taking both searches as equally noisy.
    pub(crate) fn chance(&self, value: i32, window: &Window) -> f64 {
        let noise = self.error * self.error / 2.0;
        let pull = if noise > 0.0 { noise / self.variance.max(2.0 * noise) } else { 0.0 };
        let expected = f64::from(value) + pull * (self.mean - f64::from(value));
        window.chance(expected, (noise * (2.0 - pull)).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measures(count: i32) -> impl Iterator<Item = Measure> + Clone {
        (0..count).map(|n| Measure {
            value: Some(n),
            cp: Some(n),
            earlier: [Some(n + n % 20), None],
            wdl: None,
            nodes: 1,
        })
    }

    #[test]
    fn the_error_covers_nine_moves_in_ten() {
        assert_eq!(Calibration::from_histories(measures(200)).unwrap().error, 18.0 / NINE_IN_TEN);
    }

    #[test]
    fn too_few_starts_give_no_error() {
        assert_eq!(Calibration::from_histories(measures(29)), None);
    }

    #[test]
    fn the_chance_is_a_half_at_an_edge_and_falls_outside() {
        let calibration = Calibration::from_histories(measures(200)).unwrap();
        let chance = |value| calibration.chance(value, &Window(vec![100.0..=f64::INFINITY]));
        assert!((chance(100) - 0.52).abs() < 0.01);
        assert!(chance(60) < 0.001 && chance(140) > 0.999);
    }
}
