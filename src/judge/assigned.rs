//! Whether a game began as it was meant to.

use std::collections::HashSet;

use shakmaty::uci::UciMove;

use crate::formats::pgn::{Game, GameText};
use crate::start::{Finder, Key, Start, Starts};

/// The starts and openings that games may begin with.
pub(super) struct Assigned {
    find: Finder,
    openings: HashSet<(Key, Vec<UciMove>)>,
}

impl Assigned {
    pub(super) fn new(starts: &Starts) -> Assigned {
        let opening = |last: Start| {
            last.opening().map(|opening| (opening.start().key(), opening.moves().to_vec()))
        };
        Assigned { find: starts.finder(), openings: starts.iter().filter_map(opening).collect() }
    }

    /// Whether a game from `start` is set up at an assigned position, or begins with the moves to
    /// one.
    pub(super) fn allows(&self, start: &Start, game: &GameText) -> bool {
        let mut is_set_up = false;
        (self.find)(&start.key(), &mut |_| is_set_up = true);
        let begins_with_one = |game: Game<'_>| {
            let mut followed = (game.start.clone(), Vec::new());
            // The moves up to a broken one may still be those of an opening.
            let _ = game.replay(&mut followed);
            (1..=followed.1.len())
                .any(|plies| self.openings.contains(&(start.key(), followed.1[..plies].to_vec())))
        };
        is_set_up || (!self.openings.is_empty() && game.parse().is_ok_and(begins_with_one))
    }
}
