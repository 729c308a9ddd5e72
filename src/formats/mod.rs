//! Files: reading them as people save them, and writing them so that other tools can.

pub(crate) mod diagram;
mod export;
pub(crate) mod input;
mod lines;
mod output;
pub(crate) mod pgn;
mod read;
mod records;

pub use export::{Exporter, Format};
pub(crate) use lines::movetext;
pub use output::Output;
#[cfg(feature = "cli")]
pub(crate) use output::remove_unfinished;
pub use pgn::VariantTag;
pub use read::{ReadError, read_starts, read_starts_with_notes};
pub(crate) use records::{Cell, Records};
