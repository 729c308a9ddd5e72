//! The command line from end to end, with fake and real engines. `tests/run.sh` provides the tools.

mod draws;
mod engines;
mod evaluate;
mod files;
mod frontend;
mod judge;
mod matches;
mod select;
mod shards;
mod starts;
mod store;
mod support;
