//! A UCI engine that knows the Extreme rules and Armageddon, and leaves the rest to another engine.

mod advice;
mod backend;
mod lookahead;
mod search;
mod settings;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;

use shakmaty::{CastlingMode, Chess, Move};
use tokio::sync::mpsc::Receiver;

use crate::engine::{EngineSpec, options};
use crate::rules::Rules;
use crate::tablebase::{Material, Tables};
use crate::uci::{Reply, Request, answer};
use backend::Backend;

struct Frontend<W> {
    requests: Receiver<Request>,
    /// Requests that came during a search, and wait for its end.
    deferred: VecDeque<Request>,
    out: W,
    backend: Backend,
    rules: Rules,
    /// Loaded under the Extreme rules, before the first search.
    tables: Option<Arc<Tables>>,
    /// `None` after a `position` that could not be read.
    game: Option<(Chess, Vec<Move>)>,
}

/// Answers `requests` on `out` until told to quit, or until they end.
pub(crate) async fn serve(
    requests: Receiver<Request>,
    out: impl Write,
    engine: EngineSpec,
    rules: Rules,
) -> io::Result<()> {
    let game = Some((Chess::new(), Vec::new()));
    let mut frontend = Frontend {
        requests,
        deferred: VecDeque::new(),
        out,
        backend: Backend::new(engine),
        rules,
        tables: None,
        game,
    };
    loop {
        match frontend.next_request().await? {
            Request::Uci => frontend.introduce().await?,
            Request::IsReady => frontend.get_ready().await?,
            Request::NewGame => frontend.backend.new_game(),
            Request::SetOption { name, value } => frontend.set_option(&name, &value).await?,
            Request::Position(game) => frontend.set_position(game)?,
            Request::Go(search) => frontend.search(search).await?,
            Request::Unknown(line) => frontend.remark(&format!("unknown command: {line}"))?,
            Request::Stop | Request::PonderHit | Request::Idle => {}
            Request::Quit => break,
        }
    }
    frontend.backend.quit().await;
    Ok(())
}

impl<W: Write> Frontend<W> {
    fn say(&mut self, line: &str) -> io::Result<()> {
        self.out.write_all([line, "\n"].concat().as_bytes()).and_then(|()| self.out.flush())
    }

    fn remark(&mut self, text: &str) -> io::Result<()> {
        self.say(&answer::remark(text))
    }

    async fn next_request(&mut self) -> io::Result<Request> {
        loop {
            if let Some(request) = self.deferred.pop_front() {
                return Ok(request);
            }
            // The engine goes first, so that nothing it says late is taken for its next answer.
            tokio::select! {
                biased;
                line = self.backend.line() => match line {
                    Ok(line) if Reply::scan(&line) == Reply::Remark => self.say(&line)?,
                    Ok(_) => {}
                    Err(fault) => self.lose_engine(fault).await?,
                },
                request = self.requests.recv() => return Ok(request.unwrap_or(Request::Quit)),
            }
            // An engine that never stops talking must not keep the GUI waiting.
            self.deferred.extend(self.requests.try_recv().ok());
        }
    }

    async fn lose_engine(&mut self, fault: crate::engine::FaultKind) -> io::Result<()> {
        let what_happened = self.backend.discard(fault).await;
        self.remark(&what_happened)
    }

    async fn start_engine(&mut self) -> io::Result<()> {
        let complaints = self.backend.start().await.unwrap_or_else(|error| vec![error.to_string()]);
        complaints.iter().try_for_each(|complaint| self.remark(complaint))
    }

    async fn introduce(&mut self) -> io::Result<()> {
        self.start_engine().await?;
        let greeting = &self.backend.greeting;
        let behind = if greeting.name.is_empty() { "no engine" } else { &greeting.name };
        let mut lines = vec![answer::identity(
            &format!("fractal960 {} ({behind})", env!("CARGO_PKG_VERSION")),
            "the fractal960 developers",
        )];
        let theirs =
            greeting.options.iter().filter(|option| !settings::OURS.iter().any(|ours| option.is_named(ours)));
        lines.extend(theirs.map(|option| option.line(self.backend.setting(option.name()))));
        lines.extend(settings::declarations(self.rules, self.backend.origin()));
        lines.push(answer::UCI_OK.into());
        self.say(&lines.join("\n"))
    }

    /// Does what a search would otherwise have to do on its own clock.
    async fn prepare(&mut self) -> io::Result<()> {
        self.start_engine().await?;
        if let Err(error) = self.backend.let_stalemate_win(self.rules.is_extreme()) {
            self.remark(&format!("cannot write the variant in which stalemate wins: {error}"))?;
        }
        if self.rules.is_extreme() && self.tables.is_none() {
            let tables = Tables::new(self.rules);
            if let Err(error) = tables.build(&tables.lacking(tables.expected()), |_| {}) {
                self.remark(&error.to_string())?;
            }
            if !tables.lacking(Material::all()).is_empty() {
                self.remark(
                    "some tables of four men are not built; `fractal960 tablebase build` makes them",
                )?;
            }
            self.tables = Some(Arc::new(tables));
        }
        Ok(())
    }

    async fn get_ready(&mut self) -> io::Result<()> {
        self.prepare().await?;
        if let Err(fault) = self.backend.synchronise().await {
            self.lose_engine(fault).await?;
        }
        self.say(answer::READY_OK)
    }

    async fn set_option(&mut self, name: &str, value: &str) -> io::Result<()> {
        let outcome = if let Some(changed) = settings::apply(self.rules, name, value) {
            changed.map(|rules| {
                if (rules.set, rules.stalemate) != (self.rules.set, self.rules.stalemate) {
                    self.tables = None;
                }
                self.rules = rules;
            })
        } else if name.eq_ignore_ascii_case(settings::ENGINE) {
            self.set_engine(value)
        } else {
            self.start_engine().await?;
            self.backend.set_option(name, value)
        };
        outcome.or_else(|why| self.remark(&why))
    }

    /// GUIs send every option again, so the engine that is already there stays.
    fn set_engine(&mut self, value: &str) -> Result<(), String> {
        if value != self.backend.origin() {
            let spec = value.parse::<EngineSpec>().map_err(|error| error.to_string())?;
            spec.program().map_err(|error| error.to_string())?;
            self.backend.replace(spec);
        }
        Ok(())
    }

    fn castling_mode(&self) -> CastlingMode {
        CastlingMode::from_chess960(self.backend.setting(options::CHESS960) == Some("true"))
    }

    fn set_position(&mut self, game: Result<(Chess, Vec<Move>), String>) -> io::Result<()> {
        let complaint = match &game {
            Err(why) => Some(format!("bad position: {why}")),
            Ok((start, _))
                if self.castling_mode().is_standard() && crate::start::fen::needs_chess960(start) =>
            {
                Some(format!("castling in this position needs {}=true", options::CHESS960))
            }
            Ok(_) => None,
        };
        self.game = game.ok();
        complaint.map_or(Ok(()), |complaint| self.remark(&complaint))
    }
}
