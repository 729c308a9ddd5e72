//! Which engines' centipawns mean the same.

/// From 15.1 on, every Stockfish scales +1.00 to a win in half of its own games.
const NORMALISED_STOCKFISH: &str = "Stockfish 15.1 or later";

/// The name of the scale of the engine with this name. Engines share one only where that is known.
pub(crate) fn scale_of(engine: &str) -> &str {
    let version = engine.strip_prefix("Stockfish ").and_then(|rest| rest.split(' ').next());
    // Development builds say `dev-` since 15.1, and gave a six-digit date before.
    let is_normalised = |version: &str| {
        version.starts_with("dev-")
            || version.parse().is_ok_and(|number: f64| (15.1..100.0).contains(&number))
    };
    if version.is_some_and(is_normalised) { NORMALISED_STOCKFISH } else { engine }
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
