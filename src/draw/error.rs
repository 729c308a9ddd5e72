//! Why a draw cannot be made.

use crate::text::{ParseError, counted, excerpt};

/// Why a draw cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// So many starts were wanted, from a pool of so many.
    #[error("cannot draw {0} without repeats from {pool}", pool = counted(*.1, "start"))]
    PoolTooSmall(usize, usize),
    /// The beacon has no text.
    #[error("the beacon is empty; give the public value that was agreed on")]
    EmptyBeacon,
    /// The throws ran out before the one with this number and prompt.
    #[error("too few throws: the draw needs throw {0}, {1}")]
    TooFewThrows(usize, String),
    /// The draw was complete after so many throws, and these were left over.
    #[error("too many throws: the draw is complete after throw {0}, and `{1}` is left over")]
    TooManyThrows(usize, String),
    /// The throw with this number and prompt names no face.
    #[error("throw {0}, {1}: {2}")]
    BadThrow(usize, String, ParseError),
    /// This start of the pool is not two Chess960 ranks, which is all that throws can give.
    #[error("dice, coins and pawns give Chess960 ranks, and the pool has {}; draw at random or by a beacon", excerpt(.0))]
    NotByRanks(String),
    /// This start of the pool has the ranks of an earlier one.
    #[error("throws cannot tell {} from another start of the pool with the same ranks", excerpt(.0))]
    SameRanks(String),
}

/// Refuses to draw more starts than a pool has.
pub(super) fn check_count(count: usize, pool: usize) -> Result<(), DrawError> {
    if count > pool { Err(DrawError::PoolTooSmall(count, pool)) } else { Ok(()) }
}
