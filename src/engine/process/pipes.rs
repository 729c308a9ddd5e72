//! One running process of an engine: writing to it, reading its lines, and noticing its end.

use std::borrow::Cow;
use std::future::poll_fn;
use std::pin::pin;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::deadline::Deadline;
use super::log::{LogHandle, StreamLogger};
use super::tail::OutputTail;
use crate::engine::{Fault, FaultKind};
use crate::platform::{ProcessGroup, may_have_been_signalled};
use crate::record::Transcript;
use crate::text::decode;
use crate::uci;

const MAX_LINE_BYTES: usize = 1 << 20;
const READ_BYTES: usize = 8 << 10;
/// This much of standard output is kept to explain a fault.
const STDOUT_TAIL_BYTES: usize = 8 << 10;
/// This much of standard error is kept to explain a fault. A panic with its backtrace must fit.
const STDERR_TAIL_BYTES: usize = 256 << 10;
/// An engine that is ending gets this long to finish its output.
const EXIT_GRACE: Duration = Duration::from_millis(100);
/// An engine gets this long to take in `quit`, and this long again to exit.
const QUIT_TIMEOUT: Duration = Duration::from_millis(500);
/// A signal that has ended an engine may take this long to reach our process too.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);

/// A running engine. Dropping it kills the engine and every process that the engine started.
#[derive(Debug)]
pub(in crate::engine) struct Process {
    child: Child,
    _group: ProcessGroup,
    stdin: ChildStdin,
    stdout: ChildStdout,
    /// The bytes that have been read from `stdout`.
    buffer: Vec<u8>,
    /// The number of bytes at the start of `buffer` that have been handed out as lines.
    consumed: usize,
    deadline: Deadline,
    stdin_logger: StreamLogger,
    stdout_tail: OutputTail,
    stderr_tail: Arc<Mutex<OutputTail>>,
    /// The task that reads standard error into `stderr_tail`.
    stderr_reader: JoinHandle<()>,
}

impl Process {
    /// Starts `command`, with a first deadline that is `timeout` from now.
    pub(super) fn spawn(
        command: std::process::Command,
        timeout: Duration,
        log_handle: Option<&LogHandle>,
    ) -> Result<Process, Fault> {
        let cannot_run = |error: std::io::Error| FaultKind::CannotRun(error.to_string());
        let mut command = Command::from(command);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        let (group, mut child) = ProcessGroup::spawn(&mut command).map_err(cannot_run)?;

        let no_pipes = || FaultKind::CannotRun("it has no pipes".into());
        let stdin = child.stdin.take().ok_or_else(no_pipes)?;
        let stdout = child.stdout.take().ok_or_else(no_pipes)?;
        let stderr = child.stderr.take().ok_or_else(no_pipes)?;
        let stderr_tail = OutputTail::new(STDERR_TAIL_BYTES, StreamLogger::stderr(log_handle));
        let stderr_tail = Arc::new(Mutex::new(stderr_tail));
        Ok(Process {
            child,
            _group: group,
            stdin,
            stdout,
            buffer: Vec::new(),
            consumed: 0,
            deadline: Deadline::after(timeout),
            stdin_logger: StreamLogger::stdin(log_handle),
            stdout_tail: OutputTail::new(STDOUT_TAIL_BYTES, StreamLogger::stdout(log_handle)),
            stderr_reader: tokio::spawn(drain_stderr(stderr, Arc::clone(&stderr_tail))),
            stderr_tail,
        })
    }

    /// Sets the deadline to `timeout` from now. All reading and writing until the next call shares
    /// this one deadline.
    pub(in crate::engine) fn set_deadline(&mut self, timeout: Duration) {
        self.deadline.reset(timeout);
    }

    /// Returns how long our own process has been paused since [`Self::set_deadline`].
    pub(in crate::engine) fn time_paused(&self) -> Duration {
        self.deadline.time_paused()
    }

    /// Writes whole lines. A closed pipe is not an error here, because the next read finds out why
    /// it is closed.
    pub(super) async fn send(&mut self, lines: &str) -> Result<(), FaultKind> {
        self.stdin_logger.push(lines.as_bytes());
        tokio::select! {
            biased;
            _ = self.stdin.write_all(lines.as_bytes()) => Ok(()),
            stalled = self.deadline.passed() => Err(stalled),
        }
    }

    /// Returns the next line without its line break, which UCI allows to be a lone carriage return.
    /// This method is safe to cancel.
    pub(super) async fn read_line(&mut self) -> Result<Cow<'_, str>, FaultKind> {
        loop {
            let start = self.consumed;
            if let Some(length) = memchr::memchr2(b'\n', b'\r', &self.buffer[start..]) {
                self.consumed += length + 1;
                return Ok(decode(self.buffer[start..start + length].trim_ascii_end()));
            }
            self.read_more().await?;
        }
    }

    /// Takes all the whole lines that have already arrived, without waiting for more, and returns
    /// them as one text.
    pub(in crate::engine) async fn take_pending_lines(&mut self) -> Cow<'_, str> {
        self.make_room();
        let old_length = self.buffer.len();
        // Polling the read only once takes what is in the pipe, and never waits.
        let mut read = pin!(self.stdout.read_buf(&mut self.buffer));
        let _ = poll_fn(|context| Poll::Ready(read.as_mut().poll(context))).await;
        self.stdout_tail.push(&self.buffer[old_length..]);
        self.consumed = memchr::memrchr2(b'\n', b'\r', &self.buffer).map_or(0, |end| end + 1);
        decode(&self.buffer[..self.consumed])
    }

    /// Drops the lines that have been handed out, and reserves space for the next read.
    fn make_room(&mut self) {
        self.buffer.drain(..self.consumed);
        self.consumed = 0;
        self.buffer.reserve(READ_BYTES);
    }

    /// Waits for more output, and adds it to the buffer, which holds no whole line.
    async fn read_more(&mut self) -> Result<(), FaultKind> {
        self.make_room();
        let old_length = self.buffer.len();
        if old_length > MAX_LINE_BYTES {
            return Err(FaultKind::LineTooLong);
        }
        // If an engine prints for ever, the timer in the `select!` below never gets its turn.
        self.deadline.check()?;
        let bytes_read = tokio::select! {
            biased;
            read = self.stdout.read_buf(&mut self.buffer) => read.unwrap_or(0),
            stalled = self.deadline.passed() => return Err(stalled),
            // A child of the engine may hold the pipe open after the engine itself has exited.
            _ = self.child.wait() => {
                match timeout(EXIT_GRACE, self.stdout.read_buf(&mut self.buffer)).await {
                    Ok(Ok(bytes_read)) => bytes_read,
                    _ => 0,
                }
            }
        };
        self.stdout_tail.push(&self.buffer[old_length..]);
        if bytes_read == 0 {
            return Err(self.wait_for_exit().await);
        }
        Ok(())
    }

    /// Returns the fault for an engine whose output has ended, with its exit status if it exits
    /// soon.
    async fn wait_for_exit(&mut self) -> FaultKind {
        let Ok(Ok(status)) = timeout(EXIT_GRACE, self.child.wait()).await else {
            return FaultKind::Ended("it closed its output".into());
        };
        // Slurm signals every process of a job. If that ended the engine, the engine is not to
        // blame, and the signal cancels this wait when it reaches our process too.
        if may_have_been_signalled(status) {
            sleep(SIGNAL_DELAY).await;
        }
        FaultKind::Ended(status.to_string())
    }

    /// Returns a fault of this `kind`, together with the end of the engine's output.
    pub(super) async fn fault(&mut self, kind: FaultKind) -> Fault {
        if matches!(kind, FaultKind::Ended(_)) {
            self.finish_reading_stderr().await;
        }
        Fault::new(kind, self.transcript())
    }

    async fn finish_reading_stderr(&mut self) {
        if !self.stderr_reader.is_finished() {
            let _ = timeout(EXIT_GRACE, &mut self.stderr_reader).await;
        }
    }

    /// Returns the end of what the engine has written since [`Self::clear_transcript`].
    pub(in crate::engine) fn transcript(&mut self) -> Transcript {
        let stderr = self.stderr_tail.lock().map(|mut tail| tail.text()).unwrap_or_default();
        Transcript { stdout: self.stdout_tail.text(), stderr }
    }

    pub(in crate::engine) fn clear_transcript(&mut self) {
        self.stdout_tail.clear();
        if let Ok(mut tail) = self.stderr_tail.lock() {
            tail.clear();
        }
    }

    /// Asks the engine to quit, so that it can save any files of its own. An engine that does not
    /// exit in time is killed.
    pub(super) async fn quit(mut self) {
        self.set_deadline(QUIT_TIMEOUT);
        if self.send(uci::QUIT).await.is_ok() {
            let has_exited = timeout(QUIT_TIMEOUT, self.child.wait()).await.is_ok();
            if !has_exited {
                let _ = self.child.kill().await;
            }
        }
        // The engine's last output is read only so that it reaches the log.
        self.take_pending_lines().await;
        self.finish_reading_stderr().await;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stderr_reader.abort();
    }
}

/// Reads standard error into `tail` until it ends. An engine that writes much there would block if
/// nothing read it.
async fn drain_stderr(mut stderr: ChildStderr, tail: Arc<Mutex<OutputTail>>) {
    let mut chunk = vec![0; READ_BYTES];
    while let Ok(bytes_read) = stderr.read(&mut chunk).await
        && bytes_read > 0
    {
        if let Ok(mut tail) = tail.lock() {
            tail.push(&chunk[..bytes_read]);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_engine_that_a_signal_ends_is_not_blamed_at_once() {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", "kill -s TERM $$"]);
        let mut process = Process::spawn(command, Duration::from_secs(600), None).unwrap();
        let begun = std::time::Instant::now();
        assert!(matches!(process.read_line().await, Err(FaultKind::Ended(_))));
        assert!(begun.elapsed() >= SIGNAL_DELAY);
    }
}
