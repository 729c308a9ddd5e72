//! Runs: the evaluations that share an engine and a limit.

use itertools::Itertools;
use rusqlite::{OptionalExtension, Row, Transaction, params};

use super::{Cause, Store, StoreError};
use crate::record::{Identity, Settings};
use crate::uci::UciOption;

const SELECT: &str = "SELECT id, engine, files, search_limit, origin, requested, offered FROM runs";

/// All the evaluations of a store that share their settings.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// Its number in the store.
    pub id: i64,
    /// Its engine and limit.
    pub settings: Settings,
    /// The engine's profile or program, as it was first named.
    pub origin: String,
    /// False if the run only ever served to screen or confirm another.
    pub requested: bool,
    /// The options that the engine declared. A run from format 1 has no record of them, nor of the
    /// engine's files, until that engine continues it.
    pub(crate) offered: Option<Vec<UciOption>>,
}

/// How much a run holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunSize {
    /// The positions that were searched to the run's limit.
    pub starts: u64,
    /// The nodes of those searches.
    pub nodes: u64,
}

fn key(settings: &Settings) -> Result<[String; 3], Cause> {
    let Settings { engine, limit } = settings;
    Ok([
        serde_json::to_string(engine)?,
        serde_json::to_string(&engine.files)?,
        serde_json::to_string(limit)?,
    ])
}

fn read_run(row: &Row<'_>) -> Result<Run, Cause> {
    let text = |column| Ok::<_, Cause>(row.get_ref(column)?.as_str()?);
    let engine =
        Identity { files: serde_json::from_str(text(2)?)?, ..serde_json::from_str(text(1)?)? };
    let offered = row.get_ref(6)?.as_str_or_null()?;
    Ok(Run {
        id: row.get(0)?,
        settings: Settings { engine, limit: serde_json::from_str(text(3)?)? },
        origin: row.get(4)?,
        requested: row.get(5)?,
        offered: offered.map(|lines| lines.lines().filter_map(UciOption::scan).collect()),
    })
}

fn offered_lines(run: &Run) -> Option<String> {
    run.offered.as_ref().map(|offered| offered.iter().map(|option| option.line(None)).join("\n"))
}

pub(super) fn find_id(
    transaction: &Transaction<'_>,
    settings: &Settings,
) -> Result<Option<i64>, Cause> {
    let sql = "SELECT id FROM runs WHERE engine = ?1 AND files = ?2 AND search_limit = ?3";
    Ok(transaction.prepare_cached(sql)?.query_row(key(settings)?, |row| row.get(0)).optional()?)
}

/// Gives the id of the run with the same settings, which is added if need be.
pub(super) fn add(transaction: &Transaction<'_>, run: &Run) -> Result<i64, Cause> {
    let [engine, files, limit] = key(&run.settings)?;
    Ok(transaction.query_row(
        "INSERT INTO runs (engine, files, search_limit, origin, requested, offered) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT DO UPDATE
         SET requested = max(requested, excluded.requested), offered = coalesce(offered, excluded.offered)
         RETURNING id",
        params![engine, files, limit, run.origin, run.requested, offered_lines(run)],
        |row| row.get(0),
    )?)
}

impl Store {
    /// Every run, in the order in which they were begun.
    pub fn runs(&self) -> Result<Vec<Run>, StoreError> {
        self.read(|transaction| {
            transaction
                .prepare(&format!("{SELECT} ORDER BY id"))?
                .query_and_then([], read_run)?
                .collect()
        })
    }

    /// The run with this number, if there is one.
    pub fn run(&self, id: i64) -> Result<Option<Run>, StoreError> {
        self.read(|transaction| {
            transaction
                .prepare_cached(&format!("{SELECT} WHERE id = ?1"))?
                .query_and_then([id], read_run)?
                .next()
                .transpose()
        })
    }

    /// How much a run holds.
    pub fn run_size(&self, run: &Run) -> Result<RunSize, StoreError> {
        self.read(|transaction| {
            let sql = "SELECT count(*), total(nodes) FROM evaluations WHERE run = ?1";
            let size = |row: &Row<'_>| {
                Ok(RunSize { starts: row.get(0)?, nodes: row.get::<_, f64>(1)? as u64 })
            };
            Ok(transaction.query_row(sql, [run.id], size)?)
        })
    }

    pub(crate) fn find_run(&self, settings: &Settings) -> Result<Option<Run>, StoreError> {
        self.read(|transaction| find_id(transaction, settings))?.map_or(Ok(None), |id| self.run(id))
    }

    /// Finds or begins the run with these settings, and gives its id. One that was requested stays
    /// so.
    pub(crate) fn begin_run(&self, run: &Run) -> Result<i64, StoreError> {
        self.write(|transaction| add(transaction, run))
    }

    /// Gives run `id` from format 1 the files and options of the engine that continues it.
    pub(crate) fn record_files(&self, id: i64, continued: &Run) -> Result<(), StoreError> {
        self.write(|transaction| {
            let [_, files, _] = key(&continued.settings)?;
            let sql = "UPDATE OR IGNORE runs SET files = ?2, offered = ?3 WHERE id = ?1 AND offered IS NULL";
            Ok(transaction.execute(sql, params![id, files, offered_lines(continued)]).map(drop)?)
        })
    }
}
