//! Running the program in a folder of its own.

mod fixtures;
mod outcome;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub use fixtures::{assert_keeps, resume};
pub use outcome::{Outcome, column};
pub use tools::{Conversation, fake_engine, peer, tool};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_fractal960");

/// A scratch folder with a store of its own.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// A desk with a copy of a folder of `tests/fixtures`.
    pub fn with_fixtures(name: &str) -> Desk {
        Desk::with_copy_of(&format!("fixtures/{name}"))
    }

    /// The same for any folder of `tests`.
    pub fn with_copy_of(name: &str) -> Desk {
        let desk = Desk::new();
        let folder = format!("{}/tests/{name}/.", env!("CARGO_MANIFEST_DIR"));
        Outcome::of(desk.program("cp").args(["-R", &folder, "."])).exits(0);
        Outcome::of(desk.program("chmod").args(["-R", "u+wx", "."])).exits(0);
        desk
    }

    /// Copies the fake engine to `name`.
    pub fn install_fake_engine(&self, name: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        // A file that this process had open for writing could not be run while another test forks.
        Outcome::of(self.program("cp").args([fake_engine(), name])).exits(0);
    }

    /// Any program, set up to keep to this folder.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("FRACTAL960_DB", self.path("store.db"))
            .stdin(Stdio::null());
        command.env("FRACTAL960_TABLES", PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("tables"));
        command
    }

    /// `line` is split as a shell would split it, and `FAKE` stands for the fake engine.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(
            shlex::split(line).unwrap().iter().map(|word| word.replace("FAKE", fake_engine())),
        );
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> Outcome {
        self.run(line).exits(0)
    }

    /// Runs as on a machine that has no engine.
    pub fn run_without_engines(&self, line: &str) -> Outcome {
        Outcome::of(self.command(line).env("PATH", "").env("FRACTAL960_ENGINE_PATH", ""))
    }

    pub fn spawn(&self, line: &str) -> Child {
        let mut command = self.command(line);
        #[cfg(unix)]
        heed_hangups(&mut command);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// How many games the store has of all its matches.
    pub fn stored_games(&self) -> u64 {
        let rows: Vec<serde_json::Value> =
            serde_json::from_str(&self.run("runs --format json").out).unwrap_or_default();
        rows.iter().filter_map(|row| row["games"].as_u64()).sum()
    }

    /// How many lines of the fake engine's `log` begin with `word`.
    pub fn logged(&self, word: &str) -> usize {
        self.read("log").lines().filter(|line| line.starts_with(word)).count()
    }

    /// Waits until no process that the fake engine's `log` names is left.
    #[track_caller]
    pub fn assert_engines_end(&self) {
        let log = self.read("log");
        let pids: Vec<&str> = log.lines().filter_map(|line| line.strip_prefix("pid ")).collect();
        assert!(!pids.is_empty());
        wait_until("the engines end", || {
            let states = Command::new("ps")
                .args(["-o", "stat=", "-p", &pids.join(",")])
                .output()
                .unwrap()
                .stdout;
            String::from_utf8_lossy(&states).split_whitespace().all(|state| state.starts_with('Z'))
        });
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let begun = Instant::now();
    while !has_happened() {
        assert!(begun.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Sends a signal to a child, and gives its exit status.
pub fn signal(mut child: Child, name: &str) -> Option<i32> {
    send(&child, name);
    child.wait().unwrap().code()
}

/// Tests that run under `nohup` would otherwise pass on its ignoring of SIGHUP.
#[cfg(unix)]
fn heed_hangups(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    // SAFETY: `signal` may be called between fork and exec, and touches no memory.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
}

pub fn send(child: &Child, signal: &str) {
    Outcome::of(Command::new("kill").args(["-s", signal, &child.id().to_string()])).exits(0);
}

/// The moves and result of each game of a PGN text, without comments.
pub fn games(pgn: &str) -> Vec<String> {
    let moves = |text: &str| {
        let outside_comments = text.split(['{', '}']).step_by(2).flat_map(str::split_whitespace);
        outside_comments.filter(|word| !word.ends_with('.')).collect::<Vec<_>>().join(" ")
    };
    pgn.split("\n\n")
        .filter(|part| !part.trim().is_empty() && !part.starts_with('['))
        .map(moves)
        .collect()
}

/// Every file below `folder` with this extension.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| if path.is_dir() { files(&path, extension) } else { vec![path] };
    entries
        .flat_map(below)
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}
