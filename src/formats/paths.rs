//! Whether two paths lead to one file, however they are spelt or linked.

use std::path::{Path, PathBuf};

/// The system gives up after about so many links too.
const MOST_LINKS: usize = 40;

/// A file that exists, or the place where one would be made.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg(feature = "cli")]
pub(crate) enum FileId {
    Existing([u64; 2]),
    Place(PathBuf),
}

#[cfg(feature = "cli")]
impl FileId {
    /// `None` for a device, pipe or folder, which writing does not replace.
    pub(crate) fn of(path: &Path) -> Option<FileId> {
        let path = real_path(path);
        match path.metadata() {
            Ok(found) if !found.is_file() => None,
            found => Some(
                found
                    .ok()
                    .and_then(|file| crate::platform::file_id(&file))
                    .map_or(FileId::Place(path), FileId::Existing),
            ),
        }
    }
}

/// The path without links or dots, even if its file or folder is yet to be made.
pub(super) fn real_path(path: &Path) -> PathBuf {
    resolve(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), MOST_LINKS)
}

fn resolve(path: &Path, links_left: usize) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let Some(folder) = path.parent() else { return path.to_owned() };
    let folder = resolve(folder, links_left / 2);
    let Some(name) = path.file_name() else { return folder.parent().unwrap_or(&folder).to_owned() };
    match folder.join(name).read_link() {
        Ok(target) if links_left > 0 => resolve(&folder.join(target), links_left - 1),
        _ => folder.join(name),
    }
}
