//! The evaluations that come with the program. `positions/README.md` says how they were made.

use crate::store::{Store, StoreError};

pub(crate) fn open() -> Result<Store, StoreError> {
    Store::embedded("bundled as the atlas", include_bytes!("../positions/atlas.db"))
}
