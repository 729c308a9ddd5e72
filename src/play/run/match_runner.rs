//! Playing the games of a match that the store lacks.
//!
//! Each job has a [`GameRunner`] on a thread of its own. The loop here hands the runners their
//! games, passes on their events, and gives each finished game to a [`GameSaver`].

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use shakmaty::CastlingMode;
use tokio::sync::{OnceCell, mpsc};

use super::game_saver::GameSaver;
use super::resume::find_record;
use super::weaknesses::weaknesses;
use crate::engine::{Engine, Log, PauseMonitor};
use crate::play::game::{Endgames, GameRunner, ScheduledGame};
use crate::play::setup::start_players;
use crate::play::{Conditions, Event, MatchConfig, MatchRecord, MatchWarning, PlayError};
use crate::pool::{Pool, WorkerThread, default_jobs};
use crate::start::Starts;
use crate::store::{ProgressFile, ShardNote, Store};

/// The longest time that a line of the log waits before it is written to the file.
const LOG_FLUSH_INTERVAL: Duration = Duration::from_millis(250);

/// A match that is ready to be played, or to be resumed.
pub struct Match {
    record: MatchRecord,
    /// The starts in the order in which they are played.
    starts: Starts,
    /// The engines from which each game runner's own are made. These are not running.
    engines: Vec<Engine>,
    endgames: Arc<Endgames>,
    warnings: Vec<MatchWarning>,
    /// The most games that are played at once.
    pub(super) jobs: usize,
    move_events: bool,
    strict: bool,
    log: Option<Log>,
}

impl Match {
    /// Checks the configuration, starts each engine to learn who it is, and finds the games that
    /// the store already holds. Changing an engine, one of its files, an option, a limit, a rule,
    /// the seed or the starts makes another match.
    ///
    /// # Errors
    ///
    /// Fails if the settings do not go together, an engine cannot play the match, or the store
    /// cannot be read.
    pub async fn open(config: MatchConfig, store: &Store) -> Result<Match, PlayError> {
        config.check()?;
        let endgames = Endgames::load(&config)?;
        let classical = config.is_classical();
        let (players, mut engines) =
            start_players(&config, CastlingMode::from_standard(classical)).await?;
        let plan = config.plan(players, classical, endgames.syzygy_men());

        let mut warnings =
            engines.iter().flat_map(Engine::warnings).map(MatchWarning::from).collect();
        let record = find_record(store, &config, &plan, &mut engines, &mut warnings).await?;
        // A match from store format 1 is resumed under another plan than the one just made.
        let plan = record.plan();
        if !record.is_finished() {
            warnings.extend(weaknesses(&config, &record));
        }

        let starts = plan.starts_in_order(&config.starts);
        // These processes are no longer needed, since each game runner starts its own.
        for engine in &mut engines {
            engine.quit().await;
            engine.set_castling(plan.conditions.castling());
            if !plan.conditions.classical {
                engine.require_castling(
                    starts.iter().map(|start| start.origin_and_moves().0.clone()),
                )?;
            }
        }
        let jobs = job_count(&config, &plan.conditions);
        Ok(Match {
            record,
            starts,
            engines,
            endgames: Arc::new(endgames),
            warnings,
            jobs,
            move_events: config.move_events,
            strict: config.strict,
            log: config.log,
        })
    }

    /// Returns the games and results so far.
    pub fn record(&self) -> &MatchRecord {
        &self.record
    }

    /// Returns what the user should know before trusting the results.
    pub fn warnings(&self) -> &[MatchWarning] {
        &self.warnings
    }

    /// Plays the missing games, and calls `on_event` for everything that happens. Each game is
    /// stored as it ends. Dropping the future abandons the games under way, and a later call plays
    /// them.
    ///
    /// # Errors
    ///
    /// Fails if an engine cannot play at all, or the store cannot be written. An engine's fault in
    /// one game loses that game, and is an error only if the match is strict. A strict match also
    /// fails, after playing the missing games, if a game that was stored earlier has a fault.
    pub async fn play(&mut self, mut on_event: impl FnMut(Event<'_>)) -> Result<(), PlayError> {
        let shard_note = self.shard_note();
        let store = self.record.store().clone();
        if let Some(note) = &shard_note {
            store.save_shard_note(note)?;
        }
        // A shard's progress file is kept up to date for as long as this guard lives.
        let _progress = shard_note
            .as_ref()
            .map(|note| ProgressFile::keep(&store, note.work, |store| store.work_done().ok()));
        if let Err(error) = self.record.write_fault_reports() {
            on_event(Event::ReportFailed(&error));
        }
        if !self.record.is_finished() {
            self.play_missing(&mut on_event).await?;
        }
        flush_log(self.log.as_ref())?;
        if let Some(note) = shard_note {
            store.save_shard_note(&ShardNote { finished: true, ..note })?;
        }
        if self.strict
            && let Some(fault) = self.record.first_fault()
        {
            return Err(PlayError::Strict(fault.to_owned()));
        }
        Ok(())
    }

    /// Returns the note that tells the store which shard of which match it holds, if only a shard
    /// is played.
    fn shard_note(&self) -> Option<ShardNote> {
        let shard = self.record.shard()?;
        let plan = self.record.plan();
        let key = plan.conditions.key();
        Some(ShardNote::new(
            shard,
            (key.fingerprint, plan.pairs),
            key.files,
            plan.describe(),
            self.record.scheduled(),
        ))
    }

    /// Plays until no game is left, the sequential test is decided, or something fails.
    async fn play_missing(
        &mut self,
        on_event: &mut impl FnMut(Event<'_>),
    ) -> Result<(), PlayError> {
        let jobs = self.jobs.min(self.record.unplayed() as usize);
        let (sender, mut events) = mpsc::unbounded_channel();
        let mut pool = Pool::new(self.game_runners(jobs, &sender), self.worker_threads(jobs)?);
        let mut waiting = self.missing_games();
        let mut saver = GameSaver::begin(&mut self.record)?;
        let mut log_ticks = tokio::time::interval(LOG_FLUSH_INTERVAL);
        let play_game = |mut runner: GameRunner, scheduled| async move {
            let game = runner.play(scheduled).await;
            (runner, game)
        };

        // An error is kept until after the loop, so that the finished games are still reported.
        let mut outcome = Ok(());
        while outcome.is_ok() && !saver.record.is_decided() {
            pool.fill(&mut waiting, play_game);
            let finished = tokio::select! {
                biased;
                _ = log_ticks.tick(), if self.log.is_some() => {
                    outcome = flush_log(self.log.as_ref());
                    continue;
                }
                Some(event) = events.recv() => {
                    on_event(event);
                    continue;
                }
                saved = saver.next_saved() => {
                    // If saving has failed, `finish` returns the error below.
                    let Some(games) = saved else { break };
                    saver.count(games, on_event);
                    continue;
                }
                finished = pool.next() => finished,
            };
            match finished {
                Some(Ok(game)) => {
                    // The game's last moves may have been sent since the channel was polled.
                    while let Ok(event) = events.try_recv() {
                        on_event(event);
                    }
                    if self.strict
                        && let Some(incident) = game.incidents.first()
                    {
                        let conditions = &saver.record.plan().conditions;
                        outcome = Err(PlayError::Strict(incident.describe(&game, conditions)));
                    }
                    saver.save(game)?;
                }
                Some(Err(error)) => outcome = Err(error),
                None => break,
            }
        }

        saver.finish(on_event)?;
        for engine in pool.take_idle().iter_mut().flat_map(|runner| &mut runner.engines) {
            engine.quit().await;
        }
        outcome
    }

    fn game_runners(
        &self,
        jobs: usize,
        events: &mpsc::UnboundedSender<Event<'static>>,
    ) -> Vec<GameRunner> {
        let conditions = Arc::new(self.record.plan().conditions.clone());
        let mut runners = Vec::new();
        for _ in 0..jobs {
            let mut engines: Vec<Engine> = self.engines.iter().map(Engine::another).collect();
            if conditions.is_self_play() {
                engines.push(self.engines[0].another());
            }
            runners.push(GameRunner {
                conditions: Arc::clone(&conditions),
                endgames: Arc::clone(&self.endgames),
                engines,
                events: events.clone(),
                move_events: self.move_events,
                pauses: PauseMonitor::start(),
            });
        }
        runners
    }

    /// Starts a thread for each job.
    ///
    /// Waking another CPU is a large part of the cost of a quick move, and a game that is pinned to
    /// one CPU avoids it. Threads are pinned only if there is exactly one for each CPU, and if
    /// timing cannot change a game.
    fn worker_threads(&self, jobs: usize) -> Result<Vec<WorkerThread>, PlayError> {
        let cpus = crate::platform::allowed_cpus();
        let pins_threads = cpus.len() == jobs && self.record.plan().conditions.repeats_exactly();
        (0..jobs)
            .map(|job| {
                WorkerThread::new(pins_threads.then(|| cpus[job])).map_err(PlayError::Thread)
            })
            .collect()
    }

    /// Returns the games that are still to be played, in schedule order.
    fn missing_games(&self) -> impl Iterator<Item = ScheduledGame> + use<> {
        let conditions = self.record.plan().conditions.clone();
        let starts = self.starts.clone();
        let mut stored_openings = self.record.varied_openings().clone();
        // The varied openings of the present round, by `GameSlot::opening`.
        let mut round_openings: BTreeMap<u64, Arc<OnceCell<_>>> = BTreeMap::new();
        self.record.missing_numbers().map(move |number| {
            let slot = conditions.slot(number);
            round_openings.retain(|&opening, _| opening / 2 == slot.round);
            let opening = round_openings.entry(slot.opening).or_insert_with(|| {
                Arc::new(OnceCell::new_with(stored_openings.remove(&slot.opening)))
            });
            let start = starts.at((slot.start % starts.len() as u64) as usize);
            ScheduledGame { number, start, opening: Arc::clone(opening) }
        })
    }
}

/// Returns how many games to play at once. The default allows for the engine with the most threads.
fn job_count(config: &MatchConfig, conditions: &Conditions) -> usize {
    let max_threads = conditions.players.iter().filter_map(|player| player.engine.threads()).max();
    config.jobs.unwrap_or_else(|| default_jobs(max_threads)).max(1)
}

fn flush_log(log: Option<&Log>) -> Result<(), PlayError> {
    match log {
        Some(log) => log.flush().map_err(PlayError::Log),
        None => Ok(()),
    }
}
