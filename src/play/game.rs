//! Playing one game at a time.

use std::sync::Arc;

use shakmaty::uci::UciMove;
use shakmaty::{ByColor, Color, KnownOutcome, Move, Position};
use tokio::sync::OnceCell;
use tokio::sync::mpsc::UnboundedSender;

use super::endgames::Endgames;
use super::plan::Fixture;
use super::{Conditions, Event, opening};
use crate::clock::Clock;
use crate::engine::{Attempts, Engine, EngineError, Fault, FaultKind, SearchError};
use crate::limit::LONGEST_WAIT;
use crate::record::{Game, MoveInfo, Ply, Termination};
use crate::rules::Referee;
use crate::seed::{Purpose, Seed};
use crate::start::Start;
use crate::uci::Go;

/// A game to be played.
pub(super) struct ScheduledGame {
    pub number: u64,
    pub start: Start,
    /// Drawn by whichever of the games that share it begins first.
    pub opening: Arc<OnceCell<Vec<UciMove>>>,
}

/// Engines of its own, with which it plays one game after another.
pub(super) struct GameRunner {
    pub conditions: Arc<Conditions>,
    pub endgames: Arc<Endgames>,
    /// One for each player, and in self-play two, so that the sides share no hash.
    pub engines: Vec<Engine>,
    /// Told of games as they begin, and of moves.
    pub events: Option<UnboundedSender<Event<'static>>>,
}

/// How a game ended on the board, and any fault behind that.
type Ended = (KnownOutcome, Termination, Option<String>);

/// A game under way.
struct GameState {
    number: u64,
    fixture: Fixture,
    /// Each side's place among the runner's engines.
    engines: ByColor<usize>,
    referee: Referee,
    plies: Vec<Ply>,
    clocks: ByColor<Option<Clock>>,
}

impl GameRunner {
    /// An engine that cannot be brought to the board is an error, not a loss.
    pub(super) async fn play(&mut self, scheduled: ScheduledGame) -> Result<Game, EngineError> {
        let ScheduledGame { number, start, opening } = scheduled;
        let fixture = self.conditions.fixture(number);
        let mut game = GameState {
            number,
            fixture,
            engines: if self.conditions.is_self_play() {
                ByColor { white: 0, black: 1 }
            } else {
                fixture.players
            },
            referee: Referee::new(self.conditions.rules, start.position()),
            plies: Vec::new(),
            clocks: ByColor::new_with(|side| {
                Some(self.conditions.time_control(fixture.players[side], side)?.start())
            }),
        };
        let opening = opening.get_or_try_init(|| self.draw_opening(&game)).await?;
        let begun = jiff::Timestamp::now().as_second();
        for place in game.engines {
            let (engine, mut attempts) = (&mut self.engines[place], Attempts::default());
            while let Err(error) = engine.new_game(game.referee.position()).await {
                attempts.failed(error).map_err(|error| engine.unready(error))?;
            }
        }
        self.tell(|| Event::GameStarted { number, start: start.clone(), players: fixture.players });
        for step in opening {
            let Ok(played) = step.to_move(game.referee.position()) else { break };
            self.make_move(&mut game, played, None);
        }
        let (on_board, termination, fault) = self.play_out(&mut game).await?;
        let ByColor { white, black } = fixture.players;
        Ok(Game {
            number,
            id: start.id(),
            start,
            white,
            black,
            begun,
            plies: game.plies,
            on_board,
            termination,
            fault,
        })
    }

    fn tell(&self, event: impl FnOnce() -> Event<'static>) {
        if let Some(events) = &self.events {
            // The listener is gone only when the match is being dropped.
            let _ = events.send(event());
        }
    }

    async fn draw_opening(&mut self, game: &GameState) -> Result<Vec<UciMove>, EngineError> {
        let Some(variety) = self.conditions.variety else { return Ok(Vec::new()) };
        let (engine, mut attempts) = (&mut self.engines[0], Attempts::default());
        loop {
            let random = Seed(self.conditions.seed.unwrap_or_default())
                .stream(Purpose::Opening, game.fixture.opening);
            match opening::vary(engine, game.referee.clone(), variety, random).await {
                Ok(opening) => return Ok(opening),
                Err(error) => attempts.failed(error).map_err(|error| engine.unready(error))?,
            }
        }
    }

    fn make_move(&mut self, game: &mut GameState, played: Move, info: Option<MoveInfo>) {
        let ply = Ply { played: UciMove::from_chess960(played), info };
        game.referee.play(played);
        game.plies.push(ply);
        game.engines.into_iter().for_each(|place| self.engines[place].push_move(played));
        self.tell(|| Event::Move { number: game.number, ply });
    }

    async fn play_out(&mut self, game: &mut GameState) -> Result<Ended, EngineError> {
        loop {
            let position = game.referee.position();
            let by_rule = game
                .referee
                .ending()
                .map(|ending| (ending.outcome, Termination::Rule(ending.reason)));
            let ended = by_rule
                .or_else(|| {
                    self.endgames.result(position).map(|outcome| (outcome, Termination::Tablebase))
                })
                .or_else(|| self.conditions.adjudication.result(&game.plies, position));
            if let Some((outcome, termination)) = ended {
                return Ok((outcome, termination, None));
            }
            let mover = position.turn();
            match self.search(game, mover).await {
                Ok((played, info)) => self.make_move(game, played, Some(info)),
                Err(SearchError::Fault(fault)) => return Ok(self.forfeit(game, mover, &fault)),
                Err(error) => return Err(self.engines[game.engines[mover]].unready(error)),
            }
        }
    }

    /// Gets the mover's move, and charges its time to the clock.
    async fn search(
        &mut self,
        game: &mut GameState,
        mover: Color,
    ) -> Result<(Move, MoveInfo), SearchError> {
        let player = game.fixture.players[mover];
        let engine = &mut self.engines[game.engines[mover]];
        let (limit, clock) = (self.conditions.players[player].limit, game.clocks[mover]);
        // An opponent without a clock is shown as having the same time.
        let clocks = clock.map(|own| (game.clocks.map(|clock| clock.unwrap_or(own)), mover));
        let patience = match clock {
            Some(clock) => clock.left + self.conditions.margin(),
            None => limit.map_or(LONGEST_WAIT, |limit| engine.patience(limit)),
        };
        let mut answer =
            engine.search(game.referee.position(), Go { limit, clocks }, patience, |_| {}).await?;
        if let Some((clock, control)) = clock.zip(self.conditions.time_control(player, mover)) {
            if answer.elapsed > patience {
                engine.kill();
                return Err(Fault::from(FaultKind::Stalled(patience)).into());
            }
            let clock = control.after_move(clock, answer.elapsed);
            game.clocks[mover] = Some(clock);
            answer.info.time_left = Some(clock.left.as_millis() as u64);
        }
        Ok((answer.best, answer.info))
    }

    fn forfeit(&self, game: &GameState, mover: Color, fault: &Fault) -> Ended {
        let loss = KnownOutcome::from_winner(Some(!mover));
        let (outcome, termination) = match fault.kind() {
            FaultKind::Stalled(_) if game.clocks[mover].is_some() => (
                self.conditions.rules.flag_fall(game.referee.position(), mover),
                Termination::TimeForfeit,
            ),
            FaultKind::Stalled(_) => (loss, Termination::Stall),
            FaultKind::IllegalMove(_) => (loss, Termination::IllegalMove),
            _ => (loss, Termination::Crash),
        };
        (outcome, termination, Some(fault.to_string()))
    }
}
