//! Engine specs as text, and settings that several engines share.

use std::path::Path;
use std::str::FromStr;

use super::{EngineSpec, SpecError};
use crate::limit::{Limit, parse_count, parse_depth};
use crate::text::{ParseError, excerpt};

/// How settings begin, so that they can be told apart after a space.
const KEYS: [&str; 10] = [
    "name=",
    "nodes=",
    "depth=",
    "movetime=",
    "tc=",
    "arg=",
    "dir=",
    "restart=",
    "env.",
    "option.",
];

/// Settings for every engine of a match, such as `tc=10+0.1,option.Hash=16`. Commas or spaces part
/// them. They replace those of a profile, and give way to an engine's own.
///
/// ```
/// use fractal960::EngineSpec;
/// use fractal960::engine::EngineSettings;
///
/// let each: EngineSettings = "depth=8,option.Hash=16".parse()?;
/// let spec = each.applied_to("stockfish,option.Hash=64".parse()?);
/// assert_eq!(spec, "stockfish,depth=8,option.Hash=64".parse::<EngineSpec>()?);
/// # Ok::<_, fractal960::SpecError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct EngineSettings(EngineSpec);

impl EngineSettings {
    /// The `spec` with these settings too.
    pub fn applied_to(&self, mut spec: EngineSpec) -> EngineSpec {
        let (each, own_keys) = (&self.0, spec.own_keys.clone());
        let applies = |key: &str| {
            each.own_keys.contains(&key.to_lowercase()) && !own_keys.contains(&key.to_lowercase())
        };
        for (name, value) in
            each.options.iter().filter(|(name, _)| applies(&format!("option.{name}")))
        {
            spec = spec.with_option(name, value);
        }
        for (name, value) in each.env.iter().filter(|(name, _)| applies(&format!("env.{name}"))) {
            spec = spec.with_env(name, value);
        }
        if let Some(folder) = each.dir.as_ref().filter(|_| applies("dir")) {
            spec = spec.with_dir(folder);
        }
        if applies("restart") {
            spec = spec.with_restart(each.restart);
        }
        let limits = || spec.limit.iter().chain(&each.limit);
        spec.limit = Limit::first_of(
            limits().find_map(|limit| limit.nodes),
            limits().find_map(|limit| limit.depth),
            limits().find_map(|limit| limit.movetime),
        );
        spec.time_control = spec.time_control.or(each.time_control);
        spec.args.extend_from_slice(&each.args);
        spec
    }
}

impl FromStr for EngineSettings {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<EngineSettings, SpecError> {
        let with_commas = KEYS.iter().fold(text.trim().to_owned(), |text, key| {
            text.replace(&format!(", {key}"), &format!(",{key}"))
                .replace(&format!(" {key}"), &format!(",{key}"))
        });
        match with_settings(EngineSpec::new(""), &split_settings(&with_commas))? {
            spec if spec.name.is_some() => {
                Err(SpecError("engines cannot share a name; give each its own".into()))
            }
            spec => Ok(EngineSettings(spec)),
        }
    }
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
        with_settings(EngineSpec::from_origin(parts[0].trim())?, &parts[1..])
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

fn with_settings(spec: EngineSpec, settings: &[String]) -> Result<EngineSpec, SpecError> {
    settings.iter().try_fold(spec, |spec, setting| with_setting(spec, setting)).map_err(SpecError)
}

fn with_setting(spec: EngineSpec, setting: &str) -> Result<EngineSpec, String> {
    let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
    let key = key.trim();
    let limit = spec.limit.unwrap_or(Limit { nodes: None, depth: None, movetime: None });
    Ok(match (key, key.split_once('.').filter(|(_, name)| !name.is_empty())) {
        ("name" | "dir", _) if value.trim().is_empty() => {
            return Err(format!("{key}= needs a value"));
        }
        ("name", _) => spec.with_name(value),
        ("nodes", _) => spec.with_limit(Limit { nodes: Some(parse_count(value)?), ..limit }),
        ("depth", _) => spec.with_limit(Limit { depth: Some(parse_depth(value)?), ..limit }),
        ("movetime", _) => spec.with_limit(Limit { movetime: Some(parse_count(value)?), ..limit }),
        ("tc", _) => spec.with_time_control(value.parse().map_err(|ParseError(why)| why)?),
        ("arg", _) => spec.with_arg(value),
        ("dir", _) => spec.with_dir(value),
        ("restart", _) => spec.with_restart(match value.trim().to_lowercase().as_str() {
            "on" | "true" => true,
            "off" | "false" => false,
            _ => return Err("restart= takes on or off".into()),
        }),
        (_, Some(("env", name))) => spec.with_env(name, value),
        (_, Some(("option", name))) => spec.with_option(name, value),
        _ => {
            let key = excerpt(key);
            return Err(format!(
                "`{key}` is no engine setting; use name, nodes, depth, movetime, tc, arg, dir, restart, env.NAME or option.{key}"
            ));
        }
    })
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
    fn shared_settings_beat_a_profile_and_may_be_parted_by_spaces() {
        let each: EngineSettings =
            "option.Use NNUE=false option.contempt=9 restart=on env.A=1".parse().unwrap();
        let spec = each.applied_to("fairy-stockfish,restart=off".parse().unwrap());
        let options = [("Use NNUE", "false"), ("contempt", "9")]
            .map(|(name, value)| (name.into(), value.into()));
        assert_eq!((spec.options, spec.restart, spec.env.len()), (options.to_vec(), false, 1));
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
