//! `--shard`, and the note by which `merge` later knows what is missing.

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::shard::Shard;
use crate::start::Starts;
use crate::store::{ShardNote, Store};

#[derive(Debug, clap::Args)]
pub(super) struct ShardFlag {
    /// Do only part I of N, counted from 1, into the store named by --db; `merge` joins the parts
    #[arg(long, value_name = "I/N", requires = "db", help_heading = "Cluster")]
    pub shard: Option<Shard>,
}

/// A shard that has been noted in its store as begun. It does nothing if there is no shard.
pub(super) struct Begun(Option<(Store, ShardNote)>);

impl ShardFlag {
    pub(super) fn part_of(&self, starts: &Starts) -> Starts {
        self.shard.map_or_else(
            || starts.clone(),
            |shard| starts.pick((0..starts.len()).filter(|&index| shard.owns(index))),
        )
    }

    /// `job` gives all that the shards of the job have in common, and a description.
    pub(super) fn begin<T: Serialize>(
        &self,
        store: &Store,
        work: u64,
        job: impl FnOnce() -> (T, String),
    ) -> anyhow::Result<Begun> {
        let Some(shard) = self.shard else { return Ok(Begun(None)) };
        let (common, description) = job();
        let job = hex::encode(Sha256::digest(serde_json::to_vec(&(common, shard.count))?));
        let note = ShardNote { job, shard, description, work, finished: false };
        store.note_shard(&note)?;
        Ok(Begun(Some((store.clone(), note))))
    }
}

impl Begun {
    pub(super) fn finish(self) -> anyhow::Result<()> {
        Ok(self.0.map_or(Ok(()), |(store, note)| store.note_shard(&ShardNote { finished: true, ..note }))?)
    }
}
