//! The games from one start, grouped by their players' ratings.

use std::collections::BTreeMap;

use shakmaty::{ByColor, Color, KnownOutcome};

use crate::start::Start;
use crate::stats::ColourCounts;

/// For a fit, games from one start are grouped by their ratings in steps of this many Elo.
const RATING_STEP: i64 = 50;

/// The results of the games from one start.
#[derive(Debug, Clone)]
pub(super) struct StartCounts {
    pub start: Start,
    /// The number by which pairs of games know the start.
    pub number: u32,
    pub colours: ColourCounts,
    /// The distinct games by their ratings. Games without kept ratings are under `None`.
    pub groups: BTreeMap<Option<RatingBin>, RatingGroup>,
}

/// The ratings of a game, in whole steps of [`RATING_STEP`].
// A fit sums over the groups in their order, so the order of these fields must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RatingBin {
    /// White's rating less Black's.
    gap: i64,
    /// The mean of the two ratings.
    level: i64,
}

/// Distinct games from one start between players of about the same ratings.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RatingGroup {
    /// White's wins, the draws and Black's wins on the board.
    pub results: [u64; 3],
    rating_sums: ByColor<u64>,
}

impl StartCounts {
    pub(super) fn new(start: Start, number: u32) -> StartCounts {
        StartCounts { start, number, colours: ColourCounts::default(), groups: BTreeMap::new() }
    }

    /// Counts a distinct game in the group for its `ratings`.
    pub(super) fn add_to_group(&mut self, on_board: KnownOutcome, ratings: Option<ByColor<u32>>) {
        let group = self.groups.entry(ratings.map(RatingBin::of)).or_default();
        let [white_wins, draws, black_wins] = &mut group.results;
        match on_board.winner() {
            Some(Color::White) => *white_wins += 1,
            Some(Color::Black) => *black_wins += 1,
            None => *draws += 1,
        }
        if let Some(ratings) = ratings {
            group.rating_sums.white += u64::from(ratings.white);
            group.rating_sums.black += u64::from(ratings.black);
        }
    }

    /// Returns White's wins, the draws and Black's wins on the board, without the copies.
    pub(super) fn on_board(&self) -> [u64; 3] {
        std::array::from_fn(|result| self.groups.values().map(|group| group.results[result]).sum())
    }

    pub(super) fn distinct_games(&self) -> u64 {
        self.groups.values().map(RatingGroup::games).sum()
    }
}

impl RatingBin {
    fn of(ratings: ByColor<u32>) -> RatingBin {
        let ByColor { white, black } = ratings.map(i64::from);
        RatingBin {
            gap: (white - black).div_euclid(RATING_STEP),
            level: (white + black) / 2 / RATING_STEP,
        }
    }
}

impl RatingGroup {
    pub(super) fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    /// Returns White's mean rating less Black's.
    pub(super) fn rating_gap(&self) -> f64 {
        let ByColor { white, black } = self.mean_ratings();
        white - black
    }

    /// Returns the mean rating of both sides.
    pub(super) fn rating_level(&self) -> f64 {
        let ByColor { white, black } = self.mean_ratings();
        f64::midpoint(white, black)
    }

    fn mean_ratings(&self) -> ByColor<f64> {
        self.rating_sums.map(|sum| sum as f64 / self.games() as f64)
    }
}
