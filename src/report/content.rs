//! What a page shows, and writing it.
//!
//! The figures are computed here and embedded as JSON. The page's script only arranges them, and
//! puts every name into the page as text.

use std::io::{self, Write};

use serde::Serialize;

use super::patterns::Patterns;
use super::played::{Played, RealResults};
use super::starts::Listing;
use crate::band::Band;
use crate::evaluate::{ChosenRun, Evaluator, Results};
use crate::formats::{diagram, html};
use crate::handout;
use crate::rules::Rules;
use crate::store::StoreError;

/// The parts of the script in order. They share one scope.
const SCRIPTS: [&str; 12] = [
    include_str!("page/data.js"),
    include_str!("page/elements.js"),
    include_str!("page/state.js"),
    include_str!("page/search.js"),
    include_str!("page/table.js"),
    include_str!("page/download.js"),
    include_str!("page/print.js"),
    include_str!("page/chart.js"),
    include_str!("page/band.js"),
    include_str!("page/patterns.js"),
    include_str!("page/results.js"),
    include_str!("page/match.js"),
];
const STYLES: [&str; 4] = [
    include_str!("page/style.css"),
    include_str!("page/charts.css"),
    include_str!("page/table.css"),
    include_str!("page/print.css"),
];

/// A page that is ready to be written.
pub struct Report {
    pub(super) content: Content,
    pub(super) run: Option<ChosenRun>,
}

/// The JSON in the page.
#[derive(Serialize)]
pub(super) struct Content {
    pub title: String,
    rules: Vec<&'static str>,
    castling_rule: &'static str,
    pub evaluations: Option<Evaluations>,
    pub results: Vec<RealResults>,
    #[serde(rename = "match")]
    pub played: Option<Played>,
}

#[derive(Serialize)]
pub(super) struct Evaluations {
    source: String,
    /// How many starts were asked about, evaluated or not.
    asked: usize,
    error: Option<f64>,
    /// Whose games the forecasts are for.
    players: String,
    scale_warning: Option<String>,
    band: InitialBand,
    #[serde(flatten)]
    listing: Listing,
    patterns: Patterns,
}

/// A band as the page's fields hold it. Without ends it holds every start.
#[derive(Serialize)]
struct InitialBand {
    from: String,
    to: String,
    unit: &'static str,
    side: String,
}

impl Report {
    /// The run that its values come from, if it has any.
    pub fn run(&self) -> Option<&ChosenRun> {
        self.run.as_ref()
    }

    /// Why its forecasts may be wrong, if they may. The page says so too.
    pub fn scale_warning(&self) -> Option<&str> {
        self.content.evaluations.as_ref()?.scale_warning.as_deref()
    }

    /// The number of the match that it shows, if it shows one.
    pub fn match_id(&self) -> Option<i64> {
        self.content.played.as_ref()?.id
    }

    /// Writes the page.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let content = &self.content;
        let context = minijinja::context! {
            title => content.title.as_str(),
            has_evaluations => content.evaluations.is_some(),
            has_results => !content.results.is_empty(),
            has_match => content.played.is_some(),
            data => html::embedded(content)?,
            style => html::trusted(STYLES.concat()),
            definitions => html::trusted(diagram::definitions()),
            script => html::trusted(SCRIPTS.concat()),
        };
        html::write(out, include_str!("page/page.html"), context)
    }
}

impl Content {
    pub(super) fn new(rules: Rules) -> Content {
        Content {
            title: String::new(),
            rules: handout::in_words(rules),
            castling_rule: handout::CASTLING,
            evaluations: None,
            results: Vec::new(),
            played: None,
        }
    }
}

impl Evaluations {
    /// The `results` are those known of `asked` starts.
    pub(super) fn new(
        evaluator: &Evaluator,
        results: &Results,
        asked: usize,
        band: Option<Band>,
    ) -> Result<Evaluations, StoreError> {
        let [from, to] = band.map(Band::ends).unwrap_or_default();
        let unit = if band.is_some_and(Band::needs_win_chances) { "percent" } else { "pawns" };
        let side = band.map(Band::side).unwrap_or_default().to_string();
        Ok(Evaluations {
            source: results.settings().to_string(),
            asked,
            error: results.typical_error()?,
            players: results.model().players().to_owned(),
            scale_warning: results.scale_warning(),
            band: InitialBand { from, to, unit, side },
            listing: Listing::new(evaluator, results, asked, band)?,
            patterns: Patterns::new(results),
        })
    }
}
