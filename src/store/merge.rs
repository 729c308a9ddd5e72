//! Copying other stores into this one.

use std::path::PathBuf;

use rusqlite::types::ValueRef;
use rusqlite::{Transaction, params, params_from_iter};

use super::evaluations::add_run;
use super::shards::write_note;
use super::{Problem, Store, StoreError};

/// Shards interleave, so a merge writes all over the file. This many KiB of it are kept in memory.
const CACHE: i64 = 96 << 10;

/// Rows that a merge added, and rows that were already there.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Merged {
    pub evaluations: u64,
    pub games: u64,
    pub already_held: u64,
}

impl Store {
    /// Adds all that `sources` hold, or on any error nothing. Runs and matches are joined only
    /// where their settings are equal, and a row that is already here stays as it is.
    pub(crate) fn merge(
        &self,
        sources: &[PathBuf],
        mut on_source: impl FnMut(),
    ) -> Result<Merged, StoreError> {
        self.with_connection(|connection| Ok(connection.pragma_update(None, "cache_size", -CACHE)?))?;
        self.write(|transaction| {
            let mut merged = Merged::default();
            for path in sources {
                let source = Store::open_existing(path)?;
                source.check_for_damage()?;
                copy_store(&source, transaction, &mut merged)?;
                on_source();
            }
            Ok(merged)
        })
    }
}

fn copy_store(source: &Store, into: &Transaction<'_>, merged: &mut Merged) -> Result<(), Problem> {
    for run in source.runs()? {
        let id = add_run(into, &run.settings, &run.origin, run.requested)?;
        let select =
            "SELECT position, nodes, iterations, win, draw, loss, pv FROM evaluations WHERE run = ?1";
        let (added, held) = copy_rows(source, (select, run.id), into, (super::evaluations::INSERT, id))?;
        merged.evaluations += added;
        merged.already_held += held;
    }
    let matches: Vec<(i64, String, u32, String)> = source.read(|transaction| {
        let mut query = transaction.prepare("SELECT id, fingerprint, take, plan FROM matches")?;
        Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    })?;
    for (source_id, fingerprint, take, plan) in matches {
        let id = into.query_row(
            "INSERT INTO matches (fingerprint, take, plan) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
             SET plan = iif(excluded.plan ->> 'pairs' > plan ->> 'pairs', excluded.plan, plan) RETURNING id",
            params![fingerprint, take, plan],
            |row| row.get(0),
        )?;
        let select = "SELECT number, record FROM games WHERE match = ?1";
        let (added, held) = copy_rows(source, (select, source_id), into, (super::games::INSERT, id))?;
        merged.games += added;
        merged.already_held += held;
    }
    source.shard_notes()?.iter().try_for_each(|note| write_note(into, note))
}

/// Each statement comes with the id of the run or match on its side. Gives the rows added and passed over.
fn copy_rows(
    source: &Store,
    (select, from): (&str, i64),
    into: &Transaction<'_>,
    (insert, to): (&str, i64),
) -> Result<(u64, u64), Problem> {
    let mut insert = into.prepare_cached(insert)?;
    let copy = |transaction: &Transaction<'_>| {
        let mut select = transaction.prepare(select)?;
        let columns = select.column_count();
        let mut rows = select.query([from])?;
        let (mut added, mut held) = (0, 0);
        while let Some(row) = rows.next()? {
            let values = (0..columns).map(|column| row.get_ref_unwrap(column));
            match insert.execute(params_from_iter([ValueRef::Integer(to)].into_iter().chain(values))) {
                Ok(0) => held += 1,
                Ok(_) => added += 1,
                // Passed out separately, since this is no fault of the source.
                Err(error) => return Ok(Err(error)),
            }
        }
        Ok(Ok((added, held)))
    };
    Ok(source.read(copy)??)
}
