//! Engine profiles: the built-in ones in `engines/`, and users' TOML files.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{EngineSpec, SpecError};
use crate::limit::Limit;

/// Names and texts of the built-in profiles.
pub(super) const BUILT_IN: [(&str, &str); 3] = [
    ("stockfish", include_str!("../../engines/stockfish.toml")),
    ("ethereal", include_str!("../../engines/ethereal.toml")),
    ("fairy-stockfish", include_str!("../../engines/fairy-stockfish.toml")),
];

/// Where package managers put engines, often without adding the folder to `PATH`.
const ENGINE_FOLDERS: [&str; 5] = [
    "/usr/games",
    "/usr/local/games",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Profile {
    name: Option<String>,
    command: Commands,
    #[serde(default, alias = "arguments")]
    args: Vec<String>,
    #[serde(default)]
    options: toml::Table,
    dir: Option<PathBuf>,
    #[serde(default)]
    env: std::collections::BTreeMap<String, String>,
    #[serde(default)]
    restart: bool,
    nodes: Option<std::num::NonZeroU64>,
    depth: Option<std::num::NonZeroU8>,
    movetime: Option<std::num::NonZeroU64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command, or a list of commands to try")]
enum Commands {
    One(String),
    FirstOf(Vec<String>),
}

/// Reads a profile. Relative paths in a file's `command`, `args` and `dir` start from its `folder`.
pub(super) fn parse(
    text: &str,
    origin: &str,
    folder: Option<&Path>,
) -> Result<EngineSpec, SpecError> {
    let invalid = |cause: String| SpecError(format!("the profile {origin} is not valid: {cause}"));
    let profile: Profile = toml::from_str(text).map_err(|error| invalid(error.to_string()))?;
    let beside = |name: String| match folder.map(|folder| folder.join(&name)) {
        Some(path) if path.is_file() => {
            std::path::absolute(&path).unwrap_or(path).to_string_lossy().into_owned()
        }
        _ => name,
    };
    let commands = match profile.command {
        Commands::One(command) => vec![command],
        Commands::FirstOf(commands) => commands,
    };
    let options = profile.options.into_iter().map(|(name, value)| match value {
        toml::Value::String(text) => Ok((name, text)),
        toml::Value::Integer(_) | toml::Value::Boolean(_) | toml::Value::Float(_) => {
            Ok((name, value.to_string()))
        }
        _ => Err(invalid(format!("option {name} must be a text, a number, true or false"))),
    });
    Ok(EngineSpec {
        name: profile.name,
        dir: profile.dir.map(|dir| folder.unwrap_or(Path::new("")).join(dir)),
        env: profile.env,
        restart: profile.restart,
        commands: commands.into_iter().map(beside).collect(),
        args: profile.args.into_iter().map(beside).collect(),
        options: options.collect::<Result<_, _>>()?,
        default_limit: Limit::first_of(
            profile.nodes.map(Into::into),
            profile.depth.map(|depth| depth.get().into()),
            profile.movetime.map(Into::into),
        ),
        ..EngineSpec::new(origin)
    })
}

/// Finds a command as a shell would, and then in the package managers' folders. A path is
/// returned even if it cannot be run, so that starting it gives the real cause.
pub(crate) fn locate(command: &str) -> Option<PathBuf> {
    let path = Path::new(command);
    let as_path = || path.is_file().then(|| std::path::absolute(path).ok()).flatten();
    if path.components().count() > 1 {
        return as_path();
    }
    let in_folder = |folder: &&str| which::which(Path::new(folder).join(command)).ok();
    let extra_folders = std::env::var_os("FRACTAL960_ENGINE_PATH");
    which::which(command)
        .ok()
        .or_else(|| match extra_folders {
            Some(folders) => which::which_in(command, Some(folders), ".").ok(),
            None => ENGINE_FOLDERS.iter().find_map(in_folder),
        })
        .or_else(as_path)
}
