//! One of several even parts of a job.

use std::fmt;
use std::str::FromStr;

/// Part `number` of `count`, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shard {
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub(crate) const MOST: u32 = 100_000;

    /// Items are dealt in turn, since neighbours in a set tend to cost alike.
    pub(crate) fn owns(self, item: usize) -> bool {
        item % self.count as usize == self.number as usize - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let read = || {
            let (number, count) = text.split_once('/')?;
            let shard = Shard { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? };
            ((1..=shard.count).contains(&shard.number) && shard.count <= Shard::MOST).then_some(shard)
        };
        read()
            .ok_or_else(|| format!("write I/N with I from 1 to N and N up to {}, such as 3/16", Shard::MOST))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
