//! The command line from end to end, with fake and real engines. `tests/run.sh` provides the tools.

mod adjudication;
mod books;
mod columns;
mod compare;
mod docs;
mod draws;
mod engines;
mod evaluate;
mod files;
mod forecasts;
mod format_1;
mod format_1_unfinished;
mod format_2;
mod frontend;
mod identity;
mod judge;
mod layers;
mod lines;
mod match_debugging;
mod match_exports;
mod match_openings;
mod match_trust;
mod matches;
mod outputs;
mod recorded_games;
mod results;

mod rounds;
mod select;
mod shards;
mod sources;
mod starts;
mod stopping;
mod store;
mod support;
