//! The text of the Universal Chess Interface, and no input or output.

mod command;
mod option;
mod reply;

pub(crate) use command::{Go, IS_READY, NEW_GAME, PositionLine, QUIT, STOP, UCI, set_option};
pub(crate) use option::Declaration;
pub(crate) use reply::{Info, Reply};
