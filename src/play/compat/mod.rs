//! What is needed only for matches that were begun by earlier releases.

mod counting;
mod engine_files;
mod fault_text;
mod old_plan;

pub(super) use counting::find_match_counted_from_start;
pub(super) use fault_text::without_last_words;
pub(super) use old_plan::find_old_match;
