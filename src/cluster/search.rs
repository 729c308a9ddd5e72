//! One shard of an evaluation or a selection.

use crate::evaluate::Evaluator;
use crate::limit::Limit;
use crate::select::Criteria;
use crate::shard::Shard;
use crate::start::Starts;
use crate::store::{ShardNote, Store, StoreError};

/// A shard that its store knows to be begun. By such notes a [`Merge`](super::Merge) tells what is
/// missing.
#[derive(Debug)]
#[must_use = "a shard counts as unfinished until `finish` is called"]
pub struct ShardedSearch {
    store: Store,
    note: ShardNote,
}

impl ShardedSearch {
    /// Notes that `evaluator` is about to evaluate its [part](Starts::shard) of `all` starts, or
    /// with `criteria` to select among it. The starts' `name` is for messages.
    ///
    /// # Errors
    ///
    /// If the evaluator's store cannot be written.
    pub fn begin(
        shard: Shard,
        evaluator: &Evaluator,
        limit: Limit,
        all: &Starts,
        name: &str,
        criteria: Option<&Criteria>,
    ) -> Result<ShardedSearch, StoreError> {
        let mut task =
            criteria.map_or("eval".into(), |criteria| format!("select {}", criteria.describe()));
        if criteria.is_some_and(Criteria::uses_forecast) {
            let model = evaluator.model();
            task += &format!(
                " between {} (model {:08x})",
                model.players(),
                crc32fast::hash(model.to_string().as_bytes())
            );
        }
        let settings = evaluator.settings(limit);
        let description =
            format!("{task} of {name} by {settings} (build {})", settings.engine.build());
        let files = Some(settings.engine.files.clone())
            .filter(|files| !files.is_empty())
            .into_iter()
            .collect();
        let work = shard.share_of(all.len() as u64);
        let note =
            ShardNote::new(shard, (task, settings, all.fingerprint()), files, description, work);
        evaluator.store().note_shard(&note)?;
        Ok(ShardedSearch { store: evaluator.store().clone(), note })
    }

    /// Notes that the shard's work is done.
    ///
    /// # Errors
    ///
    /// If the store cannot be written.
    pub fn finish(self) -> Result<(), StoreError> {
        self.store.note_shard(&ShardNote { finished: true, ..self.note })
    }
}
