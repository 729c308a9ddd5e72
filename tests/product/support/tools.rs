//! The other programs that tests use.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::{Desk, Outcome, PROGRAM};

pub fn fake_engine() -> &'static str {
    static PATH: LazyLock<String> = LazyLock::new(|| {
        let path = Path::new(PROGRAM)
            .with_file_name("examples")
            .join(format!("fake-engine{}", std::env::consts::EXE_SUFFIX));
        assert!(path.exists(), "the fake engine is not built; run `cargo build --examples`");
        path.display().to_string()
    });
    &PATH
}

/// A program on `PATH`, or where Debian keeps games.
pub fn tool(name: &str) -> PathBuf {
    which::which(name).unwrap_or_else(|_| Path::new("/usr/games").join(name))
}

/// Runs a command of `tests/peer.py`, which asks python-chess.
#[track_caller]
pub fn peer(desk: &Desk, args: &[&str]) -> Outcome {
    Outcome::of(
        desk.program("python3")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peer.py"))
            .args(args),
    )
    .exits(0)
}

/// A program that is spoken to line by line, as a GUI speaks to an engine.
pub struct Conversation {
    child: Child,
    lines: Receiver<String>,
}

impl Conversation {
    pub fn with(command: &mut Command) -> Conversation {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Conversation { child, lines }
    }

    /// Sends `commands`, and gives every line up to the first that begins with `last`.
    #[track_caller]
    pub fn ask(&mut self, commands: &str, last: &str) -> Vec<String> {
        writeln!(self.child.stdin.as_mut().unwrap(), "{commands}").unwrap();
        let mut answer: Vec<String> = Vec::new();
        while !answer.last().is_some_and(|line| line.starts_with(last)) {
            match self.lines.recv_timeout(Duration::from_secs(120)) {
                Ok(line) => answer.push(line),
                Err(error) => panic!("no `{last}` ({error}) after: {answer:#?}"),
            }
        }
        answer
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
