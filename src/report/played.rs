//! What a page says of a match, and of real games beside their forecast.

use serde::Serialize;
use shakmaty::Color;

use super::starts::Spelt;
use crate::play::{MatchRecord, Summary};
use crate::results::{GameResults, ValueRow, ValuedResults};
use crate::stats::Share;
use crate::text::counted;

/// More points than this only blacken a plot.
const MOST_STARTS: usize = 2000;

#[derive(Serialize)]
pub(super) struct Played {
    #[serde(flatten)]
    summary: Summary,
    pub id: Option<i64>,
    /// Of the sequential test, and then the test itself.
    verdict: Option<[String; 2]>,
    is_armageddon: bool,
    /// The distinct games that were drawn, whatever Armageddon made of them.
    drawn_on_board: u64,
    conditions: Vec<PlayerConditions>,
    /// The clocks that go with a colour, and how openings are varied.
    further_conditions: Vec<String>,
    /// Each of the summary's starts, and its value where that is known.
    starts: Vec<(Spelt, Option<i32>)>,
    starts_left_out: usize,
}

#[derive(Serialize)]
struct PlayerConditions {
    player: String,
    engine: String,
    limit: Option<String>,
    clock: Option<String>,
    faults: Option<String>,
}

impl Played {
    /// `values` go with the summary's starts.
    pub(super) fn new(
        record: &MatchRecord,
        mut summary: Summary,
        values: &[Option<i32>],
    ) -> Played {
        let starts_left_out = summary.by_start.len().saturating_sub(MOST_STARTS);
        summary.by_start.truncate(MOST_STARTS);
        // A page is passed on, and a path on the maker's disk is no business of its readers.
        summary.fault_reports = None;
        let (plan, colours) = (&record.plan().conditions, &summary.by_colour);
        let colour_clocks = Color::ALL.into_iter().filter_map(|side| {
            let clock = side.fold_wb(plan.white_time, plan.black_time)?;
            Some(format!("{} has the clock {clock}.", side.fold_wb("White", "Black")))
        });
        let variety = plan.variety.map(|variety| format!("Openings vary by {variety}."));
        let conditions = plan.players.iter().map(|player| PlayerConditions {
            player: player.name.clone(),
            engine: format!("{}, build {}", player.engine.name, player.engine.build()),
            limit: player.limit.map(|limit| limit.to_string()),
            clock: (player.time.filter(|_| plan.white_time.and(plan.black_time).is_none()))
                .map(|clock| clock.to_string()),
            faults: (summary.engines.iter())
                .find(|engine| engine.player == player.name && !engine.faults.is_empty())
                .map(|engine| engine.faults.to_string()),
        });
        let starts = summary.by_start.iter().enumerate();
        Played {
            id: record.id(),
            verdict: summary
                .sprt
                .map(|state| [state.verdict().into(), format!("{}: {state}", state.hypotheses)]),
            is_armageddon: plan.rules.armageddon,
            drawn_on_board: ((1.0 - colours.decisive.share) * colours.distinct_games as f64).round()
                as u64,
            conditions: conditions.collect(),
            further_conditions: colour_clocks.chain(variety).collect(),
            starts: starts
                .map(|(place, row)| (Spelt::new(&row.start), values.get(place).copied().flatten()))
                .collect(),
            starts_left_out,
            summary,
        }
    }
}

/// Real games by the size of their start's value.
#[derive(Serialize)]
pub(super) struct RealResults {
    /// Where the games come from, and the values.
    games: String,
    values: Option<String>,
    /// Whose games the forecast is for.
    players: String,
    rows: Vec<(ValueRow, [Share; 3])>,
    left_out: Vec<String>,
}

impl RealResults {
    /// Without `valued`, no start of the `games` has a value.
    pub(super) fn new(
        name: String,
        games: &GameResults,
        valued: Option<&ValuedResults<'_>>,
    ) -> RealResults {
        let left_out = valued.map_or_else(|| games.left_out().clone(), ValuedResults::left_out);
        let rows = valued.into_iter().flat_map(ValuedResults::by_value);
        RealResults {
            games: name,
            values: valued.map(|valued| itertools::join(valued.settings(), ", and else ")),
            players: valued.map(|valued| valued.model().players().into()).unwrap_or_default(),
            rows: rows.map(|row| (row.clone(), row.shares())).collect(),
            left_out: (left_out.into_iter())
                .map(|(reason, count)| format!("{} {reason}", counted(count, "game")))
                .collect(),
        }
    }
}
