//! By how much the normalised Elo of two independent matches differs.

use super::Evidence;
use super::share::Z95;

/// A normal variable stays below this many standard deviations four times in five.
const Z80: f64 = 0.841_621;

/// The normalised Elo of one match, less that of another.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct NeloDifference {
    /// The difference.
    pub nelo: f64,
    /// Half its 95% interval.
    pub error: f64,
    /// The games that each of two new matches needs, to show a difference of this size four times
    /// in five. It is `None` if there is no difference.
    pub games_to_show: Option<u64>,
}

impl NeloDifference {
    /// Returns the normalised Elo of `results` less that of `baseline`, or `None` if either has
    /// too few results, or shows no spread.
    pub fn between(results: Evidence, baseline: Evidence) -> Option<NeloDifference> {
        let nelo = results.rating().nelo? - baseline.rating().nelo?;
        let mut variance = 0.0;
        let mut variance_of_one_game = 0.0;
        for evidence in [results, baseline] {
            let own_variance = evidence.nelo_variance()?;
            variance += own_variance;
            variance_of_one_game += own_variance * evidence.games() as f64;
        }
        let games = variance_of_one_game * ((Z95 + Z80) / nelo).powi(2);
        Some(NeloDifference {
            nelo,
            error: Z95 * variance.sqrt(),
            games_to_show: games.is_finite().then_some(games.ceil() as u64),
        })
    }

    /// Returns whether the interval leaves out 0.
    pub fn is_shown(self) -> bool {
        self.nelo.abs() > self.error
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::{Random, RandomUse, Seed};
    use crate::stats::Pentanomial;

    const TRIALS: usize = 2000;

    /// In how many of 100 pairs a player scores 0 to 2 points, and the normalised Elo of that.
    type Book = ([usize; 5], f64);

    // The normalised Elo is (mean - 1/2) / deviation * 800 / ln 10 / sqrt 2.
    const LEVEL: Book = ([2, 24, 48, 24, 2], 0.0);
    const SMALL_LEAD: Book = ([2, 20, 48, 27, 3], 27.18);
    const LARGE_LEAD: Book = ([1, 6, 25, 38, 30], 237.05);
    const HUGE_LEAD: Book = ([1, 3, 16, 35, 45], 333.81);

    fn simulate(book: Book, pairs: u64, random: &mut Random) -> Evidence {
        let (percentages, _) = book;
        let results: Vec<usize> =
            (0..5).flat_map(|result| vec![result; percentages[result]]).collect();
        let mut counts = [0; 5];
        for _ in 0..pairs {
            counts[results[random.below(100)]] += 1;
        }
        Evidence::Pairs(Pentanomial(counts))
    }

    /// Returns the share of simulated comparisons that meet the `condition`.
    fn share_of_trials(
        books: [Book; 2],
        pairs: u64,
        condition: impl Fn(NeloDifference) -> bool,
    ) -> f64 {
        let mut random = Seed(pairs).stream(RandomUse::Schedule, 0);
        let mut met = 0;
        for _ in 0..TRIALS {
            let [results, baseline] = books.map(|book| simulate(book, pairs, &mut random));
            if condition(NeloDifference::between(results, baseline).unwrap()) {
                met += 1;
            }
        }
        f64::from(met) / TRIALS as f64
    }

    #[test]
    fn the_interval_covers_the_true_difference_95_times_in_100() {
        for books in [[SMALL_LEAD, LEVEL], [LARGE_LEAD, LARGE_LEAD], [HUGE_LEAD, LARGE_LEAD]] {
            let [(_, nelo), (_, baseline)] = books;
            for pairs in [50, 400] {
                let covers =
                    |found: NeloDifference| (found.nelo - (nelo - baseline)).abs() <= found.error;
                let share = share_of_trials(books, pairs, covers);
                println!("{nelo} against {baseline}, {pairs} pairs: {share}");
                assert!((0.935..0.965).contains(&share));
            }
        }
    }

    #[test]
    fn the_stated_number_of_games_shows_a_difference_four_times_in_five() {
        let books = [HUGE_LEAD, LARGE_LEAD];
        let [results, baseline] = books.map(|(percentages, _)| {
            Evidence::Pairs(Pentanomial(percentages.map(|count| count as u64)))
        });
        let games = NeloDifference::between(results, baseline).unwrap().games_to_show.unwrap();
        let share = share_of_trials(books, games / 2, NeloDifference::is_shown);
        assert!((0.76..0.84).contains(&share), "{share} with {games} games");
    }
}
