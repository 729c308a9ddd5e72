//! `handout`: writes the page for players and arbiters.

use std::path::PathBuf;

use crate::cli::exit::usage_error;
use crate::cli::flags::{RuleFlags, StartFlags, StoreFlag};
use crate::cli::path_check::{CommandFiles, Overwrite};
use crate::cli::render::pool_split::{announce_rules_of_forecasts, look_up_and_announce_split};
use crate::cli::render::write_to;
use crate::draw::published_sha256;
use crate::formats::{Output, ReadOptions, StartFile, read_starts};
use crate::handout::{FaultCause, Handout, HandoutConfig, Paper};
use crate::start::{Castling, Schedule, Starts};
use crate::text::counted;

/// A warning lists at most this many faults of a draw.
const MAX_LISTED_FAULTS: usize = 7;

/// Write the page for players and arbiters: the starts by round and the rules, with no evaluations
///
/// The page shows every start that is given. Print it from a browser.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 handout --from schedule.pgn --rules extreme --title 'Winter Open' -o \
        handout.html\n  \
        fractal960 handout --from schedule.pgn --round 3 --pool pool.fen --paper a5 -o \
        round-3.html")]
pub(crate) struct HandoutArgs {
    /// The page to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The heading of the page
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Show only round R of a schedule, and nothing that gives away later rounds
    #[arg(long, value_name = "R")]
    round: Option<u32>,
    /// The size of the sheets [default: whatever the printer has]
    #[arg(long, ignore_case = true)]
    paper: Option<Paper>,
    /// Print each round on a page of its own, with the rules
    #[arg(long)]
    page_per_round: bool,
    /// The notation for castling rights
    #[arg(long, default_value = "xfen", ignore_case = true)]
    castling: Castling,
    /// The published pool of a beacon draw, for players to check the draw with
    #[arg(long, value_name = "FILE")]
    pool: Option<PathBuf>,
    /// The beacon that drew the starts from --pool, if their file does not name it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    beacon: Option<String>,
    #[command(flatten)]
    starts: StartFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    store: StoreFlag,
}

impl HandoutArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        files.add_main_output(self.output.as_deref(), Some("html"));
        self.starts.list_files(files, Overwrite::Never);
        files.add_input("pool", self.pool.as_deref(), Overwrite::Never);
        self.store.list_files(files);
    }

    fn config(&self, starts: Starts, schedule: Option<Schedule>) -> anyhow::Result<HandoutConfig> {
        let mut config = match schedule {
            Some(schedule) => self.config_of_schedule(schedule),
            None => {
                self.check_without_rounds(starts.len())?;
                HandoutConfig::new(starts)
            }
        };
        config.round = self.round;
        if let Some(title) = &self.title {
            config.title = title.clone();
        }
        config.rules = self.rules.rules()?;
        config.castling = self.castling;
        config.paper = self.paper;
        config.page_per_round = self.page_per_round;
        config.pool = self.pool.as_ref().map(read_starts).transpose()?;
        config.published_sha256 = self.pool.as_deref().and_then(published_sha256);
        config.beacon = self.beacon.clone();
        Ok(config)
    }

    /// Refuses the flags that need a schedule, and else says that the starts will be numbered.
    fn check_without_rounds(&self, start_count: usize) -> anyhow::Result<()> {
        let name = self.starts.name();
        if let Some(round) = self.round {
            return Err(usage_error(format!(
                "--round {round} needs a schedule, in which every start has a round, and {name} \
                 is not one; `fractal960 draw --rounds N` makes a schedule"
            )));
        }
        if self.pool.is_some() && self.beacon.is_none() {
            return Err(usage_error(format!(
                "--pool needs a beacon, which is read only from a schedule, and {name} is not \
                 one; give every start a round, or name the beacon with --beacon"
            )));
        }
        if start_count > 1 {
            note!("note: the starts are numbered in order, since {name} is not a schedule");
        }
        Ok(())
    }

    /// Returns the settings for a `schedule` that the flags have narrowed, and says what it lost.
    fn config_of_schedule(&self, schedule: Schedule) -> HandoutConfig {
        let drawn = self.drawn_schedule(&schedule);
        if let Some(drawn) = &drawn {
            let narrowed = drawn.rounds_lacking_in(&schedule);
            if !narrowed.is_empty() {
                let rounds = Schedule::rounds_in_words(&narrowed);
                note!("warning: the filters leave out starts of {rounds} of the schedule");
            }
        } else if self.starts.is_narrowed() {
            let rounds = Schedule::rounds_in_words(&schedule.rounds());
            note!("warning: after the filters, the schedule has only {rounds}");
        }
        let mut config = HandoutConfig::of_schedule(schedule);
        config.drawn = drawn;
        config
    }

    /// Reads the schedule again, without the filters that led to the `narrowed` one. Returns `None`
    /// if that is not possible, as with a pipe.
    fn drawn_schedule(&self, narrowed: &Schedule) -> Option<Schedule> {
        let path = self.starts.from.as_ref().filter(|path| path.is_file())?;
        let options = ReadOptions { skip_invalid: true, ..ReadOptions::default() };
        let drawn = StartFile::read(path, &options).ok()?.schedule?;
        narrowed.rounds_lacking_in(&drawn).is_empty().then_some(drawn)
    }
}

pub(super) fn run(args: &HandoutArgs) -> anyhow::Result<()> {
    let output = Output::new(args.output.as_deref())?;
    let (starts, schedule) = args.starts.load_with_schedule()?;
    let config = args.config(starts.clone(), schedule)?;
    let handout = Handout::new(&config)?;
    warn_of_faults(&handout);
    warn_of_later_rounds(&handout);
    if let Some(path) = &args.pool
        && handout.differs_from_published_pool()
    {
        note!(
            "warning: the draw hashed other FENs than those in {}, as happens if it had another \
             --castling than --commit had. If that file is the published pool, players cannot \
             confirm the draw with it",
            path.display()
        );
    }
    if handout.lacks_pool() {
        let reason = if args.pool.is_some() {
            "the pool is too large for the page"
        } else {
            "--pool puts the pool in the page"
        };
        note!("note: to check the draw, players need the file of the pool; {reason}");
    }
    look_up_and_announce_split(config.rules, &starts, args.store.location());
    announce_rules_of_forecasts(config.rules);
    write_to(&output, &mut |out| handout.write(out))?;
    if let Some(path) = output.path() {
        let starts = counted(handout.starts(), "start");
        note!("Wrote {starts} to {}; rules: {}", path.display(), config.rules);
        if handout.is_confirmed() && !handout.differs_from_published_pool() {
            note!("The draw is confirmed: each start follows from its beacon and the pool.");
            for limit in handout.limits_of_check() {
                note!("{limit}");
            }
        }
    }
    Ok(())
}

/// Says why the players' check will not confirm the draw, if it will not.
fn warn_of_faults(handout: &Handout) {
    let faults = handout.faults();
    if faults.is_empty() {
        return;
    }
    note!("warning: the page cannot confirm the draw:");
    for fault in faults.iter().take(MAX_LISTED_FAULTS) {
        note!("  {fault}");
    }
    if faults.len() > MAX_LISTED_FAULTS {
        note!("  The draw has {}.", counted(faults.len() - MAX_LISTED_FAULTS, "more fault"));
    }
    if faults.iter().any(|fault| fault.cause == FaultCause::Missing) {
        note!(
            "A round can be checked only with all earlier ones. Join their files into one, and \
             choose the round to show with --round."
        );
    } else if faults.iter().any(|fault| matches!(fault.cause, FaultCause::OutOfTurn(_))) {
        note!(
            "Check the beacon. Players cannot check a ban by `draw --exclude`, so leave banned \
             starts out of the pool before --commit."
        );
    }
}

/// Says what a page for some rounds does with a beacon that could give away later rounds.
fn warn_of_later_rounds(handout: &Handout) {
    let secret_rounds = handout.secret_rounds();
    if !secret_rounds.is_empty() {
        note!(
            "warning: the beacon also gives {}, so the page leaves it out, and players must type \
             it to check the draw. Whoever knows it and the pool knows those rounds too; to keep \
             them secret, draw each round with a beacon of its own",
            Schedule::rounds_in_words(&secret_rounds)
        );
    } else if handout.prints_beacon_of_one_round() {
        note!(
            "note: the page prints the beacon, so it gives away any later round that you draw \
             with the same one"
        );
    }
}
