//! Why a store cannot be used.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use crate::text::excerpt;

/// Why a store cannot be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[error("the store {} {kind}", .path.display())]
pub struct StoreError {
    path: PathBuf,
    kind: StoreErrorKind,
}

impl StoreError {
    /// The store's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong with it.
    pub fn kind(&self) -> &StoreErrorKind {
        &self.kind
    }
}

/// What is wrong with a store. The message reads on from the store's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreErrorKind {
    /// There is no such file.
    #[error("does not exist")]
    Missing,
    /// The user has no data folder for the default store.
    #[error("has no place, since you have no data folder")]
    NoDataFolder,
    /// The file is something else.
    #[error("is not a fractal960 store, and was left as it is")]
    Foreign,
    /// It has this format, from a later release.
    #[error(
        "has format {0}, which is newer than this release reads, and was left as it is; upgrade fractal960"
    )]
    Newer(u32),
    /// It is damaged, as this shows.
    #[error("is damaged ({0}), and was left as it is; restore a backup")]
    Damaged(String),
    /// It can be read, but not written.
    #[error("can be read but not written")]
    ReadOnly,
    /// The system refuses, for this reason.
    #[error("cannot be used: {0}")]
    Unusable(String),
    /// One of the stores that were to be merged into it has this error.
    #[error("is unchanged, because {0}")]
    OtherStore(Box<StoreError>),
}

/// A [`StoreErrorKind`] that `?` makes from the errors of other crates, which keeps those crates
/// out of the public interface.
#[derive(Debug)]
pub(super) struct Cause(pub StoreErrorKind);

impl Cause {
    pub(super) fn damaged(cause: impl ToString) -> Cause {
        Cause(StoreErrorKind::Damaged(excerpt(&cause.to_string())))
    }

    pub(super) fn at(self, path: &Path) -> StoreError {
        StoreError { path: path.to_owned(), kind: self.0 }
    }
}

impl From<StoreError> for Cause {
    fn from(error: StoreError) -> Cause {
        Cause(StoreErrorKind::OtherStore(Box::new(error)))
    }
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Cause {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, SqlInputError,
        };
        let unusable = |why: String| Cause(StoreErrorKind::Unusable(why));
        match (error.sqlite_error_code(), &error) {
            (
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown),
                _,
            )
            | (
                _,
                FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..),
            )
            | (_, SqlInputError { .. }) => Cause::damaged(error),
            (Some(ErrorCode::ReadOnly), _) => Cause(StoreErrorKind::ReadOnly),
            (Some(ErrorCode::DatabaseBusy), _) => {
                unusable("another program keeps it locked".into())
            }
            (Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure), _) => unusable(format!(
                "{error}; what it held is safe, so make room and do the same again"
            )),
            _ => unusable(error.to_string()),
        }
    }
}

impl From<rusqlite::types::FromSqlError> for Cause {
    fn from(error: rusqlite::types::FromSqlError) -> Cause {
        Cause::damaged(error)
    }
}

impl From<serde_json::Error> for Cause {
    fn from(error: serde_json::Error) -> Cause {
        Cause::damaged(error)
    }
}

impl From<postcard::Error> for Cause {
    fn from(error: postcard::Error) -> Cause {
        Cause::damaged(error)
    }
}

impl From<std::io::Error> for Cause {
    fn from(error: std::io::Error) -> Cause {
        Cause(StoreErrorKind::Unusable(error.to_string()))
    }
}
