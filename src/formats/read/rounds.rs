//! The rounds that a file gives its starts.

use itertools::Itertools;

use crate::start::{Beacon, PackedStarts, Schedule, Scheduled, round_number};
use crate::text::grouped;

/// A file with more rounds or boards than this is a record of games.
const MOST_SCHEDULED: usize = 10_000;
/// The fields that a scheduled start has, by their simple names.
pub(super) const FIELDS: [&str; 3] = ["round", "beacon", "poolsha256"];

/// What a tag, operation or cell says of a start's round.
pub(super) struct Round {
    number: u32,
    beacon: Option<Beacon>,
}

impl Round {
    /// `field` gives each of the [`FIELDS`].
    pub(super) fn read<'a>(field: impl Fn(&str) -> Option<&'a str>) -> Option<Round> {
        let number = round_number(field(FIELDS[0])?)?;
        let beacon = field(FIELDS[1]).zip(field(FIELDS[2]));
        let beacon =
            beacon.map(|(text, hash)| Beacon { text: text.into(), pool_sha256: hash.into() });
        Some(Round { number, beacon })
    }
}

/// Those of a file's starts that have one, in order.
#[derive(Default)]
pub(super) struct Rounds(Vec<Round>);

impl Rounds {
    pub(super) fn add(&mut self, rounds: impl IntoIterator<Item = Round>) {
        self.0.extend(rounds.into_iter().take(MOST_SCHEDULED - self.0.len()));
    }

    pub(super) fn append(&mut self, later: Rounds) {
        self.add(later.0);
    }

    /// The schedule if the file is one, or why it is not although it has rounds.
    pub(super) fn schedule(self, starts: &PackedStarts) -> Result<Option<Schedule>, String> {
        // Many books give every opening the round 1.
        let is_book = starts.len() > 1
            && self.0.iter().all(|round| round.number == 1 && round.beacon.is_none());
        if self.0.is_empty() || is_book || starts.len() > MOST_SCHEDULED {
            return Ok(None);
        }
        if self.0.len() < starts.len() {
            let (some, all) = (grouped(self.0.len()), grouped(starts.len()));
            return Err(format!(
                "only {some} of its {all} starts have a round, so it is no schedule"
            ));
        }
        let scheduled = |(place, Round { number, beacon })| Scheduled {
            round: number,
            start: starts.get(place),
            beacon,
        };
        let entries = self.0.into_iter().enumerate().map(scheduled);
        // A list of pairings has a round's start once for each board.
        Ok(Some(entries.unique_by(|entry| (entry.round, entry.start.to_string())).collect()))
    }
}
