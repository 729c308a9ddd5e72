//! The statuses with which a program ends when it is told to stop.

/// The exit status that reports Ctrl-C. Shells report a signal as 128 plus its number.
#[cfg(any(unix, feature = "cli"))]
pub(super) const EXIT_INTERRUPTED: u8 = 130;
/// The exit status that reports SIGHUP, or a closed window.
#[cfg(feature = "cli")]
pub(super) const EXIT_HUNG_UP: u8 = 129;
/// The exit status that reports SIGTERM, or that the system shuts down.
#[cfg(any(unix, feature = "cli"))]
pub(super) const EXIT_TERMINATED: u8 = 143;
