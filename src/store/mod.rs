//! The SQLite file that keeps evaluations and games. No other module knows SQL.

mod evaluations;
mod games;
mod merge;
mod open;
mod recorder;
mod shards;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

pub(crate) use evaluations::Run;
pub(crate) use games::StoredMatch;
pub(crate) use open::is_database;
pub(crate) use recorder::Recorder;
pub(crate) use shards::ShardNote;

/// A file of evaluations and games. Clones share one connection, and processes may share the file.
#[derive(Debug, Clone)]
pub struct Store(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    path: PathBuf,
    connection: Mutex<Connection>,
    /// The whole file has been checked for damage.
    sound: AtomicBool,
}

/// Why a store cannot be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[error("the store {} {problem}", .path.display())]
pub struct StoreError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("does not exist")]
    Missing,
    #[error("is not a fractal960 store, and was left as it is; name another file with --db")]
    Foreign,
    #[error(
        "has format {0}, which is newer than this release reads, and was left as it is; upgrade fractal960, or name another file with --db"
    )]
    Newer(u32),
    #[error("is damaged ({0}), and was left as it is; restore a backup, or name another file with --db")]
    Damaged(String),
    #[error("cannot be used: {0}")]
    Unusable(String),
    #[error("is unchanged, because {0}")]
    OtherStore(Box<StoreError>),
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Problem {
        Problem::OtherStore(Box::new(error))
    }
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Problem {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, SqlInputError,
        };
        let text = error.to_string();
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
                Problem::Damaged(text)
            }
            Some(ErrorCode::DatabaseBusy) => Problem::Unusable("another program keeps it locked".into()),
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Problem::Unusable(format!(
                "{text}; what it held is safe, so make room and run the same command again"
            )),
            _ => match error {
                FromSqlConversionFailure(..)
                | IntegralValueOutOfRange(..)
                | InvalidColumnType(..)
                | SqlInputError { .. } => Problem::Damaged(crate::text::excerpt(&text)),
                _ => Problem::Unusable(text),
            },
        }
    }
}

impl From<rusqlite::types::FromSqlError> for Problem {
    fn from(error: rusqlite::types::FromSqlError) -> Problem {
        Problem::Damaged(error.to_string())
    }
}

impl From<serde_json::Error> for Problem {
    fn from(error: serde_json::Error) -> Problem {
        Problem::Damaged(error.to_string())
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Problem {
        Problem::Unusable(error.to_string())
    }
}

impl Store {
    pub(crate) fn path(&self) -> &Path {
        &self.0.path
    }

    fn with_connection<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Problem>,
    ) -> Result<T, StoreError> {
        let mut connection = self.0.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut connection).map_err(|problem| StoreError { path: self.0.path.clone(), problem })
    }

    /// Reads in one transaction, which keeps writers waiting and so should be short.
    fn read<T>(&self, work: impl FnOnce(&Transaction<'_>) -> Result<T, Problem>) -> Result<T, StoreError> {
        self.with_connection(|connection| work(&connection.transaction()?))
    }

    /// Writes all or nothing, and never to a damaged file.
    fn write<T>(&self, work: impl FnOnce(&Transaction<'_>) -> Result<T, Problem>) -> Result<T, StoreError> {
        self.check_for_damage()?;
        self.with_connection(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }

    /// Reads the whole file, once. Only writing waits for that, since reading can do no harm.
    pub(crate) fn check_for_damage(&self) -> Result<(), StoreError> {
        if self.0.sound.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.with_connection(|connection| {
            match connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
                verdict if verdict == "ok" => Ok(()),
                verdict => Err(Problem::Damaged(crate::text::excerpt(&verdict))),
            }
        })?;
        self.0.sound.store(true, Ordering::Relaxed);
        Ok(())
    }
}
