//! Files: reading them as people save them, and writing them so that other tools can.

pub(crate) mod diagram;
mod export;
pub(crate) mod input;
mod output;
pub(crate) mod pgn;
mod read;
mod records;

pub use export::{Exporter, Format};
pub(crate) use output::{Output, remove_unfinished};
pub(crate) use read::read_book;
pub use read::{ReadError, read_starts};
pub(crate) use records::{Cell, Records};
