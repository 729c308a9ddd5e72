//! Keeps `-h` to the flags that most users of a command need. `--help` has them all.

use clap::Command;
use itertools::Itertools;

/// Returns the long names of the flags that `-h` shows for a command, or `None` if the command has
/// so few that it shows them all.
fn common_flags(command: &str) -> Option<&'static str> {
    Some(match command {
        "audit" => "set from format output",
        "board" => "port no-open engine movetime rules armageddon",
        "book" => "count band draws plies set start engine nodes output",
        "compare" => "match run atlas band format output",
        "draw" => "rounds count method beacon set from exclude seed output",
        "eval" => "set from start keep-input skip-invalid engine nodes depth atlas lines output",
        "handout" => "from title round paper rules armageddon output",
        "judge" => "rules armageddon from adjudicate standings tie-breaks crosstable output",
        "list" => "set from sample seed exclude keep-input format output",
        "match" => "engine pairs set from seed tc nodes sprt jobs rules pgn",
        "report" => "set from atlas band match armageddon title output",
        "results" => "match by min-games draws sprt min-elo format output",
        "select" => "band draws count armageddon set from atlas engine nodes output",
        "show" => "lines no-castling model armageddon format output",
        _ => return None,
    })
}

pub(super) fn with_common_flags_only(command: Command) -> Command {
    let Some(common) = common_flags(command.get_name()) else { return command };
    command.mut_args(|flag| {
        let is_rare = flag.get_long().is_some_and(|name| !common.split(' ').contains(&name));
        flag.hide_short_help(is_rare)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::commands;

    #[test]
    fn every_common_flag_exists() {
        let program =
            <commands::Command as clap::Subcommand>::augment_subcommands(Command::new("test"));
        for command in program.get_subcommands() {
            for name in common_flags(command.get_name()).unwrap_or_default().split_whitespace() {
                let exists = command.get_arguments().any(|flag| flag.get_long() == Some(name));
                assert!(exists, "{} has no --{name}", command.get_name());
            }
        }
    }
}
