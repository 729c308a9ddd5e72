//! Tests of the command line from end to end, with fake and real engines.
//!
//! Each test runs the program in a `Sandbox`, which is a temporary folder with its own store. In a
//! command line, `FAKE` stands for the engine in `tests/fake_engine`, whose header lists the
//! arguments that make it misbehave. `tests/run.sh` installs the real engines and the other tools.

mod adjudication;
mod armageddon;
mod best_lines;
mod board;
mod books;
mod choice_of_run;
mod columns;
mod compare;
mod compare_books;
mod docs;
mod draws;
mod early_stop;
mod engine_identity;
mod engines;
mod estimates;
mod evaluate;
mod event_recipes;
mod files;
mod forecasts;
mod format_1;
mod format_1_unfinished;
mod format_2;
mod format_help;
mod frontend;
mod frontend_options;
mod frontend_scores;
mod game_state;
mod handout;
mod in_place;
mod judge;
mod keep_input;
mod kept_rows;
mod layers;
mod match_copies;
mod match_debugging;
mod match_exports;
mod match_files;
mod match_openings;
mod match_reliability;
mod matches;
mod other_runners_results;
mod outputs;
mod pruning;
mod recorded_games;
mod results;
mod rounds;
mod runner_lines;
mod select;
mod shards;
mod standings;
mod starts;
mod store;
mod support;
mod typed_results;
