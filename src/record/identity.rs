//! What makes two searches comparable.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limit::Limit;

/// An engine build and everything that was changed about it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// From its `id name` line.
    pub name: String,
    pub sha256: String,
    pub args: Vec<String>,
    /// Only those that differ from the engine's defaults.
    pub options: BTreeMap<String, String>,
}

/// Evaluations with equal settings form a run, and only those are ever compared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Settings {
    pub engine: Identity,
    pub limit: Limit,
}

impl Identity {
    /// Arguments and options on one line; empty if there are none.
    pub(crate) fn changes(&self) -> String {
        let options = self.options.iter().map(|(name, value)| format!("{name}={value}"));
        self.args.iter().cloned().chain(options).collect::<Vec<_>>().join(", ")
    }

    /// How many threads it was told to use, if not its default.
    pub(crate) fn threads(&self) -> Option<usize> {
        self.options.get("Threads")?.parse().ok().filter(|&threads| threads > 0)
    }

    /// Enough of the hash to tell builds apart.
    pub(crate) fn build(&self) -> &str {
        self.sha256.get(..8).unwrap_or_default()
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.engine.changes() {
            changes if changes.is_empty() => write!(f, "{} at {}", self.engine.name, self.limit),
            changes => {
                write!(f, "{} ({}) at {}", self.engine.name, crate::text::excerpt(&changes), self.limit)
            }
        }
    }
}
