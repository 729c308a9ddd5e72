//! Counting games into a summary. A copy of an earlier game counts in the standings, but not in
//! any statistic, since it says nothing new.

use std::collections::{BTreeMap, HashMap, HashSet};

use shakmaty::{Color, KnownOutcome};

use super::{PairingSummary, Plan, Summary};
use crate::record::{Game, Termination};
use crate::start::Start;
use crate::stats::{ColourCounts, Pentanomial, SprtState, Standings, StartSummary};

/// What counting needs of a game.
#[derive(Debug, Clone)]
pub(super) struct GameResult {
    number: u64,
    start: Start,
    on_board: KnownOutcome,
    termination: Termination,
    /// Equal for copies.
    signature: u64,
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
        }
    }
}

/// Takes games in schedule order.
#[derive(Debug, Clone)]
pub(super) struct Scoreboard {
    plan: Plan,
    standings: Standings,
    pentanomials: Vec<Pentanomial>,
    sprt: Option<SprtState>,
    total: ColourCounts,
    starts: Vec<(Start, ColourCounts)>,
    start_places: HashMap<String, usize>,
    endings: BTreeMap<Termination, u64>,
    seen_games: HashSet<u64>,
    seen_pairs: HashSet<(usize, u64, u64)>,
    previous: Option<GameResult>,
}

impl Scoreboard {
    pub(super) fn new(plan: &Plan) -> Scoreboard {
        Scoreboard {
            plan: plan.clone(),
            standings: Standings::default(),
            pentanomials: vec![Pentanomial::default(); plan.conditions.pairings().len()],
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

        let is_new = self.seen_games.insert(game.signature);
        let place = *self.start_places.entry(game.start.to_string()).or_insert_with(|| {
            self.starts.push((game.start.clone(), ColourCounts::default()));
            self.starts.len() - 1
        });
        self.starts[place].1.add(game.on_board, result, is_new);
        self.total.add(game.on_board, result, is_new);

        if let Some(first) =
            self.previous.take().filter(|first| first.number / 2 == game.number / 2)
            && self.seen_pairs.insert((fixture.pairing, first.signature, game.signature))
        {
            let half_points = |outcome, side| {
                conditions
                    .rules
                    .score(outcome)
                    .winner()
                    .map_or(1, |winner: Color| 2 * usize::from(winner == side))
            };
            self.pentanomials[fixture.pairing].0[half_points(first.on_board, Color::White)
                + half_points(game.on_board, Color::Black)] += 1;
            self.sprt = self.plan.sprt.map(|sprt| sprt.state(self.pentanomials[0]));
        }
        self.previous = Some(game);
    }

    pub(crate) fn games(&self) -> u64 {
        self.total.games
    }

    /// Whether the sequential test has ended the match.
    pub(crate) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|state| state.accepted.is_some())
    }

    /// The summary without its starts, which is cheap enough to make after every game.
    pub(crate) fn overview(&self) -> Summary {
        let conditions = &self.plan.conditions;
        let name = |player: usize| conditions.players[player].name.clone();
        let pairings = conditions
            .pairings()
            .into_iter()
            .zip(&self.pentanomials)
            .filter(|_| !conditions.is_self_play());
        let pairing = |((player, opponent), &pentanomial): (_, &Pentanomial)| PairingSummary {
            player: name(player),
            opponent: name(opponent),
            pentanomial,
            rating: pentanomial.rating(),
        };
        let by_colour = self.total.summary();
        Summary {
            players: (0..conditions.players.len()).map(name).collect(),
            rules: conditions.rules.to_string(),
            games: by_colour.games,
            scheduled_games: self.plan.games(),
            distinct_games: by_colour.distinct_games,
            standings: if conditions.is_self_play() { Vec::new() } else { self.standings.ranked() },
            pairings: pairings.map(pairing).collect(),
            sprt: self.sprt,
            by_colour,
            endings: self.endings.iter().map(|(ending, &count)| (ending.name(), count)).collect(),
            forfeits: self
                .endings
                .iter()
                .filter(|(ending, _)| ending.is_forfeit())
                .map(|(_, count)| count)
                .sum(),
            by_start: Vec::new(),
        }
    }

    pub(crate) fn summary(&self) -> Summary {
        let of_start = |(start, counts): &(Start, ColourCounts)| StartSummary::new(start, counts);
        Summary { by_start: self.starts.iter().map(of_start).collect(), ..self.overview() }
    }
}
