//! Running a UCI engine.
//!
//! An [`EngineSpec`] says what to run, and an [`Engine`] runs it.

mod analysis;
mod check;
mod driver;
mod error;
mod files;
mod identify;
mod limits;
mod live;
pub(crate) mod options;
mod process;
mod profile;
mod search;
mod spec;
mod stopping;

pub use analysis::PlayResult;
pub use check::{Check, CheckReport, Installed, check, installed};
pub(crate) use driver::Driver;
pub(crate) use error::Attempts;
pub use error::{EngineError, Fault, FaultKind, Remedy, SearchError, Warning};
pub(crate) use identify::{Recogniser, Resemblance};
pub use live::Engine;
pub use options::OptionError;
pub(crate) use profile::locate;
pub use spec::{EngineSpec, SpecError};

pub use crate::record::{Identity, Line};
pub use crate::uci::{OptionKind, UciOption};
