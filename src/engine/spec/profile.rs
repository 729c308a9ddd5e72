//! Engine profiles: the built-in profiles in `engines/`, and users' TOML files.

use std::collections::BTreeMap;
use std::num::{NonZeroU8, NonZeroU64};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::program_path::program_at;
use super::{EngineSpec, SpecError};
use crate::limit::Limit;
use crate::text::read_small_file;

/// The name and text of each built-in profile.
pub(crate) const BUILT_IN_PROFILES: [(&str, &str); 3] = [
    ("stockfish", include_str!("../../../engines/stockfish.toml")),
    ("ethereal", include_str!("../../../engines/ethereal.toml")),
    ("fairy-stockfish", include_str!("../../../engines/fairy-stockfish.toml")),
];

const BACKSLASH_ADVICE: &str = r"In double quotes a backslash begins an escape; write a Windows path in single quotes, as in 'C:\tools\new.exe'";

/// The contents of a profile's TOML.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Profile {
    name: Option<String>,
    command: ProfileCommand,
    #[serde(default, alias = "arguments")]
    args: Vec<String>,
    #[serde(default)]
    options: toml::Table,
    dir: Option<PathBuf>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    restart: bool,
    nodes: Option<NonZeroU64>,
    depth: Option<NonZeroU8>,
    movetime: Option<NonZeroU64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command, or a list of commands to try")]
enum ProfileCommand {
    One(String),
    FirstOf(Vec<String>),
}

impl Default for EngineSpec {
    /// Returns the spec of Stockfish, wherever it is installed.
    fn default() -> EngineSpec {
        spec_for_origin("stockfish").expect("built-in profiles are valid")
    }
}

/// Returns the spec for `origin`, which is the name of a built-in profile, the path of a profile
/// file, or else a program.
pub(super) fn spec_for_origin(origin: &str) -> Result<EngineSpec, SpecError> {
    if origin.is_empty() {
        let message = "an engine spec must begin with a profile or a program, such as stockfish";
        return Err(SpecError(message.into()));
    }
    for (name, text) in BUILT_IN_PROFILES {
        if name.eq_ignore_ascii_case(origin) {
            return parse_profile(text, name, None);
        }
    }
    let path = Path::new(origin);
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        let text = read_small_file(path)
            .map_err(|error| SpecError(format!("cannot read the profile {origin}: {error}")))?;
        return parse_profile(&text, origin, path.parent());
    }
    Ok(EngineSpec::new(origin))
}

/// Parses the `text` of a profile. If the profile is a file, relative paths in its `command`,
/// `args` and `dir` start from the `folder` of that file.
fn parse_profile(text: &str, origin: &str, folder: Option<&Path>) -> Result<EngineSpec, SpecError> {
    let invalid = |cause: String| SpecError(format!("the profile {origin} is not valid: {cause}"));
    let profile: Profile = toml::from_str(text).map_err(|error| {
        let is_about_backslash =
            error.message().contains("escape") || error.message().contains("unicode");
        invalid(if is_about_backslash {
            format!("{error}{BACKSLASH_ADVICE}")
        } else {
            error.to_string()
        })
    })?;
    let commands = match profile.command {
        ProfileCommand::One(command) => vec![command],
        ProfileCommand::FirstOf(commands) => commands,
    };
    let spec = EngineSpec {
        name: profile.name,
        dir: profile.dir.map(|dir| folder.unwrap_or(Path::new("")).join(dir)),
        env: profile.env,
        restart: profile.restart,
        commands: commands.into_iter().map(|command| resolve_file(command, folder)).collect(),
        args: profile.args.into_iter().map(|argument| resolve_file(argument, folder)).collect(),
        options: options_as_text(profile.options).map_err(invalid)?,
        default_limit: Limit::from_parts(
            profile.nodes.map(NonZeroU64::get),
            profile.depth.map(|depth| u32::from(depth.get())),
            profile.movetime.map(NonZeroU64::get),
        ),
        ..EngineSpec::new(origin)
    };
    match text_with_control_character(&spec) {
        Some(text) => {
            Err(invalid(format!("{text:?} holds a control character. {BACKSLASH_ADVICE}")))
        }
        None => Ok(spec),
    }
}

/// Returns a path or value in which TOML has read `\t` or `\n`, as it does in `"C:\tools\new.exe"`.
fn text_with_control_character(spec: &EngineSpec) -> Option<String> {
    let folder = spec.dir.iter().map(|dir| dir.to_string_lossy().into_owned());
    let values = spec.options.iter().map(|(_, value)| value);
    // An argument or a variable may be a whole script, so only one with a drive letter counts.
    let others =
        spec.args.iter().chain(spec.env.values()).filter(|text| text.get(1..2) == Some(":"));
    let mut texts = spec.commands.iter().chain(values).chain(others).cloned().chain(folder);
    texts.find(|text| text.contains(char::is_control))
}

/// Returns the absolute path of the file `name` in the profile's `folder`. If there is no such
/// file, returns `name` unchanged.
fn resolve_file(name: String, folder: Option<&Path>) -> String {
    let Some(folder) = folder else { return name };
    match program_at(&folder.join(&name)) {
        Some(path) => path.to_string_lossy().into_owned(),
        None => name,
    }
}

fn options_as_text(table: toml::Table) -> Result<Vec<(String, String)>, String> {
    let mut options = Vec::new();
    for (name, value) in table {
        let text = match value {
            toml::Value::String(text) => text,
            toml::Value::Integer(_) | toml::Value::Boolean(_) | toml::Value::Float(_) => {
                value.to_string()
            }
            _ => return Err(format!("option {name} must be a string, a number, true or false")),
        };
        options.push((name, text));
    }
    Ok(options)
}
