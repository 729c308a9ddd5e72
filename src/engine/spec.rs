//! Which engine to run, and how.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{EngineError, profile};
use crate::clock::TimeControl;
use crate::limit::{Limit, parse_count, parse_depth};

use crate::text::{ParseError, excerpt};

/// Which engine to run, and how.
///
/// As text it is a profile name, a profile file or a program, then any of `,name=X`, `,nodes=N`,
/// `,depth=D`, `,movetime=MS`, `,tc=T`, `,arg=A` and `,option.NAME=VALUE`.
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
        let found = self.commands.iter().find_map(|command| profile::locate(command));
        found.ok_or_else(|| EngineError::NotFound(self.origin.clone()))
    }

    fn from_origin(origin: &str) -> Result<EngineSpec, SpecError> {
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

    fn with_setting(self, setting: &str) -> Result<EngineSpec, String> {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let limit = self.limit.unwrap_or(Limit { nodes: None, depth: None, movetime: None });
        Ok(match key.trim() {
            "name" if value.trim().is_empty() => return Err("name= needs a name".into()),
            "name" => self.with_name(value),
            "nodes" => self.with_limit(Limit { nodes: Some(parse_count(value)?), ..limit }),
            "depth" => self.with_limit(Limit { depth: Some(parse_depth(value)?), ..limit }),
            "movetime" => self.with_limit(Limit { movetime: Some(parse_count(value)?), ..limit }),
            "tc" => self.with_time_control(value.parse().map_err(|ParseError(why)| why)?),
            "arg" => self.with_arg(value),
            key => {
                let name = key.strip_prefix("option.").filter(|name| !name.is_empty()).ok_or_else(|| {
                    let key = excerpt(key);
                    format!("`{key}` is no engine setting; use name, nodes, depth, movetime, tc, arg or option.{key}")
                })?;
                self.with_option(name, value)
            }
        })
    }
}

/// Splits at each comma that begins a `key=value`, so that paths and values may hold commas.
fn split_settings(text: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for piece in text.split(',') {
        match parts.last_mut() {
            Some(part) if !piece.contains('=') => part.extend([",", piece]),
            _ => parts.push(piece.to_owned()),
        }
    }
    parts
}

impl FromStr for EngineSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<EngineSpec, SpecError> {
        if let Some(behind) = text.strip_prefix("extreme:") {
            return behind.trim_start_matches("extreme:").parse().map(EngineSpec::with_front_end);
        }
        if Path::new(text).is_file() {
            return EngineSpec::from_origin(text);
        }
        let parts = split_settings(text);
        let spec = EngineSpec::from_origin(parts[0].trim())?;
        parts[1..]
            .iter()
            .try_fold(spec, |spec, setting| spec.with_setting(setting))
            .map_err(SpecError)
    }
}

impl Default for EngineSpec {
    /// Stockfish, wherever it is installed.
    fn default() -> EngineSpec {
        EngineSpec::from_origin("stockfish").expect("built-in profiles are valid")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn settings_follow_the_profile() {
        let spec: EngineSpec =
            "ethereal,name=Old, slow,nodes=2k,option.Hash=32,option.hash=64".parse().unwrap();
        assert_eq!(spec.name.as_deref(), Some("Old, slow"));
        assert_eq!(
            (spec.limit, spec.default_limit),
            (Some(Limit::nodes(2000)), Some(Limit::depth(13)))
        );
        assert_eq!(spec.options, [("hash".to_owned(), "64".to_owned())]);
    }

    #[test]
    fn a_bare_option_gets_its_prefix_suggested() {
        let error = "stockfish,Hash=64".parse::<EngineSpec>().unwrap_err();
        assert!(error.to_string().ends_with("option.Hash"), "{error}");
    }

    proptest! {
        #![proptest_config(crate::seed::property_tests())]

        #[test]
        fn an_option_value_is_kept_as_typed(value in "[^=]{0,30}") {
            let spec: EngineSpec = format!("engine,option.Path={value}").parse().unwrap();
            prop_assert_eq!(&spec.options[0].1, &value);
        }
    }
}
