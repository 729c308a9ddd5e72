//! Tests of the command line from end to end, with fake and real engines.
//!
//! Each test runs the program in a `Sandbox`, which is a temporary folder with its own store. In a
//! command line, `FAKE` stands for the engine in `tests/fake_engine`, whose header lists the
//! arguments that make it misbehave. `tests/run.sh` installs the real engines and the other tools.
//!
//! Those engines and tools are Debian's. So Windows and macOS run the modules that touch processes
//! and files, and there a test that needs more than the fake engine is ignored.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod adjudication;
mod board;
mod columns;
mod engine_identity;
mod engines;
mod evaluate;
mod files;
mod format_1;
mod format_2;
mod frontend;
mod frontend_options;
mod frontend_scores;
mod in_place;
mod installation;
mod keep_input;
mod kept_rows;
mod match_copies;
mod match_debugging;
mod match_exports;
mod match_files;
mod match_openings;
mod match_reliability;
mod matches;
mod other_runners_results;
mod outputs;
mod runner_lines;
mod store;
mod support;

#[cfg(target_os = "linux")]
mod armageddon;
#[cfg(target_os = "linux")]
mod best_lines;
#[cfg(target_os = "linux")]
mod books;
#[cfg(target_os = "linux")]
mod choice_of_run;
#[cfg(target_os = "linux")]
mod compare;
#[cfg(target_os = "linux")]
mod compare_books;
#[cfg(target_os = "linux")]
mod docs;
#[cfg(target_os = "linux")]
mod draws;
#[cfg(target_os = "linux")]
mod early_stop;
#[cfg(target_os = "linux")]
mod estimates;
#[cfg(target_os = "linux")]
mod event_recipes;
#[cfg(target_os = "linux")]
mod forecasts;
#[cfg(target_os = "linux")]
mod format_1_unfinished;
#[cfg(target_os = "linux")]
mod game_state;
#[cfg(target_os = "linux")]
mod handout;
#[cfg(target_os = "linux")]
mod help;
#[cfg(target_os = "linux")]
mod judge;
#[cfg(target_os = "linux")]
mod layers;
#[cfg(target_os = "linux")]
mod pruning;
#[cfg(target_os = "linux")]
mod readme;
#[cfg(target_os = "linux")]
mod recorded_games;
#[cfg(target_os = "linux")]
mod results;
#[cfg(target_os = "linux")]
mod rounds;
#[cfg(target_os = "linux")]
mod select;
#[cfg(target_os = "linux")]
mod shards;
#[cfg(target_os = "linux")]
mod standings;
#[cfg(target_os = "linux")]
mod starts;
#[cfg(target_os = "linux")]
mod typed_results;
