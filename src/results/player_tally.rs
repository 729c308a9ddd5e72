//! Each player's results, with the figures that a match gives.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;
use shakmaty::{ByColor, Color, KnownOutcome};

use super::game_facts::PlayerFacts;
use super::pair_finder::{OutcomesByOpening, PairFinder};
use crate::formats::pgn::Award;
use crate::stats::{
    Evidence, PairingSummary, Pentanomial, PlayerRating, Rating, ResultUnit, Share, Sprt,
    SprtState, Standing, Standings, rating_list,
};

/// Games among more players than this are no tournament, and a rating list would be too much work.
const MAX_PLAYERS: usize = 300;

/// One player's results.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PlayerRow {
    /// The player's place, points and games.
    #[serde(flatten)]
    pub standing: Standing,
    /// The player's share of the points in its games.
    pub score: Share,
    /// The games that the player lost to a crash, stall, illegal move, flag fall or an arbiter.
    pub forfeits: u64,
    /// The player's pairs of games against all opponents.
    pub pentanomial: Pentanomial,
    /// The player's strength against all its opponents together.
    pub against_all: Rating,
    /// Whether `against_all` comes from the pairs, or from single games because most have no
    /// partner.
    pub rated_by: ResultUnit,
    /// The losses, draws and wins in the games that were played against others.
    #[serde(skip)]
    single_games: [u64; 3],
    /// The player's Elo on the [rating list](crate::stats::rating_list).
    pub rating: Option<f64>,
    /// Half the 95% interval of `rating`.
    pub rating_error: Option<f64>,
    /// A [bound](PlayerRating::rating_above) for a player who won every game.
    pub rating_above: Option<f64>,
    /// A [bound](PlayerRating::rating_below) for a player who lost every game.
    pub rating_below: Option<f64>,
}

impl PlayerRow {
    /// Returns where a sequential test of this player stands. It goes by single games if the test
    /// asks for that, or if the player is rated by them.
    pub fn test(&self, sprt: Sprt) -> SprtState {
        if sprt.unit == ResultUnit::Game || self.rated_by == ResultUnit::Game {
            sprt.state_after(Evidence::Games(self.single_games))
        } else {
            sprt.state(self.pentanomial)
        }
    }
}

/// The running totals behind each [`PlayerRow`].
#[derive(Debug, Clone, Default)]
pub(super) struct PlayerTally {
    standings: Standings,
    forfeits: HashMap<String, u64>,
    /// This is `None` once there are more than [`MAX_PLAYERS`].
    pair_finder: Option<PairFinder>,
    /// The signatures of the games from files.
    seen_games: HashSet<u64>,
    repeated_games: u64,
    /// The limits that each player has had, for as long as pairs are looked for.
    limits: HashMap<String, BTreeSet<String>>,
}

impl PlayerTally {
    pub(super) fn new() -> PlayerTally {
        PlayerTally { pair_finder: Some(PairFinder::default()), ..PlayerTally::default() }
    }

    /// Counts a game that was played.
    pub(super) fn add(&mut self, game: PlayerFacts, opening: u32, result: KnownOutcome) {
        let PlayerFacts { names, is_forfeit, limits, pairing_clues } = game;
        self.standings.add(names.as_ref().map(String::as_str), result);
        if is_forfeit && let Some(winner) = result.winner() {
            self.add_forfeit(&names[!winner]);
        }
        if self.standings.players() > MAX_PLAYERS {
            self.pair_finder = None;
            self.seen_games = HashSet::new();
            self.repeated_games = 0;
        }

        let Some(pair_finder) = &mut self.pair_finder else { return };
        for (name, limit) in names.iter().zip(limits) {
            if !limit.is_empty()
                && self.limits.get(name).is_none_or(|known| !known.contains(&limit))
            {
                self.limits.entry(name.clone()).or_default().insert(limit);
            }
        }
        let Some(clues) = pairing_clues else { return };
        if let Some(signature) = clues.signature
            && !self.seen_games.insert(signature)
        {
            self.repeated_games += 1;
        }
        pair_finder.add(names, opening, &clues, result);
    }

    /// Counts points that were awarded. Except in a bye, a player who gets none has forfeited.
    pub(super) fn award(&mut self, names: ByColor<String>, award: &Award) {
        self.standings.award(names.as_ref().map(String::as_str), award.half_points, award.bye);
        for side in Color::ALL {
            if award.bye.is_none() && award.half_points[side] == 0 {
                self.add_forfeit(&names[side]);
            }
        }
    }

    fn add_forfeit(&mut self, player: &str) {
        *self.forfeits.entry(player.to_owned()).or_default() += 1;
    }

    /// Adds the pairings of a stored match, whose pairs are already known.
    pub(super) fn add_pairings(&mut self, pairings: Vec<PairingSummary>) {
        if let Some(pair_finder) = &mut self.pair_finder {
            pair_finder.add_pairings(pairings);
        }
    }

    pub(super) fn add_known_pair(&mut self, opening: u32, winners: [Option<Color>; 2]) {
        if let Some(pair_finder) = &mut self.pair_finder {
            pair_finder.add_known_pair(opening, winners);
        }
    }

    pub(super) fn pair_outcomes(&self) -> OutcomesByOpening {
        self.pair_finder.as_ref().map(PairFinder::outcomes).unwrap_or_default()
    }

    pub(super) fn limits_of(&self, player: &str) -> BTreeSet<String> {
        self.limits.get(player).cloned().unwrap_or_default()
    }

    pub(super) fn pairings(&self) -> Option<Vec<PairingSummary>> {
        self.pair_finder.as_ref().map(PairFinder::pairings)
    }

    pub(super) fn repeated_games(&self) -> u64 {
        self.repeated_games
    }

    /// Returns a row for each player, most points first.
    pub(super) fn rows(&self) -> Vec<PlayerRow> {
        let pairings = self.pairings().unwrap_or_default();
        let ratings = rating_list(&pairings);
        let ranked = self.standings.ranked();
        ranked.into_iter().map(|standing| self.row(standing, &pairings, &ratings)).collect()
    }

    fn row(
        &self,
        standing: Standing,
        pairings: &[PairingSummary],
        ratings: &[PlayerRating],
    ) -> PlayerRow {
        let name = &standing.player;
        let own: Vec<_> = pairings.iter().filter_map(|pairing| pairing.seen_by(name)).collect();
        let pentanomial: Pentanomial = own.iter().map(|pairing| pairing.pentanomial).sum();
        let single_games = std::array::from_fn(|result| {
            own.iter().map(|pairing| pairing.single_games()[result]).sum()
        });
        let unpaired = own.iter().flat_map(|pairing| pairing.unpaired).sum();
        let rated_by = ResultUnit::suiting(pentanomial.pairs(), unpaired);
        let evidence = match rated_by {
            ResultUnit::Pair => Evidence::Pairs(pentanomial),
            ResultUnit::Game => Evidence::Games(single_games),
        };
        let listed = ratings.iter().find(|listed| listed.player == *name);
        // Unlike `standing.points`, this leaves out the points for byes.
        let points_in_games = standing.wins as f64 + standing.draws as f64 / 2.0;
        PlayerRow {
            score: Share::of(points_in_games, standing.games),
            forfeits: self.forfeits.get(name).copied().unwrap_or_default(),
            pentanomial,
            against_all: evidence.rating(),
            rated_by,
            single_games,
            rating_above: listed.and_then(|listed| listed.rating_above),
            rating_below: listed.and_then(|listed| listed.rating_below),
            rating: listed.and_then(|listed| listed.rating),
            rating_error: listed.and_then(|listed| listed.rating_error),
            standing,
        }
    }
}
