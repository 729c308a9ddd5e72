//! Everything that differs between operating systems.

pub(crate) use scheduling::{allowed_cpus, keep_to_cpu};
#[cfg(feature = "cli")]
pub(crate) use system::termination;
pub(crate) use system::{
    ProcessGroup, file_id, file_version, may_be_terminated, use_ordinary_permissions, we_and_owner,
};

#[cfg(unix)]
mod system {
    use std::fs::{Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::path::Path;
    use std::process::{Child, Command, ExitStatus, Stdio};

    /// A process group that dies when this is dropped, or when we die, even by SIGKILL.
    ///
    /// Its leader is a shell that waits for the end of a pipe that only we hold open, and then
    /// kills the group. Unlike `PR_SET_PDEATHSIG`, that reaches an engine's children too.
    #[derive(Debug)]
    pub(crate) struct ProcessGroup {
        leader: Child,
    }

    impl ProcessGroup {
        /// A new group, which `command` will join.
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

    /// Starts listening for requests to end. Each call of the result waits for the next one and
    /// gives the exit status that reports it.
    #[cfg(feature = "cli")]
    pub(crate) fn termination() -> io::Result<impl AsyncFnMut() -> u8> {
        use tokio::signal::unix::{SignalKind, signal};

        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        // Under nohup a closed terminal must not end the work.
        let mut hangup =
            (!is_ignored(libc::SIGHUP)).then(|| signal(SignalKind::hangup())).transpose()?;
        Ok(async move || {
            tokio::select! {
                Some(()) = async { hangup.as_mut()?.recv().await } => 129,
                _ = interrupt.recv() => 130,
                _ = terminate.recv() => 143,
            }
        })
    }

    #[cfg(feature = "cli")]
    fn is_ignored(signal: libc::c_int) -> bool {
        // SAFETY: with no new action this only fills in the old one, which is plain data.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action);
            action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// Whether a process ended as it would when asked to by a signal, caught or not.
    pub(crate) fn may_be_terminated(status: ExitStatus) -> bool {
        matches!(status.signal(), Some(libc::SIGTERM | libc::SIGINT))
            || matches!(status.code(), Some(0 | 130 | 143))
    }

    /// Numbers that change whenever a file is written or replaced, even if its date is set back.
    pub(crate) fn file_version(file: &Metadata) -> [i64; 3] {
        [file.ino().cast_signed(), file.ctime(), file.ctime_nsec()]
    }

    /// What is equal only for names of the same file, where the system tells that.
    pub(crate) fn file_id(file: &Metadata) -> Option<[u64; 2]> {
        Some([file.dev(), file.ino()])
    }

    /// The ids of this process's user and of a file's owner, where users have ids.
    pub(crate) fn we_and_owner(path: &Path) -> Vec<u32> {
        // SAFETY: getuid touches no memory, and cannot fail.
        let ours = unsafe { libc::getuid() };
        let owner = path.metadata().ok().map(|file| file.uid()).filter(|&owner| owner != ours);
        owner.into_iter().chain([ours]).collect()
    }

    /// Gives a temporary file the permissions of an ordinary new one, not private ones.
    pub(crate) fn use_ordinary_permissions(builder: &mut tempfile::Builder<'_, '_>) {
        builder.permissions(Permissions::from_mode(0o666));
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
            Ok(()) => 130,
            Err(_) => std::future::pending().await,
        })
    }

    /// Ctrl-C reaches every process of a console.
    pub(crate) fn may_be_terminated(_: std::process::ExitStatus) -> bool {
        true
    }

    pub(crate) fn file_version(_: &std::fs::Metadata) -> [i64; 3] {
        [0; 3]
    }

    pub(crate) fn file_id(_: &std::fs::Metadata) -> Option<[u64; 2]> {
        None
    }

    pub(crate) fn we_and_owner(_: &std::path::Path) -> Vec<u32> {
        Vec::new()
    }

    pub(crate) fn use_ordinary_permissions(_: &mut tempfile::Builder<'_, '_>) {}
}

#[cfg(target_os = "linux")]
mod scheduling {
    use libc::{CPU_ISSET, CPU_SET, CPU_SETSIZE, cpu_set_t};

    /// The CPUs that this thread may run on; none if that cannot be told.
    pub(crate) fn allowed_cpus() -> Vec<usize> {
        // SAFETY: the set is plain data, for which zero is valid, and its true size is passed.
        unsafe {
            let mut set: cpu_set_t = std::mem::zeroed();
            libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &raw mut set);
            (0..CPU_SETSIZE as usize).filter(|&cpu| CPU_ISSET(cpu, &set)).collect()
        }
    }

    /// Keeps this thread and its later children to one of the [`allowed_cpus`], on which they take
    /// turns instead of interrupting each other at every line. A refusal costs only speed.
    pub(crate) fn keep_to_cpu(cpu: usize) {
        // SAFETY: as above, and the parameters are plain data too.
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

    pub(crate) fn keep_to_cpu(_: usize) {}
}
