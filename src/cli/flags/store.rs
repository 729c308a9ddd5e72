//! Which store to use.

use std::path::PathBuf;

use anyhow::Context;

use crate::store::Store;

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct StoreFlag {
    /// The store of evaluations and games [default: fractal960/store.db in your data folder]
    #[arg(long, value_name = "FILE", env = "FRACTAL960_DB", hide_env_values = true)]
    pub db: Option<PathBuf>,
}

impl StoreFlag {
    pub(in crate::cli) fn path(&self) -> anyhow::Result<PathBuf> {
        let in_data_folder = || Some(dirs::data_dir()?.join("fractal960").join("store.db"));
        self.db.clone().or_else(in_data_folder).context("you have no data folder; name a store with --db")
    }

    pub(in crate::cli) fn open(&self) -> anyhow::Result<Store> {
        Ok(Store::open(self.path()?)?)
    }

    /// For commands that only read: a named store must exist, and the default one may not yet.
    pub(in crate::cli) fn open_to_read(&self) -> anyhow::Result<Store> {
        Ok(match (&self.db, self.path()) {
            (Some(path), _) => Store::open_existing(path)?,
            (None, Ok(path)) if path.exists() => Store::open(path)?,
            (None, _) => Store::in_memory()?,
        })
    }
}
