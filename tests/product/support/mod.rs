//! What the tests share: a sandbox to run the program in, and ways to check what it produced.
//!
//! Every function here panics if a file or a field that it should read is missing. Otherwise a test
//! could pass by comparing nothing with nothing.

mod assertions;
mod fake_slurm;
mod folders;
mod json;
mod match_commands;
mod output;
mod pgn;
mod processes;
mod sandbox;
mod tools;
mod uci_session;
#[cfg(unix)]
mod unix_processes;
#[cfg(windows)]
mod windows_processes;

pub use assertions::{assert_contains, assert_in_range, assert_lacks, assert_subset};
pub use fake_slurm::resume_fixture_job;
pub use folders::find_files;
pub use json::{array, assert_keeps_fields, column, fields, ids_where};
pub use match_commands::{SHORT_MATCH, TWO_FAKE_ENGINES};
pub use output::CommandOutput;
pub use pgn::{movetexts, tag_values};
pub use processes::{signal_and_wait, wait_until};
pub use sandbox::Sandbox;
pub use system::send_signal;
pub use tools::{PROGRAM, fake_engine, python_chess, tool_path};
pub use uci_session::UciSession;
#[cfg(unix)]
use unix_processes as system;
#[cfg(windows)]
use windows_processes as system;
