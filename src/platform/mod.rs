//! Everything that differs between operating systems.
//!
//! `unix` and `windows` have the same items, which `unix` documents, except that a job object
//! stands for a process group. `scheduling` does its work on Linux alone.

mod exit_status;
mod scheduling;
#[cfg(feature = "cli")]
mod shell;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub(crate) use scheduling::{allowed_cpus, pin_to_cpu};
#[cfg(feature = "cli")]
pub(crate) use shell::shell_word;
pub(crate) use system::{
    PROGRAM_EXTENSIONS, check_replaceable, file_id, file_version, may_have_been_signalled,
    owner_and_own_user_ids,
};
#[cfg(feature = "cli")]
pub(crate) use system::{has_own_console, raise_open_file_limit, termination};
#[cfg(unix)]
use unix as system;
#[cfg(unix)]
pub(crate) use unix::ProcessGroup;
#[cfg(windows)]
use windows as system;
#[cfg(windows)]
pub(crate) use windows::JobObject as ProcessGroup;

/// Whether two names that differ only in case usually are the same file.
#[cfg(feature = "cli")]
pub(crate) const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));
