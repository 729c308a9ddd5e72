//! Hashing an engine's program, its files and its folders of endgame tables.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use sha2::{Digest, Sha256};

use super::FileVersion;
use super::hash_cache::CachedHash;
use crate::engine::EngineError;

const READ_BYTES: usize = 64 << 10;

/// The hash of each file that has been hashed, with the version that the file had. Players often
/// share a program, and a program with its network inside has tens of megabytes.
static KNOWN_HASHES: LazyLock<Mutex<HashMap<PathBuf, (FileVersion, String)>>> =
    LazyLock::new(Mutex::default);

/// Returns the SHA-256 of a file, or of the names of the Syzygy tables in a folder.
pub(in crate::engine) fn hash_for_identity(path: &Path) -> Result<String, EngineError> {
    let hash = match FileVersion::of(path) {
        Some(version) => hash_file(path, version),
        None => hash_table_names(path),
    };
    hash.map_err(|error| {
        let path = path.display();
        EngineError::Unsuitable(format!("cannot read {path} to identify the engine: {error}"))
    })
}

/// Returns the hash of the file at `path`, which is read only if this `version` of it is new.
fn hash_file(path: &Path, version: FileVersion) -> io::Result<String> {
    let mut known = KNOWN_HASHES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((known_version, hash)) = known.get(path)
        && *known_version == version
    {
        return Ok(hash.clone());
    }
    let cached = CachedHash::of(path, version);
    let hash = match cached.as_ref().and_then(CachedHash::read) {
        Some(hash) => hash,
        None => {
            let hash = hash_content(File::open(path)?)?;
            if let Some(cached) = cached {
                cached.write(&hash);
            }
            hash
        }
    };
    known.insert(path.to_owned(), (version, hash.clone()));
    Ok(hash)
}

fn hash_content(mut file: File) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut chunk = vec![0; READ_BYTES];
    loop {
        let bytes_read = file.read(&mut chunk)?;
        if bytes_read == 0 {
            return Ok(hex::encode(hasher.finalize()));
        }
        hasher.update(&chunk[..bytes_read]);
    }
}

/// Hashes only the names of the tables, because the tables take gigabytes and the name of a table
/// says what it holds.
fn hash_table_names(folder: &Path) -> io::Result<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        // Syzygy tables end in `.rtbw` or `.rtbz`.
        if name.contains(".rtb") {
            names.push(name);
        }
    }
    names.sort_unstable();
    Ok(hex::encode(Sha256::digest(names.join(" "))))
}
