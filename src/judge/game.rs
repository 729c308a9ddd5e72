//! Replaying recorded games and scoring them under a set of rules.

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};
use std::sync::mpsc;

use shakmaty::{ByColor, Chess, Move, Outcome};

use crate::formats::pgn::{self, Follower, Game, GameText, Games, Tags};
use crate::rules::{Ending, Reason, Referee, Rules};
use crate::start::Start;

/// Only so much text is held at once, so memory does not grow with the file.
const BATCH_BYTES: usize = 64 << 10;
const BATCHES_PER_CORE: usize = 4;

/// What the rules make of a game.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub players: ByColor<String>,
    pub start: Start,
    /// The result that counts, which Armageddon may have changed from the one on the board.
    pub result: Outcome,
    pub on_board: Outcome,
    /// `None` if no rule ends the game, and the recorded result stands.
    pub reason: Option<Reason>,
    pub ply: u32,
    pub recorded: Outcome,
    pub threefold_ply: Option<u32>,
    tags: Tags,
}

/// A game's text, and its verdict or why it cannot have one.
pub(crate) type Judged = (GameText, Result<Verdict, String>);

/// Judges the games of a text on all cores, and hands them to `report` in order. The inner error
/// is the line at which the text could not be read further.
pub(crate) fn judge_all(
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
        let most_under_way = if is_last { 0 } else { BATCHES_PER_CORE * rayon::current_num_threads() };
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

/// A game being replayed. Moves after its end must still be legal, but change nothing.
struct Replay {
    referee: Referee,
    ending: Option<Ending>,
    ply: u32,
    threefold_ply: Option<u32>,
}

impl Follower for Replay {
    fn position(&self) -> &Chess {
        self.referee.position()
    }

    /// A move proves that there was no mate or stalemate before it, which saves looking for one.
    fn play(&mut self, played: Move) {
        self.ending = self.ending.or_else(|| self.referee.forced_ending());
        self.referee.play(played);
        if self.ending.is_none() {
            self.ply += 1;
            self.threefold_ply =
                self.threefold_ply.or_else(|| (self.referee.occurrences() >= 3).then_some(self.ply));
        }
    }
}

fn verdict(game: Game<'_>, rules: Rules) -> Result<Verdict, String> {
    let mut replay = Replay {
        referee: Referee::new(rules, game.start.clone()),
        ending: None,
        ply: 0,
        threefold_ply: None,
    };
    let recorded = game.replay(&mut replay)?;
    let Replay { referee, ending, ply, threefold_ply } = replay;
    // An Armageddon game records Black's win, and beside it the draw on the board.
    let recorded_on_board =
        game.tags.get(pgn::BOARD_RESULT).and_then(|result| result.parse().ok()).unwrap_or(recorded);
    let ending = ending
        .or_else(|| referee.without_moves())
        .or_else(|| referee.forced_ending())
        .or_else(|| referee.claimable_draw().filter(|_| recorded_on_board.winner().is_none()));
    let on_board = ending.map_or(recorded_on_board, |ending| Outcome::Known(ending.outcome));
    let player = |tag| game.tags.get(tag).unwrap_or("?").to_owned();
    Ok(Verdict {
        players: ByColor { white: player("White"), black: player("Black") },
        start: Start::from_position(&game.start),
        result: Outcome::from_known(on_board.known().map(|outcome| rules.score(outcome))),
        on_board,
        reason: ending.map(|ending| ending.reason),
        ply,
        recorded,
        threefold_ply,
        tags: game.tags,
    })
}

impl Verdict {
    pub(crate) fn reason_name(&self) -> &'static str {
        self.reason.map_or("recorded", Reason::name)
    }

    pub(crate) fn is_changed(&self) -> bool {
        self.result != self.recorded
    }

    /// Writes the game with this result, keeping its other tags, comments and variations.
    pub(crate) fn write_rescored(
        &self,
        out: &mut dyn Write,
        text: &GameText,
        rules: Rules,
    ) -> io::Result<()> {
        let mut tags: Vec<_> =
            self.tags.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let mut set = |name: &str, value: Option<String>| match (
            tags.iter().position(|(tag, _)| tag.eq_ignore_ascii_case(name)),
            value,
        ) {
            (Some(place), Some(value)) => tags[place].1 = value,
            (Some(place), None) => drop(tags.remove(place)),
            (None, value) => tags.extend(value.map(|value| (name.to_owned(), value))),
        };
        set("Result", Some(self.result.to_string()));
        set(pgn::RULES, Some(rules.to_string()));
        set(pgn::BOARD_RESULT, (self.on_board != self.result).then(|| self.on_board.to_string()));
        if self.reason.is_some() {
            set(pgn::ENDING, Some(self.reason_name().to_owned()));
        }
        if self.is_changed() && self.tags.get("RecordedResult").is_none() {
            set("RecordedResult", Some(self.recorded.to_string()));
        }
        pgn::write_tags(out, &tags)?;
        let moves = text.movetext();
        // The result must not land inside a comment that runs to the end of its line.
        let gap = match moves.lines().last() {
            None => "",
            Some(line) if line.contains(';') || line.len() > 70 => "\n",
            Some(_) => " ",
        };
        writeln!(out, "{moves}{gap}{}\n", self.result)
    }
}
