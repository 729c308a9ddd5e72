//! Counting games into a summary.
//!
//! A copy of an earlier game counts in the standings, but not in any statistic, since it says
//! nothing new. Only players who repeat exactly make copies: under a clock, two equal games are two
//! pieces of evidence.

use std::collections::{BTreeMap, HashMap, HashSet};

use shakmaty::{ByColor, Color, KnownOutcome};

use super::conduct::Conduct;
use super::copy_finder::{CopyFinder, GameHashes};
use super::{EngineSummary, Summary};
use crate::play::Plan;
use crate::record::{Game, Termination};
use crate::start::Start;
use crate::stats::{
    ColourCounts, Evidence, PairingSummary, ResultUnit, SprtState, Standings, StartSummary,
    half_points, rating_list,
};

/// Varied openings are taken to have run out after this many copied pairs in a row for each start.
const MAX_COPIES_IN_A_ROW_PER_START: u64 = 50;

/// What the scoreboard needs to know of a game. Unlike the game, it holds no moves.
#[derive(Debug, Clone)]
pub(super) struct GameDigest {
    number: u64,
    start: Start,
    on_board: KnownOutcome,
    termination: Termination,
    hashes: GameHashes,
    conduct: ByColor<Conduct>,
}

impl GameDigest {
    pub(super) fn of(game: &Game) -> GameDigest {
        GameDigest {
            number: game.number,
            start: game.start.clone().named(&game.id),
            on_board: game.on_board,
            termination: game.termination,
            hashes: GameHashes::of(game),
            conduct: Conduct::in_game(game),
        }
    }

    /// Returns the half points of the pairing's first player, who has White in the first game of
    /// each pair.
    fn first_players_half_points(&self, plan: &Plan) -> usize {
        let side = Color::from_white(self.number.is_multiple_of(2));
        half_points(plan.conditions.rules.score(self.on_board), side)
    }
}

/// The running totals of a match. Games must be added in schedule order.
#[derive(Debug, Clone)]
pub(super) struct Scoreboard {
    plan: Plan,
    standings: Standings,
    pairings: Vec<PairingSummary>,
    /// Each player's conduct.
    conduct: Vec<Conduct>,
    sprt: Option<SprtState>,
    /// The first players' losses, draws and wins without the copies, for a test by single games.
    distinct_results: [u64; 3],
    by_colour: ColourCounts,
    by_start: Vec<(Start, ColourCounts)>,
    /// The index of each start in `by_start`, by the start's text.
    start_indices: HashMap<String, usize>,
    endings: BTreeMap<Termination, u64>,
    copies: CopyFinder,
    /// The pairing and the two signatures of each pair so far, among players who can make copies.
    seen_pairs: HashSet<(usize, u64, u64)>,
    /// The pairing, the place in its pair and the signature of each game of those players.
    seen_games: HashSet<(usize, u64, u64)>,
    /// How many of the latest pairs were all copies.
    copies_in_a_row: u64,
    /// Whether starts were played a second time, and gave the same games.
    are_copies_confirmed: bool,
    /// The game that was added last, which the next game may complete to a pair.
    previous: Option<GameDigest>,
}

impl Scoreboard {
    pub(super) fn new(plan: &Plan) -> Scoreboard {
        let conditions = &plan.conditions;
        let pairings = conditions
            .pairings()
            .into_iter()
            .map(|(first, second)| {
                let mut pairing =
                    PairingSummary::new(conditions.name(first), conditions.name(second));
                if !conditions.plays_pairs() {
                    pairing.rate_by(ResultUnit::Game);
                }
                pairing
            })
            .collect();
        let mut scoreboard = Scoreboard {
            plan: plan.clone(),
            standings: Standings::default(),
            pairings,
            conduct: vec![Conduct::default(); conditions.players.len()],
            sprt: None,
            distinct_results: [0; 3],
            by_colour: ColourCounts::default(),
            by_start: Vec::new(),
            start_indices: HashMap::new(),
            endings: BTreeMap::new(),
            copies: CopyFinder::new(conditions),
            seen_pairs: HashSet::new(),
            seen_games: HashSet::new(),
            copies_in_a_row: 0,
            are_copies_confirmed: false,
            previous: None,
        };
        scoreboard.update_test();
        scoreboard
    }

    pub(super) fn add(&mut self, game: GameDigest) {
        let conditions = &self.plan.conditions;
        let slot = conditions.slot(game.number);
        let result = conditions.rules.score(game.on_board);
        let names = slot.players.map(|player| conditions.players[player].name.as_str());
        self.standings.add(names, result);
        *self.endings.entry(game.termination).or_default() += 1;
        for side in Color::ALL {
            self.conduct[slot.players[side]].merge(&game.conduct[side]);
        }

        let is_new = !self.copies.add_hashes(game.hashes, slot.pairing);
        self.counts_for(&game.start).add(game.on_board, result, is_new);
        self.by_colour.add(game.on_board, result, is_new);
        self.add_to_pairing(game, slot.pairing);
        self.update_test();
    }

    /// Returns the counts for `start`, which are empty if the start is new.
    fn counts_for(&mut self, start: &Start) -> &mut ColourCounts {
        let index = *self.start_indices.entry(start.to_string()).or_insert_with(|| {
            self.by_start.push((start.clone(), ColourCounts::default()));
            self.by_start.len() - 1
        });
        &mut self.by_start[index].1
    }

    /// Counts a game for the pairing with this index.
    fn add_to_pairing(&mut self, game: GameDigest, index: usize) {
        let pairing = &mut self.pairings[index];
        let half_points = game.first_players_half_points(&self.plan);
        pairing.add(half_points);
        // The same moves with colours reversed are a new result for the players.
        let is_new = !self.copies.pairing_repeats(index)
            || self.seen_games.insert((index, game.number % 2, game.hashes.signature));
        self.distinct_results[half_points] += u64::from(is_new);
        if !self.plan.conditions.plays_pairs() {
            if !is_new {
                pairing.discount_copy(half_points);
            }
        } else if let Some(previous) = &self.previous
            && previous.number / 2 == game.number / 2
        {
            let pair = (index, previous.hashes.signature, game.hashes.signature);
            let is_new = !self.copies.pairing_repeats(index) || self.seen_pairs.insert(pair);
            pairing.pair([previous.first_players_half_points(&self.plan), half_points], is_new);
            self.copies_in_a_row = if is_new { 0 } else { self.copies_in_a_row + 1 };
        }
        self.previous = Some(game);
    }

    /// Brings the sequential test up to date. A match with a test has just one pairing.
    fn update_test(&mut self) {
        let Some(sprt) = self.plan.sprt else { return };
        let Some(pairing) = self.pairings.first() else { return };
        let evidence = match sprt.unit {
            ResultUnit::Pair => pairing.evidence(),
            ResultUnit::Game => Evidence::Games(self.distinct_results),
        };
        self.sprt = Some(sprt.state_after(evidence));
    }

    /// Returns the number of games that were added, copies included.
    pub(super) fn games(&self) -> u64 {
        self.by_colour.games
    }

    /// Whether the sequential test has ended the match.
    pub(super) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|state| state.accepted.is_some()) || self.is_out_of_games()
    }

    /// Whether the sequential test is undecided, and the match has games left.
    fn is_test_open(&self) -> bool {
        self.sprt.is_some_and(|state| state.accepted.is_none()) && self.games() < self.plan.games()
    }

    /// Whether an undecided test has pairs left, but those could only be copies.
    fn is_out_of_games(&self) -> bool {
        let Some(start_count) = self.plan.start_count else { return false };
        let max_copies = MAX_COPIES_IN_A_ROW_PER_START.saturating_mul(start_count);
        self.is_test_open() && (self.are_copies_confirmed || self.copies_in_a_row >= max_copies)
    }

    /// Whether an undecided test has just been through all its starts, so that its further games
    /// are copies unless an engine plays at random.
    pub(super) fn expects_only_copies(&self) -> bool {
        let Some(start_count) = self.plan.start_count else { return false };
        self.is_test_open()
            && self.plan.conditions.variety.is_none()
            && self.games() > 0
            && self.games().is_multiple_of(start_count.saturating_mul(2))
            && self.all_players_repeat()
    }

    /// Ends the test, because the games that were expected to be copies have turned out so.
    pub(super) fn confirm_copies(&mut self) {
        self.are_copies_confirmed = true;
    }

    /// Whether `game` would be no copy, for another reason than a forfeit.
    pub(super) fn is_new(&self, game: &GameDigest) -> bool {
        self.copies.is_new(game.hashes)
    }

    /// Whether all players repeat their games, as far as their limits and the games so far show.
    pub(super) fn all_players_repeat(&self) -> bool {
        self.copies.all_repeat()
    }

    /// Returns the summary without its starts and rating list. That much is cheap enough to make
    /// after every game.
    pub(super) fn overview(&self) -> Summary {
        let conditions = &self.plan.conditions;
        let by_colour = self.by_colour.summary();
        Summary {
            players: conditions.players.iter().map(|player| player.name.clone()).collect(),
            rules: conditions.rules.to_string(),
            games: by_colour.games,
            scheduled_games: self.plan.games(),
            distinct_games: by_colour.distinct_games,
            standings: if conditions.is_self_play() { Vec::new() } else { self.standings.ranked() },
            pairings: if conditions.is_self_play() { Vec::new() } else { self.pairings.clone() },
            sprt: self.sprt,
            by_colour,
            endings: self.endings.iter().map(|(ending, &count)| (ending.name(), count)).collect(),
            forfeits: self.forfeits(),
            engines: self.engine_summaries(),
            fault_reports: None,
            ratings: Vec::new(),
            out_of_games: self.is_out_of_games(),
            by_start: Vec::new(),
        }
    }

    fn forfeits(&self) -> u64 {
        self.endings.iter().filter(|(ending, _)| ending.is_forfeit()).map(|(_, count)| count).sum()
    }

    fn engine_summaries(&self) -> Vec<EngineSummary> {
        let players = &self.plan.conditions.players;
        self.conduct
            .iter()
            .zip(players)
            .map(|(conduct, player)| conduct.summary(&player.name))
            .collect()
    }

    /// Returns the overview together with the results by start and the rating list.
    pub(super) fn summary(&self) -> Summary {
        let mut summary = self.overview();
        summary.by_start =
            self.by_start.iter().map(|(start, counts)| StartSummary::new(start, counts)).collect();
        summary.ratings = rating_list(&summary.pairings);
        summary
    }
}
