//! Noticing that one of an engine's files has changed, without reading the file.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::FileReference;
use crate::engine::{EngineError, EngineSpec};

/// A value that changes whenever a file is written or replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) struct FileVersion {
    length: u64,
    modified: Option<SystemTime>,
    platform_version: [i64; 3],
}

impl FileVersion {
    pub(super) fn length(self) -> u64 {
        self.length
    }

    /// Returns a text that differs for each version of the file, even between runs. That needs the
    /// time of the file's last change, which only Unix keeps, and which must lie far enough back
    /// that another change would get another time.
    pub(super) fn lasting_name(self) -> Option<String> {
        const SETTLING_SECONDS: i64 = 3;
        let [inode, changed, nanoseconds] = self.platform_version;
        let modified = self.modified?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_nanos();
        let is_settled =
            changed > 0 && chrono::Utc::now().timestamp() - changed >= SETTLING_SECONDS;
        is_settled.then(|| format!("{inode} {changed}.{nanoseconds} {modified} {}", self.length))
    }

    /// Returns the present version of the file at `path`, or `None` if `path` is not a file.
    pub(in crate::engine) fn of(path: &Path) -> Option<FileVersion> {
        let metadata = path.metadata().ok()?;
        if !metadata.is_file() {
            return None;
        }
        Some(FileVersion {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            platform_version: crate::platform::file_version(&metadata),
        })
    }
}

/// The files that decide how an engine plays, each with the version that it had at one moment.
#[derive(Debug, Clone, Default)]
pub(in crate::engine) struct WatchedFiles(Vec<(PathBuf, Option<FileVersion>)>);

impl WatchedFiles {
    /// Notes the present versions of the engine's program, of its script, and of the files in
    /// `references`. `output_args` are the arguments that name a file which the engine writes.
    pub(in crate::engine) fn new(
        spec: &EngineSpec,
        output_args: &[String],
        references: Vec<FileReference>,
    ) -> WatchedFiles {
        let mut paths = Vec::new();
        if let Ok(program) = spec.program() {
            paths.push(program);
        }
        // If the program is an interpreter, the first argument that is a file is the real engine.
        let input_args = spec.args.iter().filter(|argument| !output_args.contains(argument));
        let script = input_args.map(|argument| spec.path_to(argument)).find(|path| path.is_file());
        if let Some(script) = script {
            paths.push(script);
        }
        for reference in references {
            paths.extend(reference.found);
        }
        WatchedFiles(paths.into_iter().map(|path| (path.clone(), FileVersion::of(&path))).collect())
    }

    /// Fails if one of the files has changed since its version was noted.
    pub(in crate::engine) fn check_unchanged(&self, spec: &EngineSpec) -> Result<(), EngineError> {
        for (path, version) in &self.0 {
            if FileVersion::of(path) != *version {
                return Err(EngineError::Unsuitable(format!(
                    "{} was changed during the run, and results from before and after a change are \
                     never mixed; run `{}` with a copy of that file",
                    path.display(),
                    spec.origin
                )));
            }
        }
        Ok(())
    }
}
