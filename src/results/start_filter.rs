//! Choosing starts by their games, to prune a book.

use crate::forecast::ShareRange;
use crate::stats::ColourSummary;

/// Which starts to keep. Copies of a game do not count, and a draw is one on the board.
///
/// ```
/// use fractal960::results::{GameResults, StartFilter};
///
/// let mut games = GameResults::default();
/// games.read("example", "1. e4 {book} 1-0\n\n1. d4 {book} 1/2-1/2\n".as_bytes())?;
///
/// let mut dead = StartFilter::default();
/// dead.draws.push("90%..".parse()?);
/// games.keep_starts(&dead);
/// assert_eq!(games.starts().len(), 1);
/// # Ok::<_, Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct StartFilter {
    /// A start needs at least this many games.
    pub min_games: u64,
    /// Unless this list is empty, a start's share of draws must lie in one of its ranges.
    pub draws: Vec<ShareRange>,
    /// A start's share of draws must lie outside this range.
    pub draws_outside: Option<ShareRange>,
}

impl StartFilter {
    pub(super) fn accepts(&self, results: &ColourSummary) -> bool {
        let draws = 1.0 - results.decisive.share;
        results.distinct_games >= self.min_games
            && (self.draws.is_empty() || self.draws.iter().any(|range| range.contains(draws)))
            && self.draws_outside.is_none_or(|range| !range.contains(draws))
    }
}
