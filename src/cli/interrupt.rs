//! Ctrl-C, SIGTERM and SIGHUP. The first lets engine work save its results; the second ends at once.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::Notify;

use super::exit::Interrupted;

/// Saving takes moments. If it takes this long, the work is in a step that has nothing to save.
const WIND_DOWN: Duration = Duration::from_secs(3);

static CAN_WIND_DOWN: AtomicBool = AtomicBool::new(false);
static MAY_TAKE_LONG: AtomicBool = AtomicBool::new(false);
static STATUS: AtomicU8 = AtomicU8::new(0);
static SIGNALLED: Notify = Notify::const_new();

/// One thread is enough, since the engines do the work.
pub(super) fn runtime() -> std::io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Listens on a thread of its own, so that no busy command can miss a signal.
pub(super) fn listen() -> anyhow::Result<()> {
    let (ready, is_ready) = std::sync::mpsc::channel();
    let runtime = runtime()?;
    std::thread::spawn(move || {
        runtime.block_on(async {
            let Ok(mut next_signal) = crate::platform::termination() else { return };
            let _ = ready.send(());
            let status = next_signal().await;
            if CAN_WIND_DOWN.load(Ordering::SeqCst) {
                STATUS.store(status, Ordering::SeqCst);
                SIGNALLED.notify_one();
                let is_slow = tokio::time::timeout(WIND_DOWN, next_signal()).await.is_err();
                if is_slow && MAY_TAKE_LONG.load(Ordering::SeqCst) {
                    note!("Still writing the results. A second Ctrl-C ends at once, and leaves them in the store.");
                    next_signal().await;
                }
            }
            crate::formats::remove_unfinished();
            std::process::exit(status.into());
        });
    });
    is_ready.recv().map_err(|_| anyhow::anyhow!("cannot listen for signals"))
}

/// From now on only a second signal cuts the winding down short.
pub(super) fn wait_for_outputs() {
    MAY_TAKE_LONG.store(true, Ordering::SeqCst);
}

/// Runs `work` until it ends or a signal comes. Dropping it then saves results and kills engines.
pub(super) fn interruptible(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    runtime()?.block_on(until_signalled(Duration::ZERO, work))
}

/// Awaits `work`, which has some `grace` to end by itself after a signal.
pub(super) async fn until_signalled<T>(
    grace: Duration,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    CAN_WIND_DOWN.store(true, Ordering::SeqCst);
    let signalled = async {
        if STATUS.load(Ordering::SeqCst) == 0 {
            SIGNALLED.notified().await;
        }
        if !grace.is_zero() {
            tokio::time::sleep(grace).await;
        }
    };
    tokio::select! {
        biased;
        () = signalled => Err(Interrupted(STATUS.load(Ordering::SeqCst)).into()),
        outcome = Box::pin(work) => outcome,
    }
}
