//! Counting games as they are read. Only the results by player keep anything of a single game.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;

use shakmaty::Color;

use super::game_facts::{GameFacts, PlayerFacts};
use super::player_tally::{PlayerRow, PlayerTally};
use super::start_counts::StartCounts;
use super::{GameFilter, LeftOut, StartFilter};
use crate::formats::ReadError;
use crate::formats::pgn::{GameText, PgnSource};
use crate::play::{CopyFinder, MatchRecord};
use crate::start::{PositionKey, Start, Starts};
use crate::stats::{ColourCounts, ColourSummary, PairOutcomes, PairingSummary};
use crate::store::StoreError;

/// The results of games, by the position at the end of their opening.
#[derive(Debug, Clone, Default)]
pub struct GameResults {
    filter: GameFilter,
    /// The counts for each start, in the order in which the starts first came.
    pub(super) starts: Vec<StartCounts>,
    /// Every start that has been seen. A start and its reflection share a position key, so the
    /// map's key also says whether the start is reflected.
    known_starts: HashMap<(PositionKey, bool), KnownStart>,
    by_colour: ColourCounts,
    players: PlayerTally,
    games_read: u64,
    left_out: BTreeMap<LeftOut, u64>,
    first_unreadable: Option<String>,
    conflicts: u64,
    first_conflict: Option<String>,
    games_without_book_marks: u64,
}

/// A start that a game has had.
#[derive(Debug, Clone, Copy)]
struct KnownStart {
    /// How many starts were seen before this one.
    number: u32,
    /// The start's index in [`GameResults::starts`], unless none of its games counts.
    index: Option<u32>,
}

/// Where a game was counted, and how it ended.
#[derive(Clone, Copy)]
pub(super) struct CountedGame {
    start_number: u32,
    winner: Option<Color>,
    is_copy: bool,
}

impl GameResults {
    /// Returns empty results, which will count the games that pass `filter`.
    pub fn new(filter: GameFilter) -> GameResults {
        GameResults { filter, players: PlayerTally::new(), ..GameResults::default() }
    }

    /// Counts the games of a PGN file of any size, plain or packed. The path `-` is standard input.
    /// A game's opening ends after its book moves, as their comments show them, and no other move
    /// is needed.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read or holds no games. A single faulty game is only
    /// [left out](Self::left_out).
    pub fn read_file(&mut self, path: impl AsRef<Path>) -> Result<(), ReadError> {
        self.read_source(PgnSource::File(path.as_ref()))
    }

    /// Counts the games of a stream, as [`GameResults::read_file`] does those of a file. Messages
    /// call the stream by its `name`.
    ///
    /// # Errors
    ///
    /// Fails if the stream cannot be read or holds no games.
    pub fn read(&mut self, name: &str, mut pgn: impl Read) -> Result<(), ReadError> {
        self.read_source(PgnSource::Stream(name, &mut pgn))
    }

    fn read_source(&mut self, source: PgnSource<'_>) -> Result<(), ReadError> {
        let filter = self.filter;
        let parse = move |text: GameText| (text.line, GameFacts::of_pgn(&text, filter));
        source.for_each_game(parse, |file, (line, facts)| {
            if facts.as_ref().is_ok_and(|facts| facts.has_conflict) {
                self.conflicts += 1;
                self.first_conflict.get_or_insert_with(|| format!("{file}, line {line}"));
            }
            self.add(facts.map_err(|cause| format!("{file}, line {line}: {cause}")));
            Ok(())
        })
    }

    /// Counts the games of a match. A game's opening ends after the moves that were drawn at random
    /// to vary it.
    ///
    /// # Errors
    ///
    /// Fails if the store cannot be read.
    pub fn read_match(&mut self, record: &MatchRecord) -> Result<(), StoreError> {
        let conditions = &record.plan().conditions;
        let mut copies = CopyFinder::new(conditions);
        let mut previous = None;
        for game in record.games() {
            let game = game?;
            let is_copy = copies.add(&game, conditions);
            let facts = GameFacts::of_match(&game, conditions, is_copy);
            let counted =
                self.add(facts.map_err(|cause| format!("game {}: {cause}", game.number + 1)));
            let pair = game.number / 2;
            if let Some(second) = counted
                && let Some((earlier_pair, first)) = previous.replace((pair, second))
                && earlier_pair == pair
                && conditions.plays_pairs()
                && !conditions.is_self_play()
            {
                self.count_pair_of_match(first, second);
            }
        }
        self.players.add_pairings(record.summary().pairings);
        Ok(())
    }

    fn count_pair_of_match(&mut self, first: CountedGame, second: CountedGame) {
        let is_copy = first.is_copy && second.is_copy;
        if first.start_number == second.start_number && !is_copy {
            self.players.add_known_pair(first.start_number, [first.winner, second.winner]);
        }
    }

    /// Counts a game, or notes why it is left out. An error says why the game could not be read.
    pub(super) fn add(&mut self, game: Result<GameFacts, String>) -> Option<CountedGame> {
        self.games_read += 1;
        let counted = match game {
            Ok(game) => self.count(game),
            Err(cause) => {
                self.first_unreadable.get_or_insert(cause);
                Err(LeftOut::Unreadable)
            }
        };
        let reason = match counted {
            Ok(game) if !game.is_copy => return Some(game),
            Ok(_) => LeftOut::Copy,
            Err(reason) => reason,
        };
        *self.left_out.entry(reason).or_default() += 1;
        counted.ok()
    }

    /// Counts a game. An error is the reason why the game is left out of the results of its start,
    /// though it may still have counted for its players.
    fn count(&mut self, game: GameFacts) -> Result<CountedGame, LeftOut> {
        if game.award.is_some() {
            self.filter.check(game.ratings)?;
            self.count_award(game);
            return Err(LeftOut::Awarded);
        }
        let result = game.result.ok_or(LeftOut::NoResult)?;
        self.filter.check(game.ratings)?;

        let ratings = if self.filter.keep_ratings { game.ratings } else { None };
        let counts = self.counts_for(game.start);
        let start_number = counts.number;
        counts.colours.add(result.on_board, result.scored, !game.is_copy);
        if !game.is_copy {
            counts.add_to_group(result.on_board, ratings);
        }
        self.by_colour.add(result.on_board, result.scored, !game.is_copy);
        self.games_without_book_marks += u64::from(game.lacks_book_marks);
        // As in a match's standings, a copy still earns its players their points.
        if self.filter.keep_players
            && let Some(players) = game.players
        {
            self.players.add(players, start_number, result.scored);
        }
        Ok(CountedGame { start_number, winner: result.scored.winner(), is_copy: game.is_copy })
    }

    /// Counts awarded points for the players. A game that was played and has an ordinary result
    /// also counts for their Elo, which must not leave out the games that a player forfeits.
    fn count_award(&mut self, game: GameFacts) {
        let Some(players) = game.players else { return };
        if game.was_played
            && let Some(result) = game.result
        {
            let start_number = known_start(&mut self.known_starts, &game.start).number;
            self.players.add(
                PlayerFacts { is_forfeit: true, ..players },
                start_number,
                result.scored,
            );
        } else if let Some(award) = &game.award {
            self.players.award(players.names, award);
        }
    }

    /// Returns the counts for `start`, which are empty if the start is new.
    fn counts_for(&mut self, start: Start) -> &mut StartCounts {
        let known = known_start(&mut self.known_starts, &start);
        let index = *known.index.get_or_insert_with(|| {
            self.starts.push(StartCounts::new(start, known.number));
            self.starts.len() as u32 - 1
        });
        &mut self.starts[index as usize]
    }

    /// Drops the starts that `filter` does not accept. The results by player stay as they are.
    pub fn keep_starts(&mut self, filter: &StartFilter) {
        self.starts.retain(|counts| filter.accepts(&counts.colours.summary()));
        for known in self.known_starts.values_mut() {
            known.index = None;
        }
        for (counts, index) in self.starts.iter().zip(0..) {
            known_start(&mut self.known_starts, &counts.start).index = Some(index);
        }
    }

    /// Returns how the pairs of games from each start ended, in the order of [`Self::starts`].
    /// Pairs are found only if the filter keeps players, and there are at most 300 of them.
    pub fn pair_outcomes(&self) -> Vec<PairOutcomes> {
        let outcomes = self.players.pair_outcomes();
        let of_start = |counts: &StartCounts| outcomes.get(&counts.number).copied();
        self.starts.iter().map(|counts| of_start(counts).unwrap_or_default()).collect()
    }

    /// Returns the results of all counted games.
    pub fn by_colour(&self) -> ColourSummary {
        self.by_colour.summary()
    }

    /// Returns the limits, time controls and rules that a player had, as far as the games say.
    pub(crate) fn limits_of(&self, player: &str) -> BTreeSet<String> {
        self.players.limits_of(player)
    }

    /// Returns how many games have a `Result` tag that their moves contradict, and the place of the
    /// first. The tag counts.
    pub fn conflicts(&self) -> Option<(u64, &str)> {
        Some((self.conflicts, self.first_conflict.as_deref()?))
    }

    /// Returns how many games count under the classical start because they mark no book moves.
    pub fn games_without_book_marks(&self) -> u64 {
        self.games_without_book_marks
    }

    /// Returns the number of games that were read, whether or not they were counted.
    pub fn games_read(&self) -> u64 {
        self.games_read
    }

    /// Returns how many games were left out, for each reason that applies.
    pub fn left_out(&self) -> &BTreeMap<LeftOut, u64> {
        &self.left_out
    }

    /// Returns the place of the first game that could not be read, and what is wrong with it.
    pub fn first_unreadable(&self) -> Option<&str> {
        self.first_unreadable.as_deref()
    }

    /// Returns the distinct starts of the counted games, in the order in which they first came.
    pub fn starts(&self) -> Starts {
        self.starts.iter().map(|counts| counts.start.clone()).collect()
    }

    /// Returns each player's results, most points first, if the filter keeps players.
    pub fn by_player(&self) -> Vec<PlayerRow> {
        self.players.rows()
    }

    /// Returns the games between each two players, if the filter keeps players and there are at
    /// most 300 of them.
    pub fn pairings(&self) -> Option<Vec<PairingSummary>> {
        self.players.pairings()
    }

    /// Returns how many games of the files repeat an earlier game between the same players, move
    /// for move. Such games are still counted, since a file does not tell whether its players were
    /// bound to repeat themselves.
    pub fn repeated_games(&self) -> u64 {
        self.players.repeated_games()
    }
}

/// Returns the entry for `start`, which is added if it is new.
fn known_start<'a>(
    known: &'a mut HashMap<(PositionKey, bool), KnownStart>,
    start: &Start,
) -> &'a mut KnownStart {
    let number = known.len() as u32;
    known.entry((start.key(), start.is_reflected())).or_insert(KnownStart { number, index: None })
}
