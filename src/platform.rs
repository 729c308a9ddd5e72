//! Everything that differs between operating systems.
//!
//! `system` has one version for Unix and one for other systems, and `scheduling` has one for Linux
//! and one for other systems. The first version of each item has its documentation.

pub(crate) use scheduling::{allowed_cpus, pin_to_cpu};
#[cfg(feature = "cli")]
pub(crate) use system::termination;
pub(crate) use system::{
    ProcessGroup, file_id, file_version, may_have_been_signalled, owner_and_own_user_ids,
};

/// Returns a word as it must be typed into a shell, in quotes if it needs them.
#[cfg(feature = "cli")]
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./:=+,@".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\\\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// The exit status that reports Ctrl-C. Shells report a signal as 128 plus its number.
#[cfg(any(unix, feature = "cli"))]
const EXIT_INTERRUPTED: u8 = 130;

#[cfg(unix)]
mod system {
    use std::fs::Metadata;
    use std::io;
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::path::Path;
    use std::process::{Child, Command, ExitStatus, Stdio};

    use super::EXIT_INTERRUPTED;

    /// The exit status that reports SIGHUP.
    #[cfg(feature = "cli")]
    const EXIT_HUNG_UP: u8 = 129;
    /// The exit status that reports SIGTERM.
    const EXIT_TERMINATED: u8 = 143;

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
        /// Starts a new group, and makes `command` join it when the command is spawned.
        pub(crate) fn for_command(command: &mut Command) -> io::Result<ProcessGroup> {
            let leader = Command::new("/bin/sh")
                .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()?;
            command.process_group(leader.id().cast_signed());
            Ok(ProcessGroup { leader })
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

    /// Returns an id that two paths share only if they lead to the same file, or `None` on a system
    /// without such ids.
    pub(crate) fn file_id(file: &Metadata) -> Option<[u64; 2]> {
        Some([file.dev(), file.ino()])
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
}

#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::Command;

    /// Without process groups, only the engine itself is killed when it is dropped.
    #[derive(Debug)]
    pub(crate) struct ProcessGroup;

    impl ProcessGroup {
        pub(crate) fn for_command(_: &mut Command) -> io::Result<ProcessGroup> {
            Ok(ProcessGroup)
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn termination() -> io::Result<impl AsyncFnMut() -> u8> {
        Ok(async || match tokio::signal::ctrl_c().await {
            Ok(()) => super::EXIT_INTERRUPTED,
            Err(_) => std::future::pending().await,
        })
    }

    /// Any exit may be due to Ctrl-C, which reaches every process of a console.
    pub(crate) fn may_have_been_signalled(_: std::process::ExitStatus) -> bool {
        true
    }

    pub(crate) fn file_version(_: &std::fs::Metadata) -> [i64; 3] {
        [0; 3]
    }

    pub(crate) fn file_id(_: &std::fs::Metadata) -> Option<[u64; 2]> {
        None
    }

    pub(crate) fn owner_and_own_user_ids(_: &std::path::Path) -> Vec<u32> {
        Vec::new()
    }
}

#[cfg(target_os = "linux")]
mod scheduling {
    use libc::{CPU_ISSET, CPU_SET, CPU_SETSIZE, cpu_set_t};

    /// Returns the CPUs that this thread may run on. The list is empty if the system does not say.
    pub(crate) fn allowed_cpus() -> Vec<usize> {
        // SAFETY: the set is plain data, for which zero is valid, and its true size is passed.
        unsafe {
            let mut set: cpu_set_t = std::mem::zeroed();
            libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &raw mut set);
            (0..CPU_SETSIZE as usize).filter(|&cpu| CPU_ISSET(cpu, &set)).collect()
        }
    }

    /// Pins this thread, and the processes that it starts later, to one of the [`allowed_cpus`].
    /// Batch scheduling makes them take turns there, instead of interrupting each other at every
    /// line. Errors are ignored, because a refusal by the system costs only speed.
    pub(crate) fn pin_to_cpu(cpu: usize) {
        // SAFETY: the set and the scheduling parameters are plain data, for which zero is valid,
        // and the true size of the set is passed.
        unsafe {
            let mut set: cpu_set_t = std::mem::zeroed();
            CPU_SET(cpu, &mut set);
            libc::sched_setaffinity(0, size_of::<cpu_set_t>(), &raw const set);
            libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod scheduling {
    pub(crate) fn allowed_cpus() -> Vec<usize> {
        Vec::new()
    }

    pub(crate) fn pin_to_cpu(_: usize) {}
}
