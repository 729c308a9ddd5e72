//! Starting positions, alone and in sets.
//!
//! A [`Start`] is a legal position to evaluate or to play from. Most starts consist of two
//! [`BackRank`]s behind their pawns, and are written by their Chess960 numbers: `518` is the
//! classical position, and `518/534` gives White rank 518 and Black rank 534. Any other legal
//! position is a start too, and is written as a FEN. A start that was reached by moves keeps them
//! as its [`Opening`].
//!
//! [`Starts`] is an ordered collection that is cheap to clone and to narrow down. It comes from a
//! named [`Set`], from a file through [`read_starts`](crate::read_starts), or from any iterator of
//! starts. A [`Filter`] is a common condition on starts, and a [`Schedule`] assigns starts to the
//! rounds of an event.
//!
//! ```
//! use fractal960::start::{Castling, Filter, Set, Start};
//!
//! let classical: Start = "RNBQKBNR".parse()?;
//! assert_eq!(classical.id(), "518");
//! assert_eq!(
//!     classical.fen(Castling::Xfen),
//!     "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
//! );
//!
//! let harmonious = Set::Chess960.starts().filter(|start| Filter::Harmonious.accepts(start));
//! assert_eq!(harmonious.len(), 20);
//! # Ok::<_, fractal960::start::StartError>(())
//! ```

mod back_rank;
mod error;
mod exclusion;
mod features;
pub(crate) mod fen;
mod filter;
mod fingerprint;
mod key;
mod key_lookup;
mod layout;
mod notation;
mod opening;
mod packed;
mod position;
mod schedule;
mod serialise;
mod set;
mod starts;

pub use back_rank::{BackRank, Symmetry};
pub use error::StartError;
pub use features::CastlingSquares;
pub use fen::Castling;
pub use filter::Filter;
pub(crate) use key::PositionKey;
pub(crate) use key_lookup::KeyLookup;
pub(crate) use opening::legal_prefix;
pub(crate) use packed::{PackedStarts, Repeat};
pub use position::{Opening, Start};
pub(crate) use schedule::round_number;
pub use schedule::{Beacon, Schedule, Scheduled};
pub use set::Set;
pub use starts::Starts;
