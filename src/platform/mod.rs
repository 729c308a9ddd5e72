//! Everything that differs between operating systems.
//!
//! `unix` and `windows` have the same items, which `unix` documents. `scheduling` does its work on
//! Linux alone.

mod scheduling;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub(crate) use scheduling::{allowed_cpus, pin_to_cpu};
pub(crate) use system::{
    PROGRAM_EXTENSIONS, ProcessGroup, check_replaceable, file_id, file_version,
    may_have_been_signalled, owner_and_own_user_ids,
};
#[cfg(feature = "cli")]
pub(crate) use system::{has_own_console, raise_open_file_limit, shell_word, termination};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

/// Whether two names that differ only in case usually are the same file.
#[cfg(feature = "cli")]
pub(crate) const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// The exit status that reports Ctrl-C. Shells report a signal as 128 plus its number.
#[cfg(any(unix, feature = "cli"))]
const EXIT_INTERRUPTED: u8 = 130;
/// The exit status that reports SIGHUP, or a closed window.
#[cfg(feature = "cli")]
const EXIT_HUNG_UP: u8 = 129;
/// The exit status that reports SIGTERM, or that the system shuts down.
#[cfg(any(unix, feature = "cli"))]
const EXIT_TERMINATED: u8 = 143;

/// Returns whether a word has only letters, digits and `plain_marks`, and so needs no quotes.
#[cfg(feature = "cli")]
fn is_plain_word(word: &str, plain_marks: &str) -> bool {
    !word.is_empty()
        && word.chars().all(|mark| mark.is_alphanumeric() || plain_marks.contains(mark))
}
