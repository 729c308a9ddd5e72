//! Finding the file that a command names.

use std::path::{Path, PathBuf};

use super::stockfish_download;
use crate::platform::PROGRAM_EXTENSIONS;

/// The folders where package managers put engines, often without adding the folder to `PATH`.
const ENGINE_FOLDERS: [&str; 5] = [
    "/usr/games",
    "/usr/local/games",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
];
/// If this variable is set, its list of folders replaces [`ENGINE_FOLDERS`].
const ENGINE_FOLDERS_VARIABLE: &str = "FRACTAL960_ENGINE_PATH";

/// Finds a command as a shell would, then in the usual engine folders, beside our own program, and
/// in the working folder. A file that is named by its path is returned even if it cannot be run, so
/// that the attempt to start it reports the real cause.
///
/// `stockfish` also finds an official download, whose name says what it was built for. One that the
/// user has put beside our program comes before any other Stockfish.
pub(crate) fn locate_program(command: &str) -> Option<PathBuf> {
    let path = Path::new(command);
    if path.components().count() > 1 {
        return program_at(path);
    }
    let is_stockfish = command.eq_ignore_ascii_case("stockfish");
    let own_folder = std::env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned()));
    if is_stockfish
        && let Some(download) = own_folder.as_deref().and_then(stockfish_download::find_in)
    {
        return Some(download);
    }

    let folders = search_folders();
    for folder in folders.iter().chain(&own_folder) {
        if let Ok(program) = which::which(folder.join(command)) {
            return Some(program);
        }
    }
    if let Some(program) = program_at(path) {
        return Some(program);
    }
    if is_stockfish {
        let working_folder = PathBuf::from(".");
        return folders
            .iter()
            .chain([&working_folder])
            .find_map(|folder| stockfish_download::find_in(folder));
    }
    None
}

/// Returns the folders of `PATH`, and then the engine folders.
fn search_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(path) = std::env::var_os("PATH") {
        folders.extend(std::env::split_paths(&path));
    }
    match std::env::var_os(ENGINE_FOLDERS_VARIABLE) {
        Some(list) => folders.extend(std::env::split_paths(&list)),
        None => folders.extend(ENGINE_FOLDERS.map(PathBuf::from)),
    }
    folders.retain(|folder| !folder.as_os_str().is_empty());
    folders
}

/// Returns the absolute path of the file at `path`. On Windows, `new` also stands for `new.exe`.
pub(super) fn program_at(path: &Path) -> Option<PathBuf> {
    let with_extensions =
        PROGRAM_EXTENSIONS.iter().map(|extension| path.with_added_extension(extension));
    // A file without an extension cannot be run on Windows, so it comes last.
    let found = with_extensions.chain([path.to_owned()]).find(|candidate| candidate.is_file())?;
    std::path::absolute(found).ok()
}
