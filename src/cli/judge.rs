use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::flags::{OutputFlags, RuleFlags, StartFlags};
use super::match_summary::write_standings;
use crate::formats::input::Input;
use crate::formats::{Cell, Format, Records};
use crate::judge::{Judged, Verdict, judge_all};
use crate::rules::Rules;
use crate::start::{Finder, Start};
use crate::stats::Standings;
use crate::text::{counted, grouped};

/// Replay games and score them under a set of rules
///
/// With --set, --from or --start, games that began from any other position are flagged. With
/// --format pgn the games are written back with their new results.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fractal960 judge games.pgn --rules extreme\n  fractal960 judge games.pgn --rules extreme --armageddon --set antisym -o rescored.pgn"
)]
pub(super) struct Args {
    /// PGN files, plain or packed; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    assigned: StartFlags,
    #[command(flatten)]
    output: OutputFlags,
}

const FORMATS: [Format; 5] = [Format::Table, Format::Pgn, Format::Csv, Format::Json, Format::Jsonl];
const COLUMNS: &[&str] = &[
    "game",
    "white",
    "black",
    "result",
    "reason",
    "ply",
    "recorded",
    "threefold_ply",
    "board_result",
    "changed",
    "start",
    "assigned",
];
const TABLE_COLUMNS: &[&str] =
    &["game", "white", "black", "result", "reason", "ply", "recorded", "threefold", "notes"];

/// What has been seen of the games so far.
struct Sitting {
    rules: Rules,
    format: Format,
    assigned: Option<Finder>,
    standings: Standings,
    games: u64,
    changed: u64,
    unassigned: u64,
    unscored: u64,
}

enum Sink<'a> {
    Games(&'a mut dyn Write),
    Rows(Records<&'a mut dyn Write>),
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.output.prepare(&FORMATS)?;
    let rules = args.rules.rules()?;
    let assigned = (args.assigned.has_source() || args.assigned.is_custom())
        .then(|| args.assigned.load())
        .transpose()?;
    for path in &args.files {
        path.metadata()
            .map(drop)
            .or_else(|error| if path.as_os_str() == "-" { Ok(()) } else { Err(error) })
            .with_context(|| path.display().to_string())?;
    }
    let format = destination.format;
    let mut sitting = Sitting {
        rules,
        format,
        assigned: assigned.map(|starts| starts.finder()),
        standings: Standings::default(),
        games: 0,
        changed: 0,
        unassigned: 0,
        unscored: 0,
    };
    // A file that cannot be read to its end fails the writing too, so that no partial file replaces a whole one.
    let mut unreadable = None;
    let written = destination.output.write(|out| {
        let mut sink = match format {
            Format::Pgn => Sink::Games(out),
            _ => Sink::Rows(Records::new(
                out,
                format,
                if format == Format::Table { TABLE_COLUMNS } else { COLUMNS },
            )?),
        };
        for path in &args.files {
            unreadable = unreadable.take().or(sitting.judge_file(path, &mut sink)?.err());
        }
        if let Sink::Rows(records) = sink {
            let out = records.finish()?;
            if format == Format::Table && sitting.games > 0 {
                writeln!(out).and_then(|()| write_standings(out, &sitting.standings.ranked()))?;
            }
        }
        if unreadable.is_some() { Err(io::ErrorKind::InvalidData.into()) } else { Ok(()) }
    });
    if let Some(why) = unreadable {
        bail!(why);
    }
    written?;
    if format != Format::Table {
        let _ = write_standings(&mut io::stderr(), &sitting.standings.ranked());
    }
    note!(
        "{} under the rules {rules}: {} changed",
        counted(sitting.games, "game"),
        counted(sitting.changed, "result")
    );
    if sitting.assigned.is_some() {
        note!("{} began from a start that was not assigned", counted(sitting.unassigned, "game"));
    }
    destination.announce(&counted(sitting.games - sitting.unscored, "judged game"));
    if sitting.unscored > 0 {
        bail!("{} of the games could not be replayed, and have no score", grouped(sitting.unscored));
    }
    Ok(())
}

impl Sitting {
    /// The outer error is one of writing, the inner one of reading.
    fn judge_file(&mut self, path: &std::path::Path, sink: &mut Sink<'_>) -> io::Result<Result<(), String>> {
        let before = self.games;
        let judge_text =
            |name: &str, text: &mut dyn io::BufRead| match judge_all(text, self.rules, |judged| {
                self.report(name, judged, sink)
            }) {
                Ok(read) => read.map_err(|(line, cause)| Ok(format!("{name}, line {line}: {cause}"))),
                Err(error) => Err(Err(error)),
            };
        Ok(match Input::open(path).and_then(|mut input| input.for_each_text(judge_text)) {
            Err(error) => Err(format!("{}: {error}", path.display())),
            Ok(Err(stopped)) => Err(stopped?),
            Ok(Ok(())) if self.games == before => {
                Err(format!("{}: it holds no games in PGN", path.display()))
            }
            Ok(Ok(())) => Ok(()),
        })
    }

    fn report(&mut self, file: &str, (text, verdict): Judged, sink: &mut Sink<'_>) -> io::Result<()> {
        self.games += 1;
        let verdict = match (verdict, &mut *sink) {
            (Ok(verdict), _) => verdict,
            (Err(why), sink) => {
                note!("{file}, line {}: game {}: {why}", text.line, self.games);
                self.unscored += 1;
                return if let Sink::Games(out) = sink {
                    out.write_all(text.verbatim().as_bytes())
                } else {
                    Ok(())
                };
            }
        };
        let assigned = self.is_assigned(&verdict.start);
        self.changed += u64::from(verdict.is_changed());
        self.unassigned += u64::from(assigned == Some(false));
        if let Some(outcome) = verdict.result.known() {
            self.standings.add(verdict.players.as_ref().map(String::as_str), outcome);
        }
        match sink {
            Sink::Rows(records) => records.write(&self.cells(verdict, assigned)),
            Sink::Games(out) => {
                if assigned == Some(false) {
                    note!(
                        "{file}, line {}: game {}: start {} was not assigned",
                        text.line,
                        self.games,
                        verdict.start
                    );
                }
                verdict.write_rescored(out, &text, self.rules)
            }
        }
    }

    fn is_assigned(&self, start: &Start) -> Option<bool> {
        let mut is_assigned = false;
        self.assigned.as_ref()?(&start.key(), &mut |_| is_assigned = true);
        Some(is_assigned)
    }

    fn cells(&self, verdict: Verdict, assigned: Option<bool>) -> Vec<Cell> {
        let rest: Vec<Cell> = if self.format == Format::Table {
            let notes = [
                verdict.is_changed().then(|| "result changed".to_owned()),
                (verdict.on_board != verdict.result).then(|| "drawn on the board".to_owned()),
                (assigned == Some(false)).then(|| format!("start {} not assigned", verdict.start)),
            ];
            vec![itertools::join(notes.into_iter().flatten(), ", ").into()]
        } else {
            vec![
                verdict.on_board.as_str().into(),
                verdict.is_changed().into(),
                verdict.start.id().into(),
                assigned.into(),
            ]
        };
        let reason = verdict.reason_name();
        let Verdict { players, result, ply, recorded, threefold_ply, .. } = verdict;
        let first = [
            self.games.into(),
            players.white.into(),
            players.black.into(),
            result.as_str().into(),
            reason.into(),
            ply.into(),
            recorded.as_str().into(),
            threefold_ply.into(),
        ];
        first.into_iter().chain(rest).collect()
    }
}
