//! The [`EngineSpec`] type, and the methods that build one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::clock::TimeControl;
use crate::limit::Limit;
use crate::text::excerpt;

/// Which engine to run, and how.
///
/// As text it is a profile name, a profile file or a program, then any of `,name=X`, `,nodes=N`,
/// `,depth=D`, `,movetime=MS`, `,tc=T`, `,arg=A`, `,dir=PATH`, `,env.NAME=VALUE`, `,restart=on` and
/// `,option.NAME=VALUE`. The spellings `cmd=`, `args=`, `plies=`, `st=` and `proto=uci` of other
/// match runners are read too.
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
    /// The engine's name in a match.
    pub(crate) name: Option<String>,
    /// The commands to look for. The first that is found is run.
    pub(crate) commands: Vec<String>,
    pub(crate) args: Vec<String>,
    /// The names and values of UCI options.
    pub(crate) options: Vec<(String, String)>,
    /// The limit that was given in the spec itself. It overrides the limit of a job.
    pub(crate) limit: Option<Limit>,
    pub(crate) time_control: Option<TimeControl>,
    /// The limit that was given in the profile. The limit of a job overrides it.
    pub(crate) default_limit: Option<Limit>,
    /// Whether the spec began with `extreme:`, which asks a match to run the engine behind the
    /// front end.
    pub(crate) behind_front_end: bool,
    /// The engine's working folder, if it differs from ours.
    pub(crate) dir: Option<PathBuf>,
    /// The variables to add to the engine's environment.
    pub(crate) env: BTreeMap<String, String>,
    /// Whether each game or search gets a new process.
    pub(crate) restart: bool,
    /// The keys, in lower case, of the options, variables, `dir` and `restart` that were given in
    /// the spec itself and not in its profile. Shared settings do not override these.
    pub(crate) explicit_keys: BTreeSet<String>,
}

/// Why an engine spec or profile cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(pub(super) String);

impl EngineSpec {
    /// Returns the spec that runs `program`, which is a path, or a name to look for on `PATH` and
    /// in the usual folders.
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
            explicit_keys: BTreeSet::new(),
        }
    }

    /// Sets the engine's name in a match.
    #[must_use]
    pub fn with_name(self, name: &str) -> EngineSpec {
        let name = excerpt(name.trim());
        EngineSpec { name: if name.is_empty() { None } else { Some(name) }, ..self }
    }

    /// Adds an argument for the program.
    #[must_use]
    pub fn with_arg(mut self, argument: impl Into<String>) -> EngineSpec {
        self.args.push(argument.into());
        self
    }

    /// Sets a UCI option. The option is checked when the engine starts.
    #[must_use]
    pub fn with_option(mut self, name: &str, value: impl ToString) -> EngineSpec {
        self.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
        self.options.push((name.to_owned(), value.to_string()));
        self.with_explicit_key(&format!("option.{name}"))
    }

    /// Sets the engine's working folder. A relative program is looked for there first.
    #[must_use]
    pub fn with_dir(self, folder: impl Into<PathBuf>) -> EngineSpec {
        EngineSpec { dir: Some(folder.into()), ..self }.with_explicit_key("dir")
    }

    /// Adds a variable to the engine's environment.
    #[must_use]
    pub fn with_env(mut self, name: &str, value: impl ToString) -> EngineSpec {
        self.env.insert(name.to_owned(), value.to_string());
        self.with_explicit_key(&format!("env.{name}"))
    }

    /// Sets whether each game or search gets a new process.
    #[must_use]
    pub fn with_restart(self, restart: bool) -> EngineSpec {
        EngineSpec { restart, ..self }.with_explicit_key("restart")
    }

    /// Gives the engine a limit of its own, which overrides the limit that a job gives all its
    /// engines.
    #[must_use]
    pub fn with_limit(self, limit: Limit) -> EngineSpec {
        EngineSpec { limit: Some(limit), ..self }
    }

    /// Gives the engine a time control of its own in a match.
    #[must_use]
    pub fn with_time_control(self, control: TimeControl) -> EngineSpec {
        EngineSpec { time_control: Some(control), ..self }
    }

    /// Puts the engine behind the front end that knows a match's rules, as `extreme:` does.
    #[must_use]
    pub fn with_front_end(self) -> EngineSpec {
        EngineSpec { behind_front_end: true, ..self }
    }

    fn with_explicit_key(mut self, key: &str) -> EngineSpec {
        self.explicit_keys.insert(key.to_lowercase());
        self
    }
}
