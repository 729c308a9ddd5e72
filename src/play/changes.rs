//! Saying in words how one match differs from another.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};

use super::{Conditions, MatchRecord, MatchWarning, Player};
use crate::store::{Store, StoreError};
use crate::text::excerpt;

/// A match that differs in more ways is simply another.
const MOST_DIFFERENCES: usize = 4;

/// Settings by name, with their values in words.
type Settings = BTreeMap<String, String>;

/// Names the latest of the stored matches from the same starts that differ least.
pub(super) fn nearest_match(
    store: &Store,
    now: &Conditions,
) -> Result<Option<MatchWarning>, StoreError> {
    let stored = MatchRecord::list(store)?;
    let alike = stored.iter().rev().filter(|listed| {
        let then = &listed.plan.conditions;
        listed.games > 0 && then.starts == now.starts && then.players.len() == now.players.len()
    });
    let nearest = alike
        .map(|listed| (listed.id, differences(&listed.plan.conditions, now)))
        .min_by_key(|(_, all)| all.len());
    Ok(nearest
        .filter(|(_, all)| (1..=MOST_DIFFERENCES).contains(&all.len()))
        .map(|(other, differences)| MatchWarning::NewMatch { other, differences }))
}

fn differences(then: &Conditions, now: &Conditions) -> Vec<String> {
    let of_player = |(then, now): (&Player, &Player)| {
        changes(&then.settings(), &now.settings())
            .into_iter()
            .map(|change| format!("{}'s {change}", now.name))
            .collect_vec()
    };
    chain(
        then.players.iter().zip(&now.players).flat_map(of_player),
        changes(&then.settings(), &now.settings()),
    )
    .collect()
}

fn changes(then: &Settings, now: &Settings) -> Vec<String> {
    let value = |settings: &Settings, name: &str| {
        settings.get(name).map_or("not set".into(), |value| excerpt(value))
    };
    let changed =
        then.keys().merge(now.keys()).dedup().filter(|&name| then.get(name) != now.get(name));
    changed
        .map(|name| format!("{name} was {}, and is {}", value(then, name), value(now, name)))
        .collect()
}

fn set<const N: usize>(all: [(&str, Option<String>); N]) -> Settings {
    all.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

impl Player {
    fn settings(&self) -> Settings {
        let mut settings = set([
            ("name", Some(self.name.clone())),
            ("program", Some(format!("build {}", self.engine.build()))),
            ("argument list", Some(self.engine.args.join(" ")).filter(|args| !args.is_empty())),
            ("limit", self.limit.map(|limit| limit.to_string())),
            ("time control", self.time.map(|control| control.to_string())),
        ]);
        settings.extend(self.engine.options.clone());
        settings.extend(
            self.engine.short_files().map(|(name, file)| (format!("file for {name}"), file)),
        );
        settings
    }
}

impl Conditions {
    /// All but the players and the starts.
    fn settings(&self) -> Settings {
        let on = |is_on: bool| is_on.then(|| "on".to_owned());
        let ends = self.adjudication;
        set([
            ("rule set", Some(self.rules.to_string())),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("gauntlet", on(self.gauntlet)),
            ("White's time", self.white_time.map(|control| control.to_string())),
            ("Black's time", self.black_time.map(|control| control.to_string())),
            ("time margin", Some(format!("{} ms", self.margin))),
            ("resigning", ends.resign.map(|streak| streak.to_string())),
            ("draw adjudication", ends.draw.map(|streak| streak.to_string())),
            ("move limit", ends.max_moves.map(|moves| moves.to_string())),
            ("Syzygy", ends.syzygy.map(|men| format!("{men} men"))),
            ("tablebase", on(ends.tablebase)),
            ("variety", self.variety.map(|variety| variety.to_string())),
            ("book", self.openings.as_ref().map(|hash| format!("moves {hash:.8}"))),
            ("variant", Some(if self.classical { "standard" } else { "chess960" }.into())),
        ])
    }

    /// What its players' engines are given, and its other settings but for the starts, on one line.
    pub fn describe(&self) -> String {
        let changed =
            self.players.iter().map(|player| (player.name.clone(), player.engine.changes()));
        let all = chain(changed.filter(|(_, changes)| !changes.is_empty()), self.settings());
        all.map(|(name, value)| format!("{name}: {value}")).join("; ")
    }
}
