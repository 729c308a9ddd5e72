//! Handles Ctrl-C, SIGTERM and SIGHUP, and on Windows a closed window. All are called signals here.
//!
//! A thread of its own waits for signals. If interruptible work has begun, the first signal makes
//! the main thread drop that work, which saves its results and kills its engines. A second signal
//! ends the process at once. So does the first, if no such work has begun.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::Notify;

use super::exit::Interrupted;

/// How long the process may live on after the first signal. Saving takes only moments, so work
/// that is still running after this time is in a step that has nothing to save.
const WIND_DOWN_TIMEOUT: Duration = Duration::from_secs(3);

/// Whether work has begun that stops by itself after a signal.
static CAN_WIND_DOWN: AtomicBool = AtomicBool::new(false);
/// Whether winding down may take longer than [`WIND_DOWN_TIMEOUT`].
static WAITS_FOR_OUTPUTS: AtomicBool = AtomicBool::new(false);
/// Whether the work deals with a signal itself, through [`catch_signal`], and is not to be dropped.
static WORK_CATCHES_SIGNAL: AtomicBool = AtomicBool::new(false);
/// The exit status that stands for the first signal, or 0 if none has come.
static SIGNAL_STATUS: AtomicU8 = AtomicU8::new(0);
/// Wakes the main thread when the first signal comes.
static SIGNALLED: Notify = Notify::const_new();

/// The work of a command. It is boxed so that the code which runs it is compiled only once.
pub(super) type BoxedWork<'a> = Pin<Box<dyn Future<Output = anyhow::Result<()>> + 'a>>;

/// Returns a new runtime. One thread is enough, since the engines do the work.
pub(super) fn runtime() -> std::io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Starts listening for signals on a thread of its own, so that no busy command can miss one.
pub(super) fn listen() -> anyhow::Result<()> {
    let (ready_sender, ready_receiver) = mpsc::channel();
    let runtime = runtime()?;
    std::thread::spawn(move || runtime.block_on(exit_after_signal(ready_sender)));
    ready_receiver.recv().map_err(|_| anyhow::anyhow!("cannot listen for signals"))
}

/// Waits for a signal, gives the work time to wind down, and ends the process. Sends to `ready`
/// once the signal handlers are installed.
async fn exit_after_signal(ready: mpsc::Sender<()>) {
    let Ok(mut next_signal) = crate::platform::termination() else { return };
    let _ = ready.send(());
    let status = next_signal().await;
    if CAN_WIND_DOWN.load(Ordering::SeqCst) {
        SIGNAL_STATUS.store(status, Ordering::SeqCst);
        SIGNALLED.notify_waiters();
        let timed_out = tokio::time::timeout(WIND_DOWN_TIMEOUT, next_signal()).await.is_err();
        if timed_out && WAITS_FOR_OUTPUTS.load(Ordering::SeqCst) {
            note!(
                "Still writing the results. A second Ctrl-C ends the program at once; the results \
                 stay in the store."
            );
            next_signal().await;
        }
    }
    crate::formats::remove_unfinished();
    std::process::exit(status.into());
}

/// Lifts the timeout on winding down, for a command that writes its outputs even after a signal.
/// From now on, only a second signal cuts the winding down short.
pub(super) fn wait_for_outputs() {
    WAITS_FOR_OUTPUTS.store(true, Ordering::SeqCst);
}

/// Runs `work` on a new runtime until it ends or a signal comes.
pub(super) fn interruptible(work: BoxedWork<'_>) -> anyhow::Result<()> {
    run_until_signalled(&runtime()?, Duration::ZERO, work)
}

/// Runs `work` until it ends, or until `grace` has passed after a signal. Dropping the work then
/// saves its results and kills its engines.
pub(super) fn run_until_signalled(
    runtime: &Runtime,
    grace: Duration,
    work: BoxedWork<'_>,
) -> anyhow::Result<()> {
    CAN_WIND_DOWN.store(true, Ordering::SeqCst);
    let uncaught_signal = async move {
        let status = wait_for_signal(grace).await;
        if WORK_CATCHES_SIGNAL.load(Ordering::SeqCst) {
            std::future::pending::<()>().await;
        }
        status
    };
    runtime.block_on(race(uncaught_signal, work))
}

/// Runs one step of some interruptible work. A signal drops only this step, so that the work can go
/// on to write what it has. The work must then end with the error that this returns.
pub(super) async fn catch_signal<T>(
    step: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    wait_for_outputs();
    WORK_CATCHES_SIGNAL.store(true, Ordering::SeqCst);
    let outcome = race(wait_for_signal(Duration::ZERO), step).await;
    WORK_CATCHES_SIGNAL.store(outcome.is_err(), Ordering::SeqCst);
    outcome
}

/// Runs `work` until it ends, or until `signal` gives an exit status.
async fn race<T>(
    signal: impl Future<Output = u8>,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    tokio::select! {
        biased;
        status = signal => Err(Interrupted { status }.into()),
        outcome = work => outcome,
    }
}

/// Waits for the first signal, which may have come already, and then for `grace`. Returns the
/// exit status that stands for the signal.
async fn wait_for_signal(grace: Duration) -> u8 {
    // Listening begins before the check, so that a signal between the two is not missed.
    let signalled = SIGNALLED.notified();
    if SIGNAL_STATUS.load(Ordering::SeqCst) == 0 {
        signalled.await;
    }
    if !grace.is_zero() {
        tokio::time::sleep(grace).await;
    }
    SIGNAL_STATUS.load(Ordering::SeqCst)
}
