//! Notes on where evaluations and first moves come from.

use itertools::Itertools;

use crate::evaluate::{ChosenRun, Results};
use crate::forecast::is_newer_stockfish;
use crate::text::{counted, grouped};

/// At most this many of the runs that were not chosen are named.
const MAX_OTHER_RUNS: usize = 3;

/// Says which run is read, and which other runs of the store could have been.
pub(crate) fn announce_run(chosen: &ChosenRun) {
    note!("Using {chosen}");
    if let Some(warning) = chosen.warning() {
        note!("warning: {warning}");
    }
    let others = chosen.passed_over.iter().filter(|other| !other.is_atlas).collect_vec();
    // The estimated run does not pass over the store's runs, but takes their searches.
    if others.is_empty() || chosen.has_estimates() {
        return;
    }
    let named = others.iter().rev().take(MAX_OTHER_RUNS).map(|other| describe(other)).join(", ");
    let more = if others.len() > MAX_OTHER_RUNS { " and more" } else { "" };
    note!("note: the store also has {named}{more}; --run ID chooses one");
}

fn describe(other: &ChosenRun) -> String {
    let starts = counted(other.held, "start");
    format!("run {} ({}, {starts})", other.run.id, other.run.settings.limit)
}

/// Says how many of the results are estimates, if any are.
pub(crate) fn announce_estimates(results: &Results) {
    announce_estimate_count(results.estimates(), results.len());
}

/// Says that this many `estimates` are among the values of this many `starts`, unless it is none.
pub(crate) fn announce_estimate_count(estimates: usize, starts: usize) {
    if estimates == 0 {
        return;
    }
    let subject = match (estimates, starts) {
        (1, 1) => "the value is an estimate".to_owned(),
        (1, _) => format!("1 of the {} values is an estimate", grouped(starts)),
        _ if estimates == starts => format!("all {} values are estimates", grouped(starts)),
        _ => format!("{} of the {} values are estimates", grouped(estimates), grouped(starts)),
    };
    note!("note: {subject}, made from searches of other starts; a table marks an estimate with ~");
}

/// Says where the first moves come from, if that is another search than the values'. Says too how
/// many starts have none or were left out for that, why, and how to get them.
pub(crate) fn announce_lines(results: &Results) -> anyhow::Result<()> {
    let Some(settings) = results.lines_settings() else { return Ok(()) };
    let unknown = results.unknown_lines()?;
    let untested = results.untested;
    let has_no_lines = unknown.total() == results.len() && !results.is_empty();
    if settings != results.settings() && !has_no_lines {
        note!("note: the first moves come from {settings}");
    }
    if unknown.total() > 0 {
        note!("note: the first moves of {} are not known", counted(unknown.total(), "start"));
    }
    if untested.total() > 0 {
        note!(
            "warning: also left out {} whose first moves are not known, and may be playable",
            counted(untested.total(), "start")
        );
    }
    let unreliable = unknown.unreliable + untested.unreliable;
    if unreliable > 0 {
        note!(
            "note: the stored first moves of {} are not used: an earlier version saved them, and \
             they may repeat a move, be out of order or mix depths",
            counted(unreliable, "start")
        );
    }
    if unknown.total() + untested.total() > 0 {
        note!(
            "note: to search for them, run `fractal960 eval --lines {}` on these starts with an \
             engine, at {}",
            results.line_count(),
            settings.limit
        );
    }
    Ok(())
}

/// Warns if the forecast model was fitted on values of another scale than this engine's.
pub(crate) fn warn_of_scale(results: &Results) {
    if let Some(warning) = results.scale_warning() {
        note!("warning: {warning}");
    }
    note_newer_stockfish(&results.settings().engine.name);
}

/// Says that a later Stockfish does not give the values of the atlas.
pub(crate) fn note_newer_stockfish(engine: &str) {
    if is_newer_stockfish(engine) {
        note!(
            "note: the atlas and the forecasts come from Stockfish 15.1. Later versions value starts \
             differently: Stockfish 19 gives the 960 about 0.08 less, so a band holds other starts"
        );
    }
}
