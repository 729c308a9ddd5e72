//! Makes the help of each command list only the formats that the command writes.
//!
//! All commands share one `--format` flag. The other formats are hidden and not removed, so that a
//! command can refuse them in the same words as a file name that asks for them.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command, ValueEnum};

use crate::cli::commands::{games, judge, results};
use crate::cli::flags::{BOOK_FORMATS, ROW_FORMATS};
use crate::formats::Format;

/// Returns the formats of the command with this name, with its default first.
fn formats_of(command: &str) -> Vec<Format> {
    match command {
        "list" | "eval" | "select" | "book" => BOOK_FORMATS.to_vec(),
        "show" | "draw" => Format::value_variants().to_vec(),
        "games" => [games::GAME_FORMATS, games::POSITION_FORMATS].concat(),
        "judge" => judge::FORMATS.to_vec(),
        "results" => results::FORMATS.to_vec(),
        "probe" | "status" => vec![Format::Table, Format::Json],
        _ => ROW_FORMATS.to_vec(),
    }
}

/// Hides the formats that `command` and each of its subcommands cannot write.
pub(super) fn hide_refused_formats(command: Command) -> Command {
    let offered = formats_of(command.get_name());
    command
        .mut_args(|flag| if flag.get_id() == "format" { offering(flag, &offered) } else { flag })
        .mut_subcommands(hide_refused_formats)
}

fn offering(flag: Arg, offered: &[Format]) -> Arg {
    let mut values = Vec::new();
    for format in Format::value_variants() {
        if let Some(value) = format.to_possible_value() {
            values.push(value.hide(!offered.contains(format)));
        }
    }
    let parser = PossibleValuesParser::new(values).try_map(|name| Format::from_str(&name, true));
    flag.value_parser(parser)
        .help(format!("The format [default: from the extension of -o, or else {}]", offered[0]))
}
