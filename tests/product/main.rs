//! The command line from end to end, with fake and real engines. `tests/run.sh` provides the tools.

mod docs;
mod draws;
mod engines;
mod evaluate;
mod files;
mod frontend;
mod judge;
mod matches;
mod released;
mod select;
mod shards;
mod starts;
mod store;
mod support;
