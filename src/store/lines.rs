//! Searches for several lines.

use rusqlite::params;
use rusqlite::types::ValueRef;

use super::{Cause, Run, Store, StoreError, checksum, runs};
use crate::record::{Line, Settings};
use crate::start::{Start, Starts};

impl Store {
    /// Each set of lines is of its start's [key](Start::key), and comes from a search for `count`.
    pub(crate) fn save_lines(
        &self,
        run: i64,
        count: usize,
        found: &[(Start, Vec<Line>)],
    ) -> Result<(), StoreError> {
        self.write(|transaction| {
            let mut insert = transaction
                .prepare_cached("INSERT OR IGNORE INTO best_lines VALUES (?, ?, ?, ?, ?)")?;
            for (start, lines) in found {
                let (position, lines) = (start.key().to_string(), serde_json::to_string(lines)?);
                let values = [
                    position.as_str().into(),
                    ValueRef::Integer(count as i64),
                    lines.as_str().into(),
                ];
                checksum::insert(&mut insert, run, &values)?;
            }
            Ok(())
        })
    }

    /// The numbers of lines that a run has searches for.
    pub(crate) fn line_counts(&self, run: &Run) -> Result<Vec<usize>, StoreError> {
        self.read(|transaction| {
            let mut query = transaction
                .prepare_cached("SELECT DISTINCT count FROM best_lines WHERE run = ?1")?;
            Ok(query.query_map([run.id], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    /// The lines of each of `starts`, where a search for exactly `count` of them is held.
    pub(crate) fn lines(
        &self,
        settings: &Settings,
        starts: &Starts,
        count: usize,
    ) -> Result<Vec<Option<Vec<Line>>>, StoreError> {
        self.read(|transaction| {
            let run = runs::find_id(transaction, settings)?;
            let mut query = transaction.prepare_cached(
                "SELECT position, count, lines, checksum FROM best_lines
                 WHERE run = ?1 AND position = ?2 AND count = ?3",
            )?;
            let look_up = |start: Start| {
                let read = |row: &rusqlite::Row<'_>| {
                    checksum::verify(row)?;
                    let lines: Vec<Line> = serde_json::from_str(row.get_ref(2)?.as_str()?)?;
                    Ok::<_, Cause>(if start.is_reflected() {
                        lines.into_iter().map(Line::reflected).collect()
                    } else {
                        lines
                    })
                };
                query
                    .query_and_then(params![run, start.key().to_string(), count], read)?
                    .next()
                    .transpose()
            };
            starts.iter().map(look_up).collect()
        })
    }
}
