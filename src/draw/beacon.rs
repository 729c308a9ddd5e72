//! A draw that players can check with `sha256sum`. Its hashes are a contract with them.

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::start::{Castling, Starts};

/// The SHA-256 of the pool's FENs, each followed by a line feed.
pub(crate) fn commitment(pool: &Starts, castling: Castling) -> String {
    hex::encode(
        pool.iter()
            .fold(Sha256::new(), |hash, start| hash.chain_update(start.fen(castling) + "\n"))
            .finalize(),
    )
}

/// The pool in rising order of the SHA-256 of the beacon, a space and the FEN.
pub(crate) fn order(pool: &Starts, castling: Castling, beacon: &str) -> Starts {
    let lots = pool
        .iter()
        .map(|start| <[u8; 32]>::from(Sha256::digest(format!("{beacon} {}", start.fen(castling)))));
    pool.pick(lots.zip(0..).sorted_unstable().map(|(_, index)| index))
}
