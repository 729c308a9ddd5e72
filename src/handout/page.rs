//! Putting a handout together, and writing it.

use std::io::{self, Write};

use itertools::Itertools;
use minijinja::value::Serde;
use serde::Serialize;

use super::card::Card;
use super::check::Check;
use super::config::{Given, HandoutConfig, HandoutError, MOST_STARTS};
use super::rules::{CASTLING, in_words};
use crate::formats::{diagram, html};
use crate::start::Scheduled;

/// A page that is ready to be written.
pub struct Handout {
    config: HandoutConfig,
    sheets: Vec<Sheet>,
    check: Option<Check>,
    out_of_turn: Vec<String>,
}

/// One round, or one start where there are no rounds.
#[derive(Serialize)]
struct Sheet {
    label: String,
    cards: Vec<Card>,
    /// The rules, for when it is printed alone.
    rules: Vec<&'static str>,
}

impl Handout {
    /// Lays out every start that it is given.
    ///
    /// # Errors
    ///
    /// If there are none or too many, or they cannot have come from the pool.
    pub fn new(config: &HandoutConfig) -> Result<Handout, HandoutError> {
        let (mut entries, word) = match (&config.given, config.round) {
            (Given::Schedule(schedule), _) => (schedule.entries().to_vec(), "Round"),
            (Given::Starts(_), Some(round)) => return Err(HandoutError::NoSuchRound(round)),
            (Given::Starts(starts), None) if starts.len() > MOST_STARTS => {
                return Err(HandoutError::TooMany(starts.len()));
            }
            (Given::Starts(starts), None) => {
                let numbered = (1..).zip(starts.iter());
                (numbered.map(|(place, start)| Scheduled::new(place, start)).collect(), "No.")
            }
        };
        entries.retain(|entry| config.round.is_none_or(|round| entry.round <= round));
        let shown =
            entries.iter().filter(|entry| config.round.is_none_or(|round| entry.round == round));
        match shown.clone().count() {
            0 => return Err(config.round.map_or(HandoutError::Empty, HandoutError::NoSuchRound)),
            count if count > MOST_STARTS => return Err(HandoutError::TooMany(count)),
            _ => {}
        }
        let label = |round: u32| format!("{word} {round}");
        let rounds = shown.chunk_by(|entry| entry.round);
        let sheets = rounds.into_iter().map(|(round, entries)| {
            let cards = entries.map(|entry| Card::new(&entry.start, config.castling)).collect_vec();
            Sheet { label: label(round), rules: rules_for(config, &cards), cards }
        });
        let sheets = sheets.collect();
        let (check, out_of_turn) = Check::new(config, &entries, label)?;
        Ok(Handout { config: config.clone(), sheets, check, out_of_turn })
    }

    /// How many starts it shows.
    pub fn starts(&self) -> usize {
        self.sheets.iter().map(|sheet| sheet.cards.len()).sum()
    }

    /// Whether players can check the draw, but need their own copy of the pool for that.
    pub fn lacks_pool(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.pool.is_none())
    }

    /// The rounds whose beacon puts other starts first, which no earlier round accounts for. The
    /// page tells players so.
    pub fn out_of_turn(&self) -> &[String] {
        &self.out_of_turn
    }

    /// Writes the page.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let config = &self.config;
        let context = minijinja::context! {
            title => config.title.as_str(),
            paper => config.paper.map(|paper| paper.to_string()),
            page_per_round => config.page_per_round,
            rules => rules_for(config, self.sheets.iter().flat_map(|sheet| &sheet.cards)),
            sheets => Serde(&self.sheets),
            beacons => Serde(self.check.as_ref().map(Check::beacons)),
            check => self.check.as_ref().map(html::embedded).transpose()?,
            definitions => html::trusted(diagram::definitions()),
            style => html::trusted(include_str!("page/style.css")),
            script => html::trusted(include_str!("page/check.js")),
        };
        html::write(out, include_str!("page/page.html"), context)
    }
}

fn rules_for<'a>(
    config: &HandoutConfig,
    cards: impl IntoIterator<Item = &'a Card>,
) -> Vec<&'static str> {
    let has_castling = cards.into_iter().any(|card| !card.castling.is_empty());
    in_words(config.rules).into_iter().chain(has_castling.then_some(CASTLING)).collect()
}
