//! The flags of `match`, and the plan that they describe.

use std::path::PathBuf;

use anyhow::Context;

use super::exit::wrong_call;
use super::flags::{OutputFlags, RuleFlags, SearchFlags, StartFlags, StoreFlag};
use super::shard::ShardFlag;
use crate::clock::TimeControl;
use crate::engine::EngineSpec;
use crate::limit::{Limit, parse_count};
use crate::play::{Adjudication, Endgames, Plan, Player, Streak, Terms, Variety};
use crate::pool::Seat;
use crate::rules::Rules;
use crate::start::Starts;
use crate::stats::Sprt;
use crate::tablebase::{Material, Tables};

/// For a player with no limit of any kind.
const DEFAULT_TIME: &str = "10+0.1";

/// Play engine games from starts; one engine means self-play
///
/// Every finished game is stored at once, and the same command resumes an interrupted match.
/// Without any limit the time control is 10+0.1.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fractal960 match --engine stockfish --engine ethereal --set antisym --rules extreme\n  fractal960 match --engine ./new --engine ./old --set dfrc --seed 1 --tc 8+0.08 --sprt 0,5\n  fractal960 match --start 518/534 --nodes 20k --pairs 50 --vary 8 --vary-each-game"
)]
pub(super) struct Args {
    /// A player: a profile, profile file or program, then any of ,name=X ,nodes=N ,depth=D ,tc=T ,option.Hash=64.
    /// With extreme: in front, it plays through `fractal960 uci` and knows the rules in force [default: stockfish]
    #[arg(long = "engine", value_name = "SPEC")]
    engines: Vec<EngineSpec>,
    /// The first engine meets each of the others, instead of all meeting all
    #[arg(long)]
    gauntlet: bool,
    /// Colour-reversed pairs of games for each pairing [default: one for each start]
    #[arg(long, value_name = "N", value_parser = parse_count::<u32>)]
    pairs: Option<u32>,
    /// Stop once the first engine's normalised Elo is shown to be ELO0 or ELO1, at 5% risk each way
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
    /// Open each pair with N plies drawn from the moves that the first engine thinks nearly best
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=200))]
    vary: Option<u32>,
    /// How many centipawns short of the best such a move may be
    #[arg(long, value_name = "CP", default_value = "30", requires = "vary")]
    vary_margin: u32,
    /// Draw an opening for each game, not each pair: in self-play that doubles the distinct games
    #[arg(long, requires = "vary")]
    vary_each_game: bool,
    /// Play the match again, although the store holds it
    #[arg(long)]
    pub fresh: bool,
    #[command(flatten)]
    pub store: StoreFlag,
    #[command(flatten)]
    pub starts: StartFlags,
    /// The time control in seconds: 10+0.1, 40/60 or 1:30+1
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    tc: Option<TimeControl>,
    /// White's time control, whoever has White
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    white_tc: Option<TimeControl>,
    /// Black's time control, whoever has Black
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    black_tc: Option<TimeControl>,
    /// Milliseconds by which a clock may be overdrawn
    #[arg(long, value_name = "MS", default_value = "200", help_heading = "Limits")]
    time_margin: u32,
    #[command(flatten, next_help_heading = "Limits")]
    pub search: SearchFlags,
    #[command(flatten)]
    rules: RuleFlags,
    /// Give a game up when both engines agree: score=600,moves=3
    #[arg(long, value_name = "WHEN", help_heading = "Adjudication")]
    resign: Option<Streak>,
    /// Call a game drawn when both engines agree: score=10,moves=8,after=40
    #[arg(long, value_name = "WHEN", help_heading = "Adjudication")]
    draw: Option<Streak>,
    /// Call a game drawn after N moves by each side
    #[arg(long, value_name = "N", value_parser = parse_count::<u32>, help_heading = "Adjudication")]
    max_moves: Option<u32>,
    /// End games by the Syzygy tables in this folder, under the standard rules
    #[arg(long, value_name = "DIR", help_heading = "Adjudication")]
    syzygy: Option<PathBuf>,
    /// End games of up to four men by the tables that `tablebase build` makes, under any rules
    #[arg(long, help_heading = "Adjudication")]
    tablebase: bool,
    /// Write the games to this file, in schedule order
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub pgn: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub shard: ShardFlag,
}

/// A match that is ready to begin, with an engine started for each player.
pub(super) struct Prepared {
    pub plan: Plan,
    pub starts: Starts,
    pub seats: Vec<Seat>,
    pub endgames: Endgames,
}

impl Args {
    pub(super) fn specs(&self) -> Vec<EngineSpec> {
        if self.engines.is_empty() { vec![EngineSpec::default()] } else { self.engines.clone() }
    }

    /// Refuses flags that do not go together.
    pub(super) fn check(&self) -> anyhow::Result<(Rules, Adjudication)> {
        let rules = self.rules.rules()?;
        if self.sprt.is_some() && self.engines.len() != 2 {
            return wrong_call("--sprt compares two engines; give --engine exactly twice");
        }
        if self.sprt.is_some() && self.shard.shard.is_some() {
            return wrong_call(
                "--sprt cannot be sharded, since it must see every result to know when to stop; give --pairs instead",
            );
        }
        if self.resign.is_some_and(|resign| resign.score == 0) {
            return wrong_call("--resign needs a score above 0");
        }
        let adjudication = Adjudication {
            resign: self.resign,
            draw: self.draw,
            max_moves: self.max_moves,
            syzygy: self.syzygy.as_ref().map(|_| 0),
            tablebase: self.tablebase,
        };
        adjudication.conflict(rules).map_or(Ok((rules, adjudication)), wrong_call)
    }

    pub(super) async fn prepare(&self) -> anyhow::Result<Prepared> {
        let (rules, mut adjudication) = self.check()?;
        let specs = self.specs();
        let starts = self.starts.load_some()?;
        let mut endgames = Endgames::default();
        if let Some(folder) = &self.syzygy {
            adjudication.syzygy = Some(
                endgames
                    .add_syzygy(folder)
                    .with_context(|| format!("cannot use the Syzygy tables in {}", folder.display()))?,
            );
        }

        if self.tablebase {
            endgames.add_ours(super::tablebase::ready(rules, Material::all())?);
        }
        if rules.is_extreme()
            && specs.iter().any(|spec| spec.fronted)
            && !Tables::new(rules).lacking(Material::all()).is_empty()
        {
            note!(
                "note: the front end plays endings better once `fractal960 tablebase build` has made all tables"
            );
        }

        let (mut seats, mut players) = (Vec::new(), Vec::new());
        for spec in &specs {
            let to_run = if spec.fronted { super::uci::in_front_of(spec, rules)? } else { spec.clone() };
            let (seat, engine) = Seat::open(&to_run, self.search.timeout).await?;
            let (limit, time) = self.limits(spec)?;
            seats.push(seat);
            players.push(Player {
                name: spec.name.clone().unwrap_or_else(|| engine.name.clone()),
                engine,
                limit,
                time,
            });
        }
        number_namesakes(&mut players);
        let terms = Terms {
            gauntlet: self.gauntlet && players.len() > 2,
            players,
            starts: starts.fingerprint(),
            seed: self.starts.seed,
            rules,
            white_time: self.white_tc,
            black_time: self.black_tc,
            margin: self.time_margin.into(),
            adjudication,
            variety: self.vary.filter(|&plies| plies > 0).map(|plies| Variety {
                plies,
                margin: self.vary_margin,
                each_game: self.vary_each_game,
            }),
        };
        let pairs = self.pairs.map_or(starts.len() as u64, u64::from);
        Ok(Prepared {
            plan: Plan { terms, starts_name: self.starts.name(), pairs, sprt: self.sprt },
            starts,
            seats,
            endgames,
        })
    }

    /// Limits in a spec replace all the flags' for that player.
    fn limits(&self, spec: &EngineSpec) -> anyhow::Result<(Option<Limit>, Option<TimeControl>)> {
        let has_colour_times = self.white_tc.is_some() && self.black_tc.is_some();
        match [(spec.limit, spec.time_control), (self.search.limit(), self.tc)]
            .into_iter()
            .find(|&limits| limits != (None, None))
        {
            Some(limits) => Ok(limits),
            None if has_colour_times => Ok((None, None)),
            None if self.white_tc.or(self.black_tc).is_some() => {
                wrong_call("the other colour has no time; give both --white-tc and --black-tc")
            }
            None => Ok((None, DEFAULT_TIME.parse().ok())),
        }
    }
}

/// Standings go by name, so two players cannot share one.
fn number_namesakes(players: &mut [Player]) {
    for place in 1..players.len() {
        let name = players[place].name.clone();
        let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} ({number})")));
        players[place].name = names
            .find(|name| players[..place].iter().all(|earlier| earlier.name != *name))
            .unwrap_or_default();
    }
}
