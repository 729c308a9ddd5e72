//! Describing which engine to run, and how.
//!
//! An [`EngineSpec`] is built in code or parsed from text. The text begins with a program or a
//! profile, which is a TOML description of an engine, and may go on with `key=value` settings.

mod engine_spec;
mod launch;
mod profile;
mod program_path;
mod shared_settings;
mod stockfish_download;
mod syntax;

pub use engine_spec::{EngineSpec, SpecError};
pub(super) use profile::BUILT_IN_PROFILES;
pub(crate) use program_path::locate_program;
pub use shared_settings::EngineSettings;
#[cfg(feature = "cli")]
pub(crate) use syntax::split_arguments;
