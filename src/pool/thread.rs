//! A thread for one worker, so that no other worker's business runs on its engines' clocks.

use std::io;
use std::thread::JoinHandle;

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// A runtime on a thread of its own. Dropping it drops its tasks, and waits for that.
#[derive(Debug)]
pub(crate) struct WorkerThread {
    runtime: Handle,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl WorkerThread {
    /// With a `cpu`, the thread and the engines that it starts keep to that one.
    pub(crate) fn new(cpu: Option<usize>) -> io::Result<WorkerThread> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().spawn(move || {
            cpu.into_iter().for_each(crate::platform::keep_to_cpu);
            let _ = runtime.block_on(stopped);
        })?;
        Ok(WorkerThread { runtime: handle, running: Some((stop, thread)) })
    }

    pub(super) fn runtime(&self) -> &Handle {
        &self.runtime
    }
}

impl Drop for WorkerThread {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
