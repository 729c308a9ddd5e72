//! Opening a store without harming a file that is not one.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rusqlite::{Connection, MAIN_DB};

use super::migrate::{self, APPLICATION_ID, FORMAT};
use super::{Cause, Database, Shared, Store, StoreError, StoreErrorKind, lock};

const MAGIC: &[u8; 16] = b"SQLite format 3\0";

impl Store {
    /// Opens the store at `path`, creating it and its folder if need be.
    ///
    /// # Errors
    ///
    /// If the file is damaged, belongs to another program, or comes from a newer release. It is
    /// then left as it was.
    pub fn open(path: impl AsRef<Path>) -> Result<Store, StoreError> {
        // Closing the file after a look at its header would drop every lock that this process holds
        // on it, so a store that is already open is shared.
        static OPEN: Mutex<Vec<(PathBuf, Weak<Shared>)>> = Mutex::new(Vec::new());
        let path = path.as_ref();
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|(_, shared)| shared.strong_count() > 0);
        let real_path = path.canonicalize().ok();
        if let Some(shared) = open
            .iter()
            .find(|(other, _)| Some(other) == real_path.as_ref())
            .and_then(|(_, shared)| shared.upgrade())
        {
            return Ok(Store(shared));
        }
        let store = Store::connect(path, || {
            check_header(path)?;
            // An absolute path cannot be mistaken for `:memory:` or a URI.
            let path = std::path::absolute(path)?;
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            Ok(Connection::open(path)?)
        })?;
        open.extend(path.canonicalize().map(|path| (path, Arc::downgrade(&store.0))));
        Ok(store)
    }

    /// A store that lasts only as long as this value and its clones.
    pub fn in_memory() -> Result<Store, StoreError> {
        Store::connect(Path::new("in memory"), || Ok(Connection::open_in_memory()?))
    }

    /// Like [`Store::open`], where creating a store would hide a mistyped name.
    ///
    /// # Errors
    ///
    /// As for [`Store::open`]; also if there is no such file.
    pub fn open_existing(path: impl AsRef<Path>) -> Result<Store, StoreError> {
        let path = path.as_ref();
        if !path.exists() {
            return Err(Cause(StoreErrorKind::Missing).at(path));
        }
        Store::open(path)
    }

    /// A read-only store from the bytes of a store file.
    pub(crate) fn embedded(name: &str, bytes: &'static [u8]) -> Result<Store, StoreError> {
        Store::connect(Path::new(name), || {
            let mut connection = Connection::open_in_memory()?;
            connection.deserialize_bytes(MAIN_DB, bytes)?;
            Ok(connection)
        })
    }

    /// The journal stays SQLite's default rollback journal. Unlike a write-ahead log it needs no
    /// shared memory, so it is safe on network file systems, and a store is always one file.
    fn connect(
        path: &Path,
        connect: impl FnOnce() -> Result<Connection, Cause>,
    ) -> Result<Store, StoreError> {
        let prepared = connect().and_then(|mut connection| {
            connection.busy_handler(Some(lock::wait))?;
            connection.pragma_update(None, "temp_store", "memory")?;
            if migrate::format(&connection)? == 0 {
                migrate::migrate(&mut connection)?;
            }
            let format = migrate::format(&connection)?;
            migrate::show_as_present(&connection, format)?;
            Ok(Database { connection, format, is_sound: false })
        });
        let database = prepared.map_err(|cause| cause.at(path))?.into();
        Ok(Store(Arc::new(Shared { path: path.to_owned(), database })))
    }
}

/// Looks at the bytes, because merely opening another program's database can write to it.
fn check_header(path: &Path) -> Result<(), Cause> {
    let mut header = Vec::new();
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Ok(metadata) if !metadata.is_file() => return Err(Cause(StoreErrorKind::Foreign)),
        _ => File::open(path)?.take(100).read_to_end(&mut header)?,
    };
    let word = |offset: usize| header.get(offset..)?.first_chunk().copied().map(u32::from_be_bytes);
    match (word(68), word(60)) {
        _ if header.is_empty() => Ok(()),
        _ if !header.starts_with(MAGIC) => Err(Cause(StoreErrorKind::Foreign)),
        (Some(APPLICATION_ID), Some(format)) if format > FORMAT => {
            Err(Cause(StoreErrorKind::Newer(format)))
        }
        (Some(APPLICATION_ID), Some(1..)) => Ok(()),
        (Some(APPLICATION_ID) | None, _) => Err(Cause::damaged("its header is broken")),
        _ => Err(Cause(StoreErrorKind::Foreign)),
    }
}

/// Whether the file is an SQLite database, ours or not, which no output should replace.
pub fn is_database(path: &Path) -> bool {
    let mut magic = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == *MAGIC
}
