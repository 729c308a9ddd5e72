//! Which engine to run and how: the argument of `--engine`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{EngineError, profile};
use crate::clock::TimeControl;
use crate::limit::{Limit, parse_count, parse_depth};
use crate::record::Identity;
use crate::text::excerpt;

/// A profile name, a profile file or a program, then any of `,name=X`, `,nodes=N`, `,depth=D`,
/// `,movetime=MS`, `,tc=T`, `,arg=A` and `,option.NAME=VALUE`.
///
/// ```
/// let spec: fractal960::EngineSpec = "stockfish,name=Big hash,option.Hash=256".parse()?;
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
    /// Given in the spec, so it beats the flags.
    pub(crate) limit: Option<Limit>,
    pub(crate) time_control: Option<TimeControl>,
    /// Given in the profile, so the flags beat it.
    pub(crate) default_limit: Option<Limit>,
    /// It began with `extreme:`, which asks a match to put the front end before it.
    pub(crate) fronted: bool,
}

/// Why an engine spec or profile cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(pub(super) String);

impl EngineSpec {
    pub(crate) fn from_command(command: &str) -> EngineSpec {
        EngineSpec {
            origin: command.to_owned(),
            name: None,
            commands: vec![command.to_owned()],
            args: Vec::new(),
            options: Vec::new(),
            limit: None,
            time_control: None,
            default_limit: None,
            fronted: false,
        }
    }

    /// The program that it runs.
    pub(crate) fn program(&self) -> Result<PathBuf, EngineError> {
        let found = self.commands.iter().find_map(|command| profile::locate(command));
        found.ok_or_else(|| EngineError::NotFound(self.origin.clone()))
    }

    /// Whether a stored run may have come from this spec, judged without the program.
    pub(crate) fn may_be(&self, origin: &str, identity: &Identity) -> bool {
        let is_same = |stored: &String, asked: &String| {
            stored.starts_with("sha256:") || stored.eq_ignore_ascii_case(asked.trim())
        };
        let was_asked = |(name, value): (&String, &String)| {
            self.options.iter().any(|asked| asked.0.eq_ignore_ascii_case(name) && is_same(value, &asked.1))
        };
        self.origin == origin
            && self.args.len() == identity.args.len()
            && identity.args.iter().zip(&self.args).all(|(stored, asked)| is_same(stored, asked))
            && identity.options.iter().all(was_asked)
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
            Err(SpecError("an engine spec begins with a profile or a program, such as stockfish".into()))
        } else {
            Ok(EngineSpec::from_command(origin))
        }
    }

    fn apply(&mut self, setting: &str) -> Result<(), String> {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let mut limit = self.limit.unwrap_or(Limit { nodes: None, depth: None, movetime: None });
        match key.trim() {
            "name" if value.trim().is_empty() => return Err("name= needs a name".into()),
            "name" => self.name = Some(excerpt(value.trim())),
            "nodes" => limit.nodes = Some(parse_count(value)?),
            "depth" => limit.depth = Some(parse_depth(value)?),
            "movetime" => limit.movetime = Some(parse_count(value)?),
            "tc" => self.time_control = Some(value.parse()?),
            "arg" => self.args.push(value.to_owned()),
            key => {
                let name = key.strip_prefix("option.").filter(|name| !name.is_empty()).ok_or_else(|| {
                    let key = excerpt(key);
                    format!("`{key}` is no engine setting; use name, nodes, depth, movetime, tc, arg or option.{key}")
                })?;
                self.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
                self.options.push((name.to_owned(), value.to_owned()));
            }
        }
        self.limit = Limit::first_of(limit.nodes, limit.depth, limit.movetime);
        Ok(())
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
            return Ok(EngineSpec { fronted: true, ..behind.trim_start_matches("extreme:").parse()? });
        }
        if Path::new(text).is_file() {
            return EngineSpec::from_origin(text);
        }
        let parts = split_settings(text);
        let mut spec = EngineSpec::from_origin(parts[0].trim())?;
        parts[1..].iter().try_for_each(|setting| spec.apply(setting)).map_err(SpecError)?;
        Ok(spec)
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
        assert_eq!((spec.limit, spec.default_limit), (Some(Limit::nodes(2000)), Some(Limit::depth(13))));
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
