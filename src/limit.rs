//! How long one search may run.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::text::excerpt;

/// When a search ends: after a number of nodes, at a depth, after a time, or at whichever of
/// several such limits is reached first.
///
/// ```
/// assert_eq!(fractal960::Limit::nodes(200_000).to_string(), "200k nodes");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limit {
    /// The number of nodes to search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// The depth to reach, in plies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// The time to search, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movetime: Option<u64>,
}

/// A wait of one year, which is longer than any search, yet safe to add to the present moment.
pub(crate) const MAX_WAIT: Duration = Duration::from_secs(365 * 24 * 3600);

/// The largest depth that the counters of every engine can hold.
const MAX_DEPTH: u32 = 245;
/// The largest count that may be typed. An `f64` holds every whole number up to here exactly.
const MAX_COUNT: f64 = 1e15;
/// The suffixes of a typed count, each with its power of ten.
const COUNT_SUFFIXES: [(char, u32); 3] = [('k', 3), ('m', 6), ('g', 9)];

/// One more ply of depth is assumed to multiply the work of a search by this factor.
const WORK_PER_PLY: f64 = 1.5;

// The default timeouts allow for an engine that is a thousand times slower than Stockfish.

/// The seconds that any search under a node or depth limit is given, on top of those for its work.
const BASE_TIMEOUT_SECONDS: f64 = 60.0;
const MIN_NODES_PER_SECOND: f64 = 500.0;
/// A search to depth `d` is given this number to the power of `d`, in seconds.
const TIMEOUT_GROWTH_PER_PLY: f64 = 1.6;
/// A timed search is given a second for each 900 ms of its limit, so it may overrun by a ninth.
const MOVETIME_PER_TIMEOUT_SECOND: f64 = 900.0;
/// The seconds that a timed search is given on top, unless the user names a timeout.
const MOVETIME_MARGIN_SECONDS: f64 = 10.0;

impl Limit {
    /// Returns a limit of this many nodes. On one thread such a search repeats exactly.
    pub fn nodes(nodes: u64) -> Limit {
        Limit { nodes: Some(nodes.max(1)), depth: None, movetime: None }
    }

    /// Returns a limit of this depth.
    pub fn depth(depth: u32) -> Limit {
        Limit { nodes: None, depth: Some(depth.max(1)), movetime: None }
    }

    /// Returns a limit of this many milliseconds.
    pub fn movetime(milliseconds: u64) -> Limit {
        Limit { nodes: None, depth: None, movetime: Some(milliseconds.max(1)) }
    }

    /// Returns a limit that ends a search at this limit or at `other`, whichever comes first.
    ///
    /// ```
    /// use fractal960::Limit;
    ///
    /// assert_eq!(Limit::depth(20).or(Limit::movetime(500)).to_string(), "depth 20 or 500 ms");
    /// ```
    #[must_use]
    pub fn or(self, other: Limit) -> Limit {
        fn smaller<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
            [a, b].into_iter().flatten().min()
        }
        Limit {
            nodes: smaller(self.nodes, other.nodes),
            depth: smaller(self.depth, other.depth),
            movetime: smaller(self.movetime, other.movetime),
        }
    }

    /// Returns the node limit, if nothing else limits the search.
    pub(crate) fn nodes_alone(self) -> Option<u64> {
        if self.depth.is_none() && self.movetime.is_none() { self.nodes } else { None }
    }

    /// Returns a limit that ends a search at whichever of the given limits comes first, or `None`
    /// if none is given.
    pub(crate) fn from_parts(
        nodes: Option<u64>,
        depth: Option<u32>,
        movetime: Option<u64>,
    ) -> Option<Limit> {
        if nodes.is_none() && depth.is_none() && movetime.is_none() {
            return None;
        }
        Some(Limit { nodes, depth, movetime })
    }

    /// Returns the limit of a search that does about `factor` times the work.
    pub(crate) fn scaled(self, factor: f64) -> Limit {
        let scale = |amount: u64| ((amount as f64 * factor).round() as u64).max(1);
        let plies = (factor.ln() / WORK_PER_PLY.ln()).round() as i32;
        Limit {
            nodes: self.nodes.map(scale),
            depth: self.depth.map(|depth| depth.saturating_add_signed(plies).max(1)),
            movetime: self.movetime.map(scale),
        }
    }

    /// Returns how long to wait before a search counts as stalled.
    ///
    /// A `user_timeout` replaces the default for a node or depth limit. Under a time limit it
    /// replaces only the margin, so that it never cuts the search short.
    pub(crate) fn timeout(self, user_timeout: Option<Duration>) -> Duration {
        let user_seconds = user_timeout.map(|timeout| timeout.as_secs_f64());
        let seconds = if let Some(milliseconds) = self.movetime {
            let margin = user_seconds.unwrap_or(MOVETIME_MARGIN_SECONDS);
            milliseconds as f64 / MOVETIME_PER_TIMEOUT_SECOND + margin
        } else if let Some(seconds) = user_seconds {
            seconds
        } else if let Some(nodes) = self.nodes {
            BASE_TIMEOUT_SECONDS + nodes as f64 / MIN_NODES_PER_SECOND
        } else if let Some(depth) = self.depth {
            BASE_TIMEOUT_SECONDS + TIMEOUT_GROWTH_PER_PLY.powi(depth.min(MAX_DEPTH) as i32)
        } else {
            return MAX_WAIT;
        };
        Duration::from_secs_f64(seconds.min(MAX_WAIT.as_secs_f64()))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if let Some(nodes) = self.nodes {
            parts.push(format!("{} nodes", short_count(nodes)));
        }
        if let Some(depth) = self.depth {
            parts.push(format!("depth {depth}"));
        }
        if let Some(milliseconds) = self.movetime {
            parts.push(format!("{milliseconds} ms"));
        }
        f.pad(&parts.join(" or "))
    }
}

/// Writes a count with the suffix `k` or `M`, where that loses no digit.
fn short_count(count: u64) -> String {
    if count.is_multiple_of(1_000_000) {
        format!("{}M", count / 1_000_000)
    } else if count.is_multiple_of(1_000) {
        format!("{}k", count / 1_000)
    } else {
        count.to_string()
    }
}

/// Reads a whole number from 1 up, written as `5000`, `5_000`, `200k`, `2M` or `1.5G`.
pub(crate) fn parse_count<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    if let Some(count) = read_count(text)
        && let Ok(count) = T::try_from(count)
    {
        return Ok(count);
    }
    Err(format!(
        "`{}` is not a valid count; write a whole number from 1, such as 5000, 200k or 2M",
        excerpt(text)
    ))
}

/// Reads a time as whole milliseconds. A bare number is milliseconds, and `500ms`, `1.5s` and `2min`
/// have their unit.
pub(crate) fn parse_milliseconds(text: &str) -> Result<u64, String> {
    let lower_case = text.trim().to_ascii_lowercase();
    for (unit, milliseconds) in [("ms", 1.0), ("sec", 1e3), ("s", 1e3), ("min", 6e4)] {
        if let Some(number) = lower_case.strip_suffix(unit)
            && let Ok(number) = number.trim().parse::<f64>()
            && let Some(time) = read_count(&format!("{:.0}", number * milliseconds))
        {
            return Ok(time);
        }
    }
    read_count(text).ok_or_else(|| {
        format!("`{}` is not a valid time; write milliseconds, or a unit as in 1.5s", excerpt(text))
    })
}

fn read_count(text: &str) -> Option<u64> {
    let plain = text.trim().replace('_', "").to_ascii_lowercase();
    let (digits, exponent) = split_count_suffix(&plain);
    // `5.000` is five thousand in much of the world, so a point is allowed only with a suffix.
    if exponent == 0 && digits.contains('.') {
        return None;
    }
    let number: f64 = format!("{digits}e{exponent}").parse().ok()?;
    let is_count = number.fract() == 0.0 && (1.0..=MAX_COUNT).contains(&number);
    is_count.then_some(number as u64)
}

/// Splits a count into its digits and the power of ten that its suffix stands for.
fn split_count_suffix(text: &str) -> (&str, u32) {
    for (suffix, exponent) in COUNT_SUFFIXES {
        if let Some(digits) = text.strip_suffix(suffix) {
            return (digits, exponent);
        }
    }
    (text, 0)
}

/// Reads a depth from 1 to [`MAX_DEPTH`].
pub(crate) fn parse_depth(text: &str) -> Result<u32, String> {
    match text.trim().parse() {
        Ok(depth @ 1..=MAX_DEPTH) => Ok(depth),
        _ => Err(format!(
            "`{}` is not a valid depth; write a whole number from 1 to {MAX_DEPTH}",
            excerpt(text)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_take_suffixes() {
        for (text, count) in
            [("5000", 5000), ("200k", 200_000), ("2M", 2_000_000), ("1.1m", 1_100_000u64)]
        {
            assert_eq!(parse_count(text), Ok(count));
        }
        for text in ["0", "-5", "1.5", "5.000", "k", "", "inf", "nan", "1e400", "2MM", "5,000"] {
            assert!(parse_count::<u64>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_default_timeout_outlasts_a_deep_search() {
        assert!(Limit::nodes(10_000_000_000).timeout(None) > Duration::from_secs(30 * 24 * 3600));
        assert!(Limit::depth(30).timeout(None) > Duration::from_secs(24 * 3600));
        assert_eq!(Limit::depth(245).timeout(None), MAX_WAIT);
    }

    #[test]
    fn a_timeout_never_cuts_a_movetime_short() {
        assert!(
            Limit::movetime(5000).timeout(Some(Duration::from_secs(1))) > Duration::from_secs(6)
        );
    }
}
