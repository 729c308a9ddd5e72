//! Telling one engine from another, so that their results are never mixed.
//!
//! An engine's [`Identity`](crate::record::Identity) covers its program, its arguments, the options
//! that differ from their defaults, and the files that it reads, such as its network. Programs and
//! files count by their content, so that an engine is recognised wherever it is installed.

mod engine_setup;
mod file_hash;
mod file_watch;
mod hash_cache;
mod recogniser;
mod references;

pub(super) use engine_setup::EngineSetup;
pub(super) use file_hash::hash_for_identity;
pub(super) use file_watch::{FileVersion, WatchedFiles};
pub(crate) use recogniser::{Recogniser, Resemblance};
pub(super) use references::{FileReference, file_references};
