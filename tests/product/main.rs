//! The command line from end to end, with fake and real engines. `tests/run.sh` provides the tools.

mod adjudication;
mod books;
mod compare;
mod docs;
mod draws;
mod engines;
mod evaluate;
mod files;
mod forecasts;
mod frontend;
mod identity;
mod judge;
mod layers;
mod lines;
mod matches;
mod released;
mod results;
mod resumed;
mod select;
mod shards;
mod sources;
mod starts;
mod stopping;
mod store;
mod support;
