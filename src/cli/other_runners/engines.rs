//! Translates `-engine` and `-each`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use itertools::Itertools;

use super::line::{RunnerLine, not_valid, refusal};
use super::runner::Runner;
use super::translation::Translation;
use crate::engine::{EngineSpec, split_arguments};
use crate::text::excerpt;

/// The time control of fastchess's `-quick`.
const QUICK_TIME: &str = "tc=10+0.1";

/// The settings of one engine. A later setting has replaced an earlier one with the same key.
#[derive(Default)]
struct RunnerEngine {
    command: String,
    name: Option<String>,
    arguments: Vec<String>,
    /// The settings that our specs spell alike, or nearly so, by our keys for them.
    settings: BTreeMap<&'static str, String>,
    options: Vec<(String, String)>,
    time_margin: u32,
}

/// Adds the flags for the engines, and returns how many engines there are.
pub(super) fn translate(line: &RunnerLine, translation: &mut Translation) -> Result<usize, String> {
    let mut engines = Vec::new();
    for own_words in words_of_engines(line) {
        let mut engine = RunnerEngine::default();
        // In both runners, `-each` overrides an engine's own settings, wherever it stands.
        for word in own_words.iter().chain(line.all("-each").flat_map(|each| &each.values)) {
            engine.apply(word, translation)?;
        }
        engine.check()?;
        engines.push(engine);
    }
    if engines.len() < 2 {
        return Err(format!(
            "a command line of {} needs -engine at least twice. Our own flags, such as --engine and \
             --pairs, have two dashes",
            line.runner()
        ));
    }
    match line.runner() {
        Runner::Fastchess => name_after_programs(&mut engines),
        Runner::Cutechess => {
            for engine in &mut engines {
                engine.split_command()?;
            }
        }
    }
    for engine in &engines {
        translation.flag("--engine", engine.spec()?);
    }
    translate_time_margin(&engines, translation)?;
    Ok(engines.len())
}

/// Returns the settings that each engine is given for itself.
fn words_of_engines(line: &RunnerLine) -> Vec<Vec<String>> {
    let mut engines = Vec::new();
    for option in &line.options {
        match option.name.as_str() {
            "-engine" => engines.push(option.values.clone()),
            "-quick" => {
                for word in option.values.iter().filter(|word| word.starts_with("cmd=")) {
                    let name = word.replacen("cmd=", "name=", 1);
                    engines.push(vec![word.clone(), name, QUICK_TIME.into()]);
                }
            }
            _ => {}
        }
    }
    engines
}

/// Names the engines as fastchess does: after their files, and with a number if a name is taken.
fn name_after_programs(engines: &mut [RunnerEngine]) {
    let mut times_used: HashMap<String, u32> = HashMap::new();
    for engine in engines {
        let stem = Path::new(&engine.command).file_stem().unwrap_or_default().to_string_lossy();
        let name = engine.name.take().unwrap_or_else(|| stem.into_owned());
        let times = times_used.entry(name.clone()).or_default();
        *times += 1;
        engine.name = Some(if *times > 1 { format!("{name}_{times}") } else { name });
    }
}

fn translate_time_margin(
    engines: &[RunnerEngine],
    translation: &mut Translation,
) -> Result<(), String> {
    let timed = engines.iter().filter(|engine| engine.has("tc") || engine.has("st"));
    match timed.map(|engine| engine.time_margin).unique().collect_vec()[..] {
        [] => {}
        [margin] => translation.default_flag(&["--time-margin"], margin),
        _ => return Err(refusal("timemargin", "all engines of a match have the same margin")),
    }
    if engines.iter().any(|engine| engine.has("st")) {
        translation.note(
            "under st=, an engine that answers late is counted as overrunning its time, and loses \
             only if it does not answer at all",
        );
    }
    Ok(())
}

impl RunnerEngine {
    fn has(&self, key: &str) -> bool {
        self.settings.contains_key(key)
    }

    /// Sets one of `settings`, or removes it if `is_set` is false.
    fn set(&mut self, key: &'static str, value: &str, is_set: bool) {
        if is_set {
            self.settings.insert(key, value.to_owned());
        } else {
            self.settings.remove(key);
        }
    }

    fn apply(&mut self, word: &str, translation: &mut Translation) -> Result<(), String> {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        match key {
            "cmd" => value.clone_into(&mut self.command),
            "name" => self.name = Some(value.to_owned()),
            "arg" => self.arguments.push(value.to_owned()),
            "args" => self.arguments = split_arguments(value)?,
            "dir" => self.set("dir", value, !value.is_empty()),
            "tc" => {
                let control = value.trim_start_matches("inf/");
                self.set("tc", control, !matches!(control, "inf" | "infinite"));
            }
            "st" => self.set("st", value, value != "0"),
            "nodes" => self.set("nodes", value, value != "0"),
            "depth" | "plies" => self.set("depth", value, value != "0"),
            "restart" => self.set("restart", value, !matches!(value, "auto" | "off")),
            "timemargin" => self.time_margin = value.parse().map_err(|_| not_valid(word))?,
            "proto" if value == "uci" => {}
            "bookdepth" | "debug" | "stderr" | "tscale" => translation.pass_over(key),
            _ => match key.strip_prefix("option.") {
                Some(name) => self.options.push((name.to_owned(), value.to_owned())),
                None => return Err(refuse_setting(key, word)),
            },
        }
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        if self.command.is_empty() {
            return Err("each -engine needs cmd=".into());
        }
        let command = excerpt(&self.command);
        if self.has("tc") && self.has("st") {
            return Err(format!("{command} has both tc= and st=, which do not go together"));
        }
        if !["tc", "st", "nodes", "depth"].iter().any(|key| self.has(key)) {
            return Err(format!("{command} has no limit; give it tc=, st=, nodes= or depth="));
        }
        Ok(())
    }

    /// Splits a command such as `python3 engine.py` into its program and arguments, as
    /// cutechess-cli does.
    fn split_command(&mut self) -> Result<(), String> {
        let folder = self.settings.get("dir").map_or("", String::as_str);
        if !self.arguments.is_empty() || Path::new(folder).join(&self.command).is_file() {
            return Ok(());
        }
        let mut words = split_arguments(&self.command)?.into_iter();
        self.command = words.next().unwrap_or_default();
        self.arguments = words.collect();
        Ok(())
    }

    /// Returns the engine as the value of `--engine`.
    fn spec(&self) -> Result<String, String> {
        let mut parts = vec![format!("cmd={}", self.command)];
        parts.extend(self.name.iter().map(|name| format!("name={name}")));
        parts.extend(self.settings.iter().map(|(key, value)| format!("{key}={value}")));
        parts.extend(self.arguments.iter().map(|argument| format!("arg={argument}")));
        // Both runners send the options in order, so the last value of each counts.
        let last_values = self.options.iter().rev().unique_by(|(name, _)| name.to_lowercase());
        let options = last_values.collect_vec().into_iter().rev();
        parts.extend(options.map(|(name, value)| format!("option.{name}={value}")));

        if let Some(part) = parts.iter().find(|part| !EngineSpec::is_one_setting(part)) {
            return Err(refusal(
                part,
                "its value would be read as several settings; give it in a profile file",
            ));
        }
        Ok(parts.join(","))
    }
}

/// Returns the message for a setting of an engine that is unknown, or that we cannot follow.
fn refuse_setting(key: &str, word: &str) -> String {
    let reason = match key {
        "proto" => "engines must speak UCI",
        "conf" => "engines.json is not read; give the engine's cmd= and its options",
        "book" => "Polyglot books are not read; give -openings an EPD or PGN file",
        "initstr" => "engines are sent only UCI; use option.NAME=VALUE",
        "ponder" => "engines never think on their opponent's time",
        "trust" => "an engine's claim never ends a game",
        "whitepov" => "scores must be from the side of the mover, as UCI has them",
        _ => return format!("`{}` is not a setting of -engine or -each", excerpt(word)),
    };
    refusal(word, reason)
}
