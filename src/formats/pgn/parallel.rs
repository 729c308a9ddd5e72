//! Reading the games of files on all cores, in order and in constant memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::mpsc;

use super::{GameText, Games};
use crate::formats::ReadError;
use crate::formats::input::{self, Input};

/// Only so much text is held at once, so memory does not grow with the file.
const BATCH_BYTES: usize = 64 << 10;
const BATCHES_PER_CORE: usize = 4;

/// A file of games, or a stream with a name for messages.
pub(crate) enum PgnSource<'a> {
    /// `-` is standard input.
    File(&'a Path),
    Stream(&'a str, &'a mut dyn Read),
}

impl PgnSource<'_> {
    /// Has `work` done on every game, and hands the outcomes to `take` in order, each with the name
    /// of its text.
    pub(crate) fn for_each_game<T: Send + 'static, E: From<ReadError>>(
        self,
        work: impl Fn(GameText) -> T + Copy + Send + 'static,
        mut take: impl FnMut(&str, T) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut has_games = false;
        let mut read = |name: &str, text: &mut dyn BufRead| {
            read_in_parallel(name, text, work, |outcome| {
                has_games = true;
                take(name, outcome)
            })
        };
        let (name, outcome): (String, io::Result<Result<(), E>>) = match self {
            PgnSource::File(path) => (
                path.display().to_string(),
                Input::open(path).and_then(|mut input| input.for_each_text(read)),
            ),
            PgnSource::Stream(name, stream) => {
                (name.to_owned(), input::text(stream).map(|mut text| read(name, &mut text)))
            }
        };
        outcome.map_err(|error| ReadError::new(&name, None, error))??;
        if has_games {
            Ok(())
        } else {
            Err(ReadError::new(&name, None, "it holds no games in PGN").into())
        }
    }
}

/// The games before a line that cannot be read are still handed on.
fn read_in_parallel<T: Send + 'static, E: From<ReadError>>(
    name: &str,
    text: &mut dyn BufRead,
    work: impl Fn(GameText) -> T + Copy + Send + 'static,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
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
        let (sender, done) = mpsc::sync_channel(1);
        rayon::spawn_fifo(move || {
            drop(sender.send(batch.into_iter().map(work).collect::<Vec<_>>()))
        });
        under_way.push_back(done);
        let most_under_way =
            if is_last { 0 } else { BATCHES_PER_CORE * rayon::current_num_threads() };
        for done in under_way.drain(..under_way.len().saturating_sub(most_under_way)) {
            done.recv()
                .map_err(|error| ReadError::new(name, None, error))?
                .into_iter()
                .try_for_each(&mut take)?;
        }
        if is_last {
            return Ok(outcome.map_err(|(line, cause)| ReadError::new(name, Some(line), cause))?);
        }
    }
}
