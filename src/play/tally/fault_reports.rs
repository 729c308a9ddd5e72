//! Report files on the incidents of engines.
//!
//! An incident gets two files: a `.txt` that shows what happened, and a `.uci` with the commands
//! that repeat the search.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use crate::formats::movetext;
use crate::play::Conditions;
use crate::record::{Game, Incident, IncidentKind};
use crate::start::{Castling, fen};

/// Reports are written for this many of a player's incidents of one kind. The store has them all.
const MAX_REPORTS_PER_KIND: usize = 50;

/// The incidents of a match, as far as its reports need them.
#[derive(Debug, Clone, Default)]
pub(super) struct FaultReports {
    /// The number of incidents so far, by player and kind.
    counts: HashMap<(usize, IncidentKind), usize>,
    /// The games whose reports are still to be written.
    unwritten: Vec<Game>,
}

impl FaultReports {
    /// Counts the incidents of `game`, and queues the game if any of them needs a report.
    pub(super) fn add(&mut self, game: &Game) {
        let mut needs_report = false;
        for incident in &game.incidents {
            let count = self.counts.entry((incident.player, incident.kind)).or_default();
            *count += 1;
            needs_report |= *count <= MAX_REPORTS_PER_KIND;
        }
        if needs_report {
            self.unwritten.push(game.clone());
        }
    }

    /// Whether there has been no incident.
    pub(super) fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// Writes the reports of all queued games into `folder`.
    pub(super) fn write(&mut self, folder: &Path, conditions: &Conditions) -> io::Result<()> {
        for game in self.unwritten.drain(..) {
            fs::create_dir_all(folder)?;
            for incident in &game.incidents {
                let path = report_path(folder, &game, incident);
                let commands_path = path.with_extension("uci");
                fs::write(&commands_path, &incident.commands)?;
                fs::write(path, report_text(&game, incident, conditions, &commands_path))?;
            }
        }
        Ok(())
    }
}

/// Returns the path of an incident's report, such as `game-3-white-crash.txt` in `folder`.
pub(super) fn report_path(folder: &Path, game: &Game, incident: &Incident) -> PathBuf {
    let side = game.turn(incident.ply);
    folder.join(format!("game-{}-{side}-{}.txt", game.number + 1, incident.name(game)))
}

/// Returns one line on the first fault that an engine had in `game`, if there was any.
pub(super) fn describe_first_fault(game: &Game, conditions: &Conditions) -> Option<String> {
    if let Some(incident) = game.incidents.first() {
        return Some(incident.describe(game, conditions));
    }
    // A game of store format 1 has no incidents, even if it was forfeited.
    if game.termination.is_forfeit() {
        return Some(format!("game {} ended by {}", game.number + 1, game.termination.name()));
    }
    None
}

impl Incident {
    /// Returns a short name such as `crash` or `overrun`. `game` is the game that has the incident.
    pub fn name(&self, game: &Game) -> &'static str {
        match self.kind {
            IncidentKind::Forfeit => game.termination.name(),
            IncidentKind::Overrun => "overrun",
            IncidentKind::IllegalPv => "illegal-pv",
        }
    }

    /// Returns one line that says who did what in which game.
    pub fn describe(&self, game: &Game, conditions: &Conditions) -> String {
        let side = game.turn(self.ply).fold_wb("White", "Black");
        format!(
            "{} as {side} in game {}: {}",
            conditions.name(self.player),
            game.number + 1,
            self.what
        )
    }
}

fn report_text(
    game: &Game,
    incident: &Incident,
    conditions: &Conditions,
    commands_path: &Path,
) -> String {
    let (initial, book) = game.start.origin_and_moves();
    let moves_before =
        game.all_plies().take(book.len() + incident.ply).map(|ply| ply.played).collect_vec();
    let moves = movetext(initial, &moves_before);
    let commands_path = commands_path.to_string_lossy();
    let quoted_path = shlex::try_quote(&commands_path).unwrap_or_default();
    let sections = [
        ("Start", initial.fen(Castling::Xfen)),
        ("Position", fen::write(moves.position(), Castling::Xfen)),
        ("Moves", moves.into_line()),
        (
            "To repeat the search in sh or Git Bash, from an empty hash",
            format!("cat {quoted_path} - | ({})", incident.shell_line),
        ),
        ("The commands in that file", incident.commands.clone()),
        ("The engine's standard error", incident.transcript.stderr.clone()),
        ("The end of the engine's output", incident.transcript.stdout.clone()),
    ];

    let mut text = incident.describe(game, conditions) + "\n";
    for (title, body) in sections {
        if !body.trim().is_empty() {
            text += &format!("\n{title}:\n{}\n", body.trim_end());
        }
    }
    text
}
