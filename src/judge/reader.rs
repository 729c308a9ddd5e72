//! Judging files of games, and keeping the totals.

use std::io::{self, Read, Write};
use std::path::Path;

use shakmaty::ByColor;

use super::assigned::Assigned;
use super::game::{Verdict, verdict};
use crate::formats::ReadError;
use crate::formats::pgn::{GameText, PgnSource};
use crate::rules::Rules;
use crate::start::{Schedule, Starts};
use crate::stats::Standings;
use crate::tablebase::Tables;

/// Judges any number of PGN files as one event.
pub struct Judge {
    rules: Rules,
    assigned: Option<Assigned>,
    trust_results: bool,
    tables: Tables,
    totals: Totals,
}

/// What a [`Judge`] has seen so far.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Totals {
    /// All games.
    pub games: u64,
    /// Those whose result the rules change.
    pub changed: u64,
    /// Those that began from a start that was not assigned.
    pub unassigned: u64,
    /// Those that a schedule could check only against all its rounds, since they name none.
    pub without_round: u64,
    /// Those that could not be replayed, and have no score.
    pub unscored: u64,
    /// The players' points.
    pub standings: Standings,
}

/// One game of a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct JudgedGame<'a> {
    /// Its number among all that the judge has seen, from 1.
    pub number: u64,
    /// The name of its file.
    pub file: &'a str,
    /// The line on which it begins, from 1.
    pub line: u64,
    /// What the rules make of it.
    pub verdict: Result<Verdict, Unreplayable>,
    text: GameText,
    rules: Rules,
}

/// Why a game has no verdict: an illegal move, or a start or variant that is not chess.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreplayable(String);

/// Why judging had to stop.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JudgeError {
    /// A file cannot be read to its end, or holds no games.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The function that was given the games returned this error.
    #[error(transparent)]
    Listener(#[from] io::Error),
}

impl JudgedGame<'_> {
    /// Writes the game with its new result, keeping its tags, comments and variations. One that has
    /// no verdict is written as it was.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_pgn(&self, out: &mut dyn Write) -> io::Result<()> {
        match (&self.verdict, self.text.parse()) {
            (Ok(verdict), Ok(game)) => verdict.write_rescored(out, &game, self.rules),
            _ => out.write_all(self.text.verbatim().as_bytes()),
        }
    }
}

impl Judge {
    /// A judge that applies these rules.
    pub fn new(rules: Rules) -> Judge {
        Judge {
            rules,
            assigned: None,
            trust_results: false,
            tables: Tables::new(rules),
            totals: Totals::default(),
        }
    }

    /// The same judge, which also checks that each game began from one of these starts, or with the
    /// moves of one.
    #[must_use]
    pub fn with_assigned(self, starts: &Starts) -> Judge {
        Judge { assigned: Some(Assigned::new(starts)), ..self }
    }

    /// The same judge, which also checks each game against the starts of the round in its `Round`
    /// tag.
    #[must_use]
    pub fn with_schedule(self, schedule: &Schedule) -> Judge {
        Judge { assigned: Some(Assigned::by_round(schedule)), ..self }
    }

    /// The same judge, for whom a move that cannot be read or played leaves the recorded result
    /// standing. Boards that record games often end with such a move.
    #[must_use]
    pub fn trusting_results(self) -> Judge {
        Judge { trust_results: true, ..self }
    }

    /// The same judge, with its endgame tables in this folder. They decide the games that a server
    /// ended for lack of material where the Extreme rules play on, and are built as needed.
    #[must_use]
    pub fn with_tables_in(self, folder: impl AsRef<Path>) -> Judge {
        Judge { tables: Tables::in_folder(folder, self.rules), ..self }
    }

    /// What it has seen so far.
    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// Judges the games of a file, plain or packed, and hands them to `on_game` in order. The path
    /// `-` is standard input.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or holds no games, or `on_game` fails.
    pub fn read_file(
        &mut self,
        path: impl AsRef<Path>,
        on_game: impl FnMut(JudgedGame<'_>) -> io::Result<()>,
    ) -> Result<(), JudgeError> {
        self.read_source(PgnSource::File(path.as_ref()), on_game)
    }

    /// Like [`Judge::read_file`], for a stream. Its `name` is for messages.
    ///
    /// # Errors
    ///
    /// As for [`Judge::read_file`].
    pub fn read(
        &mut self,
        name: &str,
        mut pgn: impl Read,
        on_game: impl FnMut(JudgedGame<'_>) -> io::Result<()>,
    ) -> Result<(), JudgeError> {
        self.read_source(PgnSource::Stream(name, &mut pgn), on_game)
    }

    fn read_source(
        &mut self,
        source: PgnSource<'_>,
        mut on_game: impl FnMut(JudgedGame<'_>) -> io::Result<()>,
    ) -> Result<(), JudgeError> {
        let (rules, trust_results) = (self.rules, self.trust_results);
        let judge = move |text: GameText| {
            (
                text.parse()
                    .and_then(|game| verdict(&game, rules, trust_results))
                    .map_err(Unreplayable),
                text,
            )
        };
        source.for_each_game(judge, |file, (mut verdict, text)| {
            self.count(verdict.as_mut().ok(), &text);
            Ok(on_game(JudgedGame {
                number: self.totals.games,
                file,
                line: text.line,
                verdict,
                text,
                rules,
            })?)
        })
    }

    fn count(&mut self, verdict: Option<&mut Verdict>, text: &GameText) {
        let totals = &mut self.totals;
        totals.games += 1;
        let Some(verdict) = verdict else { return totals.unscored += 1 };
        verdict.consult(&self.tables, self.rules);
        if let Some(assigned) = &self.assigned
            && (verdict.award.is_none() || verdict.ply > 0)
        {
            totals.without_round += u64::from(!assigned.check(verdict, text));
        }
        totals.changed += u64::from(verdict.is_changed());
        totals.unassigned += u64::from(verdict.assigned == Some(false));
        let players = ByColor { white: &*verdict.white, black: &verdict.black };
        match (&verdict.award, verdict.result.known()) {
            (Some(award), _) => totals.standings.award(players, award.half_points, award.bye),
            (None, Some(outcome)) => totals.standings.add(players, outcome),
            (None, None) => {}
        }
    }
}
