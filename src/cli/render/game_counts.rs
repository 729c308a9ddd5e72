//! Notes on which games of a file were counted, for `results` and `compare` alike.

use std::collections::BTreeMap;

use crate::results::{GameResults, LeftOut};
use crate::text::{counted, grouped};

/// Says how many games were counted, and why the others were left out.
pub(crate) fn print_counts(games: &GameResults, left_out: &BTreeMap<LeftOut, u64>) {
    let used = games.games_read() - left_out.values().sum::<u64>();
    note!("Counted {} of {}", grouped(used), counted(games.games_read(), "game"));
    for (reason, &count) in left_out {
        let mut text = format!("left out {} {reason}", counted(count, "game"));
        if *reason == LeftOut::Unreadable
            && let Some(first) = games.first_unreadable()
        {
            text += &format!(", first {first}");
        }
        note!("note: {text}");
    }
}

/// Says in how many games the `Result` tag and the moves disagree.
pub(crate) fn warn_of_conflicts(games: &GameResults) {
    if let Some((count, first)) = games.conflicts() {
        note!(
            "warning: the Result tag and the moves disagree in {}, first {first}; the tag counts",
            counted(count, "game")
        );
    }
}

/// Says how many games repeat an earlier one.
pub(crate) fn warn_of_repeats(games: &GameResults) {
    if games.repeated_games() > 0 {
        note!(
            "warning: {} repeated an earlier one move for move. Under a node or depth limit such \
             games are no evidence, and make the intervals too narrow",
            counted(games.repeated_games(), "game")
        );
    }
}
