//! Finds the programs that tests run.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::{CommandOutput, Sandbox};

/// The path of the fractal960 binary.
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_fractal960");

/// Returns the path of the fake engine, which `cargo test` builds as an example.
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

/// Returns the folders in which the program finds its engines on Windows and macOS. Unless
/// `FRACTAL960_ENGINE_PATH` names others, the fake engine stands in for Stockfish there.
#[cfg(not(target_os = "linux"))]
pub(super) fn engine_folders() -> &'static OsStr {
    static FOLDERS: LazyLock<std::ffi::OsString> = LazyLock::new(|| {
        if let Some(folders) = std::env::var_os("FRACTAL960_ENGINE_PATH") {
            return folders;
        }
        // Under Wine this path lacks its drive, and the sandboxes are on another.
        let folder = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap().join("engines");
        std::fs::create_dir_all(&folder).unwrap();
        let stand_in = folder.join(format!("stockfish{}", std::env::consts::EXE_SUFFIX));
        std::fs::copy(fake_engine(), stand_in).unwrap();
        folder.into()
    });
    &FOLDERS
}

/// Returns the folder where Debian installs games.
#[cfg(target_os = "linux")]
fn engine_folders() -> &'static OsStr {
    OsStr::new("/usr/games")
}

/// Returns the path of a program on `PATH`, or else in the [`engine_folders`].
pub fn tool_path(name: &str) -> PathBuf {
    let found = which::which(name).or_else(|_| which::which_in(name, Some(engine_folders()), "."));
    found.unwrap_or_else(|_| panic!("cannot find {name}; tests/run.sh installs the tools"))
}

/// Runs a command of `tests/peer.py`, which answers with python-chess. The command must succeed.
#[track_caller]
pub fn python_chess(sandbox: &Sandbox, args: &[&str]) -> CommandOutput {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peer.py");
    CommandOutput::of(sandbox.tool_command("python3").arg(script).args(args)).assert_status(0)
}
