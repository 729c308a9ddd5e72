//! Which store is meant, before it is known whether the work needs one.

use std::path::{Path, PathBuf};

use super::{Cause, Store, StoreError, StoreErrorKind};

/// A store that is opened only when it is needed, so that work which only reads creates no file.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum StoreLocation {
    /// `fractal960/store.db` in the user's data folder.
    #[default]
    Default,
    /// This file.
    Path(PathBuf),
    /// A store that is open already.
    Open(Store),
}

impl From<Store> for StoreLocation {
    fn from(store: Store) -> StoreLocation {
        StoreLocation::Open(store)
    }
}

impl StoreLocation {
    /// The store's file.
    ///
    /// # Errors
    ///
    /// If the default store is meant, and the user has no data folder.
    pub fn path(&self) -> Result<PathBuf, StoreError> {
        let in_data_folder = Path::new("fractal960/store.db");
        match self {
            StoreLocation::Default => dirs::data_dir()
                .map(|folder| folder.join(in_data_folder))
                .ok_or_else(|| Cause(StoreErrorKind::NoDataFolder).at(in_data_folder)),
            StoreLocation::Path(path) => Ok(path.clone()),
            StoreLocation::Open(store) => Ok(store.path().to_owned()),
        }
    }

    /// Opens the store, creating it if need be.
    ///
    /// # Errors
    ///
    /// As for [`Store::open`].
    pub fn open(&self) -> Result<Store, StoreError> {
        match self {
            StoreLocation::Open(store) => Ok(store.clone()),
            _ => Store::open(self.path()?),
        }
    }

    /// Opens the store for work that only reads. A named file must exist, whereas a default store
    /// that does not yet is empty.
    ///
    /// # Errors
    ///
    /// As for [`Store::open_existing`].
    pub fn open_to_read(&self) -> Result<Store, StoreError> {
        match self {
            StoreLocation::Path(path) => Store::open_existing(path),
            _ => self.open_if_present()?.map_or_else(Store::in_memory, Ok),
        }
    }

    pub(crate) fn open_if_present(&self) -> Result<Option<Store>, StoreError> {
        let is_present =
            matches!(self, StoreLocation::Open(_)) || self.path().is_ok_and(|path| path.exists());
        is_present.then(|| self.open()).transpose()
    }
}
