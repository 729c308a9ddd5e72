//! What a handout is to hold, and why there may be none.

use crate::rules::Rules;
use crate::start::{Castling, Schedule, Starts};
use crate::text::{excerpt, grouped};

/// More would be hundreds of sheets, and surely a mistake.
pub(super) const MOST_STARTS: usize = 2500;

/// What to hand out. Begin with [`HandoutConfig::new`] or [`HandoutConfig::of_schedule`], and set
/// the fields that should differ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct HandoutConfig {
    pub(super) given: Given,
    /// Shows only this round of a schedule. Later ones are nowhere in the page.
    pub round: Option<u32>,
    /// The heading.
    pub title: String,
    /// The rules in force.
    pub rules: Rules,
    /// The letters for castling rights in its FENs.
    pub castling: Castling,
    /// The size of the sheets; by default whatever the printer has.
    pub paper: Option<Paper>,
    /// Each round is printed on a sheet of its own, with the rules.
    pub page_per_round: bool,
    /// The published pool of a beacon draw. Without it players check with their own copy.
    pub pool: Option<Starts>,
    /// The beacon, where the starts do not come with it.
    pub beacon: Option<String>,
}

#[derive(Debug, Clone)]
pub(super) enum Given {
    Starts(Starts),
    Schedule(Schedule),
}

/// A size of paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Paper {
    /// 210 by 297 mm
    A4,
    /// 8.5 by 11 inches
    Letter,
    /// 148 by 210 mm
    A5,
}

/// Why there is no handout.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HandoutError {
    /// There is nothing to hand out.
    #[error("there is no start to hand out")]
    Empty,
    /// There are so many starts.
    #[error("{} starts are too many for a handout, which takes {}", grouped(*.0), grouped(MOST_STARTS))]
    TooMany(usize),
    /// This round was asked for, and no start has it.
    #[error("no start has the round {0}")]
    NoSuchRound(u32),
    /// There is a pool, but no beacon to order it by.
    #[error("these starts do not say which beacon drew them from the pool")]
    NoBeacon,
    /// There is a beacon, but neither the pool nor its hash.
    #[error("a beacon can be checked only against the pool that it drew from")]
    NoPool,
    /// The starts were drawn from a pool with this hash, and that is not the one given.
    #[error("that is not the pool of the draw, whose SHA-256 is {}", excerpt(.0))]
    OtherPool(String),
    /// This start cannot have been drawn from the pool.
    #[error("the pool does not have the start {}", excerpt(.0))]
    NotInPool(String),
}

impl HandoutConfig {
    /// Starts without rounds, which are numbered in their order, under the standard rules.
    pub fn new(starts: Starts) -> HandoutConfig {
        HandoutConfig {
            given: Given::Starts(starts),
            round: None,
            title: "Starting positions".into(),
            rules: Rules::default(),
            castling: Castling::Xfen,
            paper: None,
            page_per_round: false,
            pool: None,
            beacon: None,
        }
    }

    /// The same for starts by round.
    pub fn of_schedule(schedule: Schedule) -> HandoutConfig {
        let starts = schedule.starts();
        HandoutConfig { given: Given::Schedule(schedule), ..HandoutConfig::new(starts) }
    }
}
