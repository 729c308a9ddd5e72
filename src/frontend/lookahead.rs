//! A small exact search for what either side can force: an ending by rule, or a table position.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use shakmaty::{Color, Move, Position};

use crate::rules::{Referee, Rules};
use crate::tablebase::{Probe, Tables};

/// When to give up.
pub(super) struct Budget {
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub stopped: Arc<AtomicBool>,
}

/// A forced win, with one line of it.
pub(super) struct Proof {
    /// Last move first.
    pub line: Vec<Move>,
    /// Every line ends the game, and none merely reaches a table.
    pub to_the_end: bool,
}

pub(super) struct Lookahead<'a> {
    pub rules: Rules,
    pub tables: Option<&'a Tables>,
    pub budget: Budget,
}

impl Lookahead<'_> {
    pub(super) fn is_spent(&self) -> bool {
        self.budget.nodes == 0
    }

    fn spend(&mut self) {
        let Budget { nodes, deadline, stopped } = &mut self.budget;
        let must_stop = || {
            stopped.load(Ordering::Relaxed)
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        *nodes = if nodes.is_multiple_of(32) && must_stop() { 0 } else { nodes.saturating_sub(1) };
    }

    /// Whether `side` can force a win within `plies`. Under Armageddon a draw is Black's win.
    /// Running out of budget only ever hides a proof.
    pub(super) fn prove(&mut self, referee: &Referee, side: Color, plies: u32) -> Option<Proof> {
        self.spend();
        let position = referee.position();
        if let Some((probe, to_the_end)) = Probe::of_game(referee, self.tables) {
            let winner = self.rules.score(probe.value.outcome(position.turn())).winner();
            return (winner == Some(side)).then(|| Proof { line: Vec::new(), to_the_end });
        }
        if plies == 0 || self.is_spent() {
            return None;
        }
        let mut moves = position.legal_moves();
        // Captures both reach the tables and refute soonest.
        moves.sort_by_key(|played| !played.is_capture());
        let mut proofs = moves.into_iter().map(|played| {
            let after = referee.after(played);
            let mut proof = self.prove(&after, side, plies - 1)?;
            proof.line.push(played);
            Some(proof)
        });
        if position.turn() == side {
            return proofs.find_map(|proof| proof);
        }
        proofs.try_fold(Proof { line: Vec::new(), to_the_end: true }, |longest, proof| {
            let Proof { line, to_the_end } = proof?;
            Some(Proof {
                line: if line.len() > longest.line.len() { line } else { longest.line },
                to_the_end: to_the_end && longest.to_the_end,
            })
        })
    }
}
