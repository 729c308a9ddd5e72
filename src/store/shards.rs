//! Which parts of which jobs a store holds.

use rusqlite::{Transaction, params};

use super::{Problem, Store, StoreError};
use crate::shard::Shard;

/// The note that a shard leaves in its store.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ShardNote {
    /// The same for all shards of a job, and for no others.
    pub job: String,
    pub shard: Shard,
    /// The job, for people.
    pub description: String,
    /// Its starts or games.
    pub work: u64,
    pub finished: bool,
}

fn read_notes(transaction: &Transaction<'_>) -> Result<Vec<ShardNote>, Problem> {
    let mut query = transaction
        .prepare("SELECT job, number, count, description, work, finished FROM shards ORDER BY job, number")?;
    let notes = query.query_and_then([], |row| {
        let shard = format!("{}/{}", row.get::<_, u32>(1)?, row.get::<_, u32>(2)?)
            .parse()
            .map_err(|_| Problem::Damaged("a shard has no valid number".into()))?;
        Ok(ShardNote {
            job: row.get(0)?,
            shard,
            description: row.get(3)?,
            work: row.get(4)?,
            finished: row.get(5)?,
        })
    })?;
    notes.collect()
}

pub(super) fn write_note(transaction: &Transaction<'_>, note: &ShardNote) -> Result<(), Problem> {
    let sql = "INSERT INTO shards VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET finished = max(finished, excluded.finished)";
    transaction.prepare_cached(sql)?.execute(params![
        note.job,
        note.shard.number,
        note.shard.count,
        note.description,
        note.work,
        note.finished
    ])?;
    Ok(())
}

impl Store {
    pub(crate) fn shard_notes(&self) -> Result<Vec<ShardNote>, StoreError> {
        self.read(read_notes)
    }

    /// A shard that was once finished stays so.
    pub(crate) fn note_shard(&self, note: &ShardNote) -> Result<(), StoreError> {
        self.write(|transaction| write_note(transaction, note))
    }

    /// The games held, or the evaluations of the fullest run, as a measure of a shard's progress.
    pub(crate) fn work_done(&self) -> Result<u64, StoreError> {
        let sql = "SELECT (SELECT count(*) FROM games) + coalesce((SELECT max(held) FROM (SELECT count(*) AS held FROM evaluations GROUP BY run)), 0)";
        self.read(|transaction| Ok(transaction.query_row(sql, [], |row| row.get(0))?))
    }
}
