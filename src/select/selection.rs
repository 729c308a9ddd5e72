//! What a selection found, and how far to trust it.

use serde::Serialize;

use super::Outlook;
use crate::evaluate::Results;

/// The starts that were selected, and what finding them took.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Selection {
    /// The selected starts, in the order of their set.
    pub results: Results,
    /// The cost and the completeness.
    pub stats: Stats,
    /// What to expect of games from them.
    pub outlook: Outlook,
    /// The value of every start that was searched at the full limit.
    pub(super) values: Vec<(i32, bool)>,
}

/// The cost and completeness of a selection. Searches that the store already held count too, so
/// these figures are the same for a resumed or repeated run.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Starts in the set.
    pub starts: usize,
    /// Starts that were searched at all.
    pub examined: usize,
    /// Starts that were searched at the full limit.
    pub fully_searched: usize,
    /// Those of them that lie in the band.
    pub in_band: usize,
    /// Those that were then dropped for too few playable first moves.
    pub unplayable: usize,
    /// Starts that were selected.
    pub selected: usize,
    /// Searches at all limits, stopped ones included.
    pub searches: u64,
    /// Their nodes. A stopped search counts up to the iteration that ended it.
    pub nodes: u64,
    /// The estimated nodes for finding as many starts with no screening.
    pub unscreened_nodes: u64,
    /// The estimated share of the examined starts in the band that were screened out or stopped.
    pub missed_share: f64,
    /// How many selected starts a deeper search is expected to leave in the band, if known.
    pub expected_to_hold: Option<f64>,
}

/// How well a selection would stand up to deeper searches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Firmness {
    /// At least 85% of its starts are expected to stay in the band.
    #[strum(to_string = "firm")]
    Firm,
    /// At least 65% are.
    #[strum(to_string = "fairly firm")]
    FairlyFirm,
    /// Fewer are.
    #[strum(to_string = "loose")]
    Loose,
}

impl Selection {
    /// The value of every start that was searched at the full limit, and whether that lies in the
    /// band.
    pub fn searched_values(&self) -> impl Iterator<Item = (i32, bool)> + '_ {
        self.values.iter().copied()
    }
}

impl Stats {
    /// Whether some starts were discarded without a search at the full limit.
    pub fn was_screened(&self) -> bool {
        self.fully_searched < self.examined
    }

    /// The estimated share of the nodes that screening saved.
    pub fn saving(&self) -> f64 {
        if self.was_screened() {
            1.0 - self.nodes as f64 / self.unscreened_nodes.max(1) as f64
        } else {
            0.0
        }
    }

    /// `None` if nothing was selected, or errors are unknown.
    pub fn firmness(&self) -> Option<Firmness> {
        let share = self.expected_to_hold.filter(|_| self.selected > 0)? / self.selected as f64;
        Some(match share {
            0.85.. => Firmness::Firm,
            0.65.. => Firmness::FairlyFirm,
            _ => Firmness::Loose,
        })
    }
}
