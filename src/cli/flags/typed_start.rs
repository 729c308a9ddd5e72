//! Reads a start as a user types it.

use crate::cli::exit::usage_error;
use crate::start::{Start, fen};

/// Parses one typed start, or several with commas between them.
pub(crate) fn parse_starts(text: &str, no_castling: bool) -> anyhow::Result<Vec<Start>> {
    // A line of EPD may have a comma of its own, but no list has its semicolon.
    if text.contains(';') {
        return Ok(vec![parse_start(text, no_castling)?]);
    }
    text.split(',').map(|part| parse_start(part, no_castling)).collect()
}

/// Parses a typed start, and prints a note if its number is not taken literally.
///
/// With `no_castling` the castling rights are removed, so a FEN may then claim impossible ones.
pub(crate) fn parse_start(text: &str, no_castling: bool) -> anyhow::Result<Start> {
    let start = match text.parse::<Start>() {
        Ok(start) => start,
        Err(error) => match fen::parse_any_rights(text) {
            Ok(position) if no_castling => Start::from_position(&position),
            _ => return Err(usage_error(error.to_string())),
        },
    };
    if let Some(remark) = Start::wrapped_number_note(text) {
        note!("note: {remark}");
    }
    Ok(if no_castling { start.without_castling() } else { start })
}
