//! Finding the pairs of games in a file from any match runner.
//!
//! Two games are a pair if the same players play the same opening with colours reversed, in the
//! same round. Runners write games as they end, so the two may be far apart. In some files no game
//! ever finds a partner in its round, so a game that waits for one is kept in 16 bytes.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use shakmaty::{ByColor, Color, KnownOutcome};

use super::game_facts::PairingClues;
use crate::stats::{PairOutcomes, PairingSummary, ResultUnit, half_points};

/// Waiting games are not searched for pairs before a pairing has this many.
const MIN_GAMES_TO_SEARCH: usize = 64;

/// A game that has no partner yet.
#[derive(Debug, Clone, Copy)]
struct WaitingGame {
    /// A hash of the round and the opening, which the two games of a pair share.
    pair_key: u64,
    /// The number that stands for the opening.
    opening: u32,
    /// The colour of the pairing's first player.
    side: Color,
    /// The half points of the pairing's first player.
    half_points: u8,
}

impl WaitingGame {
    fn winner(self) -> Option<Color> {
        match self.half_points {
            0 => Some(!self.side),
            1 => None,
            _ => Some(self.side),
        }
    }
}

/// The outcomes of the pairs from each opening, by the opening's number.
pub(super) type OutcomesByOpening = HashMap<u32, PairOutcomes>;

/// The games between two players.
#[derive(Debug, Clone)]
struct PairingGames {
    summary: PairingSummary,
    /// The games without a partner, in the order in which they were added.
    waiting: Vec<WaitingGame>,
    /// The number of games that still waited after the last search for pairs.
    left_by_search: usize,
    /// Whether any round has held a pair.
    has_pair_in_round: bool,
}

/// Sorts games into pairings, and joins them into pairs.
#[derive(Debug, Clone, Default)]
pub(super) struct PairFinder {
    /// Each pairing's index in `pairings`, by its two names in sorted order.
    pairing_indices: HashMap<[String; 2], usize>,
    /// A pairing's first player is the one who had White in its first game.
    pairings: Vec<PairingGames>,
    /// The outcomes of the pairs whose games no longer wait.
    outcomes: OutcomesByOpening,
}

impl PairFinder {
    /// Adds pairings whose pairs are already known, to any earlier games of the same players.
    pub(super) fn add_pairings(&mut self, pairings: Vec<PairingSummary>) {
        for known in pairings {
            let index = self.pairing_index(&known.player, &known.opponent);
            self.pairings[index].summary.merge(&known);
        }
    }

    /// Counts the outcome of a pair that is among the pairings which were already known.
    pub(super) fn add_known_pair(&mut self, opening: u32, winners: [Option<Color>; 2]) {
        self.outcomes.entry(opening).or_default().add(winners);
    }

    /// Adds a game, unless a player plays itself in it.
    pub(super) fn add(
        &mut self,
        players: ByColor<String>,
        opening: u32,
        clues: &PairingClues,
        result: KnownOutcome,
    ) {
        if players.white == players.black {
            return;
        }
        let pair_key = pair_key(opening, clues);
        let index = self.pairing_index(&players.white, &players.black);
        let pairing = &mut self.pairings[index];
        let side = Color::from_white(pairing.summary.player == players.white);
        let points = half_points(result, side);
        pairing.summary.add(points);
        pairing.waiting.push(WaitingGame { pair_key, opening, side, half_points: points as u8 });
        // Searching only when the games have doubled keeps the cost for each game small.
        if pairing.waiting.len() >= MIN_GAMES_TO_SEARCH.max(2 * pairing.left_by_search) {
            pairing.join_within_rounds(&mut self.outcomes);
        }
    }

    /// Returns the index of the pairing of these players, which is added if it is new.
    fn pairing_index(&mut self, white: &str, black: &str) -> usize {
        let names = [white.min(black).to_owned(), white.max(black).to_owned()];
        *self.pairing_indices.entry(names).or_insert_with(|| {
            self.pairings.push(PairingGames {
                summary: PairingSummary::new(white, black),
                waiting: Vec::new(),
                left_by_search: 0,
                has_pair_in_round: false,
            });
            self.pairings.len() - 1
        })
    }

    /// Returns all pairings with their pairs.
    pub(super) fn pairings(&self) -> Vec<PairingSummary> {
        self.pairings.iter().map(PairingGames::final_summary).collect()
    }

    /// Returns the outcomes of all pairs whose two games share their opening.
    pub(super) fn outcomes(&self) -> OutcomesByOpening {
        let mut outcomes = self.outcomes.clone();
        for pairing in &self.pairings {
            for pair in pairing.last_pairs() {
                count_outcome(&mut outcomes, &pairing.waiting, pair);
            }
        }
        outcomes
    }
}

/// Returns the hash for [`WaitingGame::pair_key`]. The `Round` tags `3.1` and `3.2` are both
/// round 3.
fn pair_key(opening: u32, clues: &PairingClues) -> u64 {
    let mut hasher = DefaultHasher::new();
    clues.round.split('.').next().hash(&mut hasher);
    match &clues.own_start {
        Some(start) => start.hash(&mut hasher),
        None => opening.hash(&mut hasher),
    }
    hasher.finish()
}

impl PairingGames {
    /// Counts the pairs among the waiting games, and forgets their games.
    fn join_within_rounds(&mut self, outcomes: &mut OutcomesByOpening) {
        let mut is_paired = vec![false; self.waiting.len()];
        for pair in pairs_within_rounds(&self.waiting) {
            count_pair(&mut self.summary, &self.waiting, pair);
            count_outcome(outcomes, &self.waiting, pair);
            self.has_pair_in_round = true;
            for index in pair {
                is_paired[index as usize] = true;
            }
        }
        let mut is_paired = is_paired.into_iter();
        self.waiting.retain(|_| is_paired.next() == Some(false));
        self.left_by_search = self.waiting.len();
    }

    /// Returns the pairs among the waiting games, once no more games will come.
    ///
    /// Some runners give each game a round of its own. So if no round holds a pair, the games from
    /// each opening are paired in their order, whatever their rounds.
    fn last_pairs(&self) -> Vec<IndexPair> {
        let pairs = pairs_within_rounds(&self.waiting);
        if pairs.is_empty() && !self.has_pair_in_round {
            pairs_in_order(&self.waiting)
        } else {
            pairs
        }
    }

    /// Returns the summary with the pairs among the waiting games.
    fn final_summary(&self) -> PairingSummary {
        let mut summary = self.summary.clone();
        for pair in self.last_pairs() {
            count_pair(&mut summary, &self.waiting, pair);
        }
        let unpaired = summary.unpaired.iter().sum();
        summary.rate_by(ResultUnit::suiting(summary.pentanomial.pairs(), unpaired));
        summary
    }
}

/// The indices of two waiting games. They are narrow, since there may be millions.
type IndexPair = [u32; 2];

fn count_pair(summary: &mut PairingSummary, games: &[WaitingGame], pair: IndexPair) {
    summary.pair(pair.map(|index| games[index as usize].half_points.into()), true);
}

fn count_outcome(outcomes: &mut OutcomesByOpening, games: &[WaitingGame], pair: IndexPair) {
    let [first, second] = pair.map(|index| games[index as usize]);
    if first.opening == second.opening {
        outcomes.entry(first.opening).or_default().add([first.winner(), second.winner()]);
    }
}

/// Calls `visit` with the rising indices of each group of games that have the same `key`.
fn for_each_group(
    games: &[WaitingGame],
    key: fn(&WaitingGame) -> u64,
    visit: &mut dyn FnMut(&[u32]),
) {
    let key_at = |index: u32| key(&games[index as usize]);
    let mut indices: Vec<u32> = (0..games.len() as u32).collect();
    indices.sort_unstable_by_key(|&index| (key_at(index), index));
    for group in indices.chunk_by(|&first, &second| key_at(first) == key_at(second)) {
        visit(group);
    }
}

/// Pairs each game with the latest free game before it that has the same round and opening, and the
/// other colours.
fn pairs_within_rounds(games: &[WaitingGame]) -> Vec<IndexPair> {
    let mut pairs = Vec::new();
    for_each_group(games, |game| game.pair_key, &mut |group| {
        let mut free = ByColor::<Vec<u32>>::default();
        for &index in group {
            let side = games[index as usize].side;
            match free[!side].pop() {
                Some(partner) => pairs.push([partner, index]),
                None => free[side].push(index),
            }
        }
    });
    pairs
}

/// Pairs the first game from each opening with the first that has the other colours, and so on.
fn pairs_in_order(games: &[WaitingGame]) -> Vec<IndexPair> {
    let mut pairs = Vec::new();
    for_each_group(games, |game| game.opening.into(), &mut |group| {
        let with_side =
            |side| group.iter().filter(move |&&index| games[index as usize].side == side);
        for (&as_white, &as_black) in with_side(Color::White).zip(with_side(Color::Black)) {
            pairs.push([as_white, as_black]);
        }
    });
    pairs
}
