//! Console events and running processes on Windows.

use std::os::windows::io::AsRawHandle;
use std::process::Child;
use std::ptr::{null, null_mut, without_provenance};

use windows_sys::Win32::Foundation::{CloseHandle, FARPROC, WAIT_TIMEOUT};
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, CTRL_CLOSE_EVENT, CTRL_SHUTDOWN_EVENT};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    CreateRemoteThread, LPTHREAD_START_ROUTINE, OpenProcess, PROCESS_SYNCHRONIZE, TerminateProcess,
    WaitForSingleObject,
};

/// The exit status of a process that [`send_signal`] has killed.
pub(super) const KILLED: i32 = 137;

/// Does to a child what stands for a signal on Windows: `INT` is Ctrl-C, `HUP` a closed window,
/// `TERM` a shutdown, and `KILL` ends it as the Task Manager does.
///
/// Windows delivers a console event by running `CtrlRoutine` on a new thread of the process. Doing
/// the same here reaches the one child, and needs no window.
#[track_caller]
pub fn send_signal(child: &Child, signal: &str) {
    let process = child.as_raw_handle();
    let event = match signal {
        "INT" => CTRL_C_EVENT,
        "HUP" => CTRL_CLOSE_EVENT,
        "TERM" => CTRL_SHUTDOWN_EVENT,
        "KILL" => {
            // SAFETY: the child's handle is open.
            assert_ne!(unsafe { TerminateProcess(process, KILLED.cast_unsigned()) }, 0);
            return;
        }
        _ => panic!("Windows has nothing like {signal}"),
    };
    // SAFETY: a system library has the same address in every process, and `CtrlRoutine` takes the
    // event as the argument of its thread.
    unsafe {
        let library = GetModuleHandleA(c"kernelbase.dll".as_ptr().cast());
        let routine = GetProcAddress(library, c"CtrlRoutine".as_ptr().cast());
        let routine = std::mem::transmute::<FARPROC, LPTHREAD_START_ROUTINE>(routine);
        assert!(routine.is_some());
        let argument = without_provenance(event as usize);
        let thread = CreateRemoteThread(process, null(), 0, routine, argument, 0, null_mut());
        assert!(!thread.is_null(), "{}", std::io::Error::last_os_error());
        CloseHandle(thread);
    }
}

/// Returns whether any of these processes is still running.
pub(super) fn is_any_running(pids: &[String]) -> bool {
    assert!(is_running(std::process::id()), "running processes cannot be seen");
    pids.iter().any(|pid| is_running(pid.parse().unwrap()))
}

fn is_running(pid: u32) -> bool {
    // SAFETY: the handle is closed once, and only if it was opened.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid);
        if process.is_null() {
            return false;
        }
        let is_running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
        CloseHandle(process);
        is_running
    }
}
