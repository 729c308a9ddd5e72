//! Reading starts from files as people save them, and writing files that other tools can read.
//!
//! - **Reading starts.** [`read_starts`] tells a file's format from its content, not from its name.
//!   It reads FEN, EPD, PGN, lists of numbers or back ranks, tables such as CSV, and JSON. The file
//!   may be packed with gzip, zip, zstd or bzip2, and encoded in UTF-8, UTF-16 or Windows-1252.
//!   [`StartFile::read`] also takes [`ReadOptions`], and returns the file's schedule of rounds and
//!   notes on how the file was understood.
//! - **Exporting.** An [`Exporter`] writes starts, schedules or evaluated starts in any [`Format`].
//! - **Giving rows back.** A [`KeptFile`] writes a file's own rows again, filtered or with
//!   evaluations added, and keeps their other columns, operations, tags and comments.
//! - **Safe output.** An [`Output`] checks a destination before any work is done. It replaces a
//!   file whole or not at all, and packs the file if its name ends in `.gz`, `.zip`, `.zst` or
//!   `.bz2`.
//!
//! This example turns a list of starts into a packed EPD book:
//!
//! ```
//! use fractal960::Castling;
//! use fractal960::formats::{Exporter, Format, Output, read_starts};
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! let list = folder.join("starts.txt");
//! std::fs::write(&list, "518\nBBQNNRKR\n12/13\n")?;
//! let starts = read_starts(&list)?;
//!
//! let book = folder.join("book-960.epd.gz");
//! let exporter = Exporter::new(Format::Epd, Castling::Xfen);
//! Output::new(Some(&book))?.write(|out| exporter.write_starts(out, starts.iter()))?;
//!
//! assert_eq!(read_starts(&book)?.len(), 3);
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod aligned_table;
#[cfg(feature = "cli")]
mod append;
mod backup;
mod batches;
mod book_entry;
mod csv_columns;
mod dashes;
pub(crate) mod diagram;
mod encoding;
mod export;
mod format;
pub(crate) mod html;
mod input;
mod keep;
mod output;
#[cfg(feature = "cli")]
mod packed_model;
pub(crate) mod pgn;
mod read;
mod read_error;
mod row_writer;
mod same_file;
mod san;
mod signature;

pub use export::Exporter;
pub use format::Format;
pub use keep::{FieldPolicy, KeepError, KeptFile, RewriteOptions, RewriteSummary};
pub use output::Output;
#[cfg(feature = "cli")]
pub(crate) use output::remove_unfinished;
#[cfg(feature = "cli")]
pub(crate) use packed_model::read_model;
pub use pgn::VariantTag;
#[cfg(feature = "cli")]
pub(crate) use pgn::holds_played_games;
pub(crate) use read::GamesOrSheet;
pub use read::{LeftBehind, ReadOptions, StartFile, read_starts};
pub use read_error::ReadError;
pub(crate) use row_writer::{Cell, RowWriter};
#[cfg(feature = "cli")]
pub(crate) use same_file::FileId;
pub(crate) use san::movetext;
