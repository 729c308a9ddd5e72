//! The engine behind the front end, which is started again whenever it is lost.

use std::io::Write;

use tempfile::NamedTempFile;

use crate::engine::{
    EngineError, EngineSpec, FaultKind, Greeting, Process, SETUP_PATIENCE, greet, options, synchronise,
};
use crate::limit::LONGEST_WAIT;
use crate::uci;

const VARIANT: &str = "fractal960extreme";
const VARIANT_OPTIONS: [&str; 2] = ["VariantPath", "UCI_Variant"];

pub(super) struct Backend {
    spec: EngineSpec,
    process: Option<Process>,
    pub greeting: Greeting,
    /// Every option that was set, to set again after a restart.
    settings: Vec<(String, String)>,
    /// The file that teaches Fairy-Stockfish that stalemate wins, while that is wanted.
    variant: Option<NamedTempFile>,
    /// Commands that the running engine has yet to be sent.
    unsent: String,
}

impl Backend {
    pub(super) fn new(spec: EngineSpec) -> Backend {
        Backend {
            settings: spec.options.clone(),
            spec,
            process: None,
            greeting: Greeting::default(),
            variant: None,
            unsent: String::new(),
        }
    }

    /// Puts another engine behind, which keeps those settings that it can take.
    pub(super) fn replace(&mut self, spec: EngineSpec) {
        let earlier = std::mem::replace(self, Backend::new(spec));
        self.settings.splice(
            0..0,
            earlier.settings.into_iter().filter(|setting| !earlier.spec.options.contains(setting)),
        );
    }

    pub(super) fn origin(&self) -> &str {
        &self.spec.origin
    }

    pub(super) fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().rfind(|(set, _)| set.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Starts the engine unless it runs, and gives complaints about the spec's options.
    pub(super) async fn start(&mut self) -> Result<Vec<String>, EngineError> {
        if self.process.is_some() {
            return Ok(Vec::new());
        }
        let (mut process, greeting) = greet(&self.spec).await?;
        process.allow(LONGEST_WAIT);
        (self.process, self.greeting, self.variant) = (Some(process), greeting, None);
        self.unsent.clear();
        let settings = options::in_order(std::mem::take(&mut self.settings));
        Ok(settings.into_iter().filter_map(|(name, value)| self.set_option(&name, &value).err()).collect())
    }

    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let (option, value) = options::accept(name, value, &self.greeting.options)
            .map_err(|why| format!("the engine {why}"))?;
        if option.is_named(VARIANT_OPTIONS[1]) && !matches!(value.as_deref(), Some("chess" | "fischerandom"))
        {
            return Err(
                "fractal960 plays only chess and Chess960; choose the rules with the option Rules".into()
            );
        }
        self.unsent += &uci::set_option(option.name(), value.as_deref());
        self.settings.retain(|(earlier, _)| !option.is_named(earlier));
        self.settings.extend(value.map(|value| (option.name().to_owned(), value)));
        if VARIANT_OPTIONS.iter().any(|name| option.is_named(name)) {
            self.variant = None;
        }
        Ok(())
    }

    pub(super) fn new_game(&mut self) {
        self.unsent += uci::NEW_GAME;
    }

    /// Has an engine that can load variants play for stalemate, or stop doing so.
    pub(super) fn let_stalemate_win(&mut self, wanted: bool) -> std::io::Result<()> {
        let [path_option, variant_option] = VARIANT_OPTIONS;
        if wanted
            && self.variant.is_none()
            && VARIANT_OPTIONS.iter().all(|option| self.greeting.offers(option))
        {
            let mut file = NamedTempFile::with_suffix(".ini")?;
            writeln!(file, "[{VARIANT}:chess]\nstalemateValue = loss\nendgameEval = false")?;
            self.unsent += &uci::set_option(path_option, Some(&file.path().to_string_lossy()));
            self.unsent += &uci::set_option(variant_option, Some(VARIANT));
            self.variant = Some(file);
        } else if !wanted && self.variant.take().is_some() {
            self.unsent +=
                &uci::set_option(variant_option, Some(self.setting(variant_option).unwrap_or("chess")));
        }
        Ok(())
    }

    /// Waits until the engine has taken in everything so far.
    pub(super) async fn synchronise(&mut self) -> Result<(), FaultKind> {
        let Some(process) = &mut self.process else { return Ok(()) };
        process.allow(SETUP_PATIENCE);
        synchronise(process, &std::mem::take(&mut self.unsent)).await?;
        process.allow(LONGEST_WAIT);
        Ok(())
    }

    /// Sends `commands`, after any that were held back, and allows the engine `patience` to answer.
    pub(super) async fn send(
        &mut self,
        commands: &str,
        patience: std::time::Duration,
    ) -> Result<(), FaultKind> {
        if !self.unsent.is_empty() {
            self.synchronise().await?;
        }
        let process =
            self.process.as_mut().ok_or_else(|| FaultKind::CannotRun("it is not running".into()))?;
        process.allow(patience);
        process.send(commands).await
    }

    /// The engine's next line. With no engine this waits for ever. Cancelling it loses nothing.
    pub(super) async fn line(&mut self) -> Result<String, FaultKind> {
        match &mut self.process {
            Some(process) => process.line().await.map(Into::into),
            None => std::future::pending().await,
        }
    }

    pub(super) fn rest(&mut self) {
        self.process.iter_mut().for_each(|process| process.allow(LONGEST_WAIT));
    }

    /// Kills the engine after a fault, and says what happened.
    pub(super) async fn discard(&mut self, kind: FaultKind) -> String {
        match self.process.take() {
            Some(mut process) => format!("the engine failed: {}", process.explain(kind).await),
            None => format!("there is no engine: {kind}"),
        }
    }

    pub(super) async fn quit(self) {
        if let Some(process) = self.process {
            process.quit().await;
        }
    }
}
