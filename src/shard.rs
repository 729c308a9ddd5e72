//! One of several even parts of a job.

use std::fmt;
use std::str::FromStr;

use crate::text::ParseError;

/// One of several even parts of a job. Starts, or pairs of games, are dealt to the parts in turn.
///
/// ```
/// use fractal960::cluster::Shard;
///
/// assert_eq!("3/16".parse().ok(), Shard::new(3, 16));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub(crate) number: u32,
    pub(crate) count: u32,
}

/// Work that needs all of a job's results at once, and so cannot be done in shards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unshardable {
    /// A sequential test.
    #[error("a sequential test must see every result to know when to stop")]
    Sprt,
    /// A selection of a given number of starts.
    #[error("a selection of so many starts stops as soon as it has enough")]
    Count,
    /// A selection with a confidence.
    #[error("a confidence looks at all starts together")]
    Confidence,
    /// Errors that are measured on a pilot.
    #[error("a pilot is drawn from all starts together")]
    Pilot,
    /// Evaluations that are read from a store or the atlas.
    #[error("reading a store or the atlas searches nothing")]
    NoSearch,
}

impl Shard {
    /// The most shards that a job can have.
    pub const MOST: u32 = 100_000;

    /// Part `number` of `count`, counted from 1; `None` if there is no such part.
    pub fn new(number: u32, count: u32) -> Option<Shard> {
        ((1..=count).contains(&number) && count <= Shard::MOST).then_some(Shard { number, count })
    }

    /// Which part it is, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Items are dealt in turn, since neighbours in a set tend to cost alike.
    pub(crate) fn owns(self, item: usize) -> bool {
        item % self.count as usize == self.number as usize - 1
    }

    /// How many of so many items it owns.
    pub(crate) fn share_of(self, items: u64) -> u64 {
        (items + u64::from(self.count - self.number)) / u64::from(self.count)
    }
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Shard, ParseError> {
        let read = || {
            let (number, count) = text.split_once('/')?;
            Shard::new(number.trim().parse().ok()?, count.trim().parse().ok()?)
        };
        let most = Shard::MOST;
        read().ok_or_else(|| {
            ParseError(format!("write I/N with I from 1 to N and N up to {most}, such as 3/16"))
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
