//! What the `Termination` tag says about how a game ended.

use std::cmp::Reverse;

use shakmaty::Color;

use super::parsed_game::PgnGame;
use crate::text::plain;

/// The values of the PGN standard and of match runners. None of them names a player, even if a
/// player happens to be called `Time`.
const FIXED_VALUES: [&str; 13] = [
    "abandoned",
    "adjudication",
    "crash",
    "death",
    "emergency",
    "forfeit",
    "illegal move",
    "normal",
    "rules infraction",
    "stalled connection",
    "time forfeit",
    "timeout",
    "unterminated",
];

/// A word that begins in one of these ways tells of a player's fault, other than on the clock.
const FAULT_WORDS: [&str; 6] = ["abandon", "crash", "disconnect", "illegal", "infraction", "stall"];
/// These words tell of a loss on time.
const TIME_WORDS: [&str; 3] = ["time", "timeout", "outoftime"];
/// A word that begins in one of these ways tells of an arbiter's decision.
const DECISION_WORDS: [&str; 11] = [
    "arbiter",
    "bye",
    "cheat",
    "death",
    "default",
    "disqualif",
    "emergency",
    "forfeit",
    "infraction",
    "unplayed",
    "walkover",
];

impl PgnGame<'_> {
    /// Returns the `Termination` tag in lower case, or an empty text if there is none. Some servers
    /// name the players in it. The names are left out, because they may contain any word.
    pub(crate) fn termination(&self) -> String {
        let mut text = plain(self.tags.get("Termination").unwrap_or_default()).to_lowercase();
        if text.is_empty() || FIXED_VALUES.contains(&text.as_str()) {
            return text;
        }
        let mut names = Color::ALL.map(|side| self.player(side).to_lowercase());
        // One name may be a part of the other.
        names.sort_by_key(|name| Reverse(name.len()));
        for name in &names {
            if let Some(how) = text.strip_prefix(&format!("{name} won ")) {
                return format!("won {how}");
            }
        }
        for name in &names {
            if let Some(start) = find_whole_words(&text, name) {
                text.replace_range(start..start + name.len(), "");
            }
        }
        text
    }

    /// Returns whether the game ended by a player's fault, such as an illegal move or a flag fall.
    pub(crate) fn ended_by_fault(&self) -> bool {
        let termination = self.termination();
        is_on_time(&termination) || has_word_beginning(&termination, &FAULT_WORDS)
    }

    pub(super) fn was_decided_by_arbiter(&self) -> bool {
        let termination = self.termination();
        // A `time forfeit` is an ordinary loss on time.
        !is_on_time(&termination)
            && (has_word_beginning(&termination, &DECISION_WORDS)
                || termination.contains("no show"))
    }
}

/// Returns where `wanted` first stands in `text`, other than as a part of a longer word.
fn find_whole_words(text: &str, wanted: &str) -> Option<usize> {
    text.match_indices(wanted).map(|(start, _)| start).find(|&start| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + wanted.len()..].starts_with(char::is_alphanumeric)
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
}

fn is_on_time(termination: &str) -> bool {
    words(termination).any(|word| TIME_WORDS.contains(&word))
}

fn has_word_beginning(text: &str, beginnings: &[&str]) -> bool {
    words(text).any(|word| beginnings.iter().any(|beginning| word.starts_with(beginning)))
}

#[cfg(test)]
mod tests {
    use super::super::split::GameSplitter;

    /// Returns whether a game ended by a fault, and whether an arbiter decided it.
    fn causes(white: &str, black: &str, termination: &str) -> [bool; 2] {
        let pgn = format!(
            "[White \"{white}\"]\n[Black \"{black}\"]\n[Termination \"{termination}\"]\n\n1. e4 1-0"
        );
        let text = GameSplitter::new(&mut pgn.as_bytes()).next().unwrap().unwrap();
        let game = text.parse().unwrap();
        [game.ended_by_fault(), game.was_decided_by_arbiter()]
    }

    #[test]
    fn a_name_decides_nothing() {
        for name in ["GoodbyeBishop", "Bye", "Crash Test", "time", "illegal_move", "Forfeit-Fan"] {
            for termination in [
                format!("{name} won by resignation"),
                format!("{} resigned", name.to_uppercase()),
                format!("Anna won, as {name} resigned"),
                format!("Resignation ({name})"),
            ] {
                assert_eq!(causes("Anna", name, &termination), [false; 2], "{termination}");
            }
            assert_eq!(causes("Anna", name, "Anna won on time"), [true, false], "{name}");
            assert_eq!(causes(name, "Anna", "Time forfeit"), [true, false], "{name}");
        }
    }

    #[test]
    fn the_faults_of_other_runners_are_known() {
        for termination in ["timeout", "crash", "Stalled connection", "Black disconnects"] {
            assert_eq!(causes("A", "B", termination), [true, false], "{termination}");
        }
        assert_eq!(causes("A", "B", "rules infraction"), [true, true]);
        assert_eq!(causes("A", "B", "stalemate"), [false, false]);
    }
}
