//! Processes, signals and files on Linux and macOS.

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

#[cfg(feature = "cli")]
use super::exit_status::EXIT_HUNG_UP;
use super::exit_status::{EXIT_INTERRUPTED, EXIT_TERMINATED};

/// The endings that the name of a program may have without the user typing them.
pub(crate) const PROGRAM_EXTENSIONS: &[&str] = &[];

/// A process group that is killed when this value is dropped, or when our process dies, even by
/// SIGKILL.
///
/// The group's leader is a shell that waits for the end of a pipe that only we hold open, and
/// then kills the group. Unlike `PR_SET_PDEATHSIG`, this reaches an engine's children too.
#[derive(Debug)]
pub(crate) struct ProcessGroup {
    leader: Child,
}

impl ProcessGroup {
    /// Starts a new group, and runs `command` in it.
    pub(crate) fn spawn(
        command: &mut tokio::process::Command,
    ) -> io::Result<(ProcessGroup, tokio::process::Child)> {
        let leader = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        command.process_group(leader.id().cast_signed());
        let group = ProcessGroup { leader };
        Ok((group, command.spawn()?))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // SAFETY: killpg touches no memory. The leader is not yet reaped, so the id is still
        // ours.
        unsafe { libc::killpg(self.leader.id().cast_signed(), libc::SIGKILL) };
        let _ = self.leader.wait();
    }
}

/// Starts listening for the signals that ask our process to end. Returns a function that waits
/// for the next such signal, and returns the exit status that reports the signal.
#[cfg(feature = "cli")]
pub(crate) fn termination() -> io::Result<impl AsyncFnMut() -> u8> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // Under nohup a closed terminal must not end the work.
    let mut hangup =
        if is_ignored(libc::SIGHUP) { None } else { Some(signal(SignalKind::hangup())?) };
    Ok(async move || {
        tokio::select! {
            Some(()) = async { hangup.as_mut()?.recv().await } => EXIT_HUNG_UP,
            _ = interrupt.recv() => EXIT_INTERRUPTED,
            _ = terminate.recv() => EXIT_TERMINATED,
        }
    })
}

#[cfg(feature = "cli")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: given no new action, sigaction only fills in the old action, which is plain data.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Returns whether SIGINT or SIGTERM could have ended a process with this `status`. A process
/// that catches the signal may exit with 0, or with the status that reports the signal.
pub(crate) fn may_have_been_signalled(status: ExitStatus) -> bool {
    let codes_after_signal = [0, EXIT_INTERRUPTED, EXIT_TERMINATED].map(i32::from);
    matches!(status.signal(), Some(libc::SIGTERM | libc::SIGINT))
        || status.code().is_some_and(|code| codes_after_signal.contains(&code))
}

/// Returns numbers that change whenever a file is written or replaced, even if its date is set
/// back.
pub(crate) fn file_version(file: &Metadata) -> [i64; 3] {
    [file.ino().cast_signed(), file.ctime(), file.ctime_nsec()]
}

/// Returns an id that two paths share only if they lead to the same file, or `None` if there is no
/// such file.
pub(crate) fn file_id(path: &Path) -> Option<[u64; 2]> {
    let file = path.metadata().ok()?;
    Some([file.dev(), file.ino()])
}

/// Fails if the system would not let another file be renamed over this one. Only Windows minds what
/// state the file is in.
pub(crate) fn check_replaceable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Returns the user ids of the owner of `path` and of this process, without repeating an id.
/// The list is empty on a system without user ids.
pub(crate) fn owner_and_own_user_ids(path: &Path) -> Vec<u32> {
    // SAFETY: getuid touches no memory, and cannot fail.
    let ours = unsafe { libc::getuid() };
    match path.metadata() {
        Ok(file) if file.uid() != ours => vec![file.uid(), ours],
        _ => vec![ours],
    }
}

/// Returns whether the program has a console window to itself, as after a double click. Only
/// Windows gives it one.
#[cfg(feature = "cli")]
pub(crate) fn has_own_console() -> bool {
    false
}

/// Raises the soft limit on open files towards the hard one. A match needs 14 for each job, and
/// macOS begins with 256.
#[cfg(feature = "cli")]
pub(crate) fn raise_open_file_limit() {
    // macOS refuses more than its OPEN_MAX, whatever its hard limit says.
    let wanted = if cfg!(target_os = "macos") { 10_240 } else { 65_536 };
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls are given a pointer to plain data of the right type. If either fails, the
    // limit stays as it was.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &raw mut limit) == 0 && limit.rlim_cur < wanted {
            limit.rlim_cur = limit.rlim_max.min(wanted);
            libc::setrlimit(libc::RLIMIT_NOFILE, &raw const limit);
        }
    }
}
