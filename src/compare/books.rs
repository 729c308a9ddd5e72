//! Which book tells two engines apart in the fewest games.
//!
//! A sequential test needs fewer games the larger the normalised Elo between its engines is. So of
//! two books, the better is the one that gives the same two engines the larger normalised Elo.

use super::book_games::BookGames;
use crate::stats::{ColourSummary, NeloDifference, PairingSummary, Rating};
use crate::text::counted;

/// A sequential test with the usual risks takes about this many games, divided by the square of
/// the normalised Elo.
const SPRT_GAMES_AT_ONE_NELO: f64 = 640_000.0;

/// Several books side by side.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BookComparison {
    /// The two engines, as the first book names them. All Elo is that of the first engine.
    pub players: [String; 2],
    /// A row for each book, in the order in which they were given.
    pub rows: Vec<ComparedBook>,
    /// Anything other than the book that may have made a difference.
    pub warnings: Vec<BookWarning>,
}

/// The figures of one book.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ComparedBook {
    /// The book's name.
    pub book: String,
    /// The number of games, without the copies.
    pub games: u64,
    /// The share of the games that were drawn on the board.
    pub draws: f64,
    /// White's share of the points.
    pub white_score: f64,
    /// The first engine's strength.
    pub rating: Rating,
    /// About how many games a sequential test between these engines takes with this book.
    pub sprt_games: Option<u64>,
    /// This book's normalised Elo less that of the first book. It is `None` for the first book, and
    /// if the results of either show no spread.
    pub difference: Option<NeloDifference>,
    /// Whether this book gave the stronger engine a larger lead than the first book did, be that
    /// shown or not.
    pub is_ahead: bool,
}

/// Why books cannot be compared.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// Fewer than two books were given.
    #[error("a comparison needs the games of at least two books")]
    TooFew,
    /// The games of the book with this name are not between two engines, but among this many.
    #[error(
        "{0} has games of {players}; books are compared by the games of two engines",
        players = counted(*.1, "player")
    )]
    NotTwoPlayers(String, usize),
    /// The book with this name has no finished game between two engines.
    #[error("{0} has no finished game between two engines")]
    NoGames(String),
}

/// Something other than the book that may have made a difference.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BookWarning {
    /// The games of a book were played in another way than those of the first book.
    #[error("{book} differs from the first book in {what}: {found}, against {expected}")]
    #[non_exhaustive]
    Differs {
        /// The book's name.
        book: String,
        /// What differs, such as `the limit of New`.
        what: String,
        /// How it is in this book.
        found: String,
        /// How it is in the first book.
        expected: String,
    },
    /// The games of the book with this name do not say what their limits were.
    #[error("{0} does not record its limits, so they may differ from those of the other books")]
    UnknownLimits(String),
}

/// Compares each of the `books` with the first.
///
/// # Errors
///
/// Fails unless there are at least two books, each with games between just two engines.
pub fn compare_books(books: &[BookGames]) -> Result<BookComparison, BookError> {
    let [first_book, _, ..] = books else { return Err(BookError::TooFew) };
    let baseline = only_pairing(first_book)?;
    let mut pairings = Vec::new();
    let mut warnings = Vec::new();
    for book in books {
        let pairing = in_order_of(only_pairing(book)?, book, &baseline, first_book);
        warnings.extend(differences(book, &pairing, first_book, &baseline));
        pairings.push(pairing);
    }

    // The first engine may be the weaker, and then the better book has the lower figure.
    let total_lead: f64 = pairings.iter().filter_map(|pairing| pairing.rating.nelo).sum();
    let mut rows = Vec::new();
    for (book, pairing) in books.iter().zip(&pairings) {
        let difference = if rows.is_empty() {
            None
        } else {
            NeloDifference::between(pairing.evidence(), baseline.evidence())
        };
        let ColourSummary { white_score, decisive, .. } = book.games.by_colour();
        rows.push(ComparedBook {
            book: book.name.clone(),
            games: pairing.distinct_games(),
            draws: 1.0 - decisive.share,
            white_score: white_score.share,
            rating: pairing.rating,
            sprt_games: pairing.rating.nelo.and_then(sprt_games),
            difference,
            is_ahead: difference.is_some_and(|difference| difference.nelo * total_lead > 0.0),
        });
    }
    Ok(BookComparison { players: [baseline.player, baseline.opponent], rows, warnings })
}

fn sprt_games(nelo: f64) -> Option<u64> {
    let games = SPRT_GAMES_AT_ONE_NELO / nelo.powi(2);
    games.is_finite().then_some((games.round() as u64).max(1))
}

fn only_pairing(book: &BookGames) -> Result<PairingSummary, BookError> {
    let players = book.games.by_player().len();
    match book.games.pairings().as_deref() {
        Some([only]) if only.games() > 0 && players == 2 => Ok(only.clone()),
        _ if matches!(players, 0 | 2) => Err(BookError::NoGames(book.name.clone())),
        _ => Err(BookError::NotTwoPlayers(book.name.clone(), players)),
    }
}

/// Returns the `pairing` of a `book` from the side of the engine that is first in the `baseline`.
/// An engine is known by its build and its limit, or else by its name, or else by its place.
fn in_order_of(
    pairing: PairingSummary,
    book: &BookGames,
    baseline: &PairingSummary,
    first_book: &BookGames,
) -> PairingSummary {
    let likeness = |name: &str, baseline_name: &str| {
        let known = first_book.circumstances_of(baseline_name);
        let found = book.circumstances_of(name);
        let agreements = found.iter().filter(|&(heading, value)| known.get(heading) == Some(value));
        2 * agreements.count() + usize::from(name == baseline_name)
    };
    let as_it_is = likeness(&pairing.player, &baseline.player)
        + likeness(&pairing.opponent, &baseline.opponent);
    let swapped = likeness(&pairing.opponent, &baseline.player)
        + likeness(&pairing.player, &baseline.opponent);
    if swapped > as_it_is { pairing.seen_by(&pairing.opponent).unwrap_or(pairing) } else { pairing }
}

/// Returns a warning for everything but the book in which a `pairing` differs from the `baseline`.
fn differences(
    book: &BookGames,
    pairing: &PairingSummary,
    first_book: &BookGames,
    baseline: &PairingSummary,
) -> Vec<BookWarning> {
    let mut facts =
        vec![("adjudication".to_owned(), book.adjudication(), first_book.adjudication())];
    let mut knows_limits = true;
    for (name, baseline_name) in
        [(&pairing.player, &baseline.player), (&pairing.opponent, &baseline.opponent)]
    {
        let mut found = book.circumstances_of(name);
        let mut expected = first_book.circumstances_of(baseline_name);
        knows_limits &= found.contains_key("limit");
        if !found.contains_key("engine") || !expected.contains_key("engine") {
            facts.push(("an engine".into(), Some(name.clone()), Some(baseline_name.clone())));
        }
        for heading in ["engine", "limit"] {
            let what = format!("the {heading} of {baseline_name}");
            facts.push((what, found.remove(heading), expected.remove(heading)));
        }
    }

    let mut warnings = Vec::new();
    for (what, found, expected) in facts {
        if let Some(found) = found
            && let Some(expected) = expected
            && found != expected
        {
            warnings.push(BookWarning::Differs { book: book.name.clone(), what, found, expected });
        }
    }
    if !knows_limits {
        warnings.push(BookWarning::UnknownLimits(book.name.clone()));
    }
    warnings
}
