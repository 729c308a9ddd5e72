//! Finding an official download of Stockfish, as it is after unpacking.
//!
//! The program has a name such as `stockfish-windows-x86-64-avx2.exe`, and lies in a folder
//! `stockfish`. Windows puts that folder into another, which is named after the archive.

use std::env::consts::{EXE_EXTENSION, OS};
use std::path::{Path, PathBuf};

/// How many levels of folders that are named after Stockfish are searched.
const MAX_FOLDER_DEPTH: usize = 2;
/// The endings of the archives that the program comes in, and of unfinished downloads.
const ARCHIVE_ENDINGS: [&str; 8] = ["7z", "crdownload", "exe", "gz", "part", "tar", "tgz", "zip"];

/// Returns the download in `folder`. Of several, it is the one with the latest date.
pub(super) fn find_in(folder: &Path) -> Option<PathBuf> {
    let mut found = Vec::new();
    collect(folder, MAX_FOLDER_DEPTH, &mut found);
    let date = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
    let latest = found.into_iter().max_by_key(|path| (date(path), path.clone()))?;
    std::path::absolute(latest).ok()
}

fn collect(folder: &Path, depth_left: usize, found: &mut Vec<PathBuf>) {
    let Ok(entries) = folder.read_dir() else { return };
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with("stockfish") {
            continue;
        }
        let path = entry.path();
        if path.is_dir() {
            if depth_left > 0 {
                collect(&path, depth_left - 1, found);
            }
        } else if is_program_for_this_system(&name) {
            found.push(path);
        }
    }
}

fn is_program_for_this_system(name: &str) -> bool {
    let system_words: &[&str] = match OS {
        "linux" => &["ubuntu", "linux"],
        "windows" => &["windows", "win", "x64"],
        other => &[other],
    };
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let can_run = if EXE_EXTENSION.is_empty() {
        !ARCHIVE_ENDINGS.contains(&ending)
    } else {
        ending == EXE_EXTENSION
    };
    can_run && name.split(['-', '_', '.']).any(|word| system_words.contains(&word))
}
