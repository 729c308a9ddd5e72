//! Shows results and progress: tables, histograms, summaries and notes.
//!
//! A `write_` function writes results to the output that it is given. A `print_`, `announce_` or
//! `warn_` function prints notes for people to standard error.

pub(super) mod criteria;
mod destination;
pub(super) mod estimate;
pub(super) mod game_counts;
pub(super) mod histogram;
pub(super) mod match_summary;
pub(super) mod outlook;
pub(super) mod pool_split;
pub(super) mod progress;
pub(super) mod provenance;
pub(super) mod ratings;
pub(super) mod selection;
pub(super) mod standings;
pub(super) mod start_facts;
mod stderr;

pub(super) use destination::{Destination, SHARE_DECIMALS, write_rows, write_table, write_to};
pub(super) use stderr::print_note;
