//! The starts of an event, by round.

use std::collections::BTreeSet;

use super::{Start, Starts};

/// The starts of an event, by round. A round may have several, and a start may come again.
///
/// ```
/// use fractal960::{Schedule, Scheduled};
///
/// let schedule: Schedule =
///     [Scheduled::new(2, "0".parse()?), Scheduled::new(1, "518".parse()?)].into_iter().collect();
/// assert_eq!(schedule.entries()[0].start.id(), "518");
/// # Ok::<_, fractal960::StartError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Schedule(Vec<Scheduled>);

/// One start of a [`Schedule`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scheduled {
    /// Its round, from 1.
    pub round: u32,
    /// The start.
    pub start: Start,
    /// What it was drawn by, if that was a beacon.
    pub beacon: Option<Beacon>,
}

/// What players need to check a draw.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Beacon {
    /// The public value, exactly as it was hashed.
    pub text: String,
    /// The [commitment](crate::draw::commitment) to the pool.
    pub pool_sha256: String,
}

impl Scheduled {
    /// A start that no beacon chose.
    pub fn new(round: u32, start: Start) -> Scheduled {
        Scheduled { round, start, beacon: None }
    }
}

impl Schedule {
    /// Its starts, in the order of their rounds.
    pub fn entries(&self) -> &[Scheduled] {
        &self.0
    }

    /// The same without their rounds.
    pub fn starts(&self) -> Starts {
        self.0.iter().map(|entry| entry.start.clone()).collect()
    }

    /// The rounds that have a start.
    pub fn rounds(&self) -> BTreeSet<u32> {
        self.0.iter().map(|entry| entry.round).collect()
    }
}

impl FromIterator<Scheduled> for Schedule {
    fn from_iter<I: IntoIterator<Item = Scheduled>>(entries: I) -> Schedule {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| entry.round);
        Schedule(entries)
    }
}

/// The round in `3`, `R3` or `Round 3`. What follows it, as in `3.12`, is a board or a game.
pub(crate) fn round_number(text: &str) -> Option<u32> {
    let rest = text.trim_start_matches(|letter: char| letter.is_alphabetic() || letter == ' ');
    let word = text[..text.len() - rest.len()].trim().to_lowercase();
    let digits = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
    digits.parse().ok().filter(|&round| round > 0 && ["", "r", "rd", "round"].contains(&&*word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_is_read_as_events_write_it() {
        for text in ["3", "03", "3.12", "3.0", "3.1.2", "R3", "Round 3", " 3 "] {
            assert_eq!(round_number(text), Some(3), "{text}");
        }
        for text in ["", "?", "-", "0", "Final 3", "99999999999"] {
            assert_eq!(round_number(text), None, "{text}");
        }
    }
}
