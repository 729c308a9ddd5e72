//! Opens the board when the program is started by a double click, or a PGN file is dropped on it.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;

use crate::platform::has_own_console;

/// Returns the call of `board` that stands for a double click, if the program was started by one.
/// A chess GUI gives the program a console of its own too, but talks to it through a pipe.
pub(super) fn as_call_of_board(call: &[OsString]) -> Option<Vec<OsString>> {
    let (program, arguments) = call.split_first()?;
    let opens_board = match arguments {
        [] => true,
        [file] => {
            Path::new(file).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"))
        }
        _ => false,
    };
    if !(opens_board && has_own_console() && io::stdin().is_terminal()) {
        return None;
    }
    Some([&[program.clone(), "board".into()], arguments].concat())
}

/// Keeps the window open until the user has read an error. It closes as soon as the program ends.
pub(super) fn wait_for_reader() {
    note!("Press Enter to close this window.");
    let _ = io::stdin().read_line(&mut String::new());
}
