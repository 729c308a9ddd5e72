//! Points by player.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{ByColor, Color, KnownOutcome};

/// One player's results.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(crate) struct Standing {
    pub player: String,
    pub points: f64,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Standings(BTreeMap<String, Standing>);

impl Standings {
    pub(crate) fn add(&mut self, players: ByColor<&str>, outcome: KnownOutcome) {
        for side in Color::ALL {
            let name = *players.get(side);
            let standing = self
                .0
                .entry(name.to_owned())
                .or_insert_with(|| Standing { player: name.to_owned(), ..Standing::default() });
            let (count, points) = match outcome.winner() {
                Some(winner) if winner == side => (&mut standing.wins, 1.0),
                Some(_) => (&mut standing.losses, 0.0),
                None => (&mut standing.draws, 0.5),
            };
            *count += 1;
            standing.points += points;
            standing.games += 1;
        }
    }

    /// Most points first, then by name.
    pub(crate) fn ranked(&self) -> Vec<Standing> {
        let mut ranked: Vec<Standing> = self.0.values().cloned().collect();
        ranked.sort_by(|a, b| b.points.total_cmp(&a.points));
        ranked
    }
}
