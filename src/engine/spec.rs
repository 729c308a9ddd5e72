//! Which engine to run, and how.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::{Itertools, chain};

use super::{EngineError, profile};
use crate::clock::TimeControl;
use crate::limit::Limit;
use crate::text::excerpt;

/// Which engine to run, and how.
///
/// As text it is a profile name, a profile file or a program, then any of `,name=X`, `,nodes=N`,
/// `,depth=D`, `,movetime=MS`, `,tc=T`, `,arg=A`, `,dir=PATH`, `,env.NAME=VALUE`, `,restart=on` and
/// `,option.NAME=VALUE`.
///
/// ```
/// use fractal960::EngineSpec;
///
/// let spec = EngineSpec::default().with_name("Big hash").with_option("Hash", 256);
/// assert_eq!(spec, "stockfish,name=Big hash,option.Hash=256".parse()?);
/// # Ok::<_, fractal960::SpecError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct EngineSpec {
    /// The profile or program as the user named it.
    pub(crate) origin: String,
    pub(crate) name: Option<String>,
    /// The first that is found is run.
    pub(crate) commands: Vec<String>,
    pub(crate) args: Vec<String>,
    pub(crate) options: Vec<(String, String)>,
    /// Given in the spec, so it beats the limit of a job.
    pub(crate) limit: Option<Limit>,
    pub(crate) time_control: Option<TimeControl>,
    /// Given in the profile, so the limit of a job beats it.
    pub(crate) default_limit: Option<Limit>,
    /// It began with `extreme:`, which asks a match to put the front end before it.
    pub(crate) behind_front_end: bool,
    /// The working folder, if not ours.
    pub(crate) dir: Option<PathBuf>,
    pub(crate) env: BTreeMap<String, String>,
    /// Each game or search gets a new process.
    pub(crate) restart: bool,
    /// The keys of the settings that were given after the profile, in lower case.
    pub(crate) own_keys: BTreeSet<String>,
}

/// Why an engine spec or profile cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(pub(super) String);

impl EngineSpec {
    /// The engine that is this program: a path, or a name to look for on `PATH` and in the usual
    /// folders.
    pub fn new(program: impl AsRef<Path>) -> EngineSpec {
        let command = program.as_ref().to_string_lossy();
        EngineSpec {
            origin: command.to_string(),
            name: None,
            commands: vec![command.into_owned()],
            args: Vec::new(),
            options: Vec::new(),
            limit: None,
            time_control: None,
            default_limit: None,
            behind_front_end: false,
            dir: None,
            env: BTreeMap::new(),
            restart: false,
            own_keys: BTreeSet::new(),
        }
    }

    /// The same with this name in a match.
    #[must_use]
    pub fn with_name(self, name: &str) -> EngineSpec {
        EngineSpec { name: Some(excerpt(name.trim())).filter(|name| !name.is_empty()), ..self }
    }

    /// The same with one more argument for the program.
    #[must_use]
    pub fn with_arg(mut self, argument: impl Into<String>) -> EngineSpec {
        self.args.push(argument.into());
        self
    }

    /// The same with a UCI option set. It is checked when the engine starts.
    #[must_use]
    pub fn with_option(mut self, name: &str, value: impl ToString) -> EngineSpec {
        self.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
        self.options.push((name.to_owned(), value.to_string()));
        self.owning(&format!("option.{name}"))
    }

    /// The same with this working folder. A relative program is looked for there first.
    #[must_use]
    pub fn with_dir(self, folder: impl Into<PathBuf>) -> EngineSpec {
        EngineSpec { dir: Some(folder.into()), ..self }.owning("dir")
    }

    /// The same with a variable added to its environment.
    #[must_use]
    pub fn with_env(mut self, name: &str, value: impl ToString) -> EngineSpec {
        self.env.insert(name.to_owned(), value.to_string());
        self.owning(&format!("env.{name}"))
    }

    /// The same with or without a new process for each game or search.
    #[must_use]
    pub fn with_restart(self, restart: bool) -> EngineSpec {
        EngineSpec { restart, ..self }.owning("restart")
    }

    fn owning(mut self, key: &str) -> EngineSpec {
        self.own_keys.insert(key.to_lowercase());
        self
    }

    /// The same with a limit of its own, which replaces the one that a job gives all its engines.
    #[must_use]
    pub fn with_limit(self, limit: Limit) -> EngineSpec {
        EngineSpec { limit: Some(limit), ..self }
    }

    /// The same with a time control of its own in a match.
    #[must_use]
    pub fn with_time_control(self, control: TimeControl) -> EngineSpec {
        EngineSpec { time_control: Some(control), ..self }
    }

    /// The same behind the front end that knows a match's rules, as `extreme:` asks for.
    #[must_use]
    pub fn with_front_end(self) -> EngineSpec {
        EngineSpec { behind_front_end: true, ..self }
    }

    /// The program that it runs.
    ///
    /// # Errors
    ///
    /// If that is not found.
    pub fn program(&self) -> Result<PathBuf, EngineError> {
        let locate = |command: &String| {
            let in_its_folder =
                self.dir.as_ref().map(|folder| folder.join(command)).filter(|path| path.is_file());
            std::path::absolute(in_its_folder.or_else(|| profile::locate(command))?).ok()
        };
        self.commands
            .iter()
            .find_map(locate)
            .ok_or_else(|| EngineError::NotFound(self.origin.clone()))
    }

    /// The files that it names: its profile, its program, and those in its arguments and options.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let values = self
            .args
            .iter()
            .chain(self.options.iter().map(|(_, value)| value))
            .map(|value| self.path_to(value));
        chain!([PathBuf::from(&self.origin)], self.program(), values)
            .filter(|path| path.is_file())
            .collect()
    }

    /// The file that the engine would take `name` for.
    pub(crate) fn path_to(&self, name: impl AsRef<Path>) -> PathBuf {
        self.dir.as_deref().unwrap_or(Path::new("")).join(name)
    }

    pub(super) fn command(&self) -> Result<Command, EngineError> {
        let mut command = Command::new(self.program()?);
        command.args(&self.args).envs(&self.env);
        if let Some(folder) = &self.dir {
            if !folder.is_dir() {
                let why = format!(
                    "`{}` is to run in {}, which is no folder",
                    self.origin,
                    folder.display()
                );
                return Err(EngineError::Unsuitable(why));
            }
            command.current_dir(folder);
        }
        Ok(command)
    }

    /// A line for a shell that runs it in the same way, from any folder.
    pub(crate) fn shell_line(&self) -> String {
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        let quoted = |word: String| shlex::try_quote(&word).unwrap_or_default().into_owned();
        let folder =
            std::path::absolute(self.dir.as_deref().unwrap_or(Path::new("."))).unwrap_or_default();
        let variables = self.env.iter().map(|(name, value)| format!("{name}={value}"));
        let words = chain!(
            (!self.env.is_empty()).then(|| "env".into()),
            variables,
            self.program().map(text),
            self.args.iter().cloned()
        );
        format!("cd {} && {}", quoted(text(folder)), words.map(quoted).format(" "))
    }

    pub(super) fn from_origin(origin: &str) -> Result<EngineSpec, SpecError> {
        let path = Path::new(origin);
        if let Some((name, text)) =
            profile::BUILT_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(origin))
        {
            profile::parse(text, name, None)
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let text = crate::text::read_small_file(path)
                .map_err(|error| SpecError(format!("cannot read the profile {origin}: {error}")))?;
            profile::parse(&text, origin, path.parent())
        } else if origin.is_empty() {
            Err(SpecError(
                "an engine spec begins with a profile or a program, such as stockfish".into(),
            ))
        } else {
            Ok(EngineSpec::new(origin))
        }
    }
}

impl Default for EngineSpec {
    /// Stockfish, wherever it is installed.
    fn default() -> EngineSpec {
        EngineSpec::from_origin("stockfish").expect("built-in profiles are valid")
    }
}
