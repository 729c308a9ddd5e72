//! What an engine did wrong in a game, with all that it takes to see it again.

use serde::{Deserialize, Serialize};

/// Something that an engine did wrong in a game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Incident {
    /// What kind of thing it was.
    pub kind: IncidentKind,
    /// The engine's place in the match's list of players.
    pub player: usize,
    /// How many of the game's plies had been played.
    pub ply: usize,
    /// What happened, as a sentence about "it".
    pub what: String,
    /// A line for a shell that starts the engine.
    pub shell_line: String,
    /// The UCI commands that bring a new process to the same search.
    pub commands: String,
    /// What the engine wrote.
    #[serde(flatten)]
    pub transcript: Transcript,
}

/// The end of what an engine wrote in one game or search.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transcript {
    /// Up to 8 KiB of its output.
    pub stdout: String,
    /// Up to 256 KiB of its standard error.
    pub stderr: String,
}

/// The kinds of [`Incident`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum IncidentKind {
    /// A crash, stall, illegal move or flag fall, which ended the game.
    Forfeit,
    /// It took more time than it had, and the game went on.
    Overrun,
    /// It showed a line with an illegal move.
    IllegalPv,
}
