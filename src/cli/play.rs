//! `match`, which is a keyword.

use super::flags::{OutputFlags, checked_output};
use super::interrupt::interruptible;
pub(super) use super::match_flags::Args;
use super::progress::ProgressBar;
use super::{advice, match_summary};
use crate::formats::Output;
use crate::play::{Event, Match, MatchRecord};
use crate::text::{counted, grouped};

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.output.prepare(&OutputFlags::ROWS)?;
    let pgn = args.pgn.as_deref().map(|path| checked_output(Some(path))).transpose()?;
    let mut opened = None;
    let outcome = interruptible(play(args, &mut opened));
    // The games so far are worth having after an interrupt too.
    let Some(record) =
        opened.as_ref().map(Match::record).filter(|record| outcome.is_ok() || record.played() > 0)
    else {
        return outcome;
    };
    let written = pgn.map_or(Ok(()), |pgn| write_pgn(&pgn, record));
    outcome.and(written)?;
    destination
        .output
        .write(|out| match_summary::write(out, &record.summary(), destination.format))?;
    destination.announce("the summary");
    Ok(())
}

async fn play(args: &Args, opened: &mut Option<Match>) -> anyhow::Result<()> {
    let config = args.config()?;
    super::tablebase::build(&config.tables(), &config.endings_needed())?;
    let is_varied = config.variety.is_some();
    let contest = opened.insert(Match::open(config, &args.store.location().open()?).await?);
    let (played, scheduled) = (contest.record().played(), contest.record().scheduled());
    if played > 0 && contest.record().is_finished() {
        note!(
            "This match is already finished, so nothing was played; these are its stored results. \
             Add --fresh to play it again, or raise --pairs to extend it."
        );
    } else if played > 0 {
        note!("Resuming: the store holds {} of {}.", grouped(played), counted(scheduled, "game"));
    }
    contest
        .warnings()
        .iter()
        .for_each(|warning| note!("{}", advice::for_match(warning, is_varied)));

    let mut bar = ProgressBar::new("Playing", played as usize, scheduled as usize);
    let on_event = |event: Event<'_>| {
        let Event::GameFinished { game, record } = event else { return };
        if let Some(fault) = &game.fault {
            let [white, black] = [game.white, game.black]
                .map(|player| &record.plan().conditions.players[player].name);
            let (number, result, ending) =
                (game.number + 1, game.on_board, game.termination.name());
            bar.note(&format!("Game {number}, {white} - {black}, {result} by {ending}: {fault}"));
        }
        bar.advance(record.played() as usize, || match_summary::live(&record.overview()));
    };
    Ok(contest.play(on_event).await?)
}

fn write_pgn(pgn: &Output, record: &MatchRecord) -> anyhow::Result<()> {
    let written = pgn.write(|out| record.write_pgn(out))?;
    if let Some(path) = pgn.path() {
        note!("Wrote {} to {}", counted(written, "game"), path.display());
    }
    Ok(())
}
