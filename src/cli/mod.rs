//! The command line. It parses flags, calls the library, and prints.
//!
//! A call passes through the files at this level in turn: `entry` parses it, `path_check` refuses
//! it if an output would destroy a file, `interrupt` lets a signal stop it, and `exit` reports how
//! it ended, with `advice` on which flags would help.
//!
//! | Module | Holds |
//! |---|---|
//! | `commands` | The flags and the steps of each command |
//! | `flags` | Groups of flags that several commands share |
//! | `help` | The shape of the help, and of usage errors |
//! | `render` | Tables, histograms, summaries and progress |
//! | `other_runners` | Command lines of fastchess and cutechess-cli, translated for `match` |
//! | `compat` | What only matches of earlier releases need |
//!
//! The doc comments of types that derive from clap are the help texts.

/// Prints a line to standard error, with the arguments of `format!`.
macro_rules! note {
    ($($argument:tt)*) => {
        crate::cli::render::print_note(&format!($($argument)*))
    };
}

mod advice;
mod commands;
mod compat;
mod double_click;
mod entry;
mod exit;
mod flags;
mod help;
mod interrupt;
mod other_runners;
mod path_check;
mod render;

pub use entry::{main, parse_only};
