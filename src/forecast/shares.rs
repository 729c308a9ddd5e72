//! The shares of wins, draws and losses.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The shares of games from one start that White wins, that are drawn and that Black wins. They are
/// whole thousandths, and add up to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forecast {
    /// White wins.
    pub white: f64,
    /// The game is drawn.
    pub draw: f64,
    /// Black wins.
    pub black: f64,
}

/// The mean forecast of several starts, from the side that each favours.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Expectation {
    /// The favoured side wins.
    pub wins: f64,
    /// The game is drawn.
    pub draws: f64,
    /// The other side wins.
    pub upsets: f64,
    /// How many forecasts this is the mean of.
    pub starts: u64,
}

impl Forecast {
    /// From White's and Black's thousandths.
    pub(crate) fn from_thousandths([white, black]: [u16; 2]) -> Forecast {
        let share = |thousandths: u16| f64::from(thousandths) / 1000.0;
        Forecast {
            white: share(white),
            draw: share(1000u16.saturating_sub(white + black)),
            black: share(black),
        }
    }

    pub(crate) fn thousandths(self) -> [u16; 2] {
        [self.white, self.black].map(|share| (1000.0 * share).round() as u16)
    }

    /// The share that the favoured side wins.
    pub fn wins(self) -> f64 {
        self.white.max(self.black)
    }

    /// The share that the other side wins.
    pub fn upsets(self) -> f64 {
        self.white.min(self.black)
    }
}

impl fmt::Display for Forecast {
    /// `White 41%, draw 57%, Black 2%`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [white, draw, black] = [self.white, self.draw, self.black].map(|share| 100.0 * share);
        write!(f, "White {white:.0}%, draw {draw:.0}%, Black {black:.0}%")
    }
}

impl Expectation {
    /// The mean of forecasts that each count so many times; `None` if there are none.
    pub fn of(forecasts: impl IntoIterator<Item = (Forecast, u64)>) -> Option<Expectation> {
        // Whole numbers add up the same in any order.
        let (mut wins, mut upsets, mut starts) = (0, 0, 0);
        for (forecast, times) in forecasts {
            let [white, black] = forecast.thousandths().map(u64::from);
            wins += times * white.max(black);
            upsets += times * white.min(black);
            starts += times;
        }
        let [wins, upsets] = [wins, upsets].map(|sum| sum as f64 / 1000.0 / starts as f64);
        (starts > 0).then_some(Expectation { wins, draws: 1.0 - wins - upsets, upsets, starts })
    }
}
