//! What kind of book is wanted.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::band::Band;
use crate::forecast::ShareRange;
use crate::select::Criteria;
use crate::shard::Shard;
use crate::text::{ParseError, excerpt, range_ends};

/// What to grow. Begin with [`BookConfig::new`], and set the fields that should differ.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct BookConfig {
    /// The values that a last position may have.
    pub band: Band,
    /// The share of draws that its forecast must have.
    pub draws: Option<ShareRange>,
    /// The same for the favoured side's wins.
    pub wins: Option<ShareRange>,
    /// How many openings are wanted.
    pub count: usize,
    /// How long they may be; by default 2 to 8 plies.
    pub plies: Plies,
    /// The most that one move may give away, in centipawns; by default 60.
    pub margin: u32,
    /// Holds each move to the margin by full searches before and after it. Otherwise rough searches
    /// judge the moves, at a fraction of the cost.
    pub exact_margin: bool,
    /// Decides every random choice.
    pub seed: u64,
    /// Does only this part of the searches. The same job on the merged stores then gives the whole
    /// book.
    pub shard: Option<Shard>,
}

impl BookConfig {
    /// So many openings that end in `band`.
    pub fn new(band: Band, count: usize) -> BookConfig {
        BookConfig {
            band,
            draws: None,
            wins: None,
            count,
            plies: Plies::default(),
            margin: 60,
            exact_margin: false,
            seed: 0,
            shard: None,
        }
    }

    /// What a last position must meet.
    pub fn criteria(&self) -> Criteria {
        Criteria {
            draws: self.draws,
            wins: self.wins,
            exhaustive: true,
            ..Criteria::new(self.band)
        }
    }
}

impl fmt::Display for BookConfig {
    /// All that decides its openings, but for the starts and the engine.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BookConfig { count, plies, margin, seed, .. } = self;
        let exact = if self.exact_margin { "exact " } else { "" };
        write!(
            f,
            "{count} openings of {plies} plies in {}, {exact}margin {margin}, seed {seed}",
            self.criteria().describe()
        )
    }
}

/// The lengths that openings may have. It parses from `2..8`, or `6`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plies {
    fewest: u32,
    most: u32,
}

impl Plies {
    /// Random moves make no longer opening worth playing.
    const MOST: u32 = 40;

    /// `None` if the range is empty, or reaches outside 1 to 40.
    pub fn new(range: RangeInclusive<u32>) -> Option<Plies> {
        let (fewest, most) = range.into_inner();
        (1 <= fewest && fewest <= most && most <= Plies::MOST).then_some(Plies { fewest, most })
    }

    /// The lengths.
    pub fn range(self) -> RangeInclusive<u32> {
        self.fewest..=self.most
    }
}

impl Default for Plies {
    fn default() -> Plies {
        Plies { fewest: 2, most: 8 }
    }
}

impl FromStr for Plies {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Plies, ParseError> {
        let (fewest, most) =
            range_ends(text).unwrap_or_else(|| (text.trim().into(), text.trim().into()));
        let range = fewest
            .parse()
            .ok()
            .zip(most.parse().ok())
            .and_then(|(fewest, most)| Plies::new(fewest..=most));
        range.ok_or_else(|| {
            ParseError(format!(
                "`{}` is no number of plies from 1 to {}, or range such as 2..8",
                excerpt(text),
                Plies::MOST
            ))
        })
    }
}

impl fmt::Display for Plies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.fewest, self.most)
    }
}
