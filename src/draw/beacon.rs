//! A draw that players can check with `sha256sum`. Its hashes are a contract with them.

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::start::{Castling, Starts};

/// The SHA-256 of the pool's FENs, each followed by a line feed, to publish before the beacon is
/// known.
pub fn commitment(pool: &Starts, castling: Castling) -> String {
    let hash = pool
        .iter()
        .fold(Sha256::new(), |hash, start| hash.chain_update(start.fen(castling) + "\n"));
    hex::encode(hash.finalize())
}

/// The pool in rising order of the SHA-256 of the beacon, a space and the FEN.
pub(super) fn order(pool: &Starts, castling: Castling, beacon: &str) -> Starts {
    let hashes = pool
        .iter()
        .map(|start| <[u8; 32]>::from(Sha256::digest(format!("{beacon} {}", start.fen(castling)))));
    pool.pick(hashes.zip(0..).sorted_unstable().map(|(_, index)| index))
}

/// What a beacon has that a player who types it from an announcement would not, if anything.
///
/// ```
/// use fractal960::draw::stray_spaces;
///
/// assert_eq!(stray_spaces("4 11 19"), None);
/// assert_eq!(stray_spaces("4 11 19 "), Some("a space at its beginning or end"));
/// ```
pub fn stray_spaces(beacon: &str) -> Option<&'static str> {
    let inner = beacon.trim_matches(' ');
    if crate::text::plain(inner) != inner || inner.contains(char::is_control) {
        Some("a tab, a line break, or a space that only looks like the usual one")
    } else if inner != beacon {
        Some("a space at its beginning or end")
    } else {
        beacon.contains("  ").then_some("two spaces in a row")
    }
}
