//! Running a UCI engine.
//!
//! An [`EngineSpec`] says what to run, and an [`Engine`] runs it.

// Each of the four folders builds on those before it:
//
// - `spec` describes which program to run, and reads such descriptions from text and profiles.
// - `process` starts the program, talks to it through pipes, and restarts it after a fault.
// - `identity` tells one engine from another, so that their results are never mixed.
// - `search` holds `Engine`, and everything that an engine can be asked.

mod attempts;
mod compat;
mod error;
mod fault;
mod identity;
mod installed;
pub(crate) mod options;
mod process;
mod search;
mod spec;
mod warning;

pub(crate) use attempts::AttemptCounter;
pub use error::{EngineError, Remedy, SearchError};
pub use fault::{Fault, FaultKind};
pub(crate) use identity::{Recogniser, Resemblance};
pub use installed::{Installed, installed};
pub use options::OptionError;
pub use process::Log;
pub(crate) use process::{Driver, LogHandle, PauseMonitor};
#[cfg(feature = "board")]
pub(crate) use search::LiveSearch;
pub use search::{Check, CheckReport, Engine, PlayResult, check};
pub(crate) use spec::locate_program;
#[cfg(feature = "cli")]
pub(crate) use spec::split_arguments;
pub use spec::{EngineSettings, EngineSpec, SpecError};
pub use warning::Warning;

pub use crate::record::{Identity, Line};
pub use crate::uci::{OptionKind, UciOption};
