//! From an error to a message and an exit status.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

/// A call that cannot work as it was typed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct WrongCall(pub String);

/// A signal ended the work, and this status reports it.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(super) struct Interrupted(pub u8);

pub(super) fn wrong_call<T>(why: impl Into<String>) -> anyhow::Result<T> {
    Err(WrongCall(why.into()).into())
}

pub(super) fn report(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    if let Some(&Interrupted(status)) = error.downcast_ref() {
        note!(
            "Interrupted. What was finished is in the store; the same command carries on from there."
        );
        return ExitCode::from(status);
    }
    let advice = super::advice::find(&error);
    note!("error: {}", advice.map_or_else(|| format!("{error:#}"), |advice| advice.advise()));
    let is_wrong_call =
        error.is::<WrongCall>() || advice.is_some_and(|advice| advice.is_wrong_call());
    ExitCode::from(if is_wrong_call { 2 } else { 1 })
}
