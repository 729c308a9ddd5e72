//! The summary of a selection: what it found, what that cost, and how firm it is.

use itertools::Itertools;

use super::{criteria, histogram};
use crate::evaluate::Evaluator;
use crate::select::{Criteria, Firmness, Selection, Stats};
use crate::text::{counted, grouped};

/// Returns the content of the file of `--stats`.
pub(crate) fn stats_json(
    selection: &Selection,
    typical_error: Option<f64>,
    evaluator: &Evaluator,
) -> serde_json::Value {
    let settings = selection.results.settings();
    let mut json = serde_json::json!(selection.stats);
    json["saving"] = selection.stats.saving().into();
    json["error"] = typical_error.into();
    json["outlook"] = serde_json::json!(selection.outlook);
    json["model"] = selection.results.model().players().into();
    json["engine"] = settings.engine.name.clone().into();
    json["limit"] = settings.limit.to_string().into();
    json["new_searches"] = evaluator.new_searches().into();
    json["new_nodes"] = evaluator.new_nodes().into();
    json
}

pub(crate) fn print_summary(criteria: &Criteria, selection: &Selection) {
    let stats = &selection.stats;
    let band = criteria::band_or_range(criteria);
    warn_of_stop_trial(selection);
    note!("{}", selection.results.settings());
    print_hits(criteria, selection);
    if stats.was_screened() {
        let searched = counted(stats.fully_searched, "start");
        note!("The values of the {searched} searched at the full limit:");
    }
    histogram::print(&selection.searched_values().collect_vec(), band);
    if selection.used_screens && stats.was_screened() {
        note!(
            "This engine's searches cannot be stopped early, so shorter ones screened the starts."
        );
    }
    print_cost(stats, band);

    if let Some(playable) = criteria.playable {
        note!("Left out {} without {playable}.", counted(stats.unplayable, "start"));
    }
    if let Some(confidence) = criteria.confidence {
        note!(
            "{} {} at least {:.0}% sure to stay in the {band}.",
            counted(stats.selected, "start"),
            if stats.selected == 1 { "is" } else { "are" },
            100.0 * confidence
        );
    }
    if let Some(wanted) = criteria.count
        && wanted > stats.selected
    {
        note!(
            "warning: found only {} of the {} asked for; widen the {band} or use a larger set",
            grouped(stats.selected),
            grouped(wanted)
        );
    }
}

/// Reports the faults of the engine in the trial that decides whether searches are stopped early.
pub(crate) fn warn_of_stop_trial(selection: &Selection) {
    let faults = &selection.stop_trial_faults;
    if let Some(last) = faults.last() {
        note!(
            "warning: {} failed {} at a trial of whether it obeys `stop`: {last}",
            selection.results.settings().engine.name,
            counted(faults.len(), "attempt")
        );
    }
}

/// Says how many of the examined starts meet the criteria.
fn print_hits(criteria: &Criteria, selection: &Selection) {
    let stats = &selection.stats;
    let mut examined = counted(stats.examined, "start");
    if stats.examined < stats.starts {
        examined += &format!(" examined (of {})", grouped(stats.starts));
    }
    let wanted = criteria::describe(criteria, selection.results.model());
    note!("In {} of {examined}, {wanted}.", grouped(stats.in_band));
}

fn print_cost(stats: &Stats, band: &str) {
    let cost = format!("{} nodes in {}", grouped(stats.nodes), counted(stats.searches, "search"));
    if stats.estimated > 0 {
        note!("{cost}, and {}.", counted(stats.estimated, "estimate"));
        return;
    }
    if !stats.was_screened() {
        note!("{cost}.");
        return;
    }
    let saving = match 100.0 * stats.saving() {
        // An engine that counts no nodes gives nothing to measure a saving by.
        _ if stats.unscreened_nodes == 0 => "saved some full searches".to_owned(),
        percent if percent < 0.0 => format!("added {:.0}% to the nodes", -percent),
        percent => format!("saved {percent:.0}%"),
    };
    let missed = if stats.in_band == 0 {
        format!("{:.1} starts", stats.expected_missed)
    } else {
        format!("{:.1}% of the starts", 100.0 * stats.missed_share)
    };
    note!("{cost}. Screening {saving}, and missed an estimated {missed} in the {band}.");
}

/// Says how well the selection would stand up to deeper searches.
pub(crate) fn print_firmness(
    criteria: &Criteria,
    selection: &Selection,
    typical_error: Option<f64>,
) {
    if selection.stats.selected > 0 {
        let firmness =
            describe_firmness(selection, typical_error, criteria::band_or_range(criteria));
        note!("{}", firmness.as_deref().unwrap_or(FIRMNESS_UNKNOWN));
    }
}

const FIRMNESS_UNKNOWN: &str =
    "The searches are too short to tell how firm the selection is. --pilot 30 measures that.";

/// Returns how well the selection would stand up to deeper searches, or `None` if the errors of
/// its values are unknown.
fn describe_firmness(
    selection: &Selection,
    typical_error: Option<f64>,
    band: &str,
) -> Option<String> {
    let stats = &selection.stats;
    let firmness = stats.firmness()?;
    let staying = grouped(stats.expected_to_hold?.round() as u64);
    let error_in_pawns = typical_error? / 100.0;
    let selected = grouped(stats.selected);
    let evidence = match selection.results.pilot_size() {
        Some(starts) => format!(", going by deeper searches of {}", counted(starts, "start")),
        None => String::new(),
    };
    let has_estimates = selection.results.estimates() > 0;
    let deeper =
        if has_estimates { "under a real or deeper search" } else { "with five times the nodes" };
    let advice = match firmness {
        _ if has_estimates => format!(
            " For a searched book, save a wider {band} as candidates, and run `select --from` on \
             that file without --atlas."
        ),
        Firmness::Firm => String::new(),
        Firmness::FairlyFirm => " --confidence 0.8 keeps only the surer ones.".to_owned(),
        Firmness::Loose => {
            format!(" A wider {band}, --confidence or a deeper search would make it firmer.")
        }
    };
    Some(format!(
        "The selection is {firmness}: values are typically good to \
         ±{error_in_pawns:.2}{evidence}, and about {staying} of the {selected} starts would stay \
         in the {band} {deeper}.{advice}"
    ))
}
