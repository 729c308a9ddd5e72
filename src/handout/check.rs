//! What a page needs so that players can check a beacon draw, and our own check of it.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde::Serialize;

use super::config::{HandoutConfig, HandoutError};
use crate::draw::{by_beacon, commitment};
use crate::start::{Beacon, Castling, Scheduled, Start, Starts};

/// A larger pool would swell the page, so players bring their own copy.
const MOST_EMBEDDED: usize = 25_000;
const SPELLINGS: [Castling; 2] = [Castling::Xfen, Castling::Shredder];

/// The draws up to the last round that is shown.
#[derive(Serialize)]
pub(super) struct Check {
    draws: Vec<Draw>,
    /// The text of the published pool.
    pub pool: Option<String>,
}

#[derive(Serialize)]
struct Draw {
    label: String,
    /// Its start's FEN in each spelling that a pool may have.
    fens: [String; 2],
    /// `None` for a start that is not to be checked, and only accounts for being passed over.
    beacon: Option<String>,
    pool_sha256: Option<String>,
}

/// A beacon as the page prints it.
#[derive(Serialize)]
pub(super) struct Announced<'a> {
    /// The first and last rounds that it drew.
    rounds: String,
    text: &'a str,
    pool_sha256: &'a str,
}

impl Check {
    pub(super) fn beacons(&self) -> Vec<Announced<'_>> {
        let runs =
            self.draws.chunk_by(|a, b| (&a.beacon, &a.pool_sha256) == (&b.beacon, &b.pool_sha256));
        runs.filter_map(|run| {
            Some(Announced {
                rounds: [&run.first()?.label, &run.last()?.label].iter().dedup().join(" to "),
                text: run[0].beacon.as_deref()?,
                pool_sha256: run[0].pool_sha256.as_deref()?,
            })
        })
        .collect()
    }

    /// `None` if no start that is shown has a beacon. Beside it come the labels of those that are
    /// not the next in their beacon's order.
    pub(super) fn new(
        config: &HandoutConfig,
        entries: &[Scheduled],
        label: impl Fn(u32) -> String,
    ) -> Result<(Option<Check>, Vec<String>), HandoutError> {
        let named = match (&config.beacon, &config.pool) {
            (Some(text), Some(pool)) if !text.trim().is_empty() => {
                Some(Beacon { text: text.clone(), pool_sha256: commitment(pool, config.castling) })
            }
            (Some(_), Some(_)) => return Err(HandoutError::NoBeacon),
            (Some(_), None) => return Err(HandoutError::NoPool),
            (None, _) => None,
        };
        let beacon_of = |entry: &Scheduled| {
            let is_shown = config.round.is_none_or(|round| round == entry.round);
            named.clone().or(entry.beacon.clone()).filter(|_| is_shown)
        };
        let beacons = entries.iter().map(beacon_of).collect_vec();
        let Some(first) = beacons.iter().flatten().next() else {
            return config
                .pool
                .as_ref()
                .map_or(Ok((None, Vec::new())), |_| Err(HandoutError::NoBeacon));
        };
        let (mut text, mut out_of_turn) = (None, Vec::new());
        if let Some(pool) = &config.pool {
            let is_published = |&letters: &Castling| commitment(pool, letters) == first.pool_sha256;
            let other_pool = |beacon: &Beacon| HandoutError::OtherPool(beacon.pool_sha256.clone());
            let letters =
                SPELLINGS.into_iter().find(is_published).ok_or_else(|| other_pool(first))?;
            if let Some(other) =
                beacons.iter().flatten().find(|other| other.pool_sha256 != first.pool_sha256)
            {
                return Err(other_pool(other));
            }
            out_of_turn = rounds_out_of_turn(entries, &beacons, pool, letters)?;
            text = (pool.len() <= MOST_EMBEDDED)
                .then(|| pool.iter().map(|start| start.fen(letters) + "\n").collect());
        }
        let draw = |(entry, beacon): (&Scheduled, &Option<Beacon>)| Draw {
            label: label(entry.round),
            fens: SPELLINGS.map(|letters| entry.start.fen(letters)),
            beacon: beacon.as_ref().map(|beacon| beacon.text.clone()),
            pool_sha256: beacon.as_ref().map(|beacon| beacon.pool_sha256.clone()),
        };
        let draws = entries.iter().zip(&beacons).map(draw).collect();
        Ok((
            Some(Check { draws, pool: text }),
            out_of_turn.into_iter().dedup().map(&label).collect(),
        ))
    }
}

/// The rounds whose beacon puts a start before theirs that no earlier round has.
fn rounds_out_of_turn(
    entries: &[Scheduled],
    beacons: &[Option<Beacon>],
    pool: &Starts,
    letters: Castling,
) -> Result<Vec<u32>, HandoutError> {
    let fen = |start: &Start| start.fen(letters);
    let (mut orders, mut taken, mut rounds) = (HashMap::new(), HashSet::new(), Vec::new());
    for (entry, beacon) in entries.iter().zip(beacons) {
        if let Some(Beacon { text, .. }) = beacon {
            if !orders.contains_key(text) {
                let order = by_beacon(pool, pool.len(), text, letters);
                orders.insert(text, order.map_err(|_| HandoutError::NoBeacon)?);
            }
            let (order, own) = (&orders[text], fen(&entry.start));
            let place = order.iter().position(|start| fen(&start) == own);
            let place = place.ok_or_else(|| HandoutError::NotInPool(entry.start.id()))?;
            if order.iter().take(place).any(|start| !taken.contains(&fen(&start))) {
                rounds.push(entry.round);
            }
        }
        taken.insert(fen(&entry.start));
    }
    Ok(rounds)
}
