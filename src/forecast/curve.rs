//! The mathematics of a forecast: an ordered logit, averaged over what a value may truly be.

use serde::{Deserialize, Serialize};

/// The three-point Gauss-Hermite rule for a normal distribution: deviations from the mean, and
/// weights.
const QUADRATURE: [(f64, f64); 3] =
    [(-1.732_050_807_568_877_2, 1.0 / 6.0), (0.0, 2.0 / 3.0), (1.732_050_807_568_877_2, 1.0 / 6.0)];

/// White's lead is the value and the rating difference on one scale. A side wins if its lead, plus
/// logistic noise, is beyond the draw margin.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Curve {
    pub lead_per_pawn: f64,
    pub lead_per_100_elo: f64,
    /// Between players of the model's rating, or above it.
    pub draw_margin: f64,
    /// Weaker players draw less. The margin's logarithm falls by this for each 100 Elo.
    pub margin_loss_per_100_elo: f64,
}

/// A normally distributed value, in centipawns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Uncertain {
    pub mean: f64,
    pub deviation: f64,
}

/// How the values of one kind of start are spread, in centipawns.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prior {
    pub mean: f64,
    pub spread: f64,
}

/// The players of a game, in Elo. The default is two equal players of the model's rating.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Ratings {
    /// White's rating less Black's.
    pub gap: f64,
    /// How far their mean lies below the model's rating, if it does.
    pub shortfall: f64,
}

impl Prior {
    /// What a start of this kind is likely to be worth, given a noisy value. Where such starts
    /// differ little, an unusual value is mostly noise, and is pulled toward the mean.
    pub(crate) fn shrink(self, value: Uncertain) -> Uncertain {
        let noise = value.deviation.powi(2);
        let pull = noise / (noise + self.spread.powi(2)).max(f64::MIN_POSITIVE);
        Uncertain {
            mean: value.mean + pull * (self.mean - value.mean),
            deviation: value.deviation * (1.0 - pull).sqrt(),
        }
    }
}

impl Curve {
    /// The shares that White wins, that are drawn and that Black wins.
    pub(crate) fn shares(&self, value: Uncertain, ratings: Ratings) -> [f64; 3] {
        // libm gives the same bits on every machine, so shards agree on what is selected.
        let logistic = |lead: f64| 1.0 / (1.0 + libm::exp(-lead));
        let margin =
            self.draw_margin * libm::exp(-self.margin_loss_per_100_elo * ratings.shortfall / 100.0);
        let (mut white, mut black) = (0.0, 0.0);
        for (deviations, weight) in QUADRATURE {
            let value = value.mean + deviations * value.deviation;
            let lead = (self.lead_per_pawn * value + self.lead_per_100_elo * ratings.gap) / 100.0;
            white += weight * logistic(lead - margin);
            black += weight * logistic(-lead - margin);
        }
        [white, 1.0 - white - black, black]
    }
}
