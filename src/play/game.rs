//! A table at which one game at a time is played.

use std::sync::Arc;
use std::time::Instant;

use shakmaty::uci::UciMove;
use shakmaty::{ByColor, Color, KnownOutcome, Move, Position};
use tokio::sync::OnceCell;

use super::plan::Fixture;
use super::{Endgames, Terms, opening};
use crate::clock::Clock;
use crate::engine::{EngineError, Fault, FaultKind};
use crate::limit::LONGEST_WAIT;
use crate::pool::{Attempts, Seat};
use crate::record::{Game, Ply, Termination, Thought};
use crate::rules::Referee;
use crate::seed::{Purpose, Seed};
use crate::start::Start;
use crate::uci::Go;

/// A game to be played.
pub(super) struct Job {
    pub number: u64,
    pub start: Start,
    /// Drawn by whichever of the games that share it begins first.
    pub opening: Arc<OnceCell<Vec<UciMove>>>,
}

pub(super) struct Table {
    pub terms: Arc<Terms>,
    pub endgames: Arc<Endgames>,
    /// One for each player, and in self-play two, so that the sides share no hash.
    pub seats: Vec<Seat>,
}

/// How a game ended on the board, and any fault behind that.
type Ended = (KnownOutcome, Termination, Option<String>);

/// A game under way.
struct Board {
    fixture: Fixture,
    seats: ByColor<usize>,
    referee: Referee,
    plies: Vec<Ply>,
    clocks: ByColor<Option<Clock>>,
}

impl Table {
    /// An engine that cannot be brought to the board is an error, not a loss.
    pub(super) async fn play(&mut self, job: Job) -> Result<Game, EngineError> {
        let fixture = self.terms.fixture(job.number);
        let mut board = Board {
            fixture,
            seats: if self.terms.is_self_play() { ByColor { white: 0, black: 1 } } else { fixture.players },
            referee: Referee::new(self.terms.rules, job.start.position()),
            plies: Vec::new(),
            clocks: ByColor::new_with(|side| {
                Some(self.terms.time_control(fixture.players[side], side)?.start())
            }),
        };
        let opening = job.opening.get_or_try_init(|| self.draw_opening(&board)).await?;
        let begun = jiff::Timestamp::now().as_second();
        for seat in board.seats {
            let (seat, mut attempts) = (&mut self.seats[seat], Attempts::default());
            while let Err(fault) = attempts.engine(seat).await?.new_game(board.referee.position()).await {
                attempts.failed(seat, fault).map_err(|fault| seat.unready(fault))?;
            }
        }
        for step in opening {
            let Ok(played) = step.to_move(board.referee.position()) else { break };
            self.make_move(&mut board, played, None);
        }
        let (on_board, termination, fault) = self.play_out(&mut board).await?;
        let ByColor { white, black } = fixture.players;
        Ok(Game {
            number: job.number,
            id: job.start.id(),
            start: job.start,
            white,
            black,
            begun,
            plies: board.plies,
            on_board,
            termination,
            fault,
        })
    }

    async fn draw_opening(&mut self, board: &Board) -> Result<Vec<UciMove>, EngineError> {
        let Some(variety) = self.terms.variety else { return Ok(Vec::new()) };
        let usual_lines =
            self.terms.players[0].engine.options.get(opening::MULTI_PV).map_or("1", String::as_str);
        let seat = &mut self.seats[0];
        let timeout = seat.timeout();
        let mut attempts = Attempts::default();
        loop {
            let random =
                Seed(self.terms.seed.unwrap_or_default()).stream(Purpose::Opening, board.fixture.opening);
            match opening::vary(
                attempts.engine(seat).await?,
                board.referee.clone(),
                variety,
                random,
                usual_lines,
                timeout,
            )
            .await
            {
                Ok(opening) => return Ok(opening),
                Err(fault) => attempts.failed(seat, fault).map_err(|fault| seat.unready(fault))?,
            }
        }
    }

    fn make_move(&mut self, board: &mut Board, played: Move, thought: Option<Thought>) {
        board.referee.play(played);
        board.plies.push(Ply(UciMove::from_chess960(played), thought));
        for seat in board.seats {
            self.seats[seat].running().into_iter().for_each(|engine| engine.play(played));
        }
    }

    async fn play_out(&mut self, board: &mut Board) -> Result<Ended, EngineError> {
        loop {
            let position = board.referee.position();
            let by_rule =
                board.referee.ending().map(|ending| (ending.outcome, Termination::Rule(ending.reason)));
            let verdict = by_rule
                .or_else(|| self.endgames.verdict(position).map(|outcome| (outcome, Termination::Tablebase)))
                .or_else(|| self.terms.adjudication.verdict(&board.plies, position));
            if let Some((outcome, termination)) = verdict {
                return Ok((outcome, termination, None));
            }
            let mover = position.turn();
            match self.think(board, mover).await? {
                Ok((played, thought)) => self.make_move(board, played, Some(thought)),
                Err(fault) => return self.forfeit(board, mover, &fault),
            }
        }
    }

    /// Gets the mover's move, and charges its time to the clock.
    async fn think(
        &mut self,
        board: &mut Board,
        mover: Color,
    ) -> Result<Result<(Move, Thought), Fault>, EngineError> {
        let player = board.fixture.players[mover];
        let seat = &mut self.seats[board.seats[mover]];
        let (limit, clock) = (self.terms.players[player].limit, board.clocks[mover]);
        // An opponent without a clock is shown as having the same time.
        let clocks = clock.map(|own| (board.clocks.map(|clock| clock.unwrap_or(own)), mover));
        let patience = match clock {
            Some(clock) => clock.left + self.terms.margin(),
            None => limit.map_or(LONGEST_WAIT, |limit| limit.patience(seat.timeout())),
        };
        let engine = seat.engine().await?;
        let (mut score, mut depth) = (None, 0);
        let begun = Instant::now();
        let search = engine.search(board.referee.position(), Go { limit, clocks }, patience, |info| {
            if info.exact_score().is_some() {
                (score, depth) = (info.score, info.depth.unwrap_or(depth));
            }
        });
        let answer = search.await;
        let spent = begun.elapsed();
        if let Some((clock, control)) = clock.zip(self.terms.time_control(player, mover)) {
            if spent > patience && answer.is_ok() {
                return Ok(Err(FaultKind::Stalled(patience).into()));
            }
            board.clocks[mover] = Some(control.after_move(clock, spent));
        }
        Ok(answer.map(|played| (played, Thought(score, depth, spent.as_millis() as u64))))
    }

    fn forfeit(&mut self, board: &Board, mover: Color, fault: &Fault) -> Result<Ended, EngineError> {
        self.seats[board.seats[mover]].discard();
        let loss = KnownOutcome::from_winner(Some(!mover));
        let (outcome, termination) = match &fault.kind {
            FaultKind::IgnoresLimit(..) => {
                let name = &self.terms.players[board.fixture.players[mover]].name;
                return Err(EngineError::Unsuitable(format!(
                    "{name} cannot play to this limit: {}",
                    fault.kind
                )));
            }
            FaultKind::Stalled(_) if board.clocks[mover].is_some() => {
                (self.terms.rules.flag_fall(board.referee.position(), mover), Termination::TimeForfeit)
            }
            FaultKind::Stalled(_) => (loss, Termination::Stall),
            FaultKind::IllegalMove(_) => (loss, Termination::IllegalMove),
            _ => (loss, Termination::Crash),
        };
        Ok((outcome, termination, Some(fault.to_string())))
    }
}
