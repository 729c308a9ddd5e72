//! The plain values that stages produce and the store keeps.

mod evaluation;
mod game;
mod identity;
mod row;

pub(crate) use evaluation::Measure;
pub use evaluation::{Evaluation, Iteration};
pub(crate) use game::{Game, Ply, Termination, Thought};
pub(crate) use identity::{Identity, Settings};
pub use row::Row;
