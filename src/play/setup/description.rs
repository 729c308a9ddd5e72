//! The conditions of a match in words, and how they differ from those of another match.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Conditions, Counting, NextStart, Player};
use crate::text::excerpt;

/// Settings by name, with their values in words.
type NamedSettings = BTreeMap<String, String>;

impl Conditions {
    /// Returns one line with the arguments, options and files of each player's engine, followed by
    /// all other settings except the starts.
    pub fn describe(&self) -> String {
        let mut parts = Vec::new();
        for player in &self.players {
            let changes = player.engine.changes();
            if !changes.is_empty() {
                parts.push(format!("{}: {changes}", player.name));
            }
        }
        for (name, value) in match_settings(self) {
            parts.push(format!("{name}: {value}"));
        }
        parts.join("; ")
    }

    /// Returns a phrase for each setting that has changed since `earlier`, the players' settings
    /// first. Players are compared in order, and the starts are not compared.
    pub(crate) fn differences_from(&self, earlier: &Conditions) -> Vec<String> {
        let mut differences = Vec::new();
        for (old, new) in earlier.players.iter().zip(&self.players) {
            for change in changes(&player_settings(old), &player_settings(new)) {
                differences.push(format!("{}'s {change}", new.name));
            }
        }
        differences.extend(changes(&match_settings(earlier), &match_settings(self)));
        differences
    }
}

/// Returns a phrase for each setting whose value differs, in the order of the names.
fn changes(old: &NamedSettings, new: &NamedSettings) -> Vec<String> {
    let all_names = old.keys().merge(new.keys()).dedup();
    all_names
        .filter(|&name| old.get(name) != new.get(name))
        .map(|name| format!("{name} was {}, and is {}", value_of(old, name), value_of(new, name)))
        .collect()
}

fn value_of(settings: &NamedSettings, name: &str) -> String {
    settings.get(name).map_or("not set".into(), |value| excerpt(value))
}

fn player_settings(player: &Player) -> NamedSettings {
    let engine = &player.engine;
    let arguments = engine.args.join(" ");
    let mut settings = settings_with_values([
        ("name", Some(player.name.clone())),
        ("program", Some(format!("build {}", engine.build()))),
        ("argument list", (!arguments.is_empty()).then_some(arguments)),
        ("limit", player.limit.map(|limit| limit.to_string())),
        ("time control", player.time.map(|control| control.to_string())),
    ]);
    settings.extend(engine.options.clone());
    for (name, file) in engine.short_files() {
        settings.insert(format!("file for {name}"), file);
    }
    settings
}

/// Returns all settings except the players and the starts.
fn match_settings(conditions: &Conditions) -> NamedSettings {
    let adjudication = conditions.adjudication;
    let counting = adjudication.counting;
    let order = conditions.start_order;
    let variant = if conditions.classical { "standard" } else { "chess960" };
    settings_with_values([
        ("rule set", Some(conditions.rules.to_string())),
        ("seed", conditions.seed.map(|seed| seed.to_string())),
        ("gauntlet", conditions.gauntlet.then(|| "on".into())),
        ("White's time", conditions.white_time.map(|control| control.to_string())),
        ("Black's time", conditions.black_time.map(|control| control.to_string())),
        ("time margin", Some(format!("{} ms", conditions.margin))),
        ("resigning", adjudication.resign.map(|streak| streak.to_string())),
        ("draw adjudication", adjudication.draw.map(|streak| streak.to_string())),
        ("move limit", adjudication.max_moves.map(|moves| moves.to_string())),
        ("counting", (counting != Counting::default()).then(|| counting.to_string())),
        ("next start", (order.next != NextStart::Round).then(|| format!("each {}", order.next))),
        ("first start", (order.skipped > 0).then(|| order.skipped.saturating_add(1).to_string())),
        ("number of starts", order.max_starts.map(|count| count.to_string())),
        ("Syzygy", adjudication.syzygy.map(|men| format!("{men} men"))),
        ("tablebase", adjudication.tablebase.then(|| "on".into())),
        ("variety", conditions.variety.map(|variety| variety.to_string())),
        ("book", conditions.openings.as_ref().map(|hash| format!("moves {hash:.8}"))),
        ("variant", Some(variant.into())),
    ])
}

/// Collects the settings that have a value.
fn settings_with_values<const N: usize>(all: [(&str, Option<String>); N]) -> NamedSettings {
    all.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
