//! Which store to use.

use std::path::PathBuf;

use anyhow::Context;

use crate::play::MatchRecord;
use crate::store::StoreLocation;

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct StoreFlag {
    /// The store of evaluations and games [default: fractal960/store.db in your data folder]
    #[arg(long, value_name = "FILE", env = "FRACTAL960_DB", hide_env_values = true)]
    db: Option<PathBuf>,
}

impl StoreFlag {
    pub(in crate::cli) fn location(&self) -> StoreLocation {
        self.db.clone().map_or(StoreLocation::Default, StoreLocation::Path)
    }
}

pub(in crate::cli) fn load_match(store: &StoreLocation, id: i64) -> anyhow::Result<MatchRecord> {
    MatchRecord::load(&store.open_to_read()?, id)?.with_context(|| {
        format!("the store has no match {id}; `fractal960 runs` lists what it has")
    })
}
