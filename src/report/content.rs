//! What a page shows, and writing it.
//!
//! The figures are computed here and embedded as JSON. The page's script only arranges them, and
//! puts every name into the page as text.

use std::io::{self, Write};

use serde::Serialize;

use super::patterns::Patterns;
use super::starts::Listing;
use crate::band::{Band, Side};
use crate::evaluate::{ChosenRun, Results};
use crate::formats::diagram;
use crate::play::Summary;
use crate::rules::{Rules, Stalemate};
use crate::store::StoreError;

/// The parts of the script in order. They share one scope.
const SCRIPTS: [&str; 8] = [
    include_str!("page/data.js"),
    include_str!("page/elements.js"),
    include_str!("page/table.js"),
    include_str!("page/handout.js"),
    include_str!("page/outlook.js"),
    include_str!("page/band.js"),
    include_str!("page/patterns.js"),
    include_str!("page/match.js"),
];
/// More points than this only blacken a plot.
const MOST_MATCH_STARTS: usize = 2000;

/// A page that is ready to be written.
pub struct Report {
    pub(super) content: Content,
    pub(super) run: Option<ChosenRun>,
}

/// The JSON in the page.
#[derive(Serialize)]
pub(super) struct Content {
    title: String,
    rules: Vec<&'static str>,
    evaluations: Option<Evaluations>,
    #[serde(rename = "match")]
    played: Option<Played>,
}

#[derive(Serialize)]
struct Evaluations {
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

/// The favoured side's advantage in centipawns; `None` for an open end.
#[derive(Serialize)]
struct InitialBand {
    low: Option<f64>,
    high: Option<f64>,
    side: String,
}

#[derive(Serialize)]
struct Played {
    #[serde(flatten)]
    summary: Summary,
    /// The value of each of the summary's starts, where it is known.
    values: Vec<Option<i32>>,
    starts_left_out: usize,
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

    /// Writes the page.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let content = &self.content;
        let trusted = |text: String| minijinja::Value::from_safe_string(text);
        let context = minijinja::context! {
            title => content.title.as_str(),
            has_evaluations => content.evaluations.is_some(),
            has_match => content.played.is_some(),
            // Inside a script element only `<` can end the text or begin markup.
            data => trusted(serde_json::to_string(content)?.replace('<', "\\u003c")),
            style => trusted(include_str!("page/style.css").into()),
            pieces => trusted(diagram::PIECES.into()),
            script => trusted(SCRIPTS.concat()),
        };
        // The name's extension turns escaping on.
        let page = minijinja::Environment::new().render_named_str(
            "page.html",
            include_str!("page/page.html"),
            context,
        );
        out.write_all(page.map_err(io::Error::other)?.as_bytes())
    }
}

impl Content {
    pub(super) fn new(title: String, rules: Rules) -> Content {
        Content { title, rules: describe(rules), evaluations: None, played: None }
    }

    /// Adds the `results` that are known of `asked` starts.
    pub(super) fn add_evaluations(
        &mut self,
        results: &Results,
        asked: usize,
        band: Band,
    ) -> Result<(), StoreError> {
        let side = band.side();
        let examples = if band.needs_win_chances() { results.measures()? } else { Vec::new() };
        let one_sided = band
            .favouring(if side == Side::Black { Side::Black } else { Side::White })
            .window(examples.iter());
        let (low, high) = one_sided.0[0].clone().into_inner();
        let [low, high] = if side == Side::Black { [-high, -low] } else { [low, high] }
            .map(|end| end.is_finite().then_some(end));

        self.evaluations = Some(Evaluations {
            source: results.settings().to_string(),
            asked,
            error: results.typical_error()?,
            players: results.model().players().to_owned(),
            scale_warning: results.scale_warning(),
            band: InitialBand { low, high, side: side.to_string() },
            listing: Listing::new(results, &band.window(examples.iter()))?,
            patterns: Patterns::new(results),
        });
        Ok(())
    }

    /// `values` go with the summary's starts.
    pub(super) fn add_match(&mut self, mut summary: Summary, mut values: Vec<Option<i32>>) {
        let starts_left_out = summary.by_start.len().saturating_sub(MOST_MATCH_STARTS);
        summary.by_start.truncate(MOST_MATCH_STARTS);
        values.resize(summary.by_start.len(), None);
        self.played = Some(Played { summary, values, starts_left_out });
    }
}

/// The rules, as a handout states them to players.
fn describe(rules: Rules) -> Vec<&'static str> {
    let mut lines = if rules.is_extreme() {
        vec![
            "Extreme rules. Checkmate wins.",
            match rules.stalemate {
                Stalemate::Stronger => {
                    "Stalemate wins for the side that gives it, unless that side is behind in material (pawn 1, knight 3, bishop 3, rook 5, queen 9), when it is a draw."
                }
                Stalemate::Deliverer => "Stalemate wins for the side that gives it.",
            },
            "A king and one knight or bishop win against a bare king once the piece has survived three moves by each side.",
            "Two bare kings, threefold repetition and the fifty-move rule draw.",
        ]
    } else {
        vec![
            "Standard rules. Checkmate wins. Stalemate, insufficient material, threefold repetition and the fifty-move rule draw.",
        ]
    };
    lines.extend(
        rules
            .armageddon
            .then_some("Armageddon: every draw, whatever its cause, counts as a win for Black."),
    );
    lines
        .push("Where castling is allowed, king and rook end on g and f, or on c and d, wherever they began.");
    lines
}
