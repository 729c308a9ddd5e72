//! Runs and their evaluations.

use itertools::Itertools;
use rusqlite::{OptionalExtension, Row, Transaction, params};

use super::{Problem, Store, StoreError};
use crate::record::{Evaluation, Iteration, Measure, Settings};
use crate::score::Wdl;
use crate::start::{Key, Starts};

/// Rows read in one transaction, so that a long read lets other processes write in between.
const PAGE: usize = 20_000;

pub(super) const INSERT: &str = "INSERT OR IGNORE INTO evaluations VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";

/// The evaluations that share their settings.
#[derive(Debug, Clone)]
pub(crate) struct Run {
    pub id: i64,
    pub settings: Settings,
    /// The engine's profile or program, as it was named.
    pub origin: String,
    /// False if the run only ever served to screen or confirm another.
    pub requested: bool,
}

fn columns(settings: &Settings) -> Result<[String; 2], Problem> {
    Ok([serde_json::to_string(&settings.engine)?, serde_json::to_string(&settings.limit)?])
}

fn find_run(transaction: &Transaction<'_>, settings: &Settings) -> Result<Option<i64>, Problem> {
    let mut find =
        transaction.prepare_cached("SELECT id FROM runs WHERE engine = ?1 AND search_limit = ?2")?;
    Ok(find.query_row(columns(settings)?, |row| row.get(0)).optional()?)
}

pub(super) fn add_run(
    transaction: &Transaction<'_>,
    settings: &Settings,
    origin: &str,
    requested: bool,
) -> Result<i64, Problem> {
    let [engine, limit] = columns(settings)?;
    Ok(transaction.query_row(
        "INSERT INTO runs (engine, search_limit, origin, requested) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT DO UPDATE SET requested = max(requested, excluded.requested) RETURNING id",
        params![engine, limit, origin, requested],
        |row| row.get(0),
    )?)
}

fn damaged_row(cause: impl std::fmt::Display) -> Problem {
    Problem::Damaged(format!("an evaluation cannot be read: {cause}"))
}

/// Reads the columns `nodes, iterations, win, draw, loss`, with which every query here begins.
fn read_scores(row: &Row<'_>) -> Result<(Vec<Iteration>, u64, Option<Wdl>), Problem> {
    let iterations = postcard::from_bytes(row.get_ref(1)?.as_blob()?).map_err(damaged_row)?;
    let wdl = match row.get(2)? {
        Some(win) => Some(Wdl { win, draw: row.get(3)?, loss: row.get(4)? }),
        None => None,
    };
    Ok((iterations, row.get::<_, u64>(0)?.min(Evaluation::MOST_NODES), wdl))
}

fn read_measure(row: &Row<'_>) -> Result<Measure, Problem> {
    read_scores(row).map(|(iterations, nodes, wdl)| Measure::new(&iterations, nodes, wdl))
}

impl Store {
    pub(crate) fn runs(&self) -> Result<Vec<Run>, StoreError> {
        self.read(|transaction| {
            let mut query = transaction
                .prepare("SELECT id, engine, search_limit, origin, requested FROM runs ORDER BY id")?;
            let runs = query.query_and_then([], |row| {
                let settings = Settings {
                    engine: serde_json::from_str(row.get_ref(1)?.as_str()?)?,
                    limit: serde_json::from_str(row.get_ref(2)?.as_str()?)?,
                };
                Ok(Run { id: row.get(0)?, settings, origin: row.get(3)?, requested: row.get(4)? })
            })?;
            runs.collect()
        })
    }

    /// How many evaluations a run holds, and their nodes in all.
    pub(crate) fn run_size(&self, run: &Run) -> Result<(u64, u64), StoreError> {
        self.read(|transaction| {
            let sql = "SELECT count(*), total(nodes) FROM evaluations WHERE run = ?1";
            Ok(transaction.query_row(sql, [run.id], |row| Ok((row.get(0)?, row.get::<_, f64>(1)? as u64)))?)
        })
    }

    /// Finds or begins the run with these settings.
    pub(crate) fn begin_run(
        &self,
        settings: &Settings,
        origin: &str,
        requested: bool,
    ) -> Result<i64, StoreError> {
        self.write(|transaction| add_run(transaction, settings, origin, requested))
    }

    /// Where another process has saved the same position first, its evaluation stays.
    pub(crate) fn save_evaluations(
        &self,
        run: i64,
        evaluations: &[(Key, Evaluation)],
    ) -> Result<(), StoreError> {
        self.write(|transaction| {
            let mut insert = transaction.prepare_cached(INSERT)?;
            for (key, evaluation) in evaluations {
                let iterations = postcard::to_stdvec(evaluation.iterations()).map_err(damaged_row)?;
                let (win, draw, loss) = evaluation
                    .wdl()
                    .map_or((None, None, None), |wdl| (Some(wdl.win), Some(wdl.draw), Some(wdl.loss)));
                let pv = evaluation.pv().iter().join(" ");
                insert.execute(params![
                    run,
                    key.to_string(),
                    evaluation.nodes(),
                    iterations,
                    win,
                    draw,
                    loss,
                    pv
                ])?;
            }
            Ok(())
        })
    }

    /// The evaluation of each of `starts`, where one is held. Meant for some thousands at a time.
    pub(crate) fn evaluations(
        &self,
        settings: &Settings,
        starts: &Starts,
    ) -> Result<Vec<Option<Evaluation>>, StoreError> {
        self.read(|transaction| {
            let run = find_run(transaction, settings)?;
            let mut query = transaction
                .prepare_cached("SELECT nodes, iterations, win, draw, loss, pv FROM evaluations WHERE run = ?1 AND position = ?2")?;
            let look_up = |start: crate::Start| {
                let mut rows = query.query(params![run, start.key().to_string()])?;
                let Some(row) = rows.next()? else { return Ok(None) };
                let (iterations, nodes, wdl) = read_scores(row)?;
                let pv = row.get_ref(5)?.as_str()?.split_ascii_whitespace().map(str::parse).try_collect().map_err(damaged_row)?;
                let evaluation = Evaluation::new(iterations, nodes, wdl, pv).ok_or_else(|| damaged_row("it has no score"))?;
                Ok(Some(if start.is_reflected() { evaluation.reflected() } else { evaluation }))
            };
            starts.iter().map(look_up).collect()
        })
    }

    /// The measure of each of `starts`, where one is held.
    pub(crate) fn measures(
        &self,
        settings: &Settings,
        starts: &Starts,
    ) -> Result<Vec<Option<Measure>>, StoreError> {
        if starts.len() <= PAGE {
            let held = self.evaluations(settings, starts)?;
            return Ok(held.iter().map(|evaluation| evaluation.as_ref().map(Evaluation::measure)).collect());
        }
        // For this many, reading the run in order is faster than looking each one up.
        let mut measures = vec![None; starts.len()];
        let find = starts.finder();
        self.scan(settings, |key, row| {
            let mut read = Ok(());
            find(&key, &mut |index| {
                read = read_measure(row).map(|measure| measures[index] = Some(measure));
            });
            read
        })?;
        Ok(measures)
    }

    /// The measures of up to `count` positions of a run.
    pub(crate) fn first_measures(&self, run: &Run, count: usize) -> Result<Vec<Measure>, StoreError> {
        self.read(|transaction| {
            let mut query = transaction.prepare(
                "SELECT nodes, iterations, win, draw, loss FROM evaluations WHERE run = ?1 LIMIT ?2",
            )?;
            query.query_and_then(params![run.id, count], read_measure)?.collect()
        })
    }

    /// Every position that a run holds.
    pub(crate) fn positions(&self, settings: &Settings) -> Result<Vec<crate::Start>, StoreError> {
        let mut starts = Vec::new();
        self.scan(settings, |key, _| {
            starts.push(key.start());
            Ok(())
        })?;
        Ok(starts)
    }

    fn scan(
        &self,
        settings: &Settings,
        mut visit: impl FnMut(Key, &Row<'_>) -> Result<(), Problem>,
    ) -> Result<(), StoreError> {
        let mut after = String::new();
        let mut read_page = |transaction: &Transaction<'_>| {
            let mut query = transaction.prepare_cached(
                "SELECT nodes, iterations, win, draw, loss, position FROM evaluations
                 WHERE run = ?1 AND position > ?2 ORDER BY position LIMIT ?3",
            )?;
            let mut rows = query.query(params![find_run(transaction, settings)?, after, PAGE])?;
            let mut count = 0;
            while let Some(row) = rows.next()? {
                row.get_ref(5)?.as_str()?.clone_into(&mut after);
                visit(Key::parse(&after).map_err(damaged_row)?, row)?;
                count += 1;
            }
            Ok(count)
        };
        while self.read(&mut read_page)? == PAGE {}
        Ok(())
    }
}
