//! `match`: plays engine games. The module has a longer name because `match` is a keyword.
//!
//! The closing summary is in `render::match_summary`.

mod args;
mod book_flags;
mod live_view;
mod run;

pub(super) use args::MatchArgs;
pub(super) use run::run;
