//! One search, and the checks that its answer deserves trust.

use std::fmt::Write;
use std::time::Duration;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

use super::{Engine, Fault, FaultKind, synchronise};
use crate::limit::Limit;
use crate::record::{Evaluation, Iteration};
use crate::text::excerpt;
use crate::uci::{Go, Info, Reply};

/// An engine may print a second `bestmove`, which would be taken for its next answer. `isready`
/// rules that out, at the price of a round trip. So it is paid for this many searches, and for
/// ever once an engine is caught.
pub(super) const PROBATION: u64 = 16;

/// No search has more; this bounds what an engine that counts for ever can make us keep.
const MOST_ITERATIONS: usize = 1000;
const LONGEST_PV: usize = 256;

/// How far a search has come.
#[derive(Default)]
struct Effort {
    depth: u32,
    nodes: Option<u64>,
    saw_mate: bool,
}

impl Effort {
    fn note(&mut self, info: &Info<'_>) {
        self.depth = self.depth.max(info.depth.unwrap_or(0));
        self.nodes = self.nodes.max(info.nodes);
        self.saw_mate |= info.score.is_some_and(|score| score.0.mate().is_some());
    }

    /// Toga II and GNU Chess search on for ever under `go nodes`. Honest engines overshoot a little.
    fn check_overrun(&self, limit: Limit) -> Result<(), FaultKind> {
        if limit.nodes.zip(self.nodes).is_some_and(|(wanted, done)| done / 2 > wanted.saturating_add(200_000))
        {
            Err(FaultKind::IgnoresLimit("node limits and searches on", "--depth or --movetime"))
        } else if limit.depth.is_some_and(|wanted| self.depth > wanted.saturating_add(16)) {
            Err(FaultKind::IgnoresLimit("depth limits and searches on", "--nodes or --movetime"))
        } else {
            Ok(())
        }
    }

    /// Ethereal 12 answers `go nodes` at depth 1, where only a mate or a forced move is a reason to.
    fn check_underrun(&self, limit: Limit, position: &Chess) -> Result<(), FaultKind> {
        let nodes_alone = limit.nodes.filter(|_| limit.depth.is_none() && limit.movetime.is_none());
        let gave_up =
            self.depth == 1 && nodes_alone.zip(self.nodes).is_some_and(|(wanted, done)| done < wanted / 4);
        if gave_up
            && !self.saw_mate
            && position.legal_moves().len() > 1
            && position.board().occupied().count() > 7
        {
            return Err(FaultKind::IgnoresLimit(
                "node limits and answers at depth 1",
                "--depth or --movetime",
            ));
        }
        Ok(())
    }
}

impl Engine {
    /// Searches the game so far, which has reached `position` and must not be over.
    pub(crate) async fn search(
        &mut self,
        position: &Chess,
        go: Go,
        patience: Duration,
        mut on_info: impl FnMut(&Info<'_>),
    ) -> Result<Move, Fault> {
        self.process.allow(patience);
        match self.exchange(position, go, &mut on_info).await {
            Ok(best) => Ok(best),
            Err(kind) => Err(self.process.explain(kind).await),
        }
    }

    async fn exchange(
        &mut self,
        position: &Chess,
        go: Go,
        on_info: &mut impl FnMut(&Info<'_>),
    ) -> Result<Move, FaultKind> {
        if self.process.discard_pending(|line| matches!(Reply::scan(line), Reply::BestMove(..))).await {
            self.fenced_searches = u64::MAX;
        }
        if self.fenced_searches > 0 {
            self.fenced_searches -= 1;
            synchronise(&mut self.process, "").await?;
        }
        let mut commands = String::with_capacity(self.game.as_str().len() + 96);
        let _ = write!(commands, "{}{go}", self.game.as_str());
        self.process.send(&commands).await?;
        let mut effort = Effort::default();
        loop {
            match Reply::scan(&self.process.line().await?) {
                Reply::Info(info) => {
                    effort.note(&info);
                    go.limit.map_or(Ok(()), |limit| effort.check_overrun(limit))?;
                    on_info(&info);
                }
                Reply::BestMove(text, _) => {
                    let best = text.parse::<UciMove>().ok().and_then(|best| best.to_move(position).ok());
                    let best = best.ok_or_else(|| FaultKind::IllegalMove(excerpt(text)))?;
                    if let (Some(limit), None) = (go.limit, go.clocks) {
                        effort.check_underrun(limit, position)?;
                    }
                    return Ok(best);
                }
                Reply::CriticalError => return Err(FaultKind::CriticalError),
                _ => {}
            }
        }
    }

    /// Evaluates a position from a cleared hash. A finished one is judged without the engine.
    pub(crate) async fn evaluate(
        &mut self,
        position: &Chess,
        limit: Limit,
        timeout: Option<Duration>,
    ) -> Result<Evaluation, Fault> {
        if position.legal_moves().is_empty() {
            return Ok(Evaluation::of_finished(position));
        }
        self.new_game(position).await?;
        let mover = position.turn();
        let mut iterations: Vec<Iteration> = Vec::new();
        let (mut nodes, mut wdl, mut pv) = (0, None, Vec::new());
        let best = self.search(position, limit.into(), limit.patience(timeout), |info| {
            nodes = nodes.max(info.nodes.unwrap_or(0).min(Evaluation::MOST_NODES));
            let Some(score) = info.exact_score() else { return };
            let depth = info.depth.or(iterations.last().map(|last| last.depth)).unwrap_or(0);
            // A later line for the same depth supersedes the earlier.
            iterations
                .truncate(iterations.partition_point(|earlier| earlier.depth < depth).min(MOST_ITERATIONS));
            iterations.push(Iteration { depth, nodes, score: score.for_white(mover) });
            wdl = info.wdl.map(|wdl| wdl.for_white(mover));
            pv.clear();
            pv.extend(info.pv().take(LONGEST_PV));
        });
        let best = best.await?;
        if pv.is_empty() {
            pv.push(UciMove::from_chess960(best));
        }
        match Evaluation::new(iterations, nodes, wdl, legal_prefix(position, &pv)) {
            Some(evaluation) => Ok(evaluation),
            None => Err(self.process.explain(FaultKind::NoScore).await),
        }
    }
}

/// The moves up to the first illegal one, with castling as the king taking its rook.
fn legal_prefix(position: &Chess, line: &[UciMove]) -> Vec<UciMove> {
    let mut position = position.clone();
    let play = |uci: &UciMove| {
        let played = uci.to_move(&position).ok()?;
        position.play_unchecked(played);
        Some(UciMove::from_chess960(played))
    };
    line.iter().map_while(play).collect()
}
