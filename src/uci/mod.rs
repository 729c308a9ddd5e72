//! The text of the Universal Chess Interface, and no input or output.

pub(crate) mod answer;
mod command;
mod option;
mod reply;
mod request;

pub(crate) use command::{
    Go, IS_READY, NEW_GAME, PONDER_HIT, PositionLine, QUIT, STOP, UCI, set_option,
};
pub use option::{OptionKind, UciOption};
pub(crate) use reply::{Info, Reply};
pub(crate) use request::{GoRequest, Request};
