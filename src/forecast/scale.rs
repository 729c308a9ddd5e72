//! Telling which engines mean the same by a centipawn.

use std::ops::Range;

/// From 15.1 on, Stockfish scales its scores so that it wins half of its own games at +1.00.
const NORMALISED_STOCKFISH: &str = "Stockfish 15.1 or later";
/// The version numbers of those Stockfishes. A larger number is the six-digit date of a development
/// build from before 15.1.
const NORMALISED_VERSIONS: Range<f64> = 15.1..100.0;

/// Returns the name of the scale that the engine with this name uses. Unless engines are known to
/// share a scale, each has its own, which is named after the engine.
pub(crate) fn scale_of(engine: &str) -> &str {
    if is_normalised_stockfish(engine) { NORMALISED_STOCKFISH } else { engine }
}

/// Returns whether an engine is a later Stockfish than the one that made the atlas. Its centipawns
/// are defined in the same way, but it gives single starts other values.
#[cfg(feature = "cli")]
pub(crate) fn is_newer_stockfish(engine: &str) -> bool {
    is_normalised_stockfish(engine) && engine.split(' ').nth(1) != Some("15.1")
}

fn is_normalised_stockfish(engine: &str) -> bool {
    let Some(rest) = engine.strip_prefix("Stockfish ") else { return false };
    let version = rest.split(' ').next().unwrap_or(rest);
    // Since 15.1, the version of a development build begins with `dev-`.
    version.starts_with("dev-")
        || version.parse().is_ok_and(|number: f64| NORMALISED_VERSIONS.contains(&number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_recent_stockfishes_share_a_scale() {
        for engine in [
            "Stockfish 15.1",
            "Stockfish 17",
            "Stockfish 19 Lite WASM",
            "Stockfish dev-20240101-abc",
        ] {
            assert_eq!(scale_of(engine), NORMALISED_STOCKFISH);
        }
        for engine in ["Stockfish 15", "Stockfish 191102", "Fairy-Stockfish 16", "Ethereal 12.00"] {
            assert_eq!(scale_of(engine), engine);
        }
    }
}
