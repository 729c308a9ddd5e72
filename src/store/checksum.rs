//! Checksums of rows, since SQLite checks only the structure of its file.

use rusqlite::types::ValueRef;
use rusqlite::{Row, Statement, params_from_iter};

use super::Cause;

fn checksum<'a>(values: impl IntoIterator<Item = ValueRef<'a>>) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    for value in values {
        match value {
            ValueRef::Null => {}
            ValueRef::Integer(number) => crc.update(&number.to_le_bytes()),
            ValueRef::Real(number) => crc.update(&number.to_le_bytes()),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => crc.update(bytes),
        }
        crc.update(&[0]);
    }
    crc.finalize()
}

/// Runs an `insert` whose parameters are the id of a run or match, the `values` and their checksum.
/// Gives the number of rows that changed.
pub(super) fn insert(
    insert: &mut Statement<'_>,
    owner: i64,
    values: &[ValueRef<'_>],
) -> Result<usize, Cause> {
    let ends = [owner, checksum(values.iter().copied()).into()].map(ValueRef::Integer);
    let all = [ends[0]].into_iter().chain(values.iter().copied()).chain([ends[1]]);
    Ok(insert.execute(params_from_iter(all))?)
}

/// Checks a row that was selected as all its values in order, and then their checksum.
pub(super) fn verify(row: &Row<'_>) -> Result<(), Cause> {
    let last = row.as_ref().column_count() - 1;
    match row.get::<_, Option<u32>>(last)? {
        Some(stored) if stored != checksum((0..last).map(|column| row.get_ref_unwrap(column))) => {
            Err(Cause::damaged("a row does not match its checksum"))
        }
        _ => Ok(()),
    }
}
