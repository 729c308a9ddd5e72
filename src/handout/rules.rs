//! The rules, as they are stated to players.

use crate::rules::{Rules, Stalemate};

/// Said only where some start has castling.
pub(crate) const CASTLING: &str = "In castling, king and rook end on g and f, or on c and d, wherever they began. Neither may have moved, no other man may stand in their way, and the king may not be in check or cross or reach an attacked square.";

/// How games end.
pub(crate) fn in_words(rules: Rules) -> Vec<&'static str> {
    let mut lines = if rules.is_extreme() {
        vec![
            "Extreme rules. Checkmate wins.",
            match rules.stalemate {
                Stalemate::Stronger => {
                    "Stalemate wins for the side that gives it, unless that side is behind in material (pawn 1, knight 3, bishop 3, rook 5, queen 9), when it is a draw."
                }
                Stalemate::Deliverer => "Stalemate wins for the side that gives it.",
            },
            "A king and one knight or bishop win against a bare king once the piece has survived three moves by each side.",
            "Two bare kings, threefold repetition and the fifty-move rule draw.",
        ]
    } else {
        vec![
            "Standard rules. Checkmate wins. Stalemate, insufficient material, threefold repetition and the fifty-move rule draw.",
        ]
    };
    lines.extend(
        rules
            .armageddon
            .then_some("Armageddon: every draw, whatever its cause, counts as a win for Black."),
    );
    lines
}
