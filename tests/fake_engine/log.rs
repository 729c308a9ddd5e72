//! The log from which tests learn what the engine was sent.

use std::fs::File;
use std::io::{self, Write};

pub struct Log {
    file: Option<File>,
}

impl Log {
    /// Opens a log for appending. Without a path, the log discards its lines.
    pub fn open(path: Option<&str>) -> io::Result<Log> {
        let Some(path) = path else { return Ok(Log { file: None }) };
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Log { file: Some(file) })
    }

    pub fn write(&mut self, line: &str) -> io::Result<()> {
        if let Some(file) = &mut self.file {
            let _turn = if cfg!(windows) { Some(wait_for_turn()?) } else { None };
            // A single write keeps the line whole when several engines share the file.
            file.write_all(format!("{line}\n").as_bytes())?;
        }
        Ok(())
    }
}

/// Keeps other engines from writing until the returned file is dropped. Wine appends in two steps,
/// so one engine could overwrite another's line. The log itself is not locked, because on Windows
/// that would keep the tests from reading it.
fn wait_for_turn() -> io::Result<File> {
    let path = std::env::temp_dir().join("fractal960-fake-engine.lock");
    let lock = File::options().create(true).write(true).truncate(false).open(path)?;
    lock.lock()?;
    Ok(lock)
}
