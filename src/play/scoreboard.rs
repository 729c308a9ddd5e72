//! Counting games into a summary. A copy of an earlier game counts in the standings, but not in
//! any statistic, since it says nothing new. Only players who repeat exactly make copies: under a
//! clock, two equal games are two pieces of evidence.

use std::collections::{BTreeMap, HashMap, HashSet};

use shakmaty::{ByColor, Color, KnownOutcome};

use super::conduct::Conduct;
use super::{Plan, Summary};
use crate::record::{Game, Termination};
use crate::start::Start;
use crate::stats::{
    ColourCounts, PairingSummary, Pentanomial, SprtState, Standings, StartSummary, half_points,
    rating_list,
};

/// Varied openings are taken to have run out after so many copied pairs in a row for each start.
const COPIES_IN_A_ROW: u64 = 50;

/// What counting needs of a game.
#[derive(Debug, Clone)]
pub(super) struct GameResult {
    number: u64,
    start: Start,
    on_board: KnownOutcome,
    termination: Termination,
    /// Equal for copies.
    signature: u64,
    conduct: ByColor<Conduct>,
}

impl GameResult {
    pub(super) fn of(game: &Game) -> GameResult {
        let start = game.start.clone().named(&game.id);
        GameResult {
            number: game.number,
            start,
            on_board: game.on_board,
            termination: game.termination,
            signature: game.signature(),
            conduct: Conduct::in_game(game),
        }
    }
}

/// Takes games in schedule order.
#[derive(Debug, Clone)]
pub(super) struct Scoreboard {
    plan: Plan,
    standings: Standings,
    pairings: Vec<PairingSummary>,
    conduct: Vec<Conduct>,
    sprt: Option<SprtState>,
    total: ColourCounts,
    starts: Vec<(Start, ColourCounts)>,
    start_places: HashMap<String, usize>,
    endings: BTreeMap<Termination, u64>,
    seen_games: HashSet<u64>,
    seen_pairs: HashSet<(usize, u64, u64)>,
    copies_in_a_row: u64,
    previous: Option<GameResult>,
}

impl Scoreboard {
    pub(super) fn new(plan: &Plan) -> Scoreboard {
        let conditions = &plan.conditions;
        let pairing =
            |(first, second)| PairingSummary::new(conditions.name(first), conditions.name(second));
        Scoreboard {
            plan: plan.clone(),
            standings: Standings::default(),
            pairings: conditions.pairings().into_iter().map(pairing).collect(),
            conduct: vec![Conduct::default(); conditions.players.len()],
            copies_in_a_row: 0,
            sprt: plan.sprt.map(|sprt| sprt.state(Pentanomial::default())),
            total: ColourCounts::default(),
            starts: Vec::new(),
            start_places: HashMap::new(),
            endings: BTreeMap::new(),
            seen_games: HashSet::new(),
            seen_pairs: HashSet::new(),
            previous: None,
        }
    }

    pub(super) fn add(&mut self, game: GameResult) {
        let conditions = &self.plan.conditions;
        let fixture = conditions.fixture(game.number);
        let result = conditions.rules.score(game.on_board);
        self.standings
            .add(fixture.players.map(|player| conditions.players[player].name.as_str()), result);
        *self.endings.entry(game.termination).or_default() += 1;

        for side in Color::ALL {
            self.conduct[fixture.players[side]].merge(&game.conduct[side]);
        }

        let may_be_copy = conditions.game_repeats_exactly(fixture.players);
        let is_new = !may_be_copy || self.seen_games.insert(game.signature);
        let place = *self.start_places.entry(game.start.to_string()).or_insert_with(|| {
            self.starts.push((game.start.clone(), ColourCounts::default()));
            self.starts.len() - 1
        });
        self.starts[place].1.add(game.on_board, result, is_new);
        self.total.add(game.on_board, result, is_new);

        // A pairing's first player has White in the first game of each pair.
        let points = |game: &GameResult| {
            half_points(
                conditions.rules.score(game.on_board),
                Color::from_white(game.number.is_multiple_of(2)),
            )
        };
        let pairing = &mut self.pairings[fixture.pairing];
        pairing.add(points(&game));
        if let Some(first) =
            self.previous.take().filter(|first| first.number / 2 == game.number / 2)
        {
            let is_new = !may_be_copy
                || self.seen_pairs.insert((fixture.pairing, first.signature, game.signature));
            pairing.pair([points(&first), points(&game)], is_new);
            self.copies_in_a_row = if is_new { 0 } else { self.copies_in_a_row + 1 };
            self.sprt = self.plan.sprt.map(|sprt| sprt.state(pairing.pentanomial));
        }
        self.previous = Some(game);
    }

    pub(crate) fn games(&self) -> u64 {
        self.total.games
    }

    /// Whether the sequential test has ended the match.
    pub(crate) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|state| state.accepted.is_some()) || self.is_out_of_games()
    }

    /// Whether an undecided test has pairs left, which could only be copies.
    fn is_out_of_games(&self) -> bool {
        let is_open = self.sprt.is_some_and(|state| state.accepted.is_none());
        let Some(starts) = self.plan.start_count.filter(|_| is_open) else { return false };
        self.games() < self.plan.games()
            && match self.plan.conditions.variety {
                None => self.games() >= 2 * starts && self.plan.conditions.repeats_exactly(),
                Some(_) => self.copies_in_a_row >= COPIES_IN_A_ROW.saturating_mul(starts),
            }
    }

    /// The summary without its starts and rating list, which is cheap enough to make after every game.
    pub(crate) fn overview(&self) -> Summary {
        let conditions = &self.plan.conditions;
        let name = |player: usize| conditions.name(player).to_owned();
        let by_colour = self.total.summary();
        Summary {
            players: (0..conditions.players.len()).map(name).collect(),
            rules: conditions.rules.to_string(),
            games: by_colour.games,
            scheduled_games: self.plan.games(),
            distinct_games: by_colour.distinct_games,
            standings: if conditions.is_self_play() { Vec::new() } else { self.standings.ranked() },
            pairings: if conditions.is_self_play() { Vec::new() } else { self.pairings.clone() },
            sprt: self.sprt,
            by_colour,
            endings: self.endings.iter().map(|(ending, &count)| (ending.name(), count)).collect(),
            forfeits: self
                .endings
                .iter()
                .filter(|(ending, _)| ending.is_forfeit())
                .map(|(_, count)| count)
                .sum(),
            engines: self
                .conduct
                .iter()
                .zip(0..)
                .map(|(conduct, player)| conduct.summary(conditions.name(player)))
                .collect(),
            fault_reports: None,
            ratings: Vec::new(),
            out_of_games: self.is_out_of_games(),
            by_start: Vec::new(),
        }
    }

    pub(crate) fn summary(&self) -> Summary {
        let of_start = |(start, counts): &(Start, ColourCounts)| StartSummary::new(start, counts);
        let overview = self.overview();
        Summary {
            by_start: self.starts.iter().map(of_start).collect(),
            ratings: rating_list(&overview.pairings),
            ..overview
        }
    }
}
