//! Points by player.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{ByColor, Color, KnownOutcome};

/// One player's results.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The player's name.
    pub player: String,
    /// One for a win, and a half for a draw.
    pub points: f64,
    /// Games played.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

/// Every player's results.
#[derive(Debug, Clone, Default)]
pub struct Standings(BTreeMap<String, Standing>);

impl Standings {
    /// Counts a game between the players with these names.
    pub fn add(&mut self, players: ByColor<&str>, outcome: KnownOutcome) {
        for side in Color::ALL {
            let name = *players.get(side);
            if !self.0.contains_key(name) {
                self.0.insert(
                    name.to_owned(),
                    Standing { player: name.to_owned(), ..Standing::default() },
                );
            }
            let Some(standing) = self.0.get_mut(name) else { continue };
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

    /// How many players there are.
    pub fn players(&self) -> usize {
        self.0.len()
    }

    /// Most points first, then by name.
    pub fn ranked(&self) -> Vec<Standing> {
        let mut ranked: Vec<Standing> = self.0.values().cloned().collect();
        ranked.sort_by(|a, b| b.points.total_cmp(&a.points));
        ranked
    }
}
