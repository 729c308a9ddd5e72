//! Runs the program in a temporary folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{CommandOutput, PROGRAM, fake_engine, system, wait_until};

/// The file that tests give the fake engine to log to, with `arg=log:log`.
const ENGINE_LOG: &str = "log";

/// A temporary folder that commands run in. Their store is `store.db` in this folder.
pub struct Sandbox {
    folder: TempDir,
}

/// Creating a sandbox.
impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox { folder: tempfile::tempdir().unwrap() }
    }

    /// Returns a sandbox with a copy of a folder of `tests/fixtures`.
    pub fn with_fixtures(name: &str) -> Sandbox {
        Sandbox::with_copy_of(&format!("fixtures/{name}"))
    }

    /// Returns a sandbox with a copy of a folder of `tests`. Its files can be written and run.
    pub fn with_copy_of(name: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name);
        sandbox.copy_in(&source, ".");
        sandbox
    }
}

/// Files, whose names are relative to the sandbox.
impl Sandbox {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn has_file(&self, name: &str) -> bool {
        fs::exists(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn assert_no_file(&self, name: &str) {
        assert!(!self.has_file(name), "{name} should not exist");
    }

    #[track_caller]
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        match fs::read(self.path(name)) {
            Ok(bytes) => bytes,
            Err(error) => panic!("cannot read {name}: {error}"),
        }
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    #[track_caller]
    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Copies a file or a folder to `name`, where it can be written and run.
    #[cfg(unix)]
    fn copy_in(&self, source: &Path, name: &str) {
        let source = if source.is_dir() { source.join(".") } else { source.to_owned() };
        // Another process writes the files. If this process had one open for writing while another
        // test forked, running that file would fail with "text file busy".
        self.run_tool("cp", &["-RL", source.to_str().unwrap(), name]).assert_status(0);
        self.run_tool("chmod", &["-R", "u+wx", name]).assert_status(0);
    }

    #[cfg(windows)]
    fn copy_in(&self, source: &Path, name: &str) {
        if source.is_file() {
            return self.write(name, fs::read(source).unwrap());
        }
        fs::create_dir_all(self.path(name)).unwrap();
        for entry in source.read_dir().unwrap().map(Result::unwrap) {
            self.copy_in(&entry.path(), &format!("{name}/{}", entry.file_name().display()));
        }
    }

    /// Copies a program to `name`, to which Windows adds `.exe`. Returns the path of the copy.
    pub fn install_program(&self, program: impl AsRef<Path>, name: &str) -> PathBuf {
        let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        self.copy_in(program.as_ref(), &name);
        self.path(&name)
    }

    pub fn install_fake_engine(&self, name: &str) {
        self.install_program(fake_engine(), name);
    }

    /// Writes an executable script to `name`, and creates its folder if needed.
    pub fn install_script(&self, name: &str, script: &str) {
        // Another process writes the executable file, for the reason in `copy_in`.
        self.write("script", script);
        self.run_tool("install", &["-D", "script", name]).assert_status(0);
    }
}

/// Running commands.
impl Sandbox {
    /// Returns a command that runs any program in the sandbox.
    pub fn tool_command(&self, program: impl AsRef<OsStr>) -> Command {
        // All tests share the endgame tables, which are slow to build.
        let tables = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("FRACTAL960_DB", self.path("store.db"))
            .env("FRACTAL960_TABLES", tables)
            .stdin(Stdio::null());
        #[cfg(not(target_os = "linux"))]
        command.env("FRACTAL960_ENGINE_PATH", super::tools::engine_folders());
        command
    }

    /// Runs any program in the sandbox.
    #[track_caller]
    pub fn run_tool(&self, program: impl AsRef<OsStr>, args: &[&str]) -> CommandOutput {
        CommandOutput::of(self.tool_command(program).args(args))
    }

    /// Returns a command that runs fractal960. The arguments in `line` are split as a shell would
    /// split them, and `FAKE` stands for the path of the fake engine.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.tool_command(PROGRAM);
        for word in shlex::split(line).unwrap() {
            command.arg(word.replace("FAKE", fake_engine()));
        }
        command
    }

    /// Runs fractal960, whether it succeeds or not.
    pub fn run(&self, line: &str) -> CommandOutput {
        CommandOutput::of(&mut self.command(line))
    }

    /// Runs fractal960, which must succeed.
    #[track_caller]
    pub fn run_ok(&self, line: &str) -> CommandOutput {
        self.run(line).assert_status(0)
    }

    /// Runs fractal960 with `--format json`, and returns the rows that it prints. It must succeed.
    #[track_caller]
    pub fn json_rows(&self, line: &str) -> Vec<Value> {
        self.run_ok(&format!("{line} --format json")).rows()
    }

    /// Runs fractal960 as on a machine that has no engine installed.
    pub fn run_without_engines(&self, line: &str) -> CommandOutput {
        CommandOutput::of(self.command(line).env("PATH", "").env("FRACTAL960_ENGINE_PATH", ""))
    }

    /// Starts fractal960 in the background, and discards its output.
    pub fn spawn(&self, line: &str) -> Child {
        let mut command = self.command(line);
        #[cfg(unix)]
        system::reset_sighup(&mut command);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// Returns how many games the store holds, over all its matches.
    #[track_caller]
    pub fn count_stored_games(&self) -> u64 {
        self.json_rows("runs").iter().filter_map(|run| run["games"].as_u64()).sum()
    }
}

/// Watching and steering fake engines that were given `arg=log:log`.
impl Sandbox {
    #[track_caller]
    pub fn engine_log(&self) -> String {
        self.read(ENGINE_LOG)
    }

    /// Returns how many lines of the engines' log begin with `prefix`.
    #[track_caller]
    pub fn count_logged(&self, prefix: &str) -> usize {
        self.engine_log().lines().filter(|line| line.starts_with(prefix)).count()
    }

    /// Waits until at least `count` lines of the engines' log begin with `prefix`.
    #[track_caller]
    pub fn wait_until_logged(&self, prefix: &str, count: usize) {
        wait_until(&format!("the engines have logged `{prefix}` {count} times"), || {
            self.has_file(ENGINE_LOG) && self.count_logged(prefix) >= count
        });
    }

    /// Lets the engines that were given `arg=hold:N` go on, now and in later commands.
    pub fn release_held_engines(&self) {
        self.write("go-on", "");
    }

    /// Returns the process ids of the engines and of their children, in the order of their start.
    #[track_caller]
    pub fn engine_pids(&self) -> Vec<String> {
        let log = self.engine_log();
        log.lines().filter_map(|line| line.strip_prefix("pid ")).map(str::to_owned).collect()
    }

    /// Asserts that no engine was started. An engine creates its log as soon as it starts.
    #[track_caller]
    pub fn assert_no_engine_started(&self) {
        self.assert_no_file(ENGINE_LOG);
    }

    /// Waits until every engine, and every child of an engine, has ended.
    #[track_caller]
    pub fn assert_engines_end(&self) {
        let pids = self.engine_pids();
        assert!(!pids.is_empty(), "no engine has logged its process id");
        wait_until("the engines have ended", || !system::is_any_running(&pids));
    }
}
