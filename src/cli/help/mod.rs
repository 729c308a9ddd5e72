//! Shapes the help and the usage errors that clap makes from the commands' definitions.

mod formats;
mod overview;
mod short_help;
mod tips;

use clap::Command;
pub(super) use tips::without_misleading_tips;

/// Returns the definition of the command line with its help shaped.
pub(super) fn shaped(program: Command) -> Command {
    let program = formats::hide_refused_formats(program)
        .mut_subcommand("tablebase", |command| command.mut_subcommands(with_extreme_as_default));
    overview::with_grouped_commands(program.mut_subcommands(short_help::with_common_flags_only))
}

fn with_extreme_as_default(command: Command) -> Command {
    command.mut_arg("rules", |flag| flag.help("The rules by which games end [default: extreme]"))
}
