//! A match in a store, and how far it has come.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use shakmaty::ByColor;
use shakmaty::uci::UciMove;

use super::reports::{self, Reports};
use super::scoreboard::{GameResult, Scoreboard};
use super::{Plan, Summary};
use crate::record::{Game, Incident};
use crate::shard::Shard;
use crate::stats::{Standing, Standings};
use crate::store::{Store, StoreError, StoredMatch};

/// The games and results of a match. Reading them takes no engine.
#[derive(Debug, Clone)]
pub struct MatchRecord {
    plan: Plan,
    pub(super) store: Store,
    pub(super) shard: Option<Shard>,
    /// Counts the plays of the same match, from 1.
    pub(super) take: u32,
    /// `None` until it has been begun in the store.
    pub(super) id: Option<i64>,
    /// Games are counted in schedule order, so that a test stops at the same game however many are
    /// played at once.
    scoreboard: Scoreboard,
    next_to_count: u64,
    uncounted: BTreeMap<u64, GameResult>,
    /// The openings of finished games that others, still to be played, may share.
    pub(super) openings: HashMap<u64, Vec<UciMove>>,
    reports: Reports,
}

/// A match that a store holds.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MatchListing {
    /// Its number in the store.
    pub id: i64,
    /// What it is.
    pub plan: Plan,
    /// How many of its games are stored.
    pub games: u64,
}

impl MatchListing {
    /// When its first game began.
    pub fn begun(&self, store: &Store) -> Result<Option<SystemTime>, StoreError> {
        Ok(store
            .match_begun(self.id)?
            .and_then(|second| jiff::Timestamp::from_second(second).ok()?.try_into().ok()))
    }

    /// The points from its stored games, which is quicker than loading it. Self-play is counted as
    /// White against Black.
    pub fn standings(&self, store: &Store) -> Result<Vec<Standing>, StoreError> {
        let (conditions, mut standings) = (&self.plan.conditions, Standings::default());
        for (players, on_board, games) in store.match_results(self.id)? {
            let names = match conditions.is_self_play() {
                true => ByColor { white: "White", black: "Black" },
                false => players.map(|player| conditions.name(player)),
            };
            (0..games).for_each(|_| standings.add(names, conditions.rules.score(on_board)));
        }
        Ok(standings.ranked())
    }
}

/// The plan with its players' files, which a store keeps beside it.
fn whole_plan(stored: &StoredMatch<Plan>) -> Plan {
    let mut plan = stored.plan.clone();
    for (player, files) in plan.conditions.players.iter_mut().zip(&stored.key.files) {
        player.engine.files = files.clone();
    }
    plan
}

impl MatchRecord {
    /// Every match of a store, in the order in which they were begun.
    pub fn list(store: &Store) -> Result<Vec<MatchListing>, StoreError> {
        let listing = |stored: &StoredMatch<Plan>| MatchListing {
            id: stored.id,
            plan: whole_plan(stored),
            games: stored.games,
        };
        Ok(store.matches()?.iter().map(listing).collect())
    }

    /// Reads the match with this number, if the store has one.
    pub fn load(store: &Store, id: i64) -> Result<Option<MatchRecord>, StoreError> {
        let is_wanted = |stored: &StoredMatch<Plan>| {
            stored.id == id && !stored.plan.conditions.players.is_empty()
        };
        let stored = store.matches()?.into_iter().find(is_wanted);
        stored
            .map(|stored| {
                MatchRecord::new(store, &whole_plan(&stored), None, stored.take).with_games_of(id)
            })
            .transpose()
    }

    /// Finds the latest play of a match. A fresh plan gets a new one, unless that play was fresh
    /// too and is unfinished.
    pub(super) fn find(
        store: &Store,
        plan: &Plan,
        shard: Option<Shard>,
    ) -> Result<MatchRecord, StoreError> {
        let Some(latest) = store.latest_match::<Plan>(&plan.conditions.key())? else {
            return Ok(MatchRecord::new(store, plan, shard, 1));
        };
        let was_fresh = latest.plan.fresh || latest.take > 1;
        let with_games = |plan: &Plan| {
            MatchRecord::new(store, plan, shard, latest.take).with_games_of(latest.id)
        };
        if plan.fresh && (!was_fresh || with_games(&whole_plan(&latest))?.is_finished()) {
            return Ok(MatchRecord::new(store, plan, shard, latest.take + 1));
        }
        with_games(&Plan { fresh: was_fresh, ..plan.clone() })
    }

    fn new(store: &Store, plan: &Plan, shard: Option<Shard>, take: u32) -> MatchRecord {
        MatchRecord {
            plan: plan.clone(),
            store: store.clone(),
            shard,
            take,
            id: None,
            scoreboard: Scoreboard::new(plan),
            next_to_count: 0,
            uncounted: BTreeMap::new(),
            openings: HashMap::new(),
            reports: Reports::default(),
        }
    }

    fn with_games_of(mut self, id: i64) -> Result<MatchRecord, StoreError> {
        self.id = Some(id);
        for game in self.store.clone().games(id, 0) {
            self.count(&game?);
        }
        Ok(self)
    }

    fn owns(&self, number: u64) -> bool {
        number < self.plan.games()
            && self.shard.is_none_or(|shard| shard.owns((number / 2) as usize))
    }

    pub(super) fn count(&mut self, game: &Game) {
        if self.plan.conditions.variety.is_some() {
            self.openings.insert(self.plan.conditions.fixture(game.number).opening, game.opening());
        }
        if self.owns(game.number) {
            self.uncounted.insert(game.number, GameResult::of(game));
            self.reports.add(game);
        }
        while self.next_to_count < self.plan.games() && !self.is_decided() {
            match self.uncounted.remove(&self.next_to_count) {
                Some(result) => self.scoreboard.add(result),
                None if self.owns(self.next_to_count) => break,
                None => {}
            }
            self.next_to_count += 1;
        }
    }

    /// The numbers of the games that are still to be played.
    pub(super) fn missing(&self) -> impl Iterator<Item = u64> + use<> {
        let (played, shard): (Vec<u64>, _) = (self.uncounted.keys().copied().collect(), self.shard);
        (self.next_to_count..self.plan.games()).filter(move |number| {
            played.binary_search(number).is_err()
                && shard.is_none_or(|shard| shard.owns((number / 2) as usize))
        })
    }

    /// Whether the sequential test has ended the match.
    pub(super) fn is_decided(&self) -> bool {
        self.scoreboard.is_decided()
    }

    /// Its number in the store, once it has been begun there.
    pub fn id(&self) -> Option<i64> {
        self.id
    }

    /// What it is.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How many games this match, or this shard of it, has in all.
    pub fn scheduled(&self) -> u64 {
        let pairs = self.plan.games() / 2;
        2 * self.shard.map_or(pairs, |shard| shard.share_of(pairs))
    }

    /// How many of them are played.
    pub fn played(&self) -> u64 {
        self.scoreboard.games() + if self.is_decided() { 0 } else { self.uncounted.len() as u64 }
    }

    /// Whether all are, or the sequential test is decided.
    pub fn is_finished(&self) -> bool {
        self.is_decided() || self.played() == self.scheduled()
    }

    /// The results up to the first game that is missing, without those by start. This is cheap
    /// enough to ask for after every game.
    pub fn overview(&self) -> Summary {
        Summary { fault_reports: self.used_fault_folder(), ..self.scoreboard.overview() }
    }

    /// The results of all that was played, gaps in the schedule or not.
    pub fn summary(&self) -> Summary {
        let mut scoreboard = self.scoreboard.clone();
        self.uncounted
            .values()
            .filter(|_| !self.is_decided())
            .for_each(|result| scoreboard.add(result.clone()));
        Summary { fault_reports: self.used_fault_folder(), ..scoreboard.summary() }
    }

    /// The place for reports on faults, beside a store that is a file.
    fn fault_folder(&self) -> Option<PathBuf> {
        let store =
            Some(self.store.path()).filter(|path| !self.reports.is_empty() && path.is_file())?;
        let mut folder = std::path::absolute(store).ok()?.into_os_string();
        folder.push("-faults");
        Some(PathBuf::from(folder).join(format!("match-{}", self.id?)))
    }

    fn used_fault_folder(&self) -> Option<String> {
        self.fault_folder()
            .filter(|folder| folder.is_dir())
            .map(|folder| folder.display().to_string())
    }

    /// The file that reports on an incident of one of its games, if that has one.
    pub fn fault_report(&self, game: &Game, incident: &Incident) -> Option<PathBuf> {
        Some(reports::path(&self.fault_folder()?, game, incident)).filter(|path| path.is_file())
    }

    pub(super) fn write_fault_reports(&mut self) -> io::Result<()> {
        let Some(folder) = self.fault_folder() else { return Ok(()) };
        let naming = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot write in {}: {error}", folder.display()))
        };
        self.reports.write(&folder, &self.plan.conditions).map_err(naming)
    }

    /// The numbers of the games that the summary counts, in order.
    pub(super) fn counted(&self) -> impl Iterator<Item = u64> {
        let after_gaps = self.uncounted.keys().copied().filter(|_| !self.is_decided());
        (0..self.next_to_count).filter(|&number| self.owns(number)).chain(after_gaps)
    }

    /// The games that the summary counts, in schedule order.
    pub fn games(&self) -> impl Iterator<Item = Result<Game, StoreError>> + '_ {
        self.games_from(0)
    }

    pub(super) fn games_from(
        &self,
        first: u64,
    ) -> impl Iterator<Item = Result<Game, StoreError>> + '_ {
        let counts = |game: &Game| match game.number < self.next_to_count {
            true => self.owns(game.number),
            false => self.uncounted.contains_key(&game.number) && !self.is_decided(),
        };
        self.id
            .into_iter()
            .flat_map(move |id| self.store.games(id, first))
            .filter(move |game| game.as_ref().map_or(true, counts))
    }
}
