//! Which play of a match a merge adds games to.
//!
//! Two timed plays of one match have the same key and game numbers, but other games. Each must keep
//! them all.

use rusqlite::{Transaction, params};

use super::games::read_game;
use super::{Cause, Store, StoredMatch};
use crate::record::Game;

/// How the games of two plays compare where their numbers meet, the best fit first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Overlap {
    Same,
    Disjoint,
    Different,
}

/// The take of the target that `stored` of the `source` belongs to, which may be a new one. If its
/// games `repeat` exactly, those with the same moves are the same, whenever they were played.
pub(super) fn choose<P>(
    source: &Store,
    stored: &StoredMatch<P>,
    repeat: bool,
    into: &Transaction<'_>,
) -> Result<u32, Cause> {
    let takes: Vec<(i64, u32)> = into
        .prepare_cached(
            "SELECT id, take FROM matches WHERE fingerprint = ? AND files = ? ORDER BY take",
        )?
        .query_map(
            params![stored.key.fingerprint, serde_json::to_string(&stored.key.files)?],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?
        .collect::<Result<_, _>>()?;
    let mut fits = Vec::new();
    for &(id, take) in takes.iter().filter(|&&(_, take)| take >= stored.take) {
        fits.push((overlap(source, stored.id, repeat, into, id)?, take));
    }
    if takes.iter().all(|&(_, take)| take != stored.take) {
        fits.push((Overlap::Disjoint, stored.take));
    }
    let next = takes.last().map_or(1, |&(_, take)| take.saturating_add(1));
    let best = fits.into_iter().min().filter(|&(overlap, _)| overlap != Overlap::Different);
    Ok(best.map_or(next, |(_, take)| take))
}

fn overlap(
    source: &Store,
    from: i64,
    repeat: bool,
    into: &Transaction<'_>,
    to: i64,
) -> Result<Overlap, Cause> {
    let mut holds = into.prepare_cached("SELECT 1 FROM games WHERE match = ? AND number = ?")?;
    let mut found = Overlap::Disjoint;
    for game in source.games(from, 0) {
        let game = game?;
        if holds.exists(params![to, game.number])? {
            let sql = "SELECT number, record, checksum FROM games WHERE match = ? AND number = ?";
            let held: Game = into.query_row_and_then(sql, params![to, game.number], read_game)?;
            if held != game && !(repeat && held.signature() == game.signature()) {
                return Ok(Overlap::Different);
            }
            found = Overlap::Same;
        }
    }
    Ok(found)
}
