//! Plays a match, and writes its games and its summary however it ends.

use std::time::Duration;

use super::args::MatchArgs;
use super::live_view::LiveView;
use crate::cli::advice::describe_match_warning;
use crate::cli::commands::backup::take_backup_note;
use crate::cli::commands::tablebase::build_missing_tables;
use crate::cli::flags::{ROW_FORMATS, optional_output};
use crate::cli::interrupt::{run_until_signalled, runtime, wait_for_outputs};
use crate::cli::render::pool_split::{announce_rules_of_forecasts, look_up_and_announce_split};
use crate::cli::render::{Destination, match_summary};
use crate::engine::Log;
use crate::play::{Match, MatchConfig, MatchRecord, PgnFile, TimeEstimate};
use crate::store::StoreLocation;
use crate::text::{counted, format_duration, grouped};

/// A match that is interrupted as it opens gets this long to read the games that it already has.
const OPENING_GRACE: Duration = Duration::from_millis(2500);

pub(crate) fn run(args: &MatchArgs) -> anyhow::Result<()> {
    let destination = args.destination.prepare(ROW_FORMATS)?;
    let pgn_output = optional_output(args.pgn.as_deref())?;
    let mut pgn = pgn_output
        .map(|output| PgnFile::new(output, args.pgn_style.style()).appending(args.pgn_append));
    let mut config = args.config()?;
    build_missing_tables(&config.tables(), &config.endings_needed())?;
    if let Some(output) = optional_output(args.log.as_deref())? {
        config.log = Some(Log::new(output.append()?));
    }
    look_up_and_announce_split(config.rules, &config.starts, args.store.location());
    announce_rules_of_forecasts(config.rules);

    wait_for_outputs();
    let mut opened = None;
    let played = open_and_play(config, &args.store.location(), &mut opened, pgn.as_mut());
    // The games so far are worth writing after an interrupt or an error too.
    let Some(contest) = &opened else { return played };
    let record = contest.record();
    if played.is_err() && record.played() == 0 {
        return played;
    }
    let games_written = match pgn {
        Some(pgn) => finish_pgn(pgn, record),
        None => Ok(()),
    };
    let summary_written = write_summary(&destination, record, args.by_start);
    first_error([played, games_written, summary_written])
}

/// Opens the match and plays it, until it ends or a signal comes. The match is put in `opened`, so
/// that its games outlive an interrupt or an error.
fn open_and_play(
    config: MatchConfig,
    store: &StoreLocation,
    opened: &mut Option<Match>,
    pgn: Option<&mut PgnFile>,
) -> anyhow::Result<()> {
    let runtime = runtime()?;
    let is_varied = config.variety.is_some();
    let open = Box::pin(async {
        *opened = Some(Match::open(config, &store.open()?).await?);
        Ok(())
    });
    run_until_signalled(&runtime, OPENING_GRACE, open)?;
    let contest = opened.as_mut().expect("opening succeeded, so it has stored the match");
    run_until_signalled(&runtime, Duration::ZERO, Box::pin(play(contest, is_varied, pgn)))
}

async fn play(
    contest: &mut Match,
    is_varied: bool,
    pgn: Option<&mut PgnFile>,
) -> anyhow::Result<()> {
    announce_stored_games(contest.record());
    for warning in contest.warnings() {
        note!("{}", describe_match_warning(warning, is_varied));
    }
    if !contest.record().is_finished() {
        announce_plan(contest);
    }
    let mut view = LiveView::new(contest.record(), pgn);
    contest.play(|event| view.show(event)).await?;
    // The progress bar must be gone before the next note.
    drop(view);
    if let Some(id) = contest.record().id() {
        note!("The store has this as match {id}.");
    }
    Ok(())
}

fn announce_stored_games(record: &MatchRecord) {
    if record.played() == 0 {
        return;
    }
    if record.is_finished() {
        note!(
            "This match is already finished, so nothing was played; these are its stored results. \
             Add --fresh to play it again, or raise --pairs to extend it."
        );
    } else {
        let scheduled = counted(record.scheduled(), "game");
        note!("Resuming: the store holds {} of {scheduled}.", grouped(record.played()));
    }
}

/// Says how many games are left, and how long they will take.
fn announce_plan(contest: &Match) {
    let TimeEstimate { games, jobs, time, basis } = contest.estimate();
    let plan = contest.record().plan();
    note!(
        "Playing {}{} of {}, {jobs} at once. That takes about {}, {basis}.",
        if plan.sprt.is_some() { "up to " } else { "" },
        counted(games, "game"),
        if plan.conditions.classical { "classical chess" } else { "Chess960" },
        format_duration(time)
    );
}

fn finish_pgn(mut pgn: PgnFile, record: &MatchRecord) -> anyhow::Result<()> {
    let written = pgn.finish(record)?;
    if let Some(text) = take_backup_note(&mut pgn) {
        note!("{text}");
    }
    if let Some(path) = pgn.path() {
        note!("Wrote {} to {}", counted(written, "game"), path.display());
    }
    Ok(())
}

fn write_summary(
    destination: &Destination,
    record: &MatchRecord,
    by_start: bool,
) -> anyhow::Result<()> {
    destination.write(&mut |out| {
        match_summary::write(out, &record.summary(), destination.format, by_start)
    })?;
    destination.announce("the summary");
    Ok(())
}

/// Returns the first error, which decides the exit status, and prints any others.
fn first_error(outcomes: [anyhow::Result<()>; 3]) -> anyhow::Result<()> {
    let mut errors = outcomes.into_iter().filter_map(Result::err);
    let Some(first) = errors.next() else { return Ok(()) };
    for error in errors {
        note!("error: {error:#}");
    }
    Err(first)
}
