//! Counting games into a summary. A copy of an earlier game counts in the standings, but not in
//! any statistic, since it says nothing new.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use shakmaty::{Color, KnownOutcome};

use super::{ColourSummary, PairingSummary, Plan, StartSummary, Summary};
use crate::record::{Game, Termination};
use crate::start::{Castling, Start};
use crate::stats::{Pentanomial, Share, SprtState, Standings};

#[derive(Debug, Clone, Default)]
struct Counts {
    games: u64,
    white_wins: u64,
    draws: u64,
    black_wins: u64,
    decisive: u64,
}

impl Counts {
    fn add(&mut self, on_board: KnownOutcome, result: KnownOutcome, is_new: bool) {
        self.games += 1;
        if is_new {
            *result.winner().map_or(&mut self.draws, |side| {
                side.fold_wb(&mut self.white_wins, &mut self.black_wins)
            }) += 1;
            self.decisive += u64::from(on_board.winner().is_some());
        }
    }

    fn summary(&self) -> ColourSummary {
        let Counts { games, white_wins, draws, black_wins, decisive } = *self;
        let distinct_games = white_wins + draws + black_wins;
        let white_score = Share::of(white_wins as f64 + draws as f64 / 2.0, distinct_games);
        ColourSummary {
            games,
            distinct_games,
            white_wins,
            draws,
            black_wins,
            white_score,
            decisive: Share::of(decisive as f64, distinct_games),
        }
    }
}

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
        let mut hasher = DefaultHasher::new();
        (game.start.to_string(), game.on_board.as_str()).hash(&mut hasher);
        game.plies.iter().for_each(|ply| ply.played.hash(&mut hasher));
        let start = game.start.clone().named(&game.id);
        GameResult {
            number: game.number,
            start,
            on_board: game.on_board,
            termination: game.termination,
            signature: hasher.finish(),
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
    total: Counts,
    starts: Vec<(Start, Counts)>,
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
            total: Counts::default(),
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
            self.starts.push((game.start.clone(), Counts::default()));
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
        let of_start = |(start, counts): &(Start, Counts)| StartSummary {
            id: start.id(),
            fen: start.fen(Castling::Xfen),
            results: counts.summary(),
            start: start.clone(),
        };
        Summary { by_start: self.starts.iter().map(of_start).collect(), ..self.overview() }
    }
}
