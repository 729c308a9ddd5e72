//! Points by player.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{ByColor, Color, KnownOutcome};

/// One player's results.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its place from 1, which equal points share.
    pub place: u64,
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
    /// Rounds without an opponent, whose points count although they are no games.
    #[serde(skip_serializing_if = "is_zero")]
    pub byes: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Every player's results.
#[derive(Debug, Clone, Default)]
pub struct Standings(BTreeMap<String, Standing>);

impl Standings {
    /// Counts a game between the players with these names.
    pub fn add(&mut self, players: ByColor<&str>, outcome: KnownOutcome) {
        self.award(
            players,
            ByColor::new_with(|side| super::half_points(outcome, side) as u8),
            None,
        );
    }

    /// Counts any half points, up to 2 a side. With a `bye`, that side is no player.
    pub fn award(&mut self, players: ByColor<&str>, half_points: ByColor<u8>, bye: Option<Color>) {
        for side in Color::ALL.into_iter().filter(|&side| Some(side) != bye) {
            let name = *players.get(side);
            if !self.0.contains_key(name) {
                self.0.insert(
                    name.to_owned(),
                    Standing { player: name.to_owned(), ..Standing::default() },
                );
            }
            let Some(standing) = self.0.get_mut(name) else { continue };
            *match (bye, half_points[side]) {
                (Some(_), _) => &mut standing.byes,
                (None, 0) => &mut standing.losses,
                (None, 1) => &mut standing.draws,
                (None, _) => &mut standing.wins,
            } += 1;
            standing.points += f64::from(half_points[side]) / 2.0;
            standing.games += u64::from(bye.is_none());
        }
    }

    /// How many players there are.
    pub fn players(&self) -> usize {
        self.0.len()
    }

    /// Most points first, then by name. After two who share the first place comes the third.
    pub fn ranked(&self) -> Vec<Standing> {
        let mut ranked: Vec<Standing> = self.0.values().cloned().collect();
        ranked.sort_by(|a, b| b.points.total_cmp(&a.points));
        let mut ahead = 0;
        for tied in ranked.chunk_by_mut(|a, b| a.points == b.points) {
            tied.iter_mut().for_each(|standing| standing.place = ahead + 1);
            ahead += tied.len() as u64;
        }
        ranked
    }
}
