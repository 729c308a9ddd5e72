//! Which games are counted, and why the others are left out.

use shakmaty::ByColor;

/// Which games to count, and what to keep of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameFilter {
    /// A game counts only if both players have at least this rating.
    pub min_elo: Option<u32>,
    /// A game counts only if the players' ratings differ by at most this many Elo.
    pub max_gap: Option<u32>,
    /// Whether each player's results are kept, which takes memory for each player.
    pub keep_players: bool,
    /// Whether the ratings are kept, so that a fit can allow for them. Keeping them takes more
    /// memory for each start.
    pub keep_ratings: bool,
    /// Whether each start from a file keeps the book moves that led to it.
    pub keep_openings: bool,
}

/// Why a game is not counted. A reason is displayed as a phrase that can follow a number of games.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[non_exhaustive]
pub enum LeftOut {
    /// The game's start, its variant or a book move cannot be read.
    #[strum(to_string = "that could not be read")]
    Unreadable,
    /// The game is unfinished, or has no result.
    #[strum(to_string = "without a result")]
    NoResult,
    /// The game is a bye, was not played, or was decided by an arbiter. Its points still count for
    /// the players.
    #[strum(to_string = "whose points were awarded, and count only by player")]
    Awarded,
    /// The filter needs both ratings, and the game lacks at least one.
    #[strum(to_string = "without both ratings")]
    NoRating,
    /// A player is rated too low.
    #[strum(to_string = "with a player rated too low")]
    LowRating,
    /// The players' ratings are too far apart.
    #[strum(to_string = "with ratings too far apart")]
    WideGap,
    /// The game repeats an earlier game of a match, move for move.
    #[strum(to_string = "that only copied an earlier one")]
    Copy,
    /// The game's start has no value: the start was not evaluated, its search failed, or its score
    /// is a mate.
    #[strum(to_string = "whose start has no value")]
    NoValue,
}

impl GameFilter {
    /// Checks the ratings of a game, and returns the reason if they leave the game out.
    pub(super) fn check(&self, ratings: Option<ByColor<u32>>) -> Result<(), LeftOut> {
        if self.min_elo.is_none() && self.max_gap.is_none() {
            return Ok(());
        }
        let ByColor { white, black } = ratings.ok_or(LeftOut::NoRating)?;
        if self.min_elo.is_some_and(|min_elo| white.min(black) < min_elo) {
            return Err(LeftOut::LowRating);
        }
        if self.max_gap.is_some_and(|max_gap| white.abs_diff(black) > max_gap) {
            return Err(LeftOut::WideGap);
        }
        Ok(())
    }
}
