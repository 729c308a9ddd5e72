//! Judging the files, and summing up.

use std::io::{self, Write};
use std::path::Path;

use anyhow::bail;

use super::adviser::Adviser;
use super::args::JudgeArgs;
use super::standings::FinalStandings;
use super::verdict_writer::{VerdictWriter, note_on_game};
use crate::formats::{Format, ReadError};
use crate::judge::{Judge, JudgeError, Totals, Tournament};
use crate::rules::Rules;
use crate::text::{counted, grouped};

pub(crate) const FORMATS: &[Format] =
    &[Format::Table, Format::Pgn, Format::Csv, Format::Json, Format::Jsonl];

pub(in crate::cli::commands) fn run(args: &JudgeArgs) -> anyhow::Result<()> {
    let destination = args.destination.prepare(FORMATS)?;
    let rules = args.rules.rules()?;
    let standings_file = args.standings.prepare_file()?;
    let mut session = JudgingSession {
        args,
        judge: args.judge(rules)?,
        adviser: args.advice.start_adviser(rules)?,
        tournament: args.standings.new_tournament(),
        read_error: None,
    };
    let written = destination.write(&mut |out| session.judge_files(out, destination.format));
    let failed_searches = session.adviser.take().map_or(0, Adviser::finish);
    if let Some(error) = session.read_error {
        return Err(error.into());
    }
    written?;

    let totals = session.judge.totals();
    let standings = session.standings();
    if destination.format != Format::Table && !standings.is_empty() {
        // Only a table has a place for the standings, so here they become a note.
        let _ = standings.write_text(&mut io::BufWriter::new(io::stderr()));
    }
    print_totals(totals, rules, args);
    standings.print_notes();
    destination.announce(&counted(totals.games - totals.unscored, "judged game"));
    if let Some(file) = &standings_file {
        standings.write_file(file)?;
    }

    check_all_scored(totals, args)?;
    if failed_searches > 0 {
        bail!("the engine gave no advice on {}", counted(failed_searches, "unfinished game"));
    }
    Ok(())
}

/// All that takes part in judging the files.
struct JudgingSession<'a> {
    args: &'a JudgeArgs,
    judge: Judge,
    adviser: Option<Adviser>,
    tournament: Option<Tournament>,
    /// The error of the first file that could not be read to its end.
    read_error: Option<ReadError>,
}

impl JudgingSession<'_> {
    /// Judges the games of all files, and writes each game as soon as it is judged.
    ///
    /// A file that cannot be read to its end does not stop the other files from being judged. But
    /// it makes the writing fail afterwards, so that a partial output never replaces a whole file.
    fn judge_files(&mut self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        let mut writer = VerdictWriter::new(out, format, self.adviser.is_some())?;
        for path in &self.args.files {
            match self.judge_file(path, &mut writer) {
                Ok(()) => {}
                Err(JudgeError::Listener(error)) => return Err(error),
                Err(JudgeError::Read(error)) => {
                    self.read_error.get_or_insert(error);
                }
            }
        }
        if let Some(out) = writer.finish()? {
            let standings = self.standings();
            if !standings.is_empty() {
                writeln!(out)?;
                standings.write_text(out)?;
            }
        }
        if self.read_error.is_some() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(())
    }

    fn judge_file(
        &mut self,
        path: &Path,
        writer: &mut VerdictWriter<'_>,
    ) -> Result<(), JudgeError> {
        self.judge.read_file(path, |mut game| {
            if let Some(adviser) = &mut self.adviser
                && let Err(error) = adviser.advise(&mut game)
            {
                note_on_game(&game, &format!("the engine gave no advice: {error}"));
            }
            if let Some(tournament) = &mut self.tournament {
                tournament.add(&game);
            }
            writer.write(&game)
        })
    }

    fn standings(&self) -> FinalStandings<'_> {
        self.args.standings.rank(&self.judge.totals().standings, self.tournament.as_ref())
    }
}

fn print_totals(totals: &Totals, rules: Rules, args: &JudgeArgs) {
    for text in &totals.notes {
        note!("warning: {text}");
    }
    note!(
        "{} under the rules {rules}: {} changed",
        counted(totals.games, "game"),
        counted(totals.changed, "result")
    );
    if let Some(tagged) = totals.tagged_rules
        && !args.rules.are_given()
    {
        let armageddon = if tagged.armageddon { " --armageddon" } else { "" };
        note!(
            "warning: a game's Rules tag says `{tagged}`, but the standard rules were applied; \
             to apply its own, give {}{armageddon}",
            flags_for_tables(tagged)
        );
    }
    if args.adjudicate {
        let adjudicated = counted(totals.adjudicated, "game");
        note!("{adjudicated} adjudicated, and {} still unfinished", grouped(totals.unfinished));
    } else if totals.unfinished > 0 {
        note!("The standings leave out {}", counted(totals.unfinished, "unfinished game"));
    }
    if args.checks_starts() {
        note!("{} began from a start that was not assigned", counted(totals.unassigned, "game"));
    }
    if totals.without_round > 0 {
        let games = counted(totals.without_round, "game");
        note!("warning: {games} named no round, so the start of any round was accepted");
    }
    if totals.without_table > 0 {
        note!(
            "note: {} stopped with four men, and the endgame tables were not consulted because \
             they are not built; `fractal960 tablebase build {}` builds them in about a minute",
            counted(totals.without_table, "game"),
            flags_for_tables(rules)
        );
    }
}

/// Returns the flags with which `tablebase build` builds the tables for these rules.
fn flags_for_tables(rules: Rules) -> String {
    if rules.is_extreme() {
        format!("--rules {} --stalemate {}", rules.set, rules.stalemate)
    } else {
        format!("--rules {}", rules.set)
    }
}

fn check_all_scored(totals: &Totals, args: &JudgeArgs) -> anyhow::Result<()> {
    if totals.unscored == 0 {
        return Ok(());
    }
    let unscored = grouped(totals.unscored);
    let mut message = format!("{unscored} of the games could not be replayed, and have no score");
    if args.has_typed_start() {
        message.push_str("; a single --start sets up only the games that have no tags at all");
    }
    if !args.trust_result {
        message.push_str("; --trust-result gives a game with a faulty move its recorded result");
    }
    bail!(message)
}
