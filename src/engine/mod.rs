//! Driving one UCI engine.

pub(crate) mod check;
mod error;
mod identify;
pub(crate) mod options;
mod process;
pub(crate) mod profile;
mod search;
mod spec;

use std::collections::BTreeMap;
use std::time::Duration;

use shakmaty::{CastlingMode, Chess, Move};

pub(crate) use error::FaultKind;
pub use error::{EngineError, Fault};
pub(crate) use identify::identify;
pub(crate) use process::Process;
pub use spec::{EngineSpec, SpecError};

use crate::start::Start;
use crate::uci::{self, Declaration, PositionLine, Reply};

/// The wait for anything but a search. Loading a large network or clearing a large hash takes a while.
pub(crate) const SETUP_PATIENCE: Duration = Duration::from_secs(60);
/// The wait for a program's first sign of being a UCI engine.
const GREETING_PATIENCE: Duration = Duration::from_secs(20);
const MOST_OPTIONS: usize = 10_000;

/// What an engine says of itself when it starts.
#[derive(Debug, Clone, Default)]
pub(crate) struct Greeting {
    pub name: String,
    pub options: Vec<Declaration>,
}

impl Greeting {
    pub(crate) fn offers(&self, option: &str) -> bool {
        self.options.iter().any(|declared| declared.is_named(option))
    }
}

/// Starts the engine's program and hears it out, setting no option.
pub(crate) async fn greet(spec: &EngineSpec) -> Result<(Process, Greeting), EngineError> {
    let did_not_start = |fault| EngineError::DidNotStart(spec.origin.clone(), fault);
    if spec.fronted {
        return Err(EngineError::Unsuitable(
            "`extreme:` works only in `match`; elsewhere name the engine alone".into(),
        ));
    }
    let program = spec.program()?;
    let mut process = Process::spawn(&program, &spec.args, GREETING_PATIENCE).map_err(did_not_start)?;
    let name = program.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut greeting = Greeting { name, options: Vec::new() };
    let handshake = async {
        process.send(uci::UCI).await?;
        loop {
            match Reply::scan(&process.line().await?) {
                Reply::Name(name) => greeting.name = name,
                Reply::Option(option) if greeting.options.len() < MOST_OPTIONS => {
                    greeting.options.push(option)
                }
                Reply::UciOk => return Ok(()),
                _ => {}
            }
        }
    };
    match handshake.await {
        Ok(()) => Ok((process, greeting)),
        Err(kind) => Err(did_not_start(process.explain(kind).await)),
    }
}

/// Sends `commands` and waits until the engine has taken them in, dropping what it says meanwhile.
pub(crate) async fn synchronise(process: &mut Process, commands: &str) -> Result<(), FaultKind> {
    process.send(&[commands, uci::IS_READY].concat()).await?;
    loop {
        match Reply::scan(&process.line().await?) {
            Reply::ReadyOk => return Ok(()),
            Reply::CriticalError => return Err(FaultKind::CriticalError),
            _ => {}
        }
    }
}

/// A started engine with its options set. Drop it after any [`Fault`].
#[derive(Debug)]
pub(crate) struct Engine {
    process: Process,
    greeting: Greeting,
    /// The options that set it apart from the same program left alone.
    effects: BTreeMap<String, String>,
    castling: CastlingMode,
    game: PositionLine,
    /// How many more searches are fenced off from earlier output by `isready`.
    fenced_searches: u64,
    patience: Duration,
}

impl Engine {
    /// Starts the engine. A `timeout` also shortens the wait for it to get ready between games.
    pub(crate) async fn start(spec: &EngineSpec, timeout: Option<Duration>) -> Result<Engine, EngineError> {
        let (mut process, greeting) = greet(spec).await?;
        let unsuitable = |why| EngineError::Unsuitable(format!("{} {why}", greeting.name));
        let mut commands = String::new();
        let mut effects = BTreeMap::new();
        for (name, value) in options::with_ours(&spec.options, &greeting.options).map_err(unsuitable)? {
            let (option, value) = options::accept(&name, &value, &greeting.options).map_err(unsuitable)?;
            commands += &uci::set_option(option.name(), value.as_deref());
            options::note_effect(option, value, &mut effects);
        }
        process.allow(timeout.map_or(SETUP_PATIENCE, |timeout| timeout.max(GREETING_PATIENCE)));
        if let Err(kind) = synchronise(&mut process, &commands).await {
            return Err(EngineError::DidNotStart(spec.origin.clone(), process.explain(kind).await));
        }
        let castling = CastlingMode::from_chess960(greeting.offers(options::CHESS960));
        Ok(Engine {
            process,
            greeting,
            effects,
            castling,
            game: PositionLine::new(&Chess::new(), castling),
            fenced_searches: search::PROBATION,
            patience: timeout.map_or(SETUP_PATIENCE, |timeout| timeout.max(Duration::from_secs(2))),
        })
    }

    pub(crate) fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    /// Refuses an engine that cannot castle as one of `starts` needs.
    pub(crate) fn require_castling(
        &self,
        mut starts: impl Iterator<Item = Start>,
    ) -> Result<(), EngineError> {
        if self.castling.is_standard()
            && let Some(start) = starts.find(Start::needs_chess960)
        {
            return Err(EngineError::Unsuitable(format!(
                "{} has no {} option, which start {start} needs; use another engine, --no-castling, or a set such as chess324 or antisym",
                self.greeting.name,
                options::CHESS960,
            )));
        }
        Ok(())
    }

    /// Sets an option that the engine offers, in time for the next game or search.
    pub(crate) async fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        self.prepare(&uci::set_option(name, Some(value))).await
    }

    /// Clears what the engine remembers, so that no result depends on earlier work.
    pub(crate) async fn new_game(&mut self, position: &Chess) -> Result<(), Fault> {
        self.game = PositionLine::new(position, self.castling);
        self.prepare(uci::NEW_GAME).await
    }

    async fn prepare(&mut self, commands: &str) -> Result<(), Fault> {
        self.process.allow(self.patience);
        match synchronise(&mut self.process, commands).await {
            Ok(()) => Ok(()),
            Err(kind) => Err(self.process.explain(kind).await),
        }
    }

    /// Adds a move to the game that the next search continues.
    pub(crate) fn play(&mut self, played: Move) {
        self.game.push(played);
    }

    pub(crate) async fn quit(self) {
        self.process.quit().await;
    }
}
