//! Signals and running processes on Linux and macOS.

use std::process::{Child, Command};

use super::CommandOutput;

/// Sends a signal, such as `INT`, to a child.
#[track_caller]
pub fn send_signal(child: &Child, signal: &str) {
    let pid = child.id().to_string();
    CommandOutput::of(Command::new("kill").args(["-s", signal, &pid])).assert_status(0);
}

/// Returns whether any of these processes is still running. A zombie counts as ended.
pub(super) fn is_any_running(pids: &[String]) -> bool {
    // `ps` fails if it finds no process. With this process in the list, a failure is a real error.
    let list = format!("{},{}", std::process::id(), pids.join(","));
    let states =
        CommandOutput::of(Command::new("ps").args(["-o", "stat=", "-p", &list])).assert_status(0);
    let running = states.stdout.split_whitespace().filter(|state| !state.starts_with('Z')).count();
    running > 1
}

/// Gives a command the default action for SIGHUP. If the tests run under `nohup`, the command would
/// otherwise inherit that the signal is ignored.
pub(super) fn reset_sighup(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    // SAFETY: `signal` may be called between fork and exec, and touches no memory.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
}
