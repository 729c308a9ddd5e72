//! Placing a player who won or lost every game, and so has no finite rating.

use super::PairingSummary;
use super::elo::expected_score;

/// No bound is searched for beyond this many Elo from the mean.
const MAX_BOUND: f64 = 10_000.0;
/// This many halvings find a bound to far less than a hundredth of an Elo.
const BISECTIONS: usize = 40;

/// A clean sweep against the rated players.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    /// Whether the player won all those games. Otherwise it lost them all.
    pub has_won: bool,
    /// The rating that the player would have if one of those games had been drawn.
    pub bound: f64,
}

impl Sweep {
    /// Returns the sweep of an unrated `player`, or `None` if it met none of the `rated` players.
    /// Had it both won and lost points against them, it would be rated itself.
    pub(super) fn of(
        player: &str,
        rated: &[&str],
        ratings: &[f64],
        pairings: &[PairingSummary],
    ) -> Option<Sweep> {
        let mut games_by_rating = Vec::new();
        let mut points = 0.0;
        for pairing in pairings.iter().filter_map(|pairing| pairing.seen_by(player)) {
            if let Some(index) = rated.iter().position(|&name| name == pairing.opponent) {
                let (own_games, own_points) = pairing.distinct_games_and_points();
                games_by_rating.push((own_games, ratings[index]));
                points += own_points;
            }
        }
        let games: f64 = games_by_rating.iter().map(|(games, _)| games).sum();
        if games == 0.0 {
            return None;
        }
        let has_won = points > 0.0;
        let points_with_a_draw = if has_won { games - 0.5 } else { 0.5 };
        Some(Sweep { has_won, bound: rating_for(points_with_a_draw, &games_by_rating) })
    }
}

/// Returns the rating at which `points` are expected, given the number of games against each
/// rating.
fn rating_for(points: f64, games_by_rating: &[(f64, f64)]) -> f64 {
    let mut low = -MAX_BOUND;
    let mut high = MAX_BOUND;
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        let expected =
            games_by_rating.iter().map(|(games, rating)| games * expected_score(middle - rating));
        if expected.sum::<f64>() < points {
            low = middle;
        } else {
            high = middle;
        }
    }
    f64::midpoint(low, high)
}

/// Returns the player's share of the points in all its games, or 0 if it has none.
pub(super) fn score_of(player: &str, pairings: &[PairingSummary]) -> f64 {
    let mut games = 0.0;
    let mut points = 0.0;
    for pairing in pairings.iter().filter_map(|pairing| pairing.seen_by(player)) {
        let (own_games, own_points) = pairing.distinct_games_and_points();
        games += own_games;
        points += own_points;
    }
    if games > 0.0 { points / games } else { 0.0 }
}

/// Returns the player whose score is nearest to a half, unless all players won or lost every game.
/// If no players can be rated against each other, the others are measured from that one.
pub(super) fn middle_player<'a>(names: &[&'a str], pairings: &[PairingSummary]) -> Option<&'a str> {
    let distances = names.iter().map(|&name| (name, (score_of(name, pairings) - 0.5).abs()));
    let (name, distance) = distances.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (distance < 0.5).then_some(name)
}
