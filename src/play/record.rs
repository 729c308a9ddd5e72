//! Engine matches: scheduling games, playing those that the store lacks, and counting them.

mod adjudicate;
mod endgames;
mod opening;
mod pgn;
mod plan;
mod table;
mod tally;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use shakmaty::uci::UciMove;
use tokio::sync::OnceCell;

pub(crate) use adjudicate::{Adjudication, Streak};
pub(crate) use endgames::Endgames;
pub(crate) use pgn::write_game;
pub(crate) use plan::{Plan, Player, Terms, Variety};
use table::{Job, Table};
use tally::Score;
pub(crate) use tally::{ColourSummary, Summary, Tally};

use crate::engine::EngineError;
use crate::pool::{Lane, Pool, Seat};
use crate::record::Game;
use crate::shard::Shard;
use crate::start::Starts;
use crate::store::{Recorder, Store, StoreError, StoredMatch};

#[derive(Debug, thiserror::Error)]
pub(crate) enum PlayError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot start a thread for every game ({0}); lower -j")]
    Thread(std::io::Error),
}

/// A match in a store, and how far it has come.
pub(crate) struct Match {
    pub plan: Plan,
    store: Store,
    shard: Option<Shard>,
    take: u32,
    /// `None` until it has been begun in the store.
    pub id: Option<i64>,
    /// Games are counted in schedule order, so that a test stops at the same game for any `-j`.
    pub tally: Tally,
    next_to_count: u64,
    uncounted: BTreeMap<u64, Score>,
    /// The openings of stored games that others, still to be played, may share.
    openings: HashMap<u64, Vec<UciMove>>,
}

impl Match {
    /// Finds the match in the store. With `afresh` it gives a new one, unless an earlier call
    /// with `afresh` left one unfinished.
    pub(crate) fn find(
        store: &Store,
        plan: &Plan,
        shard: Option<Shard>,
        afresh: bool,
    ) -> Result<Match, StoreError> {
        let Some(latest) = store.latest_match::<Plan>(&plan.terms.fingerprint())? else {
            return Ok(Match::new(store, plan, shard, 1));
        };
        let found = Match::load(store, &StoredMatch { plan: plan.clone(), ..latest }, shard)?;
        Ok(if afresh && (found.take == 1 || found.is_finished()) {
            Match::new(store, plan, shard, found.take + 1)
        } else {
            found
        })
    }

    fn new(store: &Store, plan: &Plan, shard: Option<Shard>, take: u32) -> Match {
        Match {
            plan: plan.clone(),
            store: store.clone(),
            shard,
            take,
            id: None,
            tally: Tally::new(plan),
            next_to_count: 0,
            uncounted: BTreeMap::new(),
            openings: HashMap::new(),
        }
    }

    pub(crate) fn load(
        store: &Store,
        stored: &StoredMatch<Plan>,
        shard: Option<Shard>,
    ) -> Result<Match, StoreError> {
        let mut found = Match { id: Some(stored.id), ..Match::new(store, &stored.plan, shard, stored.take) };
        for game in store.games(stored.id) {
            let game = game?;
            if found.plan.terms.variety.is_some() {
                found.openings.insert(found.plan.terms.fixture(game.number).opening, game.opening());
            }
            found.count(&game);
        }
        Ok(found)
    }

    fn owns(&self, number: u64) -> bool {
        number < self.plan.games() && self.shard.is_none_or(|shard| shard.owns((number / 2) as usize))
    }

    fn count(&mut self, game: &Game) {
        if self.owns(game.number) {
            self.uncounted.insert(game.number, Score::of(game));
        }
        while self.next_to_count < self.plan.games() && !self.tally.is_decided() {
            match self.uncounted.remove(&self.next_to_count) {
                Some(score) => self.tally.add(score),
                None if self.owns(self.next_to_count) => break,
                None => {}
            }
            self.next_to_count += 1;
        }
    }

    /// How many games this match, or this shard of it, has in all.
    pub(crate) fn scheduled(&self) -> u64 {
        let pairs = self.plan.games() / 2;
        2 * self
            .shard
            .map_or(pairs, |shard| (pairs + u64::from(shard.count - shard.number)) / u64::from(shard.count))
    }

    pub(crate) fn played(&self) -> u64 {
        self.tally.games() + if self.tally.is_decided() { 0 } else { self.uncounted.len() as u64 }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.tally.is_decided() || self.played() == self.scheduled()
    }

    /// The summary of all that was played, gaps in the schedule or not.
    pub(crate) fn summary(&self) -> Summary {
        let mut tally = self.tally.clone();
        self.uncounted
            .values()
            .filter(|_| !self.tally.is_decided())
            .for_each(|score| tally.add(score.clone()));
        tally.summary()
    }

    /// The games that the summary counts, in schedule order.
    pub(crate) fn games(&self) -> impl Iterator<Item = Result<Game, StoreError>> + '_ {
        let counts = |game: &Game| {
            self.owns(game.number) && (game.number < self.next_to_count || !self.tally.is_decided())
        };
        self.id
            .into_iter()
            .flat_map(|id| self.store.games(id))
            .filter(move |game| game.as_ref().map_or(true, counts))
    }

    /// Plays the missing games, `jobs` at a time, with a seat for each player. Dropping the future
    /// abandons the games under way, and keeps the finished ones.
    pub(crate) async fn play(
        &mut self,
        starts: &Starts,
        seats: Vec<Seat>,
        endgames: Endgames,
        jobs: usize,
        mut on_game: impl FnMut(&Match, &Game),
    ) -> Result<(), PlayError> {
        let starts = self.plan.starts_in_order(starts);
        let jobs = jobs.min((self.scheduled() - self.played()) as usize);
        let mut pool = Pool::new(self.tables(&starts, seats, endgames, jobs).await?, self.lanes(jobs)?);
        let id = self.store.begin_match(&self.plan.terms.fingerprint(), self.take, &self.plan)?;
        self.id = Some(id);
        let store = self.store.clone();
        let mut recorder = Recorder::new(move |games| store.save_games(id, &games));
        let mut waiting = self.missing_games(starts);
        while !self.tally.is_decided() {
            pool.fill(&mut waiting, |mut table: Table, job| async move {
                let game = table.play(job).await;
                (table, game)
            });
            let Some(game) = pool.next().await.transpose()? else { break };
            self.count(&game);
            on_game(self, &game);
            recorder.record(game)?;
        }
        recorder.finish()?;
        for seat in pool.take_idle().iter_mut().flat_map(|table| &mut table.seats) {
            seat.close().await;
        }
        Ok(())
    }

    async fn tables(
        &self,
        starts: &Starts,
        mut seats: Vec<Seat>,
        endgames: Endgames,
        jobs: usize,
    ) -> Result<Vec<Table>, EngineError> {
        for (place, seat) in seats.iter_mut().enumerate() {
            let engine = seat.engine().await?;
            engine.require_castling(starts.iter())?;
            if place == 0 && self.plan.terms.variety.is_some() && !engine.greeting().offers(opening::MULTI_PV)
            {
                let name = &self.plan.terms.players[0].name;
                return Err(EngineError::Unsuitable(format!(
                    "--vary needs the option MultiPV, which {name} lacks; name an engine that has it first"
                )));
            }
            // Each table starts its own, on its own thread.
            seat.close().await;
        }
        if let [only] = &seats[..] {
            seats.push(only.another());
        }
        let (terms, endgames) = (Arc::new(self.plan.terms.clone()), Arc::new(endgames));
        let table = |_| Table {
            terms: Arc::clone(&terms),
            endgames: Arc::clone(&endgames),
            seats: seats.iter().map(Seat::another).collect(),
        };
        Ok((0..jobs).map(table).collect())
    }

    /// A table that keeps to one CPU wakes no other, which is a large part of the cost of a quick
    /// move. That is done only where it fills the machine evenly, and cannot change a game.
    fn lanes(&self, jobs: usize) -> Result<Vec<Lane>, PlayError> {
        let cpus = Some(crate::platform::allowed_cpus())
            .filter(|cpus| cpus.len() == jobs && self.plan.terms.repeats_exactly());
        (0..jobs)
            .map(|table| Lane::new(cpus.as_ref().map(|cpus| cpus[table])).map_err(PlayError::Thread))
            .collect()
    }

    fn missing_games(&mut self, starts: Starts) -> impl Iterator<Item = Job> + use<> {
        let (terms, shard) = (self.plan.terms.clone(), self.shard);
        let played: BTreeSet<u64> = self.uncounted.keys().copied().collect();
        let mut stored_openings = std::mem::take(&mut self.openings);
        let mut openings: BTreeMap<u64, Arc<OnceCell<_>>> = BTreeMap::new();
        let is_missing = move |number: &u64| {
            !played.contains(number) && shard.is_none_or(|shard| shard.owns((number / 2) as usize))
        };
        (self.next_to_count..self.plan.games()).filter(is_missing).map(move |number| {
            let fixture = terms.fixture(number);
            openings.retain(|&opening, _| opening / 2 == fixture.round);
            let opening = openings
                .entry(fixture.opening)
                .or_insert_with(|| Arc::new(OnceCell::new_with(stored_openings.remove(&fixture.opening))));
            Job {
                number,
                start: starts.at((fixture.round % starts.len() as u64) as usize),
                opening: Arc::clone(opening),
            }
        })
    }
}
