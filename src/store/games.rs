//! Matches and their games.

use rusqlite::{OptionalExtension, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Problem, Store, StoreError};
use crate::record::Game;

pub(super) const INSERT: &str = "INSERT OR IGNORE INTO games VALUES (?1, ?2, ?3)";
const PAGE: usize = 200;

/// A stored match, with its plan as `P`.
#[derive(Debug, Clone)]
pub(crate) struct StoredMatch<P> {
    pub id: i64,
    /// Counts the matches with one fingerprint, from 1.
    pub take: u32,
    pub plan: P,
    pub games: u64,
}

const SELECT_MATCHES: &str =
    "SELECT id, take, plan, (SELECT count(*) FROM games WHERE match = id) FROM matches";

fn read_match<P: DeserializeOwned>(row: &Row<'_>) -> Result<StoredMatch<P>, Problem> {
    Ok(StoredMatch {
        id: row.get(0)?,
        take: row.get(1)?,
        plan: serde_json::from_str(row.get_ref(2)?.as_str()?)?,
        games: row.get(3)?,
    })
}

impl Store {
    pub(crate) fn matches<P: DeserializeOwned>(&self) -> Result<Vec<StoredMatch<P>>, StoreError> {
        self.read(|transaction| {
            transaction
                .prepare(&format!("{SELECT_MATCHES} ORDER BY id"))?
                .query_and_then([], read_match)?
                .collect()
        })
    }

    pub(crate) fn latest_match<P: DeserializeOwned>(
        &self,
        fingerprint: &str,
    ) -> Result<Option<StoredMatch<P>>, StoreError> {
        self.read(|transaction| {
            let sql = format!("{SELECT_MATCHES} WHERE fingerprint = ?1 ORDER BY take DESC LIMIT 1");
            transaction.query_row(&sql, [fingerprint], |row| Ok(read_match(row))).optional()?.transpose()
        })
    }

    /// Finds or begins a match, and notes its plan, which may have grown longer.
    pub(crate) fn begin_match(
        &self,
        fingerprint: &str,
        take: u32,
        plan: &impl Serialize,
    ) -> Result<i64, StoreError> {
        self.write(|transaction| {
            Ok(transaction.query_row(
                "INSERT INTO matches (fingerprint, take, plan) VALUES (?1, ?2, ?3)
                 ON CONFLICT DO UPDATE SET plan = excluded.plan RETURNING id",
                params![fingerprint, take, serde_json::to_string(plan)?],
                |row| row.get(0),
            )?)
        })
    }

    /// Where another process has saved the same game first, its game stays.
    pub(crate) fn save_games(&self, match_id: i64, games: &[Game]) -> Result<(), StoreError> {
        self.write(|transaction| {
            let mut insert = transaction.prepare_cached(INSERT)?;
            for game in games {
                insert.execute(params![match_id, game.number, serde_json::to_string(game)?])?;
            }
            Ok(())
        })
    }

    /// The games of a match in schedule order, a few at a time.
    pub(crate) fn games(&self, match_id: i64) -> impl Iterator<Item = Result<Game, StoreError>> + '_ {
        let mut next = Some(0);
        let pages = std::iter::from_fn(move || {
            let from = next.take()?;
            let page: Result<Vec<Game>, _> = self.read(|transaction| {
                let mut query = transaction.prepare_cached(
                    "SELECT record FROM games WHERE match = ?1 AND number >= ?2 ORDER BY number LIMIT ?3",
                )?;
                query
                    .query_and_then(params![match_id, from, PAGE], |row| {
                        Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?)
                    })?
                    .collect()
            });
            next = page
                .as_ref()
                .ok()
                .and_then(|games| games.last())
                .map(|last| last.number.saturating_add(1))
                .filter(|&next| next > from);
            Some(page)
        });
        itertools::Itertools::flatten_ok(pages)
    }
}
