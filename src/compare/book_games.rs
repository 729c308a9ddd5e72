//! The games that two engines played from one book.

use std::collections::BTreeMap;
use std::path::Path;

use crate::formats::ReadError;
use crate::play::{Conditions, MatchRecord};
use crate::results::{GameFilter, GameResults};
use crate::store::StoreError;

/// The games that two engines played from one book.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BookGames {
    /// The name under which the book is shown.
    pub name: String,
    /// The games.
    pub games: GameResults,
    /// What a stored match was played under. A file tells much less.
    conditions: Option<Conditions>,
}

/// Facts about how games were played, each under a heading such as `limit`.
pub(super) type Circumstances = BTreeMap<&'static str, String>;

fn with_players() -> GameResults {
    GameResults::new(GameFilter { keep_players: true, ..GameFilter::default() })
}

impl BookGames {
    /// Reads the games of a PGN file from any match runner.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read or holds no games.
    pub fn read_file(path: impl AsRef<Path>) -> Result<BookGames, ReadError> {
        let mut games = with_players();
        games.read_file(&path)?;
        Ok(BookGames { name: path.as_ref().display().to_string(), games, conditions: None })
    }

    /// Reads the games of a stored match. The book is named after the match's starts.
    ///
    /// # Errors
    ///
    /// Fails if the store cannot be read.
    pub fn of_match(record: &MatchRecord) -> Result<BookGames, StoreError> {
        let mut games = with_players();
        games.read_match(record)?;
        let plan = record.plan();
        Ok(BookGames {
            name: plan.starts_name.clone(),
            games,
            conditions: Some(plan.conditions.clone()),
        })
    }

    /// Returns what is known of the player with this name.
    pub(super) fn circumstances_of(&self, name: &str) -> Circumstances {
        let mut known = Circumstances::new();
        let limits = self.games.limits_of(name);
        if !limits.is_empty() {
            known.insert("limit", itertools::join(limits, " and "));
        }
        let mut players = self.conditions.iter().flat_map(|conditions| &conditions.players);
        // A stored match knows its engines by more than their names.
        if let Some(player) = players.find(|player| player.name == name) {
            let engine = &player.engine;
            let description =
                format!("{}, build {} {}", engine.name, engine.build(), engine.changes());
            known.insert("engine", description.trim_end().to_owned());
        }
        known
    }

    /// Returns what is known of how games were ended early.
    pub(super) fn adjudication(&self) -> Option<String> {
        Some(self.conditions.as_ref()?.adjudication.describe())
    }
}
