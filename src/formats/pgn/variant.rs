//! The `Variant` tags under which the moves are those of chess.

/// Such a tag is made of these alone, so `Double Fischer Random` is one, and `Atomic960` is not.
const WORDS: [&str; 27] = [
    "chess",
    "standard",
    "normal",
    "classical",
    "classic",
    "orthodox",
    "fromposition",
    "setup",
    "custom",
    "thematic",
    "odds",
    "fischerandom",
    "fischer",
    "fisher",
    "random",
    "dfrc",
    "frc",
    "double",
    "freestyle",
    "shuffle",
    "transcendental",
    "nocastle",
    "nocastling",
    "960",
    "324",
    "9lx",
    "18",
];

pub(super) fn is_chess(variant: &str) -> bool {
    let name = variant.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    // The Internet chess servers number their shuffled starts.
    if let Some(kind) = name.strip_prefix("wild") {
        return matches!(kind.as_bytes(), b"fr" | b"8a" | b"22" | b"castle" | [b'0'..=b'8']);
    }
    let mut rest = name.as_str();
    while let Some(shorter) = WORDS.iter().find_map(|word| rest.strip_prefix(word)) {
        rest = shorter;
    }
    rest.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_may_differ() {
        let chess = [
            "",
            "?",
            "chess 960",
            "From Position",
            "wild/fr",
            "Freestyle Chess",
            "Double Fischer Random",
            "Chess324",
            "Fischer-Random (Chess960)",
        ];
        assert_eq!(chess.map(is_chess), [true; 9]);
        assert_eq!(
            ["Atomic960", "Crazyhouse", "Three-check", "wild/17", "Antichess", "caparandom"]
                .map(is_chess),
            [false; 6]
        );
    }
}
