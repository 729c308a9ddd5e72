//! `match`, which is a keyword.

use std::io;

use super::flags::{OutputFlags, checked_output};
use super::interrupt::interruptible;
pub(super) use super::match_flags::Args;
use super::match_flags::Prepared;
use super::match_summary;
use super::progress::Meter;
use crate::formats::Output;
use crate::play::{Match, Plan, write_game};
use crate::pool::available_cpus;
use crate::record::Game;
use crate::start::Starts;
use crate::text::{counted, grouped};

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.output.prepare(&OutputFlags::ROWS)?;
    let pgn = args.pgn.as_deref().map(|path| checked_output(Some(path))).transpose()?;
    let mut begun = None;
    let outcome = interruptible(play(args, &mut begun));
    // The games so far are worth having after an interrupt too.
    let Some(played) = begun.filter(|played| outcome.is_ok() || played.played() > 0) else { return outcome };
    let written = pgn.map_or(Ok(()), |pgn| write_pgn(&pgn, &played));
    outcome.and(written)?;
    destination.output.write(|out| match_summary::write(out, &played.summary(), destination.format))?;
    destination.announce("the summary");
    Ok(())
}

async fn play(args: &Args, begun: &mut Option<Match>) -> anyhow::Result<()> {
    let Prepared { plan, starts, seats, endgames } = args.prepare().await?;
    let store = args.store.open()?;
    let ours = begun.insert(Match::find(&store, &plan, args.shard.shard, args.fresh)?);
    let shard = args
        .shard
        .begin(&store, ours.scheduled(), || ((plan.terms.fingerprint(), plan.pairs), plan.describe()))?;
    if ours.is_finished() && ours.played() > 0 {
        note!(
            "This match is already finished, so nothing was played; these are its stored results. Add --fresh to play it again, or raise --pairs to extend it."
        );
        return shard.finish();
    }
    if ours.played() > 0 {
        note!(
            "Resuming: the store holds {} of {}.",
            grouped(ours.played()),
            counted(ours.scheduled(), "game")
        );
    }
    warn_of_weak_evidence(args, &plan, &starts);

    let threads = plan.terms.players.iter().filter_map(|player| player.engine.threads()).max().unwrap_or(1);
    let jobs = args.search.jobs.map_or((available_cpus() / threads).max(1), usize::from);
    let mut meter = Meter::new("Playing", ours.played() as usize, ours.scheduled() as usize);
    let on_game = |so_far: &Match, game: &Game| {
        if let Some(fault) = &game.fault {
            let [white, black] = [game.white, game.black].map(|player| &plan.terms.players[player].name);
            meter.note(&format!(
                "Game {}, {white} - {black}, {} by {}: {fault}",
                game.number + 1,
                game.on_board,
                game.termination.name()
            ));
        }
        meter.advance(so_far.played() as usize, || match_summary::live(&so_far.tally.overview()));
    };
    ours.play(&starts, seats, endgames, jobs, on_game).await?;
    shard.finish()
}

fn warn_of_weak_evidence(args: &Args, plan: &Plan, starts: &Starts) {
    let terms = &plan.terms;
    if terms.repeats_exactly() {
        if terms.variety.is_none() && plan.pairs > starts.len() as u64 {
            note!(
                "warning: under a node or depth limit a start always gives the same games, so pairs beyond {} are copies; add --vary 8",
                starts.len()
            );
        }
        if terms.is_self_play() && terms.variety.is_none_or(|variety| !variety.each_game) {
            let remedy =
                if terms.variety.is_some() { "--vary-each-game" } else { "--vary 8 --vary-each-game" };
            note!(
                "warning: in self-play under a node or depth limit the two games of a pair are copies; add {remedy}"
            );
        }
    }
    if terms.seed.is_none() && plan.pairs < starts.len() as u64 && args.starts.from.is_none() {
        note!(
            "note: this plays the first {} in set order, which are much alike; --seed 1 takes them at random",
            counted(plan.pairs, "start")
        );
    }
}

fn write_pgn(pgn: &Output, played: &Match) -> anyhow::Result<()> {
    let written = pgn.write(|out| {
        played.games().try_fold(0u64, |count, game| {
            write_game(out, &game.map_err(io::Error::other)?, &played.plan.terms).map(|()| count + 1)
        })
    })?;
    if let Some(path) = pgn.path() {
        note!("Wrote {} to {}", counted(written, "game"), path.display());
    }
    Ok(())
}
