//! The program's own help, which groups the commands by who uses them.

use std::fmt::Write;

use clap::Command;

/// Each group's heading, and its commands with a summary that fits one line.
const GROUPS: [(&str, &[(&str, &str)]); 5] = [
    (
        "For everyone",
        &[
            ("board", "Play and analyse in a browser"),
            ("show", "Show one start, with its value and its forecast"),
            ("select", "Find the starts with a given advantage, or with few draws"),
            ("list", "Print or export a set of starts"),
        ],
    ),
    (
        "For organisers",
        &[
            ("draw", "Draw the starts of an event, by lot or with dice"),
            ("audit", "Check that a way of drawing starts is fair"),
            ("handout", "Write the page for players: starts by round, and the rules"),
            ("judge", "Score recorded games under the rules, and give standings"),
            ("report", "Write a web page about a set of starts, or about a match"),
        ],
    ),
    (
        "For engine testers",
        &[
            ("match", "Play engine games; takes fastchess and cutechess-cli lines too"),
            ("games", "Export the games of a stored match"),
            ("book", "Grow a book of short, unbalanced openings"),
            ("compare", "Compare books by their games, or two runs by their values"),
            ("engines", "List the engines that are found, or try one out"),
            ("uci", "Act as an engine that knows the Extreme rules"),
        ],
    ),
    (
        "For researchers",
        &[
            ("eval", "Evaluate every start of a set, or every row of your file"),
            ("results", "Count how real games ended, by value, start or player"),
            ("tablebase", "Build and consult endgame tables of up to four men"),
            ("runs", "List the evaluations and matches that are stored"),
            ("merge", "Join several stores into one"),
            ("slurm", "Run a large job on a Slurm cluster"),
        ],
    ),
    (
        "For your shell",
        &[
            ("completions", "Print a script that completes commands and flags"),
            ("man", "Print or write the manual pages"),
        ],
    ),
];

/// Returns the program with a help that lists its commands in groups, which clap cannot do.
pub(super) fn with_grouped_commands(program: Command) -> Command {
    let heading = *program.get_styles().get_header();
    let name = *program.get_styles().get_literal();
    let mut list = String::new();
    for (title, commands) in GROUPS {
        // Writing to a `String` cannot fail.
        let _ = writeln!(list, "\n{heading}{title}:{heading:#}");
        for (command, summary) in commands {
            let _ = writeln!(list, "  {name}{command:<12}{name:#} {summary}");
        }
    }
    program.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{list}\n\
         `fractal960 COMMAND -h` shows a command's common flags, and `--help` all.\n\
         `fractal960 --version` shows the version.{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::cli::commands;

    #[test]
    fn every_command_is_in_one_group() {
        let listed = GROUPS.iter().flat_map(|(_, commands)| *commands).map(|(name, _)| *name);
        let program =
            <commands::Command as clap::Subcommand>::augment_subcommands(Command::new("test"));
        let defined = program.get_subcommands().map(Command::get_name);
        assert_eq!(listed.sorted().collect_vec(), defined.sorted().collect_vec());
    }
}
