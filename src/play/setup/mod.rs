//! What a match is set up from.
//!
//! A [`MatchConfig`] is what the user asks for. Starting its engines turns it into a [`Plan`],
//! which says exactly who plays under which [`Conditions`]. The store knows a match by its plan.

mod adjudication;
mod description;
mod front_end;
mod match_config;
mod plan;
mod player_names;
mod roster;
mod start_order;

pub use adjudication::{Adjudication, Counting, Streak};
#[cfg(feature = "board")]
pub(crate) use front_end::behind_front_end;
pub use match_config::{MatchConfig, Variant};
pub(super) use plan::GameSlot;
pub use plan::{Conditions, Plan, Player, Variety};
pub(super) use player_names::{given_names, number_duplicates};
pub(super) use roster::start_players;
pub use start_order::{NextStart, StartOrder};
