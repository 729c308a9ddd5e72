//! Settings that all the engines of a match share.

use std::str::FromStr;

use super::syntax::{separate_by_commas, split_settings, with_settings};
use super::{EngineSpec, SpecError};
use crate::limit::Limit;

/// Settings for every engine of a match, such as `tc=10+0.1,option.Hash=16`, separated by commas or
/// spaces. They override the settings of a profile, and give way to an engine's own settings.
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
    /// Returns `spec` with these settings added.
    pub fn applied_to(&self, mut spec: EngineSpec) -> EngineSpec {
        let shared = &self.0;
        let keys_to_apply = &shared.explicit_keys - &spec.explicit_keys;
        let applies = |key: &str| keys_to_apply.contains(&key.to_lowercase());

        for (name, value) in &shared.options {
            if applies(&format!("option.{name}")) {
                spec = spec.with_option(name, value);
            }
        }
        for (name, value) in &shared.env {
            if applies(&format!("env.{name}")) {
                spec = spec.with_env(name, value);
            }
        }
        if let Some(folder) = &shared.dir
            && applies("dir")
        {
            spec = spec.with_dir(folder);
        }
        if applies("restart") {
            spec = spec.with_restart(shared.restart);
        }
        spec.limit = merge_limits(spec.limit, shared.limit);
        spec.time_control = spec.time_control.or(shared.time_control);
        spec.args.extend_from_slice(&shared.args);
        spec
    }
}

/// Takes each kind of limit from the engine's `own` limit, or else from the `shared` limit.
fn merge_limits(own: Option<Limit>, shared: Option<Limit>) -> Option<Limit> {
    let limits = [own, shared];
    Limit::from_parts(
        limits.iter().flatten().find_map(|limit| limit.nodes),
        limits.iter().flatten().find_map(|limit| limit.depth),
        limits.iter().flatten().find_map(|limit| limit.movetime),
    )
}

impl FromStr for EngineSettings {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<EngineSettings, SpecError> {
        let settings = split_settings(&separate_by_commas(text.trim()));
        let spec = with_settings(EngineSpec::new(""), &settings)?;
        if spec.name.is_some() {
            return Err(SpecError("engines cannot share a name; give each its own".into()));
        }
        Ok(EngineSettings(spec))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_settings_override_a_profile_and_may_be_separated_by_spaces() {
        let shared: EngineSettings =
            "option.Use NNUE=false option.contempt=9 restart=on env.A=1".parse().unwrap();
        let spec = shared.applied_to("fairy-stockfish,restart=off".parse().unwrap());
        let options = [("Use NNUE", "false"), ("contempt", "9")]
            .map(|(name, value)| (name.to_owned(), value.to_owned()));
        assert_eq!(spec.options, options);
        assert!(!spec.restart);
        assert_eq!(spec.env.len(), 1);
    }
}
