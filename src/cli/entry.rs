//! Parses a call and starts its command.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::commands::{Command, uci};
use super::{double_click, exit, help, interrupt, other_runners};
use crate::text::format_duration;

/// Chess960 with fewer draws: finds unbalanced starts, and lets you play them
#[derive(Debug, Parser)]
#[command(
    name = "fractal960",
    bin_name = "fractal960",
    version,
    propagate_version = true,
    max_term_width = 110
)]
#[command(after_help = "Examples:\n  \
        fractal960 board\n  \
        fractal960 show 518\n  \
        fractal960 select --band 0.30..0.50 -o fractal-960.epd")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the command line.
pub fn main() -> ExitCode {
    crate::store::on_lock_wait(|timeout| {
        note!(
            "warning: another program has locked the store, so nothing can be saved; waiting up \
             to {}",
            format_duration(timeout)
        );
    });
    crate::platform::raise_open_file_limit();
    // On Windows it is the program, and not the shell, that expands a pattern such as `*.pgn`.
    let call: Vec<OsString> = wild::args_os().collect();
    let Some(call_of_board) = double_click::as_call_of_board(&call) else {
        return exit::report(run(call));
    };
    let outcome = run(call_of_board);
    let has_failed = outcome.as_ref().is_err_and(|error| !error.is::<exit::Interrupted>());
    let status = exit::report(outcome);
    if has_failed {
        double_click::wait_for_reader();
    }
    status
}

fn run(call: Vec<OsString>) -> anyhow::Result<()> {
    interrupt::listen()?;
    let has_no_arguments = call.len() == 1;
    if has_no_arguments && uci::read_greeting() {
        return uci::run_after_greeting();
    }
    let call = other_runners::to_native(call)?;
    for text in &call.notes {
        note!("{text}");
    }
    let command = match parse(call.words) {
        Ok(command) => command,
        Err(error) => exit_with_clap_message(&error),
    };
    command.files().check()?;
    command.run(program)
}

/// Returns the definition of the whole command line.
fn program() -> clap::Command {
    help::shaped(Cli::command())
}

/// Parses a call, whose first word is the program's name.
fn parse(call: Vec<OsString>) -> Result<Command, clap::Error> {
    let mut matches =
        program().try_get_matches_from(call).map_err(help::without_misleading_tips)?;
    Ok(Cli::from_arg_matches_mut(&mut matches)?.command)
}

/// Prints a usage error, the help or the version, and exits.
///
/// A usage error quotes the arguments that clap refuses. If an argument holds a control character,
/// the message goes through `note!`, which keeps such characters from the terminal.
fn exit_with_clap_message(error: &clap::Error) -> ! {
    let has_control_character =
        std::env::args_os().any(|word| word.to_string_lossy().contains(char::is_control));
    if error.use_stderr() && has_control_character {
        note!("{}", error.to_string().trim_end());
        std::process::exit(error.exit_code());
    }
    error.exit()
}

/// Parses a call, given without the program's name, and runs nothing. For `slurm submit`, the
/// command to be sharded is parsed too.
///
/// # Errors
///
/// Fails with the message that the program would print, if the call cannot be parsed.
pub fn parse_only(words: &[String]) -> Result<(), String> {
    let call = std::iter::once("fractal960").chain(words.iter().map(String::as_str));
    let call = other_runners::to_native(call.map(OsString::from).collect());
    let command =
        parse(call.map_err(|error| error.to_string())?.words).map_err(|error| error.to_string())?;
    if let Command::Slurm(args) = command {
        args.parse_submitted_command().map_err(|error| error.to_string())?;
    }
    Ok(())
}
