//! The formats of a store. An older one is read as it is, and migrated by the first write to it.

use rusqlite::Connection;

use super::{Cause, StoreErrorKind};

/// Marks an SQLite file as ours.
pub(super) const APPLICATION_ID: u32 = u32::from_be_bytes(*b"F960");
/// Step `n` takes a store from format `n` to `n + 1`. Released steps never change.
const STEPS: [&str; 2] = [include_str!("format-1.sql"), include_str!("format-2.sql")];
/// For each older format, the views that show it in the present one.
const VIEWS: [&str; STEPS.len() - 1] = [include_str!("format-1-views.sql")];
pub(super) const FORMAT: u32 = STEPS.len() as u32;

/// 0 for an empty file.
pub(super) fn format(connection: &Connection) -> Result<u32, Cause> {
    match connection.prepare_cached("PRAGMA main.user_version")?.query_row([], |row| row.get(0))? {
        newer if newer > FORMAT => Err(Cause(StoreErrorKind::Newer(newer))),
        format => Ok(format),
    }
}

/// Makes queries see the present format, in a file of any `format`.
pub(super) fn show_as_present(connection: &Connection, format: u32) -> Result<(), Cause> {
    let mut views =
        connection.prepare("SELECT name FROM temp.sqlite_schema WHERE type = 'view'")?;
    for view in views.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()? {
        connection.execute_batch(&format!("DROP VIEW temp.{view}"))?;
    }
    let views = format.checked_sub(1).and_then(|older| VIEWS.get(older as usize));
    Ok(views.map_or(Ok(()), |views| connection.execute_batch(views))?)
}

/// Brings the file to the present format, in one transaction: a kill leaves it as it was.
pub(super) fn migrate(connection: &mut Connection) -> Result<(), Cause> {
    let transaction =
        connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
    show_as_present(&transaction, FORMAT)?;
    // Another process may have done the work while we waited for the lock.
    for step in &STEPS[format(&transaction)? as usize..] {
        transaction.execute_batch(step)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", FORMAT)?;
    Ok(transaction.commit()?)
}
