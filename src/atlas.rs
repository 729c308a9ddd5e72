//! The evaluations that come with the crate. `positions/README.md` says how they were made.
//!
//! ```
//! let row = fractal960::atlas::look_up(&"518".parse()?)?.unwrap();
//! assert_eq!(row.limit.to_string(), "3M nodes");
//! assert!(matches!(row.evaluation.value(), Some(20..=50)));
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```
//!
//! To select from the atlas, open a [`Source`](crate::evaluate::Source) on it.

use crate::record::Row;
use crate::start::{Start, Starts};
use crate::store::{Store, StoreError};

/// The atlas as a store, which can only be read.
pub fn store() -> Result<Store, StoreError> {
    Store::embedded("bundled as the atlas", include_bytes!("../positions/atlas.db"))
}

/// The atlas's deepest evaluation of a start, if it has one.
pub fn look_up(start: &Start) -> Result<Option<Row>, StoreError> {
    let (atlas, starts) = (store()?, Starts::from_iter([start.clone()]));
    let mut rows = Vec::new();
    for run in atlas.runs()? {
        rows.extend(atlas.rows(&run, &starts)?);
    }
    Ok(rows.into_iter().max_by_key(|row| row.evaluation.nodes()))
}
