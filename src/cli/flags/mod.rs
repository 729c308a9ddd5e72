//! Groups of flags that mean the same in every command.

mod band;
mod exclude;
mod lines;
mod model;
mod output;
mod pgn;
mod rules;
mod search;
mod shard;
mod source;
mod starts;
mod store;
mod target;
mod typed;

pub(super) use band::BandFlags;
pub(super) use lines::{LineFlags, announce_lines, line_count};
pub(super) use model::ModelFlag;
pub(super) use output::{BookFlags, Destination, OutputFlags};
pub(super) use pgn::{PgnFlags, VariantTagFlag};
pub(super) use rules::RuleFlags;
pub(super) use search::SearchFlags;
pub(super) use shard::ShardFlag;
pub(super) use source::{SourceFlags, announce_run};
pub(super) use starts::StartFlags;
pub(super) use store::{StoreFlag, load_match};
pub(super) use target::TargetFlags;
pub(super) use typed::parse_start;
