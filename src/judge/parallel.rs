//! Judging the games of a text on all cores, in constant memory.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::mpsc;

use super::game::{Verdict, verdict};
use crate::formats::pgn::{GameText, Games};
use crate::rules::Rules;

/// Only so much text is held at once, so memory does not grow with the file.
const BATCH_BYTES: usize = 64 << 10;
const BATCHES_PER_CORE: usize = 4;

/// A game's text, and its verdict or why it cannot have one.
type Judged = (GameText, Result<Verdict, String>);

/// Hands the judged games to `report` in order. The inner error
/// is the line at which the text could not be read further.
pub(super) fn judge_all(
    text: &mut dyn BufRead,
    rules: Rules,
    mut report: impl FnMut(Judged) -> io::Result<()>,
) -> io::Result<Result<(), (u64, String)>> {
    let mut games = Games::new(text);
    let mut outcome = Ok(());
    let mut under_way = VecDeque::new();
    loop {
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < BATCH_BYTES
            && outcome.is_ok()
            && let Some(game) = games.next()
        {
            outcome = game.map(|game| {
                size += game.size();
                batch.push(game);
            });
        }
        let is_last = batch.is_empty();
        let (sender, verdicts) = mpsc::sync_channel(1);
        rayon::spawn_fifo(move || {
            drop(sender.send(batch.into_iter().map(|game| judge(game, rules)).collect::<Vec<_>>()))
        });
        under_way.push_back(verdicts);
        let most_under_way =
            if is_last { 0 } else { BATCHES_PER_CORE * rayon::current_num_threads() };
        for verdicts in under_way.drain(..under_way.len().saturating_sub(most_under_way)) {
            verdicts.recv().map_err(io::Error::other)?.into_iter().try_for_each(&mut report)?;
        }
        if is_last {
            return Ok(outcome);
        }
    }
}

fn judge(text: GameText, rules: Rules) -> Judged {
    let verdict = text.parse().and_then(|game| verdict(game, rules));
    (text, verdict)
}
