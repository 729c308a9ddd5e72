//! The results from which a strength is estimated: pairs of games, or single games.

use serde::{Deserialize, Serialize};

use super::{Pentanomial, Rating, elo};

/// What counts as one independent result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ResultUnit {
    /// Two games from one opening, with colours reversed.
    #[default]
    Pair,
    /// One game.
    Game,
}

impl ResultUnit {
    /// Returns the unit for games of which some form `pairs`, and `unpaired` others do not. Pairs
    /// give the narrower interval, and are chosen unless they would leave out most of the games.
    pub(crate) fn suiting(pairs: u64, unpaired: u64) -> ResultUnit {
        if unpaired > 2 * pairs { ResultUnit::Game } else { ResultUnit::Pair }
    }

    pub(super) fn is_pair(&self) -> bool {
        *self == ResultUnit::Pair
    }
}

/// How often a player had each result.
///
/// ```
/// use fractal960::stats::Evidence;
///
/// let rating = Evidence::Games([2, 7, 11]).rating();
/// assert_eq!(format!("{:.1} ± {:.1}", rating.elo.unwrap(), rating.elo_error.unwrap()), "168.4 ± 138.9");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evidence {
    /// The results of pairs of games.
    Pairs(Pentanomial),
    /// The losses, draws and wins in single games.
    Games([u64; 3]),
}

impl Evidence {
    /// Returns the player's strength against its opponent.
    pub fn rating(self) -> Rating {
        match self {
            Evidence::Pairs(pairs) => pairs.rating(),
            Evidence::Games(counts) => elo::rating(counts),
        }
    }

    /// Returns what counts as one result.
    pub fn unit(self) -> ResultUnit {
        match self {
            Evidence::Pairs(_) => ResultUnit::Pair,
            Evidence::Games(_) => ResultUnit::Game,
        }
    }

    /// Returns the counts of the results, from the worst to the best.
    pub fn counts(&self) -> &[u64] {
        match self {
            Evidence::Pairs(pairs) => &pairs.0,
            Evidence::Games(counts) => counts,
        }
    }

    /// Returns the number of games behind the results.
    pub fn games(self) -> u64 {
        match self {
            Evidence::Pairs(pairs) => 2 * pairs.pairs(),
            Evidence::Games(counts) => counts.iter().sum(),
        }
    }

    /// Returns the variance of the normalised Elo, or `None` if the results are too few or all alike.
    pub(super) fn nelo_variance(self) -> Option<f64> {
        match self {
            Evidence::Pairs(pairs) => elo::nelo_variance(pairs.0),
            Evidence::Games(counts) => elo::nelo_variance(counts),
        }
    }
}
