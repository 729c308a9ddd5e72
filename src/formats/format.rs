//! The formats that are written.

use std::path::Path;

use crate::start::Starts;

/// A file format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns, for reading
    #[default]
    Table,
    /// One FEN to a line
    Fen,
    /// One position to a line, with operations such as id and ce
    Epd,
    /// Portable Game Notation
    Pgn,
    /// Comma-separated values, with a header
    Csv,
    /// An array of rows
    Json,
    /// One JSON row to a line
    Jsonl,
    /// A diagram of one start
    Svg,
}

impl Format {
    /// Why OpenBench could not use a book of `starts` in this format under this name, if it could
    /// not. It goes by the name alone.
    pub fn book_name_warning(self, file_name: &str, starts: &Starts) -> Option<&'static str> {
        let says_chess960 =
            ["FRC", "960", "FISCHER"].iter().any(|word| file_name.to_uppercase().contains(word));
        match self {
            Format::Fen if !file_name.to_lowercase().contains(".epd") => {
                Some("OpenBench and fastchess take a book only as .epd or .pgn")
            }
            Format::Fen | Format::Epd | Format::Pgn if !says_chess960 && starts.need_chess960() => {
                Some(
                    "OpenBench plays a book as Chess960 only if its name contains FRC, 960 or Fischer, and these starts need that",
                )
            }
            _ => None,
        }
    }

    /// The format that a file's name announces, also if it is packed.
    pub fn of_path(path: &Path) -> Option<Format> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name
            .split('.')
            .skip(1)
            .filter(|extension| !super::output::PACKINGS.contains(extension))
            .last()?
        {
            "txt" => Some(Format::Table),
            "ndjson" => Some(Format::Jsonl),
            extension => crate::text::variant_named(extension),
        }
    }
}
