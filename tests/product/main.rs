//! The command line from end to end, with fake and real engines. `tests/run.sh` provides the tools.

mod engines;
mod evaluate;
mod files;
mod judge;
mod matches;
mod select;
mod starts;
mod store;
mod support;
