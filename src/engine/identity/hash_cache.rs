//! Keeping the hashes of large files between runs, in the user's cache folder.
//!
//! An engine with its network inside has tens of megabytes. On a CPU without instructions for
//! SHA-256, hashing it costs as much as hundreds of quick games. Each path has one small file here,
//! with the version that was hashed and its hash. Any failure only means that a file is hashed again.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::FileVersion;

/// A smaller file is hashed in no time.
const MIN_CACHED_BYTES: u64 = 8 << 20;
const HASH_DIGITS: usize = 64;

/// The place in the cache for one version of a file.
pub(super) struct CachedHash {
    entry: PathBuf,
    version: String,
}

impl CachedHash {
    /// Returns the place for this `version` of the file at `path`, if its hash is worth keeping.
    pub(super) fn of(path: &Path, version: FileVersion) -> Option<CachedHash> {
        let folder = dirs::cache_dir()?.join("fractal960").join("hashes");
        CachedHash::in_folder(&folder, path, version)
    }

    fn in_folder(folder: &Path, path: &Path, version: FileVersion) -> Option<CachedHash> {
        if version.length() < MIN_CACHED_BYTES {
            return None;
        }
        let path = std::path::absolute(path).ok()?;
        let name = hex::encode(Sha256::digest(path.as_os_str().as_encoded_bytes()));
        Some(CachedHash { entry: folder.join(name), version: version.lasting_name()? })
    }

    pub(super) fn read(&self) -> Option<String> {
        let text = fs::read_to_string(&self.entry).ok()?;
        let (version, hash) = text.split_once('\n')?;
        (version == self.version && hash.len() == HASH_DIGITS).then(|| hash.to_owned())
    }

    pub(super) fn write(&self, hash: &str) {
        let Some(folder) = self.entry.parent() else { return };
        let _ = fs::create_dir_all(folder);
        // Renaming keeps two runs from mixing their entries.
        if let Ok(file) = tempfile::NamedTempFile::new_in(folder)
            && fs::write(&file, format!("{}\n{hash}", self.version)).is_ok()
        {
            let _ = file.persist(&self.entry);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_hash_is_kept_only_for_a_settled_version_even_if_size_and_date_stay() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("engine");
        let mut file = fs::File::create(&path).unwrap();
        file.set_len(MIN_CACHED_BYTES).unwrap();
        let date = file.metadata().unwrap().modified().unwrap();
        let place = || CachedHash::in_folder(folder.path(), &path, FileVersion::of(&path).unwrap());
        let settled_place = || loop {
            match place() {
                Some(place) => return place,
                None => std::thread::sleep(Duration::from_millis(100)),
            }
        };
        let hash = "a".repeat(HASH_DIGITS);

        settled_place().write(&hash);
        assert_eq!(settled_place().read(), Some(hash));

        file.write_all(b"changed").unwrap();
        file.set_modified(date).unwrap();
        assert_eq!(settled_place().read(), None);
    }
}
