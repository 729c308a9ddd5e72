//! Files that show an engine's fault, and repeat it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use super::Conditions;
use crate::formats::movetext;
use crate::record::{Game, Incident, IncidentKind};
use crate::start::{Castling, fen};

/// Files are written for so many of a player's incidents of one kind. The store has them all.
const MOST_OF_A_KIND: usize = 50;

/// The incidents that are to have files.
#[derive(Debug, Clone, Default)]
pub(super) struct Reports {
    seen: HashMap<(usize, IncidentKind), usize>,
    unwritten: Vec<Game>,
}

impl Reports {
    pub(super) fn add(&mut self, game: &Game) {
        let mut is_wanted = false;
        for incident in &game.incidents {
            let seen = self.seen.entry((incident.player, incident.kind)).or_default();
            *seen += 1;
            is_wanted |= *seen <= MOST_OF_A_KIND;
        }
        self.unwritten.extend(is_wanted.then(|| game.clone()));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    pub(super) fn write(&mut self, folder: &Path, conditions: &Conditions) -> io::Result<()> {
        for game in self.unwritten.drain(..) {
            fs::create_dir_all(folder)?;
            for incident in &game.incidents {
                let report = path(folder, &game, incident);
                let commands = report.with_extension("uci");
                fs::write(&commands, &incident.commands)?;
                fs::write(report, text(&game, incident, conditions, &commands))?;
            }
        }
        Ok(())
    }
}

pub(super) fn path(folder: &Path, game: &Game, incident: &Incident) -> PathBuf {
    folder.join(format!(
        "game-{}-{}-{}.txt",
        game.number + 1,
        game.turn(incident.ply),
        incident.name(game)
    ))
}

impl Incident {
    /// `crash`, `overrun` and so on. `game` is the one that it is of.
    pub fn name(&self, game: &Game) -> &'static str {
        match self.kind {
            IncidentKind::Forfeit => game.termination.name(),
            IncidentKind::Overrun => "overrun",
            IncidentKind::IllegalPv => "illegal-pv",
        }
    }

    /// Who did what in which game, on one line.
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

fn text(game: &Game, incident: &Incident, conditions: &Conditions, commands: &Path) -> String {
    let (first, book) = game.start.with_moves();
    let moves =
        game.all_plies().take(book.len() + incident.ply).map(|ply| ply.played).collect_vec();
    let moves = movetext(first, &moves);
    let commands = commands.to_string_lossy();
    let sections = [
        ("Start", first.fen(Castling::Xfen)),
        ("Position", fen::write(moves.position(), Castling::Xfen)),
        ("Moves", moves.into_line()),
        (
            "To repeat the search, from an empty hash",
            format!(
                "cat {} - | ({})",
                shlex::try_quote(&commands).unwrap_or_default(),
                incident.shell_line
            ),
        ),
        ("Those commands", incident.commands.clone()),
        ("Its standard error", incident.transcript.stderr.clone()),
        ("The end of its output", incident.transcript.stdout.clone()),
    ];
    let sections = sections.iter().filter(|(_, text)| !text.trim().is_empty());
    let sections = sections.map(|(title, text)| format!("\n{title}:\n{}\n", text.trim_end()));
    format!("{}\n{}", incident.describe(game, conditions), sections.format(""))
}
