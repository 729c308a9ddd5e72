//! One rating for each player of a tournament.
//!
//! The ratings are those under which every player's expected points equal the real points. Their
//! errors come from how far the pairs of games scatter around their expected points. That allows
//! for draws and for biased openings without a model of either.

use std::collections::HashMap;
use std::f64::consts::LN_10;

use itertools::Itertools;
use serde::Serialize;

use super::PairingSummary;
use super::elo::expected_score;
use super::matrix::{Matrix, inverse};
use super::share::Z95;
use super::sweep::{Sweep, middle_player, score_of};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// The most steps of Newton's method, which usually needs about five.
const MAX_STEPS: usize = 100;
/// No step changes a rating by more Elo than this, since a longer step could overshoot.
const MAX_STEP_ELO: f64 = 200.0;
/// The fit has converged once a step would change no rating by this many Elo.
const TOLERANCE_ELO: f64 = 1e-6;
/// A variance up to this size is only rounding error, and means that the results show no spread.
const MIN_VARIANCE: f64 = 1e-9;

/// A line of a rating list.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerRating {
    /// The player's name.
    pub player: String,
    /// The player's Elo above the mean of the list. It is `None` if the results do not bound it, as
    /// when the player won every game or met none of the rated players.
    pub rating: Option<f64>,
    /// Half the 95% interval; `None` while the results show no spread.
    pub rating_error: Option<f64>,
    /// For a player who won every game against the rated players: the rating that half a point
    /// less would give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_above: Option<f64>,
    /// For a player who lost every game against the rated players: the rating that half a point
    /// more would give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_below: Option<f64>,
}

/// A pairing, with the indices that its two players have in a list.
struct IndexedPairing<'a> {
    first: usize,
    second: usize,
    results: &'a PairingSummary,
}

impl IndexedPairing<'_> {
    /// Sums `term(games, points)` over the independent results, each of which is a pair or an
    /// unpaired game. So `games` is 2 or 1, and `points` is what the first player scored in them.
    fn sum(&self, term: impl Fn(f64, f64) -> f64) -> f64 {
        let mut sum = 0.0;
        for (half_points, &count) in self.results.pentanomial.0.iter().enumerate() {
            sum += count as f64 * term(2.0, half_points as f64 / 2.0);
        }
        for (half_points, &count) in self.results.unpaired.iter().enumerate() {
            sum += count as f64 * term(1.0, half_points as f64 / 2.0);
        }
        sum
    }

    /// Returns the first player's expected score in one game.
    fn expected_score(&self, ratings: &[f64]) -> f64 {
        expected_score(ratings[self.first] - ratings[self.second])
    }

    /// Returns by how many Elo a rating rises if the first player takes one more point from the
    /// second. `sensitivity` is that rating's row of [`sensitivities`].
    fn influence(&self, sensitivity: &[f64]) -> f64 {
        sensitivity[self.first] - sensitivity[self.second]
    }
}

/// Returns the ratings that these pairings give their players, with the strongest player first.
///
/// The work grows with the cube of the number of players.
pub fn rating_list(pairings: &[PairingSummary]) -> Vec<PlayerRating> {
    let names: Vec<&str> = pairings
        .iter()
        .flat_map(|pairing| [pairing.player.as_str(), pairing.opponent.as_str()])
        .unique()
        .collect();
    let mut rated = largest_bounded_group(&names, pairings);
    if rated.is_empty() {
        rated.extend(middle_player(&names, pairings));
    }
    let (ratings, errors) = fit(rated.len(), &pairings_among(&rated, pairings));

    let mut list = Vec::new();
    for name in names {
        let index = rated.iter().position(|&other| other == name);
        let sweep =
            if index.is_none() { Sweep::of(name, &rated, &ratings, pairings) } else { None };
        list.push(PlayerRating {
            rating_above: sweep.filter(|sweep| sweep.has_won).map(|sweep| sweep.bound),
            rating_below: sweep.filter(|sweep| !sweep.has_won).map(|sweep| sweep.bound),
            player: name.to_owned(),
            rating: index.map(|index| ratings[index]),
            rating_error: index.and_then(|index| errors[index]),
        });
    }
    let keyed = list.into_iter().map(|line| (strength(&line, pairings), line));
    keyed.sorted_by(|(a, _), (b, _)| b.total_cmp(a)).map(|(_, line)| line).collect()
}

/// Returns a number by which a line is sorted. A clean sweep puts a player above or below all the
/// rated players, and a player who met none of those goes by its score.
fn strength(line: &PlayerRating, pairings: &[PairingSummary]) -> f64 {
    const BEYOND_ALL_RATINGS: f64 = 1e6;
    if let Some(rating) = line.rating {
        return rating;
    }
    if let Some(bound) = line.rating_above {
        return BEYOND_ALL_RATINGS + bound;
    }
    if let Some(bound) = line.rating_below {
        return -BEYOND_ALL_RATINGS + bound;
    }
    match score_of(&line.player, pairings) {
        1.0 => f64::MAX,
        0.0 => f64::MIN,
        score => -BEYOND_ALL_RATINGS / 2.0 + score,
    }
}

/// Returns the pairings whose players are both in `names`, with their indices there.
fn pairings_among<'a>(names: &[&str], pairings: &'a [PairingSummary]) -> Vec<IndexedPairing<'a>> {
    let indices: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let mut among = Vec::new();
    for results in pairings {
        if let Some(&first) = indices.get(results.player.as_str())
            && let Some(&second) = indices.get(results.opponent.as_str())
        {
            among.push(IndexedPairing { first, second, results });
        }
    }
    among
}

/// Returns the largest group in which every player has taken points from every other, directly or
/// through others. Ratings are finite only within such a group. Among groups of equal size, the one
/// with the earliest player is chosen.
fn largest_bounded_group<'a>(names: &[&'a str], pairings: &[PairingSummary]) -> Vec<&'a str> {
    // `scored[a][b]` says whether player `a` has taken points from player `b`.
    let mut scored = vec![vec![false; names.len()]; names.len()];
    for pairing in pairings_among(names, pairings) {
        scored[pairing.first][pairing.second] |= pairing.sum(|_, points| points) > 0.0;
        scored[pairing.second][pairing.first] |= pairing.sum(|games, points| games - points) > 0.0;
    }
    close_transitively(&mut scored);

    let mut largest = Vec::new();
    for (player, row) in scored.iter().enumerate() {
        let group: Vec<&str> = (0..names.len())
            .filter(|&other| row[other] && scored[other][player])
            .map(|other| names[other])
            .collect();
        if group.len() > largest.len() {
            largest = group;
        }
    }
    largest
}

/// Makes `relation[a][c]` true wherever a chain leads from `a` to `c`, by Warshall's algorithm.
fn close_transitively(relation: &mut [Vec<bool>]) {
    for through in 0..relation.len() {
        let onward = relation[through].clone();
        for row in relation.iter_mut().filter(|row| row[through]) {
            for (cell, reached) in row.iter_mut().zip(&onward) {
                *cell |= reached;
            }
        }
    }
}

/// Returns each player's rating and its error, found by Newton's method.
fn fit(players: usize, pairings: &[IndexedPairing<'_>]) -> (Vec<f64>, Vec<Option<f64>>) {
    let mut ratings = vec![0.0; players];
    let mut sensitivity = Matrix::new();
    for _ in 0..MAX_STEPS {
        sensitivity = sensitivities(pairings, &ratings);
        let steps =
            sensitivity.iter().map(|row| newton_step(row, pairings, &ratings)).collect_vec();
        let longest = steps.iter().map(|step| step.abs()).fold(0.0, f64::max);
        if longest < TOLERANCE_ELO {
            break;
        }
        let scale = (MAX_STEP_ELO / longest).min(1.0);
        for (rating, step) in ratings.iter_mut().zip(steps) {
            *rating += scale * step;
        }
    }
    let errors = sensitivity.iter().map(|row| rating_error(row, pairings, &ratings)).collect();
    (ratings, errors)
}

/// Returns a matrix whose cell `[a][b]` says by how many Elo the rating of player `a` rises if
/// player `b` scores one more point. It is the inverse of the information matrix.
fn sensitivities(pairings: &[IndexedPairing<'_>], ratings: &[f64]) -> Matrix {
    // The same number in every cell fixes the mean rating, which the games leave open.
    let mut information = vec![vec![1.0 / ELO_PER_LOGIT; ratings.len()]; ratings.len()];
    for pairing in pairings {
        let expected = pairing.expected_score(ratings);
        let games = pairing.sum(|games, _| games);
        let points_per_elo = games * expected * (1.0 - expected) / ELO_PER_LOGIT;
        information[pairing.first][pairing.first] += points_per_elo;
        information[pairing.second][pairing.second] += points_per_elo;
        information[pairing.first][pairing.second] -= points_per_elo;
        information[pairing.second][pairing.first] -= points_per_elo;
    }
    inverse(information)
}

/// Returns the next change to a player's rating. `sensitivity` is the player's row of
/// [`sensitivities`].
fn newton_step(sensitivity: &[f64], pairings: &[IndexedPairing<'_>], ratings: &[f64]) -> f64 {
    let changes = pairings.iter().map(|pairing| {
        let expected = pairing.expected_score(ratings);
        let surplus_points = pairing.sum(|games, points| points - games * expected);
        pairing.influence(sensitivity) * surplus_points
    });
    changes.sum()
}

/// Returns half the 95% interval of a player's rating, or `None` if the results are too few or show
/// no spread. `sensitivity` is the player's row of [`sensitivities`].
fn rating_error(
    sensitivity: &[f64],
    pairings: &[IndexedPairing<'_>],
    ratings: &[f64],
) -> Option<f64> {
    let mut variance = 0.0;
    let mut weights = 0.0;
    let mut squared_weights = 0.0;
    let mut all_results = 0.0;
    for pairing in pairings {
        let weight = pairing.influence(sensitivity).powi(2);
        let expected = pairing.expected_score(ratings);
        let results = pairing.sum(|_, _| 1.0);
        variance += weight * pairing.sum(|games, points| (points - games * expected).powi(2));
        weights += results * weight;
        squared_weights += results * weight * weight;
        all_results += results;
    }
    // The fit follows the results a little, so they scatter less around it than around the truth.
    let residual_share = 1.0 - (ratings.len() - 1) as f64 / all_results;
    // Only the results that really bear on the player count as degrees of freedom.
    let degrees_of_freedom = residual_share * weights * weights / squared_weights;
    // This is the quantile of Student's distribution, to first order.
    let quantile = Z95 + (Z95.powi(3) + Z95) / (4.0 * degrees_of_freedom);
    let is_measurable = degrees_of_freedom >= 1.0 && variance > MIN_VARIANCE;
    is_measurable.then(|| quantile * (variance / residual_share).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::{Random, RandomUse, Seed};
    use crate::stats::Pentanomial;

    fn pairing(player: &str, opponent: &str, counts: [u64; 5]) -> PairingSummary {
        PairingSummary { pentanomial: Pentanomial(counts), ..PairingSummary::new(player, opponent) }
    }

    #[test]
    fn two_players_share_their_difference() {
        let counts = [400, 100, 1400, 700, 1400];
        let list = rating_list(&[pairing("A", "B", counts)]);
        let head_to_head = Pentanomial(counts).rating();
        let difference = list[0].rating.unwrap() - list[1].rating.unwrap();
        assert!((difference - head_to_head.elo.unwrap()).abs() < 1e-4);
        let error_ratio = 2.0 * list[0].rating_error.unwrap() / head_to_head.elo_error.unwrap();
        assert!((error_ratio - 1.0).abs() < 0.002);
    }

    #[test]
    fn a_clean_sweep_comes_first_with_a_bound_and_leaves_the_others_their_ratings() {
        let list = rating_list(&[
            pairing("A", "B", [0, 0, 0, 0, 9]),
            pairing("A", "C", [0, 0, 0, 0, 9]),
            pairing("B", "C", [0, 0, 10, 0, 10]),
        ]);
        let lines =
            list.iter().map(|line| (&*line.player, line.rating.map(f64::round))).collect_vec();
        assert_eq!(lines, [("A", None), ("B", Some(95.0)), ("C", Some(-95.0))]);
        // At 765, the expected points in 18 games against each of +95 and -95 are 35.5.
        assert_eq!(list[0].rating_above.map(f64::round), Some(765.0));
        assert_eq!(rating_list(&[pairing("A", "B", [0; 5])])[0].rating, None);
    }

    #[test]
    fn if_every_pairing_is_a_sweep_the_middle_player_is_the_mark() {
        let list = rating_list(&[
            pairing("Last", "Middle", [1, 0, 0, 0, 0]),
            pairing("Last", "Top", [1, 0, 0, 0, 0]),
            pairing("Middle", "Top", [1, 0, 0, 0, 0]),
        ]);
        assert_eq!(list.iter().map(|line| &line.player).collect_vec(), ["Top", "Middle", "Last"]);
        // A score of 1.5 in 2 games is 191 Elo.
        let figures = [list[0].rating_above, list[1].rating, list[2].rating_below];
        assert_eq!(figures.map(|figure| figure.unwrap().round()), [191.0, 0.0, -191.0]);
    }

    /// The true ratings of the simulated players, each of whom is named by its index here.
    const TRUE_RATINGS: [f64; 5] = [120.0, 30.0, 0.0, -40.0, -110.0];

    /// Returns the half points from a drawish game with this expected `score`.
    fn simulate_game(score: f64, random: &mut Random) -> usize {
        let draws = 1.4 * score.min(1.0 - score);
        let luck = random.below(100_000) as f64 / 1e5;
        usize::from(luck < score - draws / 2.0) + usize::from(luck < score + draws / 2.0)
    }

    /// Plays pairs of games whose openings favour White.
    fn simulate_pairing(
        first: usize,
        second: usize,
        pairs: u32,
        random: &mut Random,
    ) -> PairingSummary {
        let score = expected_score(TRUE_RATINGS[first] - TRUE_RATINGS[second]);
        let mut counts = [0; 5];
        for _ in 0..pairs {
            let bias = random.below(150) as f64 / 1000.0;
            let as_white = simulate_game(score + bias, random);
            let as_black = simulate_game(score - bias, random);
            counts[as_white + as_black] += 1;
        }
        pairing(&first.to_string(), &second.to_string(), counts)
    }

    fn simulate_tournament(
        pairs: u32,
        is_gauntlet: bool,
        random: &mut Random,
    ) -> Vec<PairingSummary> {
        let mut pairings = Vec::new();
        for first in 0..TRUE_RATINGS.len() {
            for second in first + 1..TRUE_RATINGS.len() {
                if first == 0 || !is_gauntlet {
                    pairings.push(simulate_pairing(first, second, pairs, random));
                }
            }
        }
        pairings
    }

    #[test]
    fn intervals_cover_the_true_ratings_in_95_percent_of_tournaments() {
        const TOURNAMENTS: usize = 400;
        let mut random = Seed(1).stream(RandomUse::Schedule, 0);
        for (pairs, is_gauntlet) in [(10, false), (60, false), (40, true)] {
            let mut covered = 0;
            for _ in 0..TOURNAMENTS {
                for line in rating_list(&simulate_tournament(pairs, is_gauntlet, &mut random)) {
                    let truth = TRUE_RATINGS[line.player.parse::<usize>().unwrap()];
                    if (line.rating.unwrap() - truth).abs() <= line.rating_error.unwrap() {
                        covered += 1;
                    }
                }
            }
            let share = f64::from(covered) / (TOURNAMENTS * TRUE_RATINGS.len()) as f64;
            println!("{pairs} pairs, gauntlet {is_gauntlet}: {share}");
            assert!((0.935..0.965).contains(&share));
        }
    }
}
