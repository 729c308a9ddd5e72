//! Telling whether two paths lead to the same file, however they are spelt or linked.

use std::path::{Path, PathBuf};

/// At most this many symbolic links are followed, which is about where the system gives up too.
const MAX_LINKS: usize = 40;

/// The identity of a file. Two paths have equal ids if writing to one would replace the other.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg(feature = "cli")]
pub(crate) enum FileId {
    /// The disk and the number of a file that exists, which all its hard links share.
    Inode([u64; 2]),
    /// The real path of a file that is yet to be made, or of one that has no number.
    Path(PathBuf),
}

#[cfg(feature = "cli")]
impl FileId {
    /// Returns the id of a file, or `None` for a device, pipe or folder, which writing does not
    /// replace.
    pub(crate) fn of(path: &Path) -> Option<FileId> {
        let path = real_path(path);
        if let Ok(metadata) = path.metadata() {
            if !metadata.is_file() {
                return None;
            }
            if let Some(inode) = crate::platform::file_id(&path) {
                return Some(FileId::Inode(inode));
            }
        }
        if crate::platform::IGNORES_CASE {
            return Some(FileId::Path(path.to_string_lossy().to_lowercase().into()));
        }
        Some(FileId::Path(path))
    }
}

/// Returns the absolute path without links or dots, even if its file or folder is yet to be made.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    resolve(&absolute, MAX_LINKS)
}

fn resolve(path: &Path, links_left: usize) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let Some(folder) = path.parent() else { return path.to_owned() };
    // Halving the allowance bounds the work if links run in a circle.
    let folder = resolve(folder, links_left / 2);
    let Some(name) = path.file_name() else {
        // The path ends in `..`.
        return folder.parent().unwrap_or(&folder).to_owned();
    };
    let path = folder.join(name);
    match path.read_link() {
        Ok(target) if links_left > 0 => resolve(&folder.join(target), links_left - 1),
        _ => path,
    }
}
