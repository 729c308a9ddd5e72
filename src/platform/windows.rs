//! Processes, console events and files on Windows. `unix` documents the items.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::path::Path;
use std::process::ExitStatus;

use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::{
    DBG_TERMINATE_PROCESS, ERROR_SHARING_VIOLATION, INVALID_HANDLE_VALUE, STATUS_CONTROL_C_EXIT,
};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, GetFileInformationByHandle,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

#[cfg(feature = "cli")]
use super::exit_status::{EXIT_HUNG_UP, EXIT_INTERRUPTED, EXIT_TERMINATED};

pub(crate) const PROGRAM_EXTENSIONS: &[&str] = &["exe", "bat", "cmd"];

/// A job object. Windows kills its processes once its only handle is closed, which happens when
/// this value is dropped, and when our process ends in any way.
#[derive(Debug)]
pub(crate) struct JobObject {
    job: OwnedHandle,
}

impl JobObject {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(JobObject, Child)> {
        let group = JobObject::new()?;
        // The process runs only once it is in the job, so that no child of its own can escape. Its
        // hidden console keeps Ctrl-C and a closed window from ending it before we have saved.
        let child = command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW).spawn()?;
        let ended = || io::Error::other("it ended before it began");
        let process = child.raw_handle().ok_or_else(ended)?;
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(group.job.as_raw_handle(), process) })?;
        resume(child.id().ok_or_else(ended)?)?;
        Ok((group, child))
    }

    fn new() -> io::Result<JobObject> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second flag keeps a crashed engine from waiting behind a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: a job needs neither attributes nor a name, its new handle is ours, and the limits
        // are passed with their true size.
        unsafe {
            let job = own(CreateJobObjectW(std::ptr::null(), std::ptr::null()))?;
            check(SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            ))?;
            Ok(JobObject { job })
        }
    }
}

/// Lets a suspended process run. The standard library does not give out the handle of its one
/// thread, so that thread is looked for among all threads.
fn resume(process_id: u32) -> io::Result<()> {
    let mut entry =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: both new handles are ours, and the entry states its true size.
    unsafe {
        let snapshot = own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        check(Thread32First(snapshot.as_raw_handle(), &raw mut entry))?;
        while entry.th32OwnerProcessID != process_id {
            check(Thread32Next(snapshot.as_raw_handle(), &raw mut entry))?;
        }
        let thread = own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
        if ResumeThread(thread.as_raw_handle()) == u32::MAX {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Takes over the handle that a call has just returned, or returns that call's error.
///
/// # Safety
///
/// Nothing else may close the handle.
unsafe fn own(handle: RawHandle) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Returns the error of a call that has just returned this `success`.
fn check(success: i32) -> io::Result<()> {
    if success == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// After a closed window, Windows waits five seconds before it ends the process.
#[cfg(feature = "cli")]
pub(crate) fn termination() -> io::Result<impl AsyncFnMut() -> u8> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let mut interrupt = ctrl_c()?;
    let mut pause_key = ctrl_break()?;
    let mut closed_window = ctrl_close()?;
    let mut shutdown = ctrl_shutdown()?;
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => EXIT_INTERRUPTED,
            _ = pause_key.recv() => EXIT_INTERRUPTED,
            _ = closed_window.recv() => EXIT_HUNG_UP,
            _ = shutdown.recv() => EXIT_TERMINATED,
        }
    })
}

/// Windows ends processes with these two codes when it shuts down.
pub(crate) fn may_have_been_signalled(status: ExitStatus) -> bool {
    matches!(status.code(), Some(STATUS_CONTROL_C_EXIT | DBG_TERMINATE_PROCESS))
}

/// Windows tells no more than a file's length and date.
pub(crate) fn file_version(_: &Metadata) -> [i64; 3] {
    [0; 3]
}

pub(crate) fn file_id(path: &Path) -> Option<[u64; 2]> {
    // Asking for no access works even if another program has locked the file.
    let file = File::options().access_mode(0).open(path).ok()?;
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and `facts` is plain data of the right type.
    check(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &raw mut facts) }).ok()?;
    let index = u64::from(facts.nFileIndexHigh) << 32 | u64::from(facts.nFileIndexLow);
    // Some network drives give all their files the index 0.
    (index != 0).then_some([facts.dwVolumeSerialNumber.into(), index])
}

/// A file cannot be replaced while it is read-only, or open in a program such as Excel.
pub(crate) fn check_replaceable(path: &Path) -> io::Result<()> {
    match File::options().write(true).open(path) {
        Ok(_) => Ok(()),
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed()) => {
            Err(io::Error::new(io::ErrorKind::ResourceBusy, "it is open in another program"))
        }
        Err(error) => Err(error),
    }
}

pub(crate) fn owner_and_own_user_ids(_: &Path) -> Vec<u32> {
    Vec::new()
}

/// A program that is started from a shell shares the console with that shell.
#[cfg(feature = "cli")]
pub(crate) fn has_own_console() -> bool {
    let mut process_ids = [0; 2];
    // SAFETY: the list is passed with its true length.
    let count = unsafe {
        windows_sys::Win32::System::Console::GetConsoleProcessList(process_ids.as_mut_ptr(), 2)
    };
    count == 1
}

/// Windows has no such limit.
#[cfg(feature = "cli")]
pub(crate) fn raise_open_file_limit() {}
