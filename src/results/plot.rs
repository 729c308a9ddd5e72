//! A picture of results, with their forecast beside them.

use std::fmt::Write;

use super::{PlayerRow, StartRow, ValueRow};
use crate::stats::Share;
use crate::text::{counted, excerpt};

const LEFT: f64 = 210.0;
const WIDTH: f64 = 460.0;
const TOP: f64 = 74.0;
const ROW: f64 = 46.0;
const BAR: f64 = 24.0;
/// Blue, grey and orange stay apart for colour-blind readers.
const COLOURS: [&str; 3] = ["#3d7fc4", "#c9ccd1", "#d9822b"];
const LONGEST_LABEL: usize = 24;

/// One row of a plot: some games, split into wins, draws and losses.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Bar {
    /// What the games have in common.
    pub label: String,
    /// What the three parts are called.
    pub key: [&'static str; 3],
    /// The games in each part.
    pub counts: [u64; 3],
    /// The shares that were forecast.
    pub forecast: Option<[f64; 3]>,
}

impl From<&ValueRow> for Bar {
    fn from(row: &ValueRow) -> Bar {
        Bar {
            label: format!("{:.2}..{:.2}", f64::from(row.from) / 100.0, f64::from(row.to) / 100.0),
            key: ["Favoured side wins", "Draws", "Upsets"],
            counts: [row.favoured_wins, row.draws, row.upsets],
            forecast: row.forecast.map(|forecast| [forecast.wins, forecast.draws, forecast.upsets]),
        }
    }
}

impl From<&StartRow> for Bar {
    fn from(StartRow { summary, .. }: &StartRow) -> Bar {
        let counts =
            [summary.results.white_wins, summary.results.draws, summary.results.black_wins];
        Bar {
            label: summary.id.clone(),
            key: ["White wins", "Draws", "Black wins"],
            counts,
            forecast: None,
        }
    }
}

impl From<&PlayerRow> for Bar {
    fn from(PlayerRow { standing, .. }: &PlayerRow) -> Bar {
        let counts = [standing.wins, standing.draws, standing.losses];
        Bar {
            label: standing.player.clone(),
            key: ["Wins", "Draws", "Losses"],
            counts,
            forecast: None,
        }
    }
}

impl Bar {
    /// The games in all three parts.
    pub fn games(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The share of each part, with its interval.
    pub fn shares(&self) -> [Share; 3] {
        self.counts.map(|count| Share::of(count as f64, self.games()))
    }
}

/// A self-contained SVG image of `bars` under a `title`.
pub fn plot(title: &str, bars: &[Bar]) -> String {
    let bottom = TOP + ROW * bars.len() as f64;
    let mut svg = Svg(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 780 {0}\" width=\"780\" height=\"{0}\" \
         font-family=\"sans-serif\" font-size=\"13\" role=\"img\">\n",
        bottom + 66.0
    ));
    svg.rectangle((0.0, 0.0), (780.0, bottom + 66.0), "#fff");
    svg.text((16.0, 24.0), "font-weight=\"bold\"", title);
    for ((name, colour), x) in bars.iter().take(1).flat_map(|bar| bar.key).zip(COLOURS).zip([
        LEFT,
        LEFT + 170.0,
        LEFT + 290.0,
    ]) {
        svg.rectangle((x, 42.0), (14.0, 14.0), colour);
        svg.text((x + 20.0, 54.0), "", name);
    }
    for (bar, row) in bars.iter().zip(0..) {
        svg.bar(bar, TOP + ROW * f64::from(row));
    }
    for percent in (0..=100).step_by(20) {
        svg.text(
            (LEFT + WIDTH * f64::from(percent) / 100.0, bottom + 10.0),
            "text-anchor=\"middle\"",
            &format!("{percent}%"),
        );
    }
    let forecast = if bars.iter().any(|bar| bar.forecast.is_some()) {
        " Thin bars are the forecast."
    } else {
        ""
    };
    svg.text((LEFT, bottom + 34.0), "", &format!("Share of the games.{forecast}"));
    svg.text(
        (LEFT, bottom + 52.0),
        "",
        "Black lines are the 95% intervals of the two outer shares.",
    );
    svg.0 + "</svg>\n"
}

struct Svg(String);

impl Svg {
    fn rectangle(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), colour: &str) {
        let _ = writeln!(
            self.0,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}"/>"#
        );
    }

    fn text(&mut self, (x, y): (f64, f64), attributes: &str, words: &str) {
        let words = excerpt(words)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace(['\u{fffe}', '\u{ffff}'], " ");
        let _ = writeln!(self.0, r#"<text x="{x:.0}" y="{y:.0}" {attributes}>{words}</text>"#);
    }

    fn stack(&mut self, shares: [f64; 3], y: f64, height: f64) {
        let mut x = LEFT;
        for (share, colour) in shares.into_iter().zip(COLOURS) {
            self.rectangle((x, y), (WIDTH * share, height), colour);
            x += WIDTH * share;
        }
    }

    fn bar(&mut self, bar: &Bar, y: f64) {
        let shares @ [wins, draws, losses] = bar.shares();
        let label = match bar.label.char_indices().nth(LONGEST_LABEL) {
            Some((cut, _)) => format!("{}…", &bar.label[..cut]),
            None => bar.label.clone(),
        };
        self.text((LEFT - 10.0, y + 17.0), "text-anchor=\"end\"", &label);
        self.text((LEFT + WIDTH + 10.0, y + 17.0), "", &counted(bar.games(), "game"));
        self.stack(shares.map(|share| share.share), y, BAR);
        bar.forecast.into_iter().for_each(|forecast| self.stack(forecast, y + BAR + 2.0, 8.0));
        for (low, high) in [(wins.low, wins.high), (1.0 - losses.high, 1.0 - losses.low)] {
            self.rectangle(
                (LEFT + WIDTH * low, y + BAR - 4.0),
                (WIDTH * (high - low), 1.5),
                "#000",
            );
        }
        // A number needs a part that is wide enough for it.
        for (share, before, ink) in [(wins.share, 0.0, "#fff"), (draws.share, wins.share, "#000")]
            .into_iter()
            .filter(|part| part.0 > 0.08)
        {
            let place = (LEFT + WIDTH * (before + share / 2.0), y + 15.0);
            self.text(
                place,
                &format!("text-anchor=\"middle\" fill=\"{ink}\""),
                &format!("{:.0}%", 100.0 * share),
            );
        }
    }
}
